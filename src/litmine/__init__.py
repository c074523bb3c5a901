"""Biomedical literature mining: two papers reproduced, and tools for your own corpus."""

import importlib
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from litmine.abbreviations.definition import Abbreviation, Mention
from litmine.errors import LitmineError
from litmine.mining.records import Bridge, Lead, Quotation, RankedTerm

if TYPE_CHECKING:
    from litmine.abbreviations.dictionary import Dictionary
    from litmine.mining.queries import Mine

__all__ = [
    "Abbreviation",
    "Bridge",
    "Dictionary",
    "Document",
    "Lead",
    "LitmineError",
    "Mention",
    "Mine",
    "Quotation",
    "RankedTerm",
    "find_abbreviations",
    "link_abbreviations",
    "rank",
    "read_documents",
    "replace_abbreviations",
]


def __getattr__(name: str) -> object:
    # Imports wait until they are needed, so that `import litmine` does not pay for the compiler.
    modules = {"Dictionary": "abbreviations.dictionary", "Mine": "mining.queries"}
    if name not in modules:
        raise AttributeError(f"module 'litmine' has no attribute '{name}'")
    return getattr(importlib.import_module(f"litmine.{modules[name]}"), name)


@dataclass(frozen=True, slots=True)
class Document:
    """A paper or record. `year` is None if its file gives none."""

    id: str
    text: str
    year: int | None = None


def read_documents(
    *paths: str | os.PathLike[str],
    id_column: str | None = None,
    text_columns: Iterable[str] = (),
    year_column: str | None = None,
    lines: bool = False,
    encoding: str | None = None,
    skip_bad: bool = False,
) -> Iterator[Document]:
    """Stream the documents in files and folders of any format. The options are the commands'."""
    from pathlib import Path

    from litmine.corpus import readers
    from litmine.corpus.documents import Reading

    columns = (text_columns,) if isinstance(text_columns, str) else tuple(text_columns)
    reading = Reading(id_column, columns, lines, skip_bad, encoding, year_column)
    for document in readers.read_documents(map(Path, paths), reading):
        yield Document(document.id, document.text, document.year)


def find_abbreviations(text: str) -> list[Abbreviation]:
    """Find the abbreviations that `text` defines, in the order of their short forms.

    >>> [(found.short, found.long) for found in find_abbreviations("Mean heart rate (HR) fell.")]
    [('HR', 'heart rate')]

    The first call after installing compiles the finder, which takes several seconds.
    """
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}")
    from litmine.abbreviations.finder.inference import Finder

    return Finder.shipped().find(text)


def link_abbreviations(text: str, dictionary: "Dictionary | None" = None) -> list[Mention]:
    """Find every use of a short form, in order, with its long form where one is known.

    >>> [(m.short, m.source) for m in link_abbreviations("Heart rate (HR) and BP fell. HRs rose.")]
    [('HR', 'definition'), ('BP', 'unknown'), ('HRs', 'document')]

    A `dictionary` supplies long forms that the text does not define, where the context is clear.
    """
    from litmine.abbreviations.dictionary import expander_of
    from litmine.abbreviations.mentions import link

    return link(text, find_abbreviations(text), expander_of(dictionary))


def replace_abbreviations(text: str, dictionary: "Dictionary | None" = None) -> str:
    """Return `text` with long forms in place of short ones. Definitions stay as they are.

    >>> replace_abbreviations("Heart rate (HR) fell. An HR of 40 is low.")
    'Heart rate (HR) fell. A heart rate of 40 is low.'
    """
    from litmine.abbreviations.dictionary import expander_of
    from litmine.abbreviations.mentions import link, replaced

    definitions = find_abbreviations(text)
    return replaced(text, definitions, link(text, definitions, expander_of(dictionary)))


def rank(
    folder: str | os.PathLike[str],
    query: str,
    *,
    candidates: str | os.PathLike[str] | Iterable[str] | Mapping[str, Iterable[str]] | None = None,
    top: int = 20,
    unseen: bool = False,
) -> list[RankedTerm]:
    """Rank the terms of a folder that `litmine mine` made, by their cosine to `query`.

    `candidates` limits the ranking to a term list's file, some terms, or a mapping from terms to
    their synonyms. `unseen` keeps only terms that share no document with the query.
    """
    from litmine.mining.queries import Mine

    return Mine(folder).rank(query, candidates=candidates, top=top, unseen=unseen)
