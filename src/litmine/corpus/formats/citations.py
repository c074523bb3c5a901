"""The tagged exports of PubMed and of reference managers: MEDLINE (.nbib) and RIS."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from litmine.corpus.documents import Document, Placed
from litmine.errors import DamagedRecordError
from litmine.files import limits
from litmine.files.decoding import unchecked_lines
from litmine.files.unpacking import Entry

MEDLINE_START = re.compile(r"^PMID- ?\d+\s*\n[A-Z][A-Z\d ]{3}- ", re.M)
RIS_START = re.compile(r"^TY {1,2}- ?[A-Za-z]+\s*\n[A-Z][A-Z\d] {1,2}-", re.M)
_MEDLINE_FIELD = re.compile(r"([A-Z][A-Z\d ]{3})-(?: |$)(.*)")
_RIS_FIELD = re.compile(r"([A-Z][A-Z\d]) {1,2}-(?: |$)(.*)")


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


def read_medline(entry: Entry) -> Iterator[Placed]:
    for record in _records(unchecked_lines(entry), entry.name, _MEDLINE_FIELD, "PMID"):
        if record.strays:
            yield DamagedRecordError(
                f"{entry.name}, line {record.strays[0]} is neither a MEDLINE field nor indented."
            )
        elif not record.values("PMID") or len(record.values("TI")) > 1:
            yield DamagedRecordError(f"{record.where}: a MEDLINE record has no PMID.")
        else:
            texts = record.values("TI", "BTI") + record.values("AB")
            yield record.where, Document(record.values("PMID")[0], tuple(texts))


def read_ris(entry: Entry) -> Iterator[Placed]:
    for record in _records(unchecked_lines(entry), entry.name, _RIS_FIELD, "TY"):
        tags = [tag for tag, _ in record.fields]
        if tags[0] != "TY" or tags[-1] != "ER" or tags.count("ER") > 1:
            yield DamagedRecordError(f"{record.where}: a RIS record must run from TY to ER.")
        else:
            texts = record.values("TI", "T1", "CT", "BT") + record.values("AB", "N2")
            names = record.values("AN", "ID", "DO") or [record.where]
            yield record.where, Document(names[0], tuple(texts))


def _records(
    lines: Iterable[str], name: str, field: re.Pattern[str], first_tag: str
) -> Iterator[_Record]:
    """Lines before the first record are an export's banner."""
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
