"""BioC (Comeau et al. 2013), as XML and as JSON."""

from collections.abc import Iterator
from typing import Any

from litmine.corpus.documents import Document, Placed, year_in
from litmine.errors import DamagedRecordError
from litmine.files.unpacking import Entry
from litmine.files.xml import xml_records

ROOT = "collection"


def read_xml(entry: Entry) -> Iterator[Placed]:
    for record in xml_records(entry, "document"):
        if isinstance(record, DamagedRecordError):
            yield record
            continue
        where, document = record
        texts = [
            _passage(passage.findtext("text"), passage.xpath("sentence/text/text()"))
            for passage in document.iterfind("passage")
        ]
        name = (document.findtext("id") or "").strip() or where
        year = year_in(*document.xpath("(. | passage)/infon[@key='year']/text()"))
        yield where, Document(name, tuple(filter(None, texts)), year)


def json_documents(value: dict[str, Any]) -> list[Any] | None:
    """The documents of a collection, of PubTator 3's export, or a lone one; None if not BioC."""
    for key in ("documents", "PubTator3"):
        if isinstance(value.get(key), list):
            return list(value[key])
    return [value] if is_document(value) else None


def is_document(value: dict[str, Any]) -> bool:
    passages = value.get("passages")
    return isinstance(passages, list) and all(isinstance(each, dict) for each in passages)


def json_document(value: dict[str, Any], where: str) -> Placed:
    try:
        texts = [
            _passage(each.get("text"), [s["text"] for s in each.get("sentences") or []])
            for each in value["passages"]
        ]
        infons = [each.get("infons") or {} for each in (value, *value["passages"])]
        year = year_in(value.get("year"), *(each.get("year") for each in infons))
    except (AttributeError, KeyError, TypeError):
        return DamagedRecordError(f"{where}: a BioC passage or sentence has no text.")
    return where, Document(str(value.get("id") or where), tuple(filter(None, texts)), year)


def _passage(text: str | None, sentences: list[str]) -> str:
    return " ".join([text] if text else sentences)
