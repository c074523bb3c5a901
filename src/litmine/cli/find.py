"""What `litmine abbreviations` does."""

import importlib
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, Literal, TextIO

from litmine.abbreviations.dictionary import Dictionary, dictionary_lines, expander_of
from litmine.abbreviations.senses import gather_senses
from litmine.cli.parallel import map_documents
from litmine.corpus.documents import Document
from litmine.files.atomic import whole_file
from litmine.views.exports import Export, Format
from litmine.views.terminal import with_progress

Mode = Literal["definitions", "mentions", "replace", "dictionary"]


def print_abbreviations(
    documents: Iterable[Document],
    mode: Mode,
    form: Format,
    expand: Path | None,
    min_score: float | None,
    out: Path | None,
    jobs: int,
) -> None:
    _import_numba_without_blas()
    expander = expander_of(Dictionary.load(expand)) if expand else None
    rest = iter(documents)
    # Nothing is written until a document has been read, so that unreadable input prints nothing.
    first = list(islice(rest, 2 if mode == "replace" else 1))
    export = Export(form, expander, min_score, is_one_document=len(first) == 1)
    prints_results = out is None and mode != "dictionary"
    results: Iterator[Any] = with_progress(
        map_documents(getattr(export, mode), chain(first, rest), jobs), "documents", prints_results
    )
    with _output(out) as stream:
        if mode == "dictionary":
            stream.writelines(dictionary_lines(gather_senses(results), form == "jsonl"))
        else:
            stream.writelines(chain([export.head(mode)], results, [export.tail()]))


@contextmanager
def _output(out: Path | None) -> Iterator[TextIO]:
    if out is None:
        yield sys.stdout
        return
    with (
        whole_file(out) as scratch,
        scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream,
    ):
        yield stream


def _import_numba_without_blas() -> None:
    """Numba loads SciPy's BLAS if it can. That is a tenth of the start, and the finder needs none.

    This changes Numba for the whole process, so the command does it and the library does not.
    """
    modules: dict[str, Any] = sys.modules
    if "scipy.linalg" not in modules:
        modules["scipy.linalg"] = None
        try:
            importlib.import_module("numba.np.arraymath")
        finally:
            del modules["scipy.linalg"]
