import gzip
import lzma

import pytest

import tiny
from litmine.corpus.documents import Reading
from litmine.corpus.readers import read_documents
from litmine.errors import LitmineError
from litmine.files import limits

GOOD = [tiny.citation(1, "One"), tiny.citation(3, "Three")]
# In each, the first and the last record are sound.
DAMAGED = {
    "a.jsonl, line 2 is not JSON": '{"text": "One"}\n{"text": \n{"text": "Three"}\n',
    "b.jsonl, line 2 holds characters": (
        b'{"text": "One", "\xc3\xb6": 1}\n{"text": "\xf6"}\n{"text": "Three"}'
    ),
    "c.jsonl, line 2: `text` is not text": '{"text": "One"}\n{"text": {}}\n{"text": "Three"}',
    "a.json, line 1, item 2 has no field": '[{"text": "One"}, {"x": 1}, {"text": "Three"}]',
    "a.csv, line 3 has 3 cells": "id,text\n1,One\n2,Two, too\n3,Three\n",
    "b.csv, line 3 has a stray quote": 'id,text\n1,One\n2,"Two\n3,"Three"\n',
    "a.xml, line 3 is not well-formed": tiny.pubmed(
        "\n".join([GOOD[0], tiny.citation(2, "A & B"), GOOD[1]])
    ),
    "b.xml, line 2, record 2: a record has no valid PMID": tiny.pubmed(
        GOOD[0], tiny.citation("", "Two"), GOOD[1]
    ),
    "a.ris, line 4: a RIS record": (
        "TY  - JOUR\nTI  - One\nER  -\nTY  - JOUR\nTY  - JOUR\nTI  - Three\nER  -"
    ),
    "a.nbib, line 5 is neither": "PMID- 1\nTI  - One\n\nPMID- 2\nTwo\n\nPMID- 3\nTI  - Three\n",
    "a.pubtator, line 4 is neither": "1|t|One\n\n2|t|Two\nwrapped on\n\n3|t|Three\n",
}


@pytest.mark.parametrize("message", DAMAGED)
def test_damage_stops_or_is_skipped_and_counted(read, message, caplog):
    files = {message.split(",")[0]: DAMAGED[message]}
    with pytest.raises(LitmineError, match=f"{message}.*--skip-bad"):
        read(files)
    assert [document.text for document in read(files, skip_bad=True)] == ["One", "Three"]
    assert message in caplog.text
    assert "Damaged records skipped: 1." in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.gz", gzip.compress(b"Some text.")[:-9], "a.gz is truncated"),
        ("a.zip", tiny.zipped({"a": "Text."})[:-9], "a.zip is truncated"),
        ("a.parquet", b"PAR1\0\0\0\1\2", "a.parquet is truncated"),
        ("a.json", '[{"text": "a"}, {"text": ', "Nothing after it can be read"),
        ("a.csv", "key,note\n1,a\n", "Its columns are: key, note.*--text-column"),
        ("a.csv", "text,Text\na,b\n", "two columns named text"),
        ("a.xlsx", tiny.zipped({"[Content_Types].xml": ""}), "office document of another kind"),
        ("a.txt", "", "No documents were found"),
        ("a.xml", tiny.pubmed(), "No documents were found"),
    ],
    ids=range(9),
)
def test_the_only_file_cannot_be_skipped(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(LitmineError, match=message):
        list(read_documents([tmp_path / name], Reading(skip_bad=True)))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("b.gz", gzip.compress(b"Some text.")[:-9]),
        ("b.zip", tiny.zipped({"a": "Text."})[:-9]),
        ("b.pdf", b"%PDF-1.4 broken"),
        ("b.ris", "Not RIS."),
        ("b.csv", "text,Text\na,b\n"),
    ],
    ids=range(5),
)
def test_an_unreadable_file_in_a_folder_stops_or_is_skipped(read, name, content, caplog):
    files = {"a.txt": "One", name: content, "c.txt": "Three"}
    with pytest.raises(LitmineError, match=f"{name}.*--skip-bad"):
        read(files)
    assert [document.text for document in read(files, skip_bad=True)] == ["One", "Three"]
    assert "Unreadable files skipped: 1." in caplog.text


def test_a_folder_may_hold_files_that_are_not_documents(read, tmp_path, caplog):
    others = {
        "figure.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        "page.css": "p { color: red }",
        "manifest.json": '{"files": 3}',
        "doses.csv": "drug,dose\na,1\n",
        "feed.xml": "<?xml version='1.0'?><rss/>",
        "talk.pptx": tiny.zipped({"[Content_Types].xml": ""}),
    }
    assert [document.text for document in read(others | {"a.txt": "One"})] == ["One"]
    assert "hold no documents: 6." in caplog.text
    with pytest.raises(LitmineError, match=r"figure\.png is not text"):
        list(read_documents([tmp_path / "a.txt", tmp_path / "figure.png"]))


@pytest.mark.parametrize(
    "template",
    ["{}", '{{"text": "{}"}}', '[{{"text": "{}"}}]', tiny.pubmed(tiny.citation(1, "{}")), "1|t|{}"],
)
def test_a_record_over_the_limit_is_refused(read, template, monkeypatch):
    monkeypatch.setattr(limits, "LONGEST_RECORD", 1000)
    with pytest.raises(LitmineError, match="over the limit of 1,000 characters"):
        read({"a": template.format("word " * 1000)})


def test_runaway_expansion_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_ALLOWANCE", 1000)
    with pytest.raises(LitmineError, match="expands over 200 times"):
        read({"a.xz": lzma.compress(b"a\n" * 1_000_000)})


def test_deep_packing_is_refused(read):
    content = b"Text."
    for _ in range(limits.DEEPEST_PACKING + 1):
        content = gzip.compress(content)
    with pytest.raises(LitmineError, match="packed over 8 levels deep"):
        read({"a.gz": content})


@pytest.mark.parametrize(
    "content",
    ['{"text": ' + "[" * 100_000 + "}", tiny.pubmed(tiny.citation(1, "<i>" * 999 + "</i>" * 999))],
    ids=["json", "xml"],
)
def test_deep_nesting_is_refused(read, content):
    with pytest.raises(LitmineError, match=r"nested too deeply|Excessive depth"):
        read({"a": content})


@pytest.mark.parametrize("declaration", ['SYSTEM ".private"', '"aaaaaaaaaa"'])
def test_declared_entities_are_not_expanded(read, tmp_path, declaration):
    (tmp_path / ".private").write_text("hidden")
    doctype = f"<!DOCTYPE PubmedArticleSet [<!ENTITY x {declaration}>]>"
    with pytest.raises(LitmineError, match="uses &x;"):
        read({"a.xml": tiny.pubmed(tiny.citation(1, "A &x; title")).replace("\n", doctype)})


def test_an_archive_writes_nothing_by_its_names(tmp_path, monkeypatch):
    inner = tmp_path / "a folder"
    inner.mkdir()
    monkeypatch.chdir(inner)
    (inner / "a.tar").write_bytes(tiny.tar({"../out.txt": "Text.", ".git/config": "Hidden."}))
    assert [document.text for document in read_documents([inner], Reading())] == ["Text."]
    assert [path.name for path in tmp_path.rglob("*")] == ["a folder", "a.tar"]


def test_a_link_back_to_the_folder_repeats_nothing(read, tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path)
    assert len(read({"a.txt": "Text."})) == 1
