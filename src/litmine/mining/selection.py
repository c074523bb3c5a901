"""From the queries and candidates that a user names to a folder's terms."""

import logging
import os
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

from litmine.errors import LitmineError
from litmine.mining.term_lists import TermList, read_term_list, without_ordinary_words
from litmine.mining.terms import Terms

log = logging.getLogger(__name__)

Query = str | Iterable[str]
Candidates = str | os.PathLike[str] | Iterable[str] | Mapping[str, Iterable[str]] | None
# A name, and the rows of the terms that it stands for.
Group = tuple[str, list[int]]
FEWEST_TRUSTED_DOCUMENTS = 5


def query_rows(terms: Terms, query: Query) -> list[int]:
    texts = [query] if isinstance(query, str) else list(query)
    if not texts:
        raise LitmineError("The query is empty. Give at least one term.")
    return list(dict.fromkeys(_row(terms, text) for text in texts))


def _row(terms: Terms, text: str) -> int:
    if (row := terms.row_of(text)) is not None:
        return row
    hint = f" Near spellings: {', '.join(near)}." if (near := terms.near(text)) else ""
    raise LitmineError(
        f"`{text}` is not a mined term.{hint} To add a rare one, mine again with --terms."
    )


def warn_if_rare(terms: Terms, rows: list[int], documents: int, before: int | None) -> None:
    name = " or ".join(f"`{terms[row].name}`" for row in rows)
    when = f" from before {before}" if before else ""
    if not documents:
        raise LitmineError(f"No document{when} holds {name}. Choose a later year.")
    if documents < FEWEST_TRUSTED_DOCUMENTS:
        count = f"only {documents} document{'s' * (documents > 1)}{when}"
        log.warning("%s is in %s, so what follows is mostly chance.", name, count)


def groups_of(terms: Terms, candidates: Candidates, kind: str = "candidates") -> list[Group]:
    if isinstance(candidates, str | os.PathLike):
        path = Path(candidates)
        if path.is_file():
            return _stored_groups(terms, path.resolve(), path.stat().st_mtime_ns, kind)
        return _groups(terms, read_term_list(path), kind)
    if isinstance(candidates, Mapping):
        pairs = ((n, [own] if isinstance(own, str) else own) for n, own in candidates.items())
        return _groups(terms, [[name, *own] for name, own in pairs], kind)
    return _groups(terms, [[name] for name in candidates or ()], kind)


@lru_cache(maxsize=2)
def _stored_groups(terms: Terms, path: Path, changed: int, kind: str) -> list[Group]:
    return _groups(terms, read_term_list(path), kind)


def _groups(terms: Terms, listed: TermList, kind: str) -> list[Group]:
    """Entries that turn out to be the same terms count once, under the first name."""
    names: dict[tuple[int, ...], str] = {}
    absent = []
    named = {name: terms.row_of(name) for name, *_ in listed}
    claimed = set(named.values())
    for entry in without_ordinary_words(listed, lambda word: terms.row_of(word, True) is not None):
        # A short synonym is matched exactly: loosely, `MAN` for mannose would bring in `man`.
        synonyms = {terms.row_of(each, exactly=len(each) < 5) for each in entry[1:]}
        # Names come first: esomeprazole's `(−)-omeprazole` is not omeprazole.
        found = {named[entry[0]], *(synonyms - claimed)}
        if rows := sorted({row for row in found if row is not None}):
            names.setdefault(tuple(rows), entry[0])
        else:
            absent.append(entry[0])
    remedy = "Give the list to `litmine mine --terms` to add those that the corpus holds."
    if not names:
        raise LitmineError(f"None of the {len(listed):,} {kind} is a mined term. {remedy}")
    if absent:
        share, examples = f"{len(absent):,} of {len(listed):,}", ", ".join(absent[:3])
        log.warning("%s %s are not mined terms, such as %s. %s", share, kind, examples, remedy)
    return [(name, list(rows)) for rows, name in names.items()]
