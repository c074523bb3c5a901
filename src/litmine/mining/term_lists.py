"""A user's list of terms, each with any synonyms."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from litmine.corpus.spellings import fold
from litmine.errors import DamagedRecordError, LitmineError
from litmine.files.decoding import text_lines
from litmine.files.delimited import Header, column_key, find_header, split_line, table_rows
from litmine.files.unpacking import unpack

log = logging.getLogger(__name__)

ORDINARY_WORDS = Path(__file__).with_name("ordinary_words.txt")
# Each entry is a name and then its synonyms.
TermList = list[list[str]]
NAME_COLUMNS = ("term", "commonname", "name", "preferredname", "candidate", "drug", "gene", "word")
_KINDS = "drug|gene|disease|compound|chemical|protein|medication|substance|condition"
_OTHER_NAME_COLUMN = re.compile(
    rf"(?:{_KINDS}|generic|preferred|approved|official|hgnc|term)?(?:name|symbol|term|label)s?"
)
_KIND_COLUMN = re.compile(rf"(?:{_KINDS})s?")
_SYNONYM_COLUMN = re.compile(
    r"synonym|alias|prev(?:ious)?(?:symbol|name)|(?:brand|trade|other)name"
)
# These head a column that holds no spelling of a term.
_OTHER_COLUMN = re.compile(
    rf"(?:{_KINDS}|atc|mesh|therapeutic)?"
    r"(?:class|category|type|group|id|code|description|definition|notes?|comments?|source|count)"
)
ASK_FOR_HEADER = "Add a header that names the columns `term` and `synonyms`; others are ignored."
_SYNONYM_SEPARATOR = re.compile(r"[|\t]|;(?!\d)")


def read_term_list(path: Path) -> TermList:
    entries: dict[str, list[str]] = {}
    for entry in unpack(path):
        lines = ["\n" if line.startswith("#") else line for line in text_lines(entry)]
        header = _header(lines)
        rows = _named(entry.name, lines, header) if header else _unnamed(entry.name, lines)
        for name, *synonyms in rows:
            if re.search(r"\w", name):
                entries.setdefault(name, [name]).extend(synonyms)
    if not entries:
        raise LitmineError(f"{path} holds no terms. Put one on each line.")
    return [list(dict.fromkeys(spellings)) for spellings in entries.values()]


@cache
def ordinary_words() -> frozenset[str]:
    return frozenset(ORDINARY_WORDS.read_text(encoding="utf-8").split())


def without_ordinary_words(listed: TermList, occurs: Callable[[str], bool]) -> TermList:
    """The herbicide sold as `Balance` is not what a corpus means by that word. Names all stay."""
    ordinary, dropped = ordinary_words(), []
    kept = []
    for name, *synonyms in listed:
        common = [
            s for s in synonyms if s.lower() in ordinary and fold(s) == s.lower() != name.lower()
        ]
        dropped += [f"{s} for {name}" for s in common if occurs(fold(s))]
        kept.append([name, *(s for s in synonyms if s not in common)])
    if dropped:
        log.warning(
            "Synonyms left out because they are ordinary words: %d, such as %s. To keep one, list "
            "it as a term of its own.",
            *(len(dropped), ", ".join(dropped[:3])),
        )
    return kept


def _header(lines: list[str]) -> Header | None:
    """Further down, a line such as `gene` is a term, unless it heads a table below a title."""
    header = find_header(lines, lambda names: bool(_name_columns(names)))
    if header is None:
        return None
    above = [line for line in lines[: header.line - 1] if re.search(r"\w", line)]
    below = [line for line in lines[header.line :] if line.strip()]
    heads_table = any(map(_SYNONYM_COLUMN.match, header.names)) or (
        len(header.names) > 1
        and all(header.delimiter in line for line in below)
        and all(sum(map(bool, split_line(line, header.delimiter))) == 1 for line in above)
    )
    return header if heads_table or not above else None


def _name_columns(names: list[str]) -> list[int]:
    """The first names the term."""
    usual = [names.index(n) for name in NAME_COLUMNS for n in (name, f"{name}s") if n in names]
    others = [at for at, name in enumerate(names) if _OTHER_NAME_COLUMN.fullmatch(name)]
    if len(names) == 1:
        return usual or [at for at in others if not names[at].startswith(("symbol", "label"))]
    if any(_OTHER_COLUMN.fullmatch(name) or _SYNONYM_COLUMN.match(name) for name in names):
        others += [at for at, name in enumerate(names) if _KIND_COLUMN.fullmatch(name)]
    return usual + others


def _named(file: str, lines: list[str], header: Header) -> Iterator[list[str]]:
    column = _name_columns(header.names)[0]
    others = [
        at
        for at, name in enumerate(header.names)
        if at != column and (_SYNONYM_COLUMN.match(name) or _spells_too(name, header.names[column]))
    ]
    # Tabs separate synonyms too, so a last column of them may run past the header.
    runs_on = header.delimiter == "\t" and bool(_SYNONYM_COLUMN.match(header.names[-1]))
    for row in table_rows(lines, header, file, last_runs_on=runs_on):
        if isinstance(row, DamagedRecordError):
            raise row
        line, cells = row
        if not cells[column]:
            raise LitmineError(f"{file}, line {line} has no term. Correct or remove it.")
        yield [cells[column], *_split("|".join(cells[at] for at in others))]


def _spells_too(name: str, main: str) -> bool:
    """A gene's symbol and name are one term, but a drug's name and a disease's are not."""
    kinds = {*re.findall(_KINDS, name), *re.findall(_KINDS, main)}
    is_name = _OTHER_NAME_COLUMN.fullmatch(name) and not name.startswith("label")
    return bool(is_name) and ("symbol" in name or len(kinds) < 2)


def _unnamed(file: str, lines: list[str]) -> TermList:
    """Commas separate only in a file named .csv: they are part of `2,4-dinitrophenol`."""
    delimiter = "," if re.search(r"\.csv(\.\w+)?$", file, re.I) else "\t"
    rows: list[list[str]] = []
    for number, line in enumerate(lines, start=1):
        cells = _split("|".join(split_line(line, delimiter)))
        if len(cells) > 1 and not all(re.search(r"[^\d.,+-]", cell) for cell in cells):
            raise LitmineError(
                f"{file}, line {number} has a cell that is a number, not a term or synonym. "
                + ASK_FOR_HEADER
            )
        if (
            len(cells) > 1
            and len(rows) < 2
            and any(map(_OTHER_COLUMN.fullmatch, map(column_key, cells)))
        ):
            raise LitmineError(
                f"{file}, line {number} looks like a header, but which column holds the terms? "
                + ASK_FOR_HEADER
            )
        rows += [cells] * bool(cells)
    claims = Counter(synonym for row in set(map(tuple, rows)) for synonym in row[1:])
    if 2 * sum(count for count in claims.values() if count > 2) > claims.total():
        raise LitmineError(
            f"{file} gives many terms the same synonym, such as `{claims.most_common(1)[0][0]}`, "
            f"so that column may be a class. {ASK_FOR_HEADER}"
        )
    return rows


def _split(text: str) -> list[str]:
    return [part for each in _SYNONYM_SEPARATOR.split(text) if (part := each.strip())]
