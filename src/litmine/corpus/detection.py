"""Telling a file's format by its content, and handing it to that format's reader."""

import re
from collections.abc import Callable, Iterable, Iterator

from litmine.corpus.documents import Placed, Reading
from litmine.corpus.formats import articles, bioc, citations, cord19, papers, pubmed, pubtator
from litmine.corpus.formats import rows as tables
from litmine.corpus.formats.json_values import is_json
from litmine.corpus.formats.library import Citation, Withdrawal
from litmine.corpus.formats.objects import EUROPE_PMC_ROOT, ObjectReader
from litmine.corpus.formats.plain import read_plain
from litmine.errors import LitmineError, NotDocumentsError
from litmine.files.decoding import head_text
from litmine.files.unpacking import Entry
from litmine.files.xml import xml_root

Found = Placed | Citation | Withdrawal

# Tagged exports may open with a few lines of banner.
BANNER_CHARACTERS = 2000
TAGGED: dict[re.Pattern[str], Callable[[Entry], Iterator[Found]]] = {
    citations.MEDLINE_START: citations.read_medline,
    citations.RIS_START: citations.read_ris,
    citations.WEB_OF_SCIENCE_START: citations.read_web_of_science,
}
OLD_OFFICE_MAGIC = b"\xd0\xcf\x11\xe0"
_SUFFIX = re.compile(r"\.(\w+)(?:\.(?:gz|xz|bz2|zst))?$")
# Read as prose, these would give one document full of markup or code.
_DAMAGED_IF_UNKNOWN = {"bib", "docx", "nbib", "nxml", "parquet", "pdf", "pubtator", "ris", "xlsx"}
_NOT_PROSE = {"css", "enw", "ipynb", "js", "py", "r", "sh", "svg", "xml"}
_NOT_PROSE_STARTS = ("<?xml", "<!doctype", "{\\rtf")


def read_entry(entry: Entry, reading: Reading, release: cord19.Cord19) -> Iterable[Found]:
    if entry.head.startswith(tables.PARQUET_MAGIC) and b"\0" in entry.head:
        return tables.read_parquet(entry, reading)
    if entry.head.lstrip().startswith(papers.PDF_MAGIC):
        return papers.read_pdf(entry)
    if entry.head.startswith(OLD_OFFICE_MAGIC):
        raise NotDocumentsError(
            f"{entry.name} is an old or locked Office file. Save it as DOCX or XLSX."
        )
    head = head_text(entry)
    suffix = match[1].lower() if (match := _SUFFIX.search(entry.name)) else ""
    if entry.is_sheet:
        suffix = "tsv"
    elif not head.strip():
        return read_plain(entry, reading)
    elif (found := _read_structured(entry, head, suffix, reading, release)) is not None:
        return found
    if header := tables.table_header(head, entry.name, reading, suffix in ("csv", "tsv")):
        if cord19.is_metadata(header) and not reading.text_columns:
            return release.add_metadata(entry, header)
        return tables.read_table(entry, header, reading)
    unknown = f"{entry.name} is in no format that docs/formats.md lists."
    if suffix in _DAMAGED_IF_UNKNOWN:
        raise LitmineError(unknown)
    if "\0" in head:
        raise NotDocumentsError(f"{entry.name} is not text: it holds a zero byte.")
    if suffix in _NOT_PROSE or head.lstrip()[:10].lower().startswith(_NOT_PROSE_STARTS):
        raise NotDocumentsError(unknown)
    return read_plain(entry, reading)


def _read_structured(
    entry: Entry, head: str, suffix: str, reading: Reading, release: cord19.Cord19
) -> Iterable[Found] | None:
    root, is_named_lines = xml_root(head) or "", suffix in ("jsonl", "ndjson")
    if root in pubmed.RECORD_TAGS:
        return pubmed.read_xml(entry, root)
    if papers.HTML_START.match(head) or (suffix in ("htm", "html") and "<front" not in head):
        return papers.read_html(entry)
    if root and articles.is_jats(root, head):
        return articles.read_jats(entry)
    if root in articles.TEI_ROOTS:
        return articles.read_tei(entry)
    if root == bioc.ROOT:
        return bioc.read_xml(entry)
    if root == "xml" and "<records" in head:
        return citations.read_endnote(entry)
    if root == papers.WORD_ROOT:
        return papers.read_word(entry)
    if root == EUROPE_PMC_ROOT:
        return ObjectReader(entry, reading, release).read_europe_pmc_xml()
    if is_json(head) or is_named_lines or suffix == "json":
        return ObjectReader(entry, reading, release).read_json(head, is_named_lines)
    if pubtator.START.match(head):
        return pubtator.read_pubtator(entry)
    for start, read in TAGGED.items():
        if start.search(head, 0, BANNER_CHARACTERS):
            return read(entry)
    if citations.BIBTEX_START.search(head, 0, len(head) if suffix == "bib" else 500):
        return citations.read_bibtex(entry)
    return pubmed.read_abstract_text(entry) if pubmed.is_abstract_text(head) else None
