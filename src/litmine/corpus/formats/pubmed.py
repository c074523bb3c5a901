"""PubMed's XML (baseline files, update files and E-utilities results) and its "Abstract (text)"."""

import re
from collections.abc import Iterator
from typing import Any

from litmine.corpus.formats.citations import Found, citation
from litmine.corpus.formats.library import Citation, Withdrawal
from litmine.errors import DamagedRecordError
from litmine.files import limits
from litmine.files.decoding import unchecked_lines
from litmine.files.unpacking import Entry
from litmine.files.xml import element_text, xml_records

_SET = ("PubmedArticle", "PubmedBookArticle", "DeleteCitation", "DeleteDocument")
RECORD_TAGS = {
    "PubmedArticleSet": _SET,
    "PubmedBookArticleSet": _SET,
    "PubmedArticle": _SET,
    "MedlineCitationSet": ("MedlineCitation", "DeleteCitation"),
}
TITLES = (".//ArticleTitle", "Book/BookTitle", ".//VernacularTitle")
_SOURCE = re.compile(r"\. ((?:1[6-9]|20)\d\d)\b")
_TEXT_START = re.compile(r"\s*(?:\d+[.:] |[^\n]*\. \d{4}\b[^\n]*[;:])")
_PMID_LINE = re.compile(r"^PMID: (\d+) *(?:\[[^\]\n]*\])?\s*$", re.M)
_NOT_ABSTRACT = re.compile(
    r"Author information:|Collaborators?:|\[Article in |(?:DOI|PMCID|PMID):|Copyright|©|\(c\) "
    r"|Conflict of interest|Published by |This article is protected"
    r"|(?:Comment|Erratum|Update|Retraction|Republished|Expression of concern) "
    r"(?:in|on|of|for|from)\b(?::|\s{3})",
    re.I,
)


def read_xml(entry: Entry, root: str) -> Iterator[Citation | Withdrawal | DamagedRecordError]:
    for found in xml_records(entry, *RECORD_TAGS[root]):
        if isinstance(found, DamagedRecordError):
            yield found
            continue
        where, element = found
        record = next(element.iter("MedlineCitation", "BookDocument"), element)
        pmids = [(element_text(p), p.get("Version", "1")) for p in record.iterfind("PMID")]
        is_deletion = record.tag.startswith("Delete")
        if not all(pmid and v.isdecimal() for pmid, v in pmids) or not (pmids or is_deletion):
            yield DamagedRecordError(f"{where}: a record has no valid PMID.")
        elif is_deletion:
            yield from (Withdrawal(pmid, int(version)) for pmid, version in pmids)
        else:
            yield _citation(where, record, pmids[0][0])._replace(version=int(pmids[0][1]))


def _citation(where: str, record: Any, pmid: str) -> Citation:
    title = next(filter(None, (element_text(record.find(path)) for path in TITLES)), "")
    parts = map(element_text, record.iter("AbstractText"))
    date = record.findtext(".//PubDate/Year") or record.findtext(".//PubDate/MedlineDate")
    return citation(where, pmid, [title, *parts], date, pmid)


def is_abstract_text(head: str) -> bool:
    first = _PMID_LINE.search(head)
    return bool(_TEXT_START.match(head) and first and head.count("\n\n", 0, first.start()) > 1)


def read_abstract_text(entry: Entry) -> Found:
    """A record is blocks between blank lines: source, title, authors, others, and then its PMID."""
    blocks: list[list[str]] = [[]]
    where, size = "", 0
    for number, line in enumerate(unchecked_lines(entry), start=1):
        if not line.strip():
            blocks += [[]] * bool(blocks[-1])
            continue
        where = where or f"{entry.name}, line {number}"
        limits.check_record_size(size := size + len(line), where)
        blocks[-1].append(line.lstrip("\ufeff"))
        if pmid := _PMID_LINE.match(line):
            yield _text_citation(where, list(map("".join, blocks)), pmid[1])
            blocks, where, size = [[]], "", 0
    if where and len(list(filter(None, blocks))) > 1:
        yield DamagedRecordError(f"{where}: the record ends before its PMID.")


def _text_citation(where: str, blocks: list[str], pmid: str) -> Citation:
    # A notice of conflicts may follow the PMID of the record before.
    source, *others = [block for block in blocks if not _NOT_ABSTRACT.match(block)] or [""]
    is_book = not _SOURCE.search(source)
    title, rest = ([source], others[2:]) if is_book else (others[:1], others[1:])
    if rest and not is_book and _names_authors(rest[0]):
        rest = rest[1:]
    texts = [" ".join(block.split()) for block in title + rest]
    year = _SOURCE.search(source) or re.search(r"[.;] ((?:19|20)\d\d)\b", " ".join(others[:2]))
    return citation(where, pmid, texts, year and year[1], pmid)


def _names_authors(block: str) -> bool:
    words = re.findall(r"[^\W\d]+", block)
    return "No authors listed" in block or 2 * sum(map(str.islower, words)) < len(words)
