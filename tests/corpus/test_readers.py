import gzip
import lzma
import re
from pathlib import Path

import pytest
from xopen import zstd

import tiny
from litmine.corpus.documents import Document
from litmine.corpus.readers import read_documents
from litmine.corpus.shards import ingest_corpus
from litmine.errors import LitmineError

METADATA = """\
cord_uid,sha,title,pmcid,abstract
u1,aaa; bbb,First,PMC1,
u1,ccc,First again,,Summary.
u2,,Second,,"Only
this."
u3,gone,Third,,Kept.
"""
LINES = '{"id": 1, "title": "Größe", "abstract": "Text."}\n\n{"Text": "More."}\n'


def test_a_cord19_release_gives_each_paper_once(read, caplog):
    parses = {
        "pdf_json/aaa.json": tiny.parse("aaa", ["From the PDF."]),
        "pdf_json/ccc.json": tiny.parse("ccc", ["From another PDF."]),
        "pmc_json/PMC1.xml.json": tiny.parse("PMC1", ["From PMC."]),
        "pdf_json/zzz.json": tiny.parse("zzz", ["Body."], "Unlisted", ["Own."]),
    }
    release = {
        "r/changelog": "Not a paper.",
        "r/cord_19_embeddings.tar.gz": b"\0",
        "r/document_parses.tar.gz": tiny.tar(parses),
        "r/metadata.csv": METADATA,
    }
    assert read({"release.tar.gz": tiny.tar(release)}) == [
        Document("u1", ("First", "Summary.", "From PMC.")),
        Document("u2", ("Second", "Only\nthis.")),
        Document("u3", ("Third", "Kept.")),
        Document("zzz", ("Unlisted", "Own.", "Body.")),
    ]
    assert "2 CORD-19 papers have no full text" in caplog.text


def test_the_first_cord19_release_has_no_cord_uid(read):
    metadata = "sha,title,doi,abstract\naaa,One,,\n,Two,10.1/x,Text.\n"
    documents = read({"all_sources_metadata.csv": metadata, "a.json": tiny.parse("aaa", ["Body."])})
    assert documents == [Document("aaa", ("One", "Body.")), Document("10.1/x", ("Two", "Text."))]


def test_pubmed_keeps_whole_text_and_applies_updates(read):
    parts = "<AbstractText>CO<sub>2</sub> rose.</AbstractText><AbstractText>It fell.</AbstractText>"
    book = (
        "<PubmedBookArticle><BookDocument><PMID>4</PMID><Book><BookTitle>Book</BookTitle></Book>"
        "</BookDocument></PubmedBookArticle>"
    )
    baseline = [tiny.citation(1, "An <i>old</i> gene", parts), book]
    baseline += [tiny.citation(2, "Draft"), tiny.citation(3, "Withdrawn")]
    update = [tiny.citation(2, "Revised"), "<DeleteCitation><PMID>3</PMID></DeleteCitation>"]
    assert read({"1.xml": tiny.pubmed(*baseline), "2.xml": tiny.pubmed(*update)}) == [
        Document("1", ("An old gene", "CO2 rose.", "It fell.")),
        Document("4", ("Book",)),
        Document("2", ("Revised",)),
    ]


@pytest.mark.parametrize(
    "content",
    [
        *(LINES.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        LINES.replace("\n", "\r\n"),
        gzip.compress(LINES.encode()),
        lzma.compress(LINES.encode()),
        zstd.compress(LINES.encode()),
        tiny.tar({"inner": LINES}, "w"),
        tiny.zipped({"inner": LINES}),
    ],
    ids=range(11),
)
def test_encodings_and_packing_change_nothing(read, content):
    assert [d.passages for d in read({"corpus": content})] == [("Größe", "Text."), ("More.",)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "a"}\n{"text": ', "a.jsonl, line 2 is not JSON"),
        ("a.jsonl", '{"words": "a"}', "line 1 has no field named title"),
        ("a.pdf", "%PDF-1.4", "a.pdf cannot be opened as a PDF"),
        ("a.gz", gzip.compress(LINES.encode())[:-9], "a.gz is truncated"),
        ("a.tar", tiny.tar({"a": LINES, "b": LINES}, "w")[:1024], "a.tar is truncated"),
        ("a.tar.gz", tiny.tar({"a": LINES})[:-4], "a.tar.gz is truncated"),
        ("a.xml", tiny.pubmed(tiny.citation(1, "Cut"))[:-5], "a.xml, line 2 is not well-formed"),
        ("a.json", tiny.parse("a", ["Cut"])[:-5], "a.json, line 1 is not JSON"),
        ("a.txt", "ö\n".encode() + "ö\n".encode("cp1252"), "do not fit its encoding"),
        ("a.zst", zstd.compress(LINES.encode())[:-4], "a.zst is truncated"),
        ("a.bin", b"DATA\0\0\0\1\2", "a.bin is not text"),
    ],
    ids=range(11),
)
def test_damage_is_named(read, name, content, message):
    with pytest.raises(LitmineError, match=message):
        read({name: content})


def test_another_encoding_is_announced_and_can_be_named(read, caplog):
    files = {"a.txt": "TNF-α".encode("gbk")}
    read(files)
    assert re.search("a.txt was read as Windows-1252.*--encoding", caplog.text)
    caplog.clear()
    assert read(files, encoding="gbk")[0].text == "TNF-α"
    assert not caplog.text
    with pytest.raises(LitmineError, match=r"do not fit its encoding.*--encoding"):
        read(files, encoding="utf-8")
    with pytest.raises(LitmineError, match="`klingon` is not a known encoding"):
        read(files, encoding="klingon")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("plain", [1, (1 << 16) - 1, (1 << 18) - 1, 1 << 20])
def test_the_first_accent_may_come_anywhere(read, encoding, plain):
    text = "a" * plain + "±5 °C"
    assert read({"a.txt": text.encode(encoding)})[0].text == text


def test_an_empty_corpus_leaves_no_shards(tmp_path):
    (tmp_path / "empty.txt").write_text('{"text": " "}')
    with pytest.raises(LitmineError, match="holds no text"):
        ingest_corpus(
            "c", tiny.dataset(tmp_path / "empty.txt"), [tmp_path / "o/0"], tmp_path / "o/s"
        )
    assert not list((tmp_path / "o").iterdir())


@pytest.mark.parametrize(
    ("folder", "count"), [("cord19-2020-03", 2), ("cord19-2020-04", 3), ("cord19-final", 3)]
)
def test_real_cord19_layouts(shared, folder, count):
    documents = list(read_documents([shared / "formats" / folder]))
    assert len(documents) == count
    assert sum(len(document.text) > 10_000 for document in documents) == 2


@pytest.mark.skipif(not Path("/proc/self/fd").is_dir(), reason="it lists open files as Linux does")
def test_cord19_is_gathered_in_the_folder_given_and_leaves_nothing(tmp_path):
    parses = {f"{at}.json": tiny.parse(str(at), [f"{at} cells. " * 30_000]) for at in range(20)}
    (tmp_path / "release.tar").write_bytes(tiny.tar(parses, "w"))
    (scratch := tmp_path / "user's outputs").mkdir()
    documents = iter(read_documents([tmp_path / "release.tar"], scratch=scratch))
    next(documents)
    assert scratch in [link.resolve().parent for link in Path("/proc/self/fd").iterdir()]
    assert len(list(documents)) == 19
    assert not list(scratch.iterdir())
