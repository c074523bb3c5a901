"""What `litmine abbreviations` does."""

import importlib
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from litmine import find_abbreviations
from litmine.abbreviations.dictionary import Dictionary, Sighting, read_dictionary, sighting
from litmine.abbreviations.expansion import Expander
from litmine.cli.parallel import map_documents
from litmine.corpus.documents import Document
from litmine.views import exports
from litmine.views.terminal import with_progress


def print_definitions(
    documents: Iterable[Document], form: exports.Format, expand: Path | None, jobs: int
) -> None:
    _import_numba_without_blas()
    expander = Expander(read_dictionary(expand)) if expand else None
    texts = map_documents(partial(_definitions, form, expander), documents, jobs)
    # The header waits for the first document, so that unreadable input prints nothing.
    head = exports.head(form, expander is not None)
    for text in with_progress(texts, "documents", prints_results=True):
        sys.stdout.write(head + text)
        head = ""
    sys.stdout.write(exports.tail(form))


def print_dictionary(documents: Iterable[Document], form: exports.Format, jobs: int) -> None:
    dictionary = Dictionary()
    results = map_documents(_sightings, documents, jobs)
    for doc_id, sightings in with_progress(results, "documents", prints_results=False):
        dictionary.add(doc_id, sightings)
    sys.stdout.writelines(exports.dictionary_lines(form, dictionary.senses()))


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


def _definitions(form: exports.Format, expander: Expander | None, document: Document) -> str:
    text = document.text
    found = find_abbreviations(text)
    inferred = list(expander.infer(text, found)) if expander else None
    return exports.definitions_text(form, document, found, inferred)


def _sightings(document: Document) -> tuple[str, list[Sighting]]:
    text = document.text
    return document.id, [sighting(text, found) for found in find_abbreviations(text)]
