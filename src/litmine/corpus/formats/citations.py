"""What bibliographic databases and reference managers export, apart from tables."""

import logging
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from litmine.corpus.documents import Document, year_in
from litmine.corpus.formats.library import Citation
from litmine.corpus.markup import field_passages, tex_text
from litmine.errors import DamagedRecordError
from litmine.files import limits
from litmine.files.decoding import unchecked_lines, whole_text
from litmine.files.unpacking import Entry
from litmine.files.xml import element_text, xml_records

Found = Iterator[Citation | DamagedRecordError]

MEDLINE_START = re.compile(r"^PMID- ?\d+\s*\n[A-Z][A-Z\d ]{3}- ", re.M)
RIS_START = re.compile(r"^TY {1,2}- *[A-Za-z].*\s*\n[A-Z][A-Z\d] {1,2}-", re.M)
WEB_OF_SCIENCE_START = re.compile(r"^(?:VR 1\.0\s*\nPT \w+|PT [A-Z] *\n[A-Z][A-Z\d] )", re.M)
BIBTEX_START = re.compile(r"^\s*@\w+\s*[{(][^\n=]*,\s*[\w-]+\s*=|^@string\s*\{", re.M | re.I)
_MEDLINE_FIELD = re.compile(r"([A-Z][A-Z\d ]{3})-(?: |$)(.*)")
_RIS_FIELD = re.compile(r"([A-Z][A-Z\d])(?:\s{1,2}[-–—](?:\s|$)|(?<=ER)$)(.*)")
_WEB_OF_SCIENCE_FIELD = re.compile(r"([A-Z][A-Z\d])(?:\s|$)(.*)")
_FROM_PUBMED = re.compile(r"pubmed|medline|nlm", re.I)
_PUBMED_LINK = re.compile(r"(?:pubmed\.ncbi\.nlm\.nih\.gov/|/pubmed/|^PUBMED )(\d+)")
# Exports leave these bare, where TeX would take them for a comment, a table or a space.
_BARE_IN_BIBTEX = re.compile(r"(?<!\\)[%&#]|(?<![\w.\\])~")


class _Record(NamedTuple):
    """Fields in order, each with its lines. `strays` are lines that no field should go on into."""

    where: str
    fields: list[tuple[str, list[str]]]
    strays: list[int]

    def values(self, *tags: str) -> list[str]:
        """Those of the first of `tags` that has any."""
        for tag in tags:
            found = [" ".join(" ".join(lines).split()) for key, lines in self.fields if key == tag]
            if any(found):
                return list(filter(None, found))
        return []

    def value(self, *tags: str) -> str:
        return next(iter(self.values(*tags)), "")

    def runs(self, first: str) -> bool:
        return (self.fields[0][0], self.fields[-1][0]) == (first, "ER")


def citation(where: str, name: str, texts: list[str], date: object, pmid: str = "") -> Citation:
    return Citation(where, Document(name or where, field_passages(texts), year_in(date)), pmid)


def read_medline(entry: Entry) -> Found:
    for record in _records(unchecked_lines(entry), entry.name, _MEDLINE_FIELD, "PMID"):
        if record.strays:
            yield DamagedRecordError(
                f"{entry.name}, line {record.strays[0]} is neither a MEDLINE field nor indented."
            )
        elif not (pmid := record.value("PMID")) or len(record.values("TI")) > 1:
            yield DamagedRecordError(f"{record.where}: a MEDLINE record has no PMID.")
        else:
            texts = record.values("TI", "BTI", "TT") + record.values("AB") + record.values("OAB")
            yield citation(record.where, pmid, texts, record.value("DP"), pmid)


def read_ris(entry: Entry) -> Found:
    for record in _records(unchecked_lines(entry), entry.name, _RIS_FIELD, "TY"):
        texts = record.values("TI", "T1", "CT", "BT") + record.values("AB", "N2")
        if record.runs("TY"):
            name, date = record.value("AN", "ID", "DO"), record.value("PY", "Y1", "DA")
            links = [value for tag in ("UR", "L2", "C3") for value in record.values(tag)]
            sources = record.values("DB") + record.values("DP")
            pmid = _pmid(record.value("AN", "ID" * ("Ovid" in str(sources))), sources, links)
            yield citation(record.where, name, texts, date, pmid)
        elif texts or record.fields[0][0] == "TY":  # Ovid puts tagged notes between records.
            yield DamagedRecordError(f"{record.where}: a RIS record must run from TY to ER.")


def read_web_of_science(entry: Entry) -> Found:
    for record in _records(unchecked_lines(entry), entry.name, _WEB_OF_SCIENCE_FIELD, "PT"):
        texts = record.values("TI") + record.values("AB")
        if record.runs("PT"):
            name, date = record.value("PM", "DI", "UT"), record.value("PY", "EA")
            yield citation(record.where, name, texts, date, record.value("PM"))
        elif texts or record.fields[0][0] == "PT":
            yield DamagedRecordError(
                f"{record.where}: a Web of Science record must run from PT to ER."
            )


def read_endnote(entry: Entry) -> Found:
    for found in xml_records(entry, "record"):
        yield found if isinstance(found, DamagedRecordError) else _endnote_citation(*found)


def read_bibtex(entry: Entry) -> Found:
    from bibtexparser.entrypoint import parse_string

    logging.getLogger("bibtexparser").setLevel(logging.ERROR)
    library = parse_string(whole_text(entry))
    for block in sorted(
        [*library.entries, *library.failed_blocks], key=lambda b: b.start_line or 0
    ):
        where = f"{entry.name}, line {(block.start_line or 0) + 1}"
        # Exports repeat keys and fields, which the library counts as faults but has read.
        held: Any = getattr(block, "ignore_error_block", block)
        if not hasattr(held, "fields"):
            if held is None:
                yield DamagedRecordError(f"{where} is not a whole BibTeX entry.")
            continue
        fields = {field.key.lower(): str(field.value) for field in held.fields}
        texts = [_from_bibtex(fields.get(key, "")) for key in ("title", "abstract")]
        name, date = held.key or fields.get("doi", ""), fields.get("year") or fields.get("date")
        yield citation(where, name, texts, date, fields.get("pmid", "").strip('{}"'))


def _from_bibtex(value: str) -> str:
    text = " ".join(value.split())
    if text[:1] == text[-1:] == '"':
        text = text[1:-1]
    if not re.search(r"[\\{]", text):
        return text
    escaped = _BARE_IN_BIBTEX.sub(lambda m: "∼" if m[0] == "~" else f"\\{m[0]}", text)
    # A dollar before a number is money.
    return " ".join(
        tex_text(re.sub(r"(?<![\\}])(?<!\\\w)\$(?=\d+\b[^$\\^_]{8})", r"\$", escaped)).split()
    )


def _endnote_citation(where: str, record: Any) -> Citation:
    def text(path: str) -> str:
        return element_text(record.find(path))

    sources = [text("remote-database-name"), text("remote-database-provider")]
    pmid = _pmid(text("accession-num"), sources, map(element_text, record.iterfind("urls//url")))
    name = text("accession-num") or text("electronic-resource-num")
    return citation(where, name, [text("titles/title"), text("abstract")], text("dates/year"), pmid)


def _pmid(accession: str, sources: list[str], links: Iterable[str]) -> str:
    """Other databases number their records too, so a number alone is not taken for a PMID."""
    if accession.isdecimal() and any(map(_FROM_PUBMED.search, sources)):
        return accession
    return next((match[1] for match in map(_PUBMED_LINK.search, links) if match), "")


def _records(
    lines: Iterable[str], name: str, field: re.Pattern[str], first_tag: str
) -> Iterator[_Record]:
    """Lines before the first record are an export's banner.

    rispy is not used: it holds a whole file's records, and drops one that lacks its end.
    """
    record, size = None, 0
    for number, line in enumerate(lines, start=1):
        match = field.fullmatch(line.lstrip("\ufeff").rstrip())
        tag = match[1].strip() if match else None
        if tag == first_tag or (tag and record and record.fields[-1][0] == "ER"):
            if record:
                yield record
            record, size = _Record(f"{name}, line {number}", [], []), 0
        if record is None or not line.strip():
            continue
        limits.check_record_size(size := size + len(line), record.where)
        if match:
            record.fields.append((match[1].strip(), [match[2]]))
        else:
            record.fields[-1][1].append(line)
            if not line[0].isspace():
                record.strays.append(number)
    if record:
        yield record
