"""Retried, resumed and checksummed downloads."""

import logging
import re
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
from typing import TypeVar

import requests
import tenacity

from litmine.errors import LitmineError
from litmine.files.atomic import write_text
from litmine.files.datasets import checksum_mismatch

log = logging.getLogger(__name__)
Result = TypeVar("Result")

ATTEMPTS = 5
FIRST_PAUSE_SECONDS = 1.0
TIMEOUT_SECONDS = 60
CHUNK_BYTES = 1 << 16
PASSING_FAULTS = {HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS}


def download(
    url: str, target: Path, checksum: str | None = None, md5_url: str | None = None
) -> None:
    """Fetch `url`, and name it `target` only once it is whole and matches its checksum."""
    remedy = f"Check the network, or fetch the file yourself and save it as {target}."
    if md5_url:
        # figshare gives the uploader's checksum first, and then the one that it computed.
        stated = _fetch_text(md5_url, remedy).rpartition("computed_md5")[2]
        listed = re.search(r"\b[0-9a-f]{32}\b", stated)
        if not listed:
            raise LitmineError(f"{md5_url} holds no MD5 checksum. {remedy}")
        checksum = f"md5:{listed[0]}"
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".partial-{target.name}")
    _with_retries(lambda: _continue_download(url, partial), url, remedy)
    if checksum and (mismatch := checksum_mismatch(partial, checksum)):
        partial.unlink()
        raise LitmineError(
            f"{url} has the wrong checksum ({mismatch}), so it was discarded. Try again; if the "
            "file has changed at its origin, give its address and checksum under `sources`."
        )
    partial.replace(target)


def list_folder(url: str, pattern: str, listing: Path) -> None:
    """Write the names that a web folder's index links to and that match `pattern`, a line each."""
    remedy = "Check the network, or give another address under `sources`."
    names = sorted(set(re.findall(f'href="({pattern})"', _fetch_text(url, remedy))))
    if not names:
        raise LitmineError(f"{url} lists no file that matches {pattern}. {remedy}")
    write_text(listing, "".join(f"{name}\n" for name in names))


def _continue_download(url: str, partial: Path) -> None:
    held = partial.stat().st_size if partial.exists() else 0
    # Ranges count encoded bytes, so resuming needs the file as it is stored.
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={held}-"} if held else {})
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
        if held and response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            if response.headers.get("Content-Range") != f"bytes */{held}":
                partial.unlink()
                _continue_download(url, partial)
            return
        _check_status(response)
        resumed = response.status_code == HTTPStatus.PARTIAL_CONTENT
        with partial.open("ab" if resumed else "wb") as stream:
            for chunk in response.iter_content(CHUNK_BYTES):
                stream.write(chunk)
    size = partial.stat().st_size
    # A server may send less than the range that it was asked for.
    whole = response.headers.get("Content-Range", "").rpartition("/")[2]
    if not size or (whole.isdigit() and size != int(whole)):
        raise requests.HTTPError(f"the reply was {'cut short' if size else 'empty'}")


def _check_status(response: requests.Response) -> None:
    """Other successes, such as 202, say that the content is not ready, and hold none of it."""
    if response.status_code not in (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT):
        raise requests.HTTPError(f"the server answered {response.status_code}", response=response)


def _fetch_text(url: str, remedy: str) -> str:
    def fetch() -> str:
        response = requests.get(url, timeout=TIMEOUT_SECONDS)
        _check_status(response)
        return response.text

    return _with_retries(fetch, url, remedy)


def _with_retries(action: Callable[[], Result], url: str, remedy: str) -> Result:
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(_may_pass),
        stop=tenacity.stop_after_attempt(ATTEMPTS),
        wait=tenacity.wait_exponential(FIRST_PAUSE_SECONDS),
        before_sleep=tenacity.before_sleep_log(log, logging.INFO),
        reraise=True,
    )
    try:
        return retrying(action)
    except requests.RequestException as error:
        is_reply = isinstance(error, requests.HTTPError)
        cause = error if is_reply else f"the connection failed ({type(error).__name__})"
        raise LitmineError(f"Cannot download {url}: {cause}. {remedy}") from error


def _may_pass(error: BaseException) -> bool:
    if not isinstance(error, requests.RequestException):
        return False
    status = getattr(error.response, "status_code", 0)
    return status // 100 != 4 or status in PASSING_FAULTS
