"""Documents in JSON, and in the pages that Europe PMC, OpenAlex and the like return."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from litmine.corpus.documents import Placed, Reading
from litmine.corpus.formats import bioc, cord19
from litmine.corpus.formats.json_values import json_values
from litmine.corpus.formats.rows import Records, choose_columns, missing_columns
from litmine.errors import DamagedRecordError, NotDocumentsError
from litmine.files.delimited import column_key
from litmine.files.unpacking import Entry
from litmine.files.xml import xml_records

EUROPE_PMC_ROOT = "responseWrapper"
# The keys under which services put a page's records, one inside another.
PAGE_KEYS = ("resultList", "result", "results", "data", "message", "items", "records")


class ObjectReader:
    def __init__(self, entry: Entry, reading: Reading, papers: cord19.Cord19) -> None:
        self._entry, self._reading, self._papers = entry, reading, papers
        self._records = Records(entry.name, reading)

    def read_json(self, head: str, is_named_lines: bool) -> Iterator[Placed]:
        values = json_values(self._entry, head, is_named_lines)
        first = list(islice(values, 2))
        for found in chain(first, values):
            if isinstance(found, DamagedRecordError):
                yield found
                continue
            line, item, value = found
            where = f"{self._entry.name}, line {line}" + (f", item {item}" if item else "")
            if (collected := self._collected(value)) is None:
                name = f"{self._entry.name}:{item or line}"
                yield from self._record(value, where, name, is_alone=len(first) == 1)
            for number, each in enumerate(collected or [], start=1):
                yield from self._record(each, place := f"{where}, document {number}", place)
        self._records.report()

    def read_europe_pmc_xml(self) -> Iterator[Placed]:
        for found in xml_records(self._entry, "result"):
            if isinstance(found, DamagedRecordError):
                yield found
            else:
                fields = {field.tag: field.text for field in found[1]}
                yield from self._record(fields, found[0], found[0])
        self._records.report()

    def _collected(self, value: Any) -> list[Any] | None:
        """The records of a collection or a page; None if `value` is itself a record."""
        if not isinstance(value, dict) or (found := bioc.json_documents(value)) is not None:
            return found if isinstance(value, dict) else None
        if any(key in value for key in PAGE_KEYS) and missing_columns(value, self._reading, ""):
            while isinstance(value, dict) and (key := next(filter(value.get, PAGE_KEYS), None)):
                value = value[key]
            if isinstance(value, list):
                return value
            if isinstance(value, dict) and [] in map(value.get, PAGE_KEYS):
                return []
        return None

    def _record(
        self, value: Any, where: str, name: str, is_alone: bool = False
    ) -> Iterator[Placed]:
        if not isinstance(value, dict):
            yield DamagedRecordError(f"{where} is not a JSON object.")
        elif cord19.is_parse(value):
            yield from self._papers.add_parse(value, where)
        elif bioc.is_document(value):
            yield bioc.json_document(value, where)
        elif missing := missing_columns(value, self._reading, where, "field"):
            if is_alone and isinstance(missing, NotDocumentsError):
                raise missing
            yield DamagedRecordError(str(missing))
        else:
            fields = {column_key(key): field for key, field in _flattened(value).items()}
            yield self._records.document(fields, choose_columns(fields, self._reading), where, name)


def _flattened(record: dict[str, Any]) -> dict[str, Any]:
    """S2ORC keeps a paper's body in a parse, and pygetpapers Europe PMC's record under `full`."""
    if isinstance(full := record.get("full"), dict):
        return full | {key: value for key, value in record.items() if key != "full"}
    for key in ("latex_parse", "pdf_parse"):
        parse = record.get(key)
        if isinstance(parse, dict) and isinstance(body := parse.get("body_text"), list) and body:
            rest = {name: value for name, value in record.items() if not name.endswith("_parse")}
            return rest | {"body": [p.get("text") if isinstance(p, dict) else p for p in body]}
    return record
