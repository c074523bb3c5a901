"""JATS, the XML of PubMed Central's full texts."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

from litmine.corpus.documents import Document, Placed
from litmine.errors import DamagedRecordError
from litmine.files.unpacking import Entry
from litmine.files.xml import element_text, xml_records

ROOTS = {"article", "pmc-articleset"}
ID_TYPES = ("pmid", "pmcid", "pmc", "doi")
SECTIONS = (
    "front/article-meta/title-group/article-title | front/article-meta/title-group/subtitle"
    " | front/article-meta/abstract | body | back | floats-group | floats-wrap"
)
# Each of these starts a passage of its own, even inside a paragraph.
BLOCKS = {
    *("abstract", "ack", "app", "body", "boxed-text", "caption", "def-item", "disp-quote", "fig"),
    *("fn", "glossary", "list", "list-item", "p", "sec", "statement", "subtitle"),
    *("supplementary-material", "table", "table-wrap", "table-wrap-foot", "title", "tr"),
}
SPACED = {"break", "disp-formula", "label", "td", "th"}
NOT_TEXT = {"object-id", "ref-list", "tex-math"}
BREAK = "\0"


def read_jats(entry: Entry) -> Iterator[Placed]:
    for record in xml_records(entry, "article"):
        if isinstance(record, DamagedRecordError):
            yield record
            continue
        where, article = record
        for element in article.iter("{*}*"):
            if element.tag[0] == "{":
                element.tag = etree.QName(element).localname
        text = BREAK.join("".join(_fragments(section)) for section in article.xpath(SECTIONS))
        passages = tuple(filter(None, (" ".join(part.split()) for part in text.split(BREAK))))
        if article.find("front") is None:
            yield DamagedRecordError(f"{where} is not a JATS article: it has no <front>.")
        else:
            yield where, Document(_name(article) or where, passages)


def _name(article: Any) -> str | None:
    ids = {
        each.get("pub-id-type"): element_text(each)
        for each in article.iterfind("front/article-meta/article-id")
    }
    if ids.get("pmc", "").isdigit():
        ids["pmc"] = f"PMC{ids['pmc']}"
    return next((ids[kind] for kind in ID_TYPES if ids.get(kind)), None)


def _fragments(element: Any) -> Iterator[str]:
    if element.tag in NOT_TEXT:
        return
    if element.tag == "def-item":
        yield BREAK + ": ".join(map(element_text, element)) + BREAK
        return
    edge = BREAK if element.tag in BLOCKS else " " if element.tag in SPACED else ""
    yield edge + (element.text or "")
    for child in element:
        yield from _fragments(child)
        yield child.tail or ""
    yield edge
