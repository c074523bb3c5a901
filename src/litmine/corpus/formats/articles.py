"""Full texts in XML: JATS, as PubMed Central gives it, and the TEI that GROBID makes of a PDF."""

import re
from collections.abc import Iterator
from typing import Any

from litmine.corpus.documents import Document, Placed, year_in
from litmine.corpus.markup import Layout, replace_element, tex_text
from litmine.errors import DamagedRecordError
from litmine.files.unpacking import Entry
from litmine.files.xml import element_text, xml_records

ROOTS = {"article", "pmc-articleset"}
TEI_ROOTS = {"TEI", "teiCorpus"}
ID_TYPES = ("pmid", "pmcid", "pmc", "doi")
SECTIONS = (
    "front/article-meta/title-group/article-title | front/article-meta/title-group/subtitle"
    " | front/article-meta/abstract | body | back | floats-group | floats-wrap"
)
TEI_SECTIONS = "teiHeader/fileDesc/titleStmt/title | teiHeader/profileDesc/abstract | text"
JATS = Layout(
    blocks="abstract ack app body boxed-text caption def-item disp-quote fig fn glossary list "
    "list-item p sec statement subtitle supplementary-material table table-wrap table-wrap-foot "
    "title tr",
    spaced="break disp-formula label td th",
    dropped="annotation object-id ref-list tex-math",
)
TEI = Layout(
    blocks="div figDesc figure head item note p row",
    spaced="cell formula label lb s",
    dropped="listBibl",
)
_IN_ENVELOPE = re.compile(r"<article[\s>].*?<front[\s>]", re.S)
_NUMBERS = re.compile(r"[\d\s,;–-]+")


def is_jats(root: str, head: str) -> bool:
    return root in ROOTS or (root.lower() != "html" and bool(_IN_ENVELOPE.search(head)))


def read_jats(entry: Entry) -> Iterator[Placed]:
    for record in xml_records(entry, "article"):
        if isinstance(record, DamagedRecordError):
            yield record
        elif (article := record[1]).find("front") is None:
            yield DamagedRecordError(f"{record[0]} is not a JATS article: it has no <front>.")
        else:
            _drop_citation_marks(article, "xref", "ref-type")
            for formula in article.xpath(".//tex-math[not(../math)]"):
                replace_element(formula, tex_text(formula.text or ""))
                formula.tag = "formula"
            for item in article.findall(".//def-item"):
                replace_element(item, ": ".join(map(element_text, item)))
            years = map(year_in, article.xpath("front/article-meta/pub-date/year/text()"))
            passages, year = (
                JATS.passages(article.xpath(SECTIONS)),
                min(filter(None, years), default=None),
            )
            yield record[0], Document(_name(article) or record[0], passages, year)


def read_tei(entry: Entry) -> Iterator[Placed]:
    for record in xml_records(entry, "TEI"):
        if isinstance(record, DamagedRecordError):
            yield record
            continue
        where, paper = record
        _drop_citation_marks(paper, "ref", "type")
        name = element_text(paper.find("teiHeader//idno[@type='DOI']")) or where
        year = year_in(*paper.xpath("teiHeader/fileDesc//date/@when"))
        yield where, Document(name, TEI.passages(paper.xpath(TEI_SECTIONS)), year)


def _name(article: Any) -> str | None:
    ids = {
        each.get("pub-id-type"): element_text(each)
        for each in article.iterfind("front/article-meta/article-id")
    }
    if ids.get("pmc", "").isdigit():
        ids["pmc"] = f"PMC{ids['pmc']}"
    return next((ids[kind] for kind in ID_TYPES if ids.get(kind)), None)


def _drop_citation_marks(article: Any, tag: str, kind: str) -> None:
    """A raised or bare number would join the word before it, as in `Scale12`."""
    dropped = set()
    for link in article.xpath(f".//{tag}[@{kind}='bibr' or contains(@{kind}, 'fn')]"):
        parent, previous = link.getparent(), link.getprevious()
        if parent is None:
            continue
        before = ((parent.text if previous is None else previous.tail) or "")[-1:]
        is_run_on = previous in dropped and _NUMBERS.fullmatch(previous.tail or ",")
        is_fused = before.isalnum() or before in (")", ".") or is_run_on
        if parent.tag == "sup" and not any(map(str.isalnum, parent.text or "")):
            replace_element(parent)
        elif (
            parent.tag == "sup"
            or link.find("sup") is not None
            or (is_fused and _NUMBERS.fullmatch(element_text(link)))
        ):
            if is_run_on and not (previous.tail or "").isspace():
                previous.tail = None
            replace_element(link)
            dropped.add(link)
