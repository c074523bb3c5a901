"""Seeded property tests of the parsers that are our own."""

import csv
import io
import json
import tempfile
import textwrap
import tracemalloc
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tiny
from litmine.corpus.documents import Reading
from litmine.corpus.readers import read_documents
from litmine.errors import LitmineError
from litmine.files import decoding

seeded = settings(derandomize=True, deadline=None, max_examples=30, database=None)
WORDS = st.text("abTYERPM019é±α中-:;,|\"'{}[]<>&\\%", min_size=1, max_size=8)
TEXTS = st.lists(WORDS, max_size=12).map(lambda words: " ".join(["Cells", *words]))
RECORDS = st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=5)


def wrapped(text, indent):
    return f"\n{indent}".join(
        textwrap.wrap(text, 20, break_long_words=False, break_on_hyphens=False)
    )


def table(delimiter):
    def write(records):
        rows = [("id", "title", "abstract"), *records]
        csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
        return text.getvalue()

    return write


def objects(records):
    return [{"id": n, "title": t, "abstract": a} for n, t, a in records]


def each(write):
    return lambda records: "".join(write(*record) for record in records)


WRITERS = {
    "csv": table(","),
    "tsv": table("\t"),
    "json array": lambda records: json.dumps(objects(records), ensure_ascii=False),
    "json end to end": lambda records: "".join(json.dumps(o, indent=1) for o in objects(records)),
    "json lines": lambda records: "\n".join(map(json.dumps, objects(records))),
    "medline": each(lambda n, t, a: f"PMID- {n}\nTI  - {t}\nAB  - {wrapped(a, ' ' * 6)}\n\n"),
    "ris": each(lambda n, t, a: f"TY  - JOUR\nID  - {n}\nTI  - {t}\nAB  - {a}\nER  - \n"),
    "web of science": each(lambda n, t, a: f"PT J\nTI {wrapped(t, '   ')}\nAB {a}\nPM {n}\nER\n\n"),
    "abstract text": each(
        lambda n, t, a: f"{n}. Notes. 1999;1:2.\n\n{t}\n\nSample A.\n\n{a}\n\nPMID: {n}\n\n\n"
    ),
    "pubtator": each(lambda n, t, a: f"{n}|t|{t}\n{n}|a|{a}\n\n"),
    "xml": lambda records: tiny.pubmed(
        *(
            tiny.citation(n, escape(t), f"<AbstractText>{escape(a)}</AbstractText>")
            for n, t, a in records
        )
    ),
}


def numbered(records):
    return [(str(number), *record) for number, record in enumerate(records, start=1)]


def documents_in(content, **reading):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "corpus").write_bytes(content)
        return [(d.id, *d.passages) for d in read_documents([path], Reading(**reading))]


@pytest.mark.parametrize("name", WRITERS)
@seeded
@given(
    RECORDS, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.booleans(), st.integers(1, 99)
)
def test_what_is_written_is_read_back(name, records, encoding, is_windows, block):
    text = WRITERS[name](numbered(records)).replace("\r\n", "\n")
    with patch.object(decoding, "BLOCK_BYTES", block):
        content = (text.replace("\n", "\r\n") if is_windows else text).encode(encoding)
        assert documents_in(content) == numbered(records)


@pytest.mark.parametrize("name", WRITERS)
@seeded
@given(RECORDS, st.floats(0, 1), st.integers(0, 30), st.binary(max_size=4), st.booleans())
def test_damage_gives_sound_text_or_a_message(name, records, at, lost, noise, skip_bad):
    content = WRITERS[name](numbered(records)).encode()
    cut = int(at * len(content))
    with suppress(LitmineError):
        found = documents_in(content[:cut] + noise + content[cut + lost :], skip_bad=skip_bad)
        assert found
        assert b"\0" not in "".join(map("".join, found)).encode()


@pytest.mark.parametrize("name", WRITERS)
def test_ten_times_the_records_take_no_more_memory(name, tmp_path):
    peaks = []
    for count in (60, 600):
        records = numbered([("Cells", "Cells" + " grew" * 400)] * count)
        (tmp_path / "corpus").write_text(WRITERS[name](records))
        with patch.object(decoding, "BLOCK_BYTES", 1 << 14):
            tracemalloc.start()
            assert sum(1 for _ in read_documents([tmp_path / "corpus"])) == count
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]
