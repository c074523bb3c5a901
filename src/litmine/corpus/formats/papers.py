"""Files that each hold one paper, laid out for people: HTML, Word and PDF."""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from litmine.corpus.documents import Document, Placed, year_in
from litmine.corpus.markup import HTML_BLOCKS, Layout, replace_element
from litmine.errors import DamagedRecordError, LitmineError
from litmine.files import limits
from litmine.files.decoding import text_fault, whole_text
from litmine.files.unpacking import Entry, seekable_copy
from litmine.files.xml import xml_records

HTML_START = re.compile(r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*)*+<(?:!doctype\s+)?html\b", re.I | re.S)
HTML = Layout(HTML_BLOCKS, "br td th", "annotation button nav noscript script style svg template")
WORD_ROOT = "w:document"
# Dropped: deleted text, field codes, and the copies kept for older programs.
WORD = Layout(
    "p", "br cr tab", "del Fallback instrText moveFrom posOffset align pctWidth pctHeight"
)
_GREEK = {
    f"F0{ord(case(latin)):X}": case(greek)
    for latin, greek in zip("abgdezhqiklmnxoprstufcyw", "αβγδεζηθικλμνξοπρστυφχψω", strict=True)
    for case in (str.lower, str.upper)
}
PDF_MAGIC = b"%PDF-"
PDF_WORKER = Path(__file__).with_name("pdf_worker.py")
# PDFium puts this in place of a hyphen and the line end after it.
_BROKEN_WORD = re.compile(r"\b(\w+)\ufffe(\w+)")
_WORD = re.compile(r"\w+(?:-\w+)?")
_PDF_CHARACTERS = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\r": "", "\xad": "", "\ufffe": "-"}
    | {chr(code): " " for code in (*range(9), *range(14, 32), *range(127, 160))}
)


def read_html(entry: Entry) -> Iterator[Placed]:
    from lxml import etree

    if fault := text_fault(text := whole_text(entry)):
        raise LitmineError(f"{entry.name} {fault}.")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    page = etree.fromstring(text.encode(), parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise LitmineError(f"{entry.name} cannot be read as HTML ({fatal[0].message.strip()}).")
    if page is not None:
        for citation in page.xpath("//sup[.//a] | //a[sup and not(normalize-space(text()))]"):
            replace_element(citation)
        dates = page.xpath("//meta[starts-with(@name, 'citation') and contains(@name, 'date')]")
        year = year_in(*(date.get("content") for date in dates))
        yield entry.name, Document(entry.name, HTML.passages([page]), year)


def read_word(entry: Entry) -> Iterator[Placed]:
    """`entry` holds the XML of a document's body and notes."""
    passages: list[str] = []
    for record in xml_records(entry, WORD_ROOT, "w:endnotes", "w:footnotes"):
        if isinstance(record, DamagedRecordError):
            raise LitmineError(f"{entry.name} is a damaged Word file: {record}")
        for hyphen in record[1].iter("noBreakHyphen"):
            hyphen.text = "-"
        # Word writes Greek letters from its Symbol font as the Latin ones on the same keys.
        for symbol in record[1].iter("sym"):
            values = set(symbol.attrib.values())
            symbol.text = "".join(_GREEK.get(code, "") for code in values if "Symbol" in values)
        passages += WORD.passages([record[1]])
    yield entry.name, Document(entry.name, tuple(passages))


def read_pdf(entry: Entry) -> Iterator[Placed]:
    with seekable_copy(entry.stream) as (copy, size):
        bounds = limits.largest_unpacked(size), limits.LONGEST_RECORD
        command = [sys.executable, "-P", str(PDF_WORKER), *map(str, bounds)]
        done = subprocess.run(command, stdin=copy, capture_output=True, check=False)
    if done.returncode == 2:
        cause = done.stderr.decode()
        remedy = "Remove its password" if "password" in cause else "Fetch it again"
        raise LitmineError(f"{entry.name} cannot be opened as a PDF: {cause} {remedy}.")
    if done.returncode:
        raise LitmineError(
            f"{entry.name} is a damaged PDF, or expands over {limits.LARGEST_EXPANSION} times."
        )
    if not (text := done.stdout.decode()).strip():
        raise LitmineError(
            f"{entry.name} is a PDF with no text layer, such as a scan. Run OCR on it first."
        )
    yield entry.name, Document(entry.name, (_unbroken(text).translate(_PDF_CHARACTERS).strip(),))


def _unbroken(text: str) -> str:
    """`litera-ture` loses its hyphen. `IL-6` keeps it, as does a compound written so elsewhere."""
    words = set(_WORD.findall(text.lower()))

    def mended(word: re.Match[str]) -> str:
        joined, hyphenated = word[1] + word[2], f"{word[1]}-{word[2]}"
        is_compound = hyphenated.lower() in words or not (word[1][-1] + word[2][0]).isalpha()
        keeps = is_compound or word[1][-1].isupper() != word[2][0].isupper()
        return hyphenated if keeps and joined.lower() not in words else joined

    return _BROKEN_WORD.sub(mended, text)
