import hashlib
import json
import random

import pytest

from litmine.errors import LitmineError
from litmine.experiments.setup import downloads as module
from litmine.experiments.setup.downloads import download, list_folder

CONTENT = random.Random(0).randbytes(400_000)
SHA256 = f"sha256:{hashlib.sha256(CONTENT).hexdigest()}"


@pytest.fixture(autouse=True)
def fresh_server(server, monkeypatch):
    monkeypatch.setattr(module, "FIRST_PAUSE_SECONDS", 0)
    server.files, server.faults, server.requests = {"/file": CONTENT}, [], []


def test_passing_faults_are_retried_and_a_cut_transfer_resumes(server, tmp_path):
    server.faults = [503, "cut", 429]
    download(f"{server.url}/file", tmp_path / "file", SHA256)
    assert (tmp_path / "file").read_bytes() == CONTENT
    assert [bool(resumed) for _, resumed in server.requests] == [False, False, True, True]


def test_a_server_without_ranges_starts_again(server, tmp_path):
    server.faults = ["cut", "no ranges"]
    download(f"{server.url}/file", tmp_path / "file", SHA256)
    assert (tmp_path / "file").read_bytes() == CONTENT


@pytest.mark.parametrize("left", [CONTENT, CONTENT + b"more"], ids=["whole", "too long"])
def test_a_leftover_at_or_past_the_end_is_settled(server, tmp_path, left):
    (tmp_path / ".partial-file").write_bytes(left)
    download(f"{server.url}/file", tmp_path / "file")
    assert (tmp_path / "file").read_bytes() == CONTENT


def test_a_wrong_checksum_leaves_nothing(server, tmp_path):
    with pytest.raises(LitmineError, match=r"wrong checksum.*md5:00000000"):
        download(f"{server.url}/file", tmp_path / "file", "md5:00000000")
    assert not list(tmp_path.iterdir())


def test_a_checksum_can_lie_beside_the_file(server, tmp_path):
    server.files["/file.md5"] = b"MD5(file)= " + hashlib.md5(b"other").hexdigest().encode()
    with pytest.raises(LitmineError, match="wrong checksum"):
        download(f"{server.url}/file", tmp_path / "file", md5_url=f"{server.url}/file.md5")


def test_figshares_computed_checksum_is_the_one_that_counts(server, tmp_path):
    stated = {"supplied_md5": "0" * 32, "computed_md5": hashlib.md5(CONTENT).hexdigest()}
    server.files["/api"] = json.dumps(stated).encode()
    download(f"{server.url}/file", tmp_path / "file", md5_url=f"{server.url}/api")
    assert (tmp_path / "file").read_bytes() == CONTENT


@pytest.mark.parametrize(("status", "message"), [(202, "answered 202"), (200, "was empty")])
def test_a_reply_without_the_content_is_retried_and_never_saved(server, tmp_path, status, message):
    server.faults = [status] * (module.ATTEMPTS + 1)
    with pytest.raises(LitmineError, match=message):
        download(f"{server.url}/file", tmp_path / "file")
    assert not (tmp_path / "file").exists()
    download(f"{server.url}/file", tmp_path / "file")
    assert (tmp_path / "file").read_bytes() == CONTENT


def test_a_missing_file_is_not_retried(server, tmp_path):
    with pytest.raises(LitmineError, match=r"answered 404.*save it as"):
        download(f"{server.url}/other", tmp_path / "file")
    assert len(server.requests) == 1


def test_retries_end(server, tmp_path):
    server.faults = [500] * 10
    with pytest.raises(LitmineError, match="answered 500"):
        download(f"{server.url}/file", tmp_path / "file")
    assert len(server.requests) == module.ATTEMPTS


def test_a_listing_keeps_matching_links_in_order(server, tmp_path):
    server.files["/"] = b'<a href="b.gz">b</a> <a href="a.gz.md5">a</a> <a href="a.gz">a</a>'
    list_folder(f"{server.url}/", r"\w\.gz", tmp_path / "list")
    assert (tmp_path / "list").read_text() == "a.gz\nb.gz\n"
