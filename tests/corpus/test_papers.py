"""HTML, Word and PDF, and the limits inside them."""

import io
import zipfile
import zlib

import pytest

import tiny
from litmine.errors import LitmineError
from litmine.files import limits


def word(body, notes=""):
    parts = {
        "[Content_Types].xml": "<Types/>",
        "word/footnotes.xml": f"<?xml version='1.0'?><w:footnotes>{notes}</w:footnotes>",
        "word/styles.xml": "<w:styles><w:p>Not text.</w:p></w:styles>",
        "word/document.xml": f"<w:document xmlns:w='urn:w'><w:body>{body}</w:body></w:document>",
    }
    return deflated(parts)


def deflated(parts):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return packed.getvalue()


def pdf(lines, padding=0):
    text = b"BT /F 12 Tf 14 TL 50 700 Td " + b"".join(b"(%s) ' " % line for line in lines) + b"ET"
    packer = zlib.compressobj()
    blocks = [text, *[b" " * (1 << 20)] * padding]
    content = b"".join(map(packer.compress, blocks)) + packer.flush()
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources"
        b"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
        b"<</Length %d/Filter/FlateDecode>>stream\n%s\nendstream" % (len(content), content),
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % each for each in enumerate(objects, start=1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


def test_html_gives_what_a_reader_sees(read):
    page = (
        "<!DOCTYPE html><html><head><title>Salt</title><style>p {}</style>"
        "<meta name='citation_publication_date' content='1999/03/01'></head><body><nav>Home</nav>"
        "<script>go()</script><p>NO<sub>2</sub> &amp; TNF-α<sup><a href='#r'>12</a></sup> rose"
        "<p>It<br>fell.<table><tr><td>a<td>b</table>"
    )
    [document] = read({"saved": page})
    assert document.passages == ("Salt", "NO2 & TNF-α rose", "It fell.", "a b")
    assert document.year == 1999


def test_html_nested_too_deeply_is_not_cut_silently(read):
    with pytest.raises(LitmineError, match="cannot be read as HTML"):
        read({"a.html": "<div>" * 300 + "Lost."})


def test_word_gives_runs_tables_insertions_and_notes(read):
    body = (
        "<w:p><w:r><w:t>TN</w:t></w:r><w:ins><w:r><w:t>F</w:t><w:noBreakHyphen/></w:r></w:ins>"
        "<w:del><w:r><w:delText>gone</w:delText></w:r></w:del><w:r><w:sym w:font='Symbol' "
        "w:char='F061'/><w:instrText>ADDIN EN.CITE</w:instrText></w:r></w:p>"
        "<w:tbl><w:tr><w:tc><w:p><w:r><w:t>A cell</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"
    )
    [document] = read({"a.docx": word(body, "<w:p><w:r><w:t>A note</w:t></w:r></w:p>")})
    assert document.passages == ("TNF-α", "A cell", "A note")


def test_pdf_mends_words_broken_at_a_line_end(read):
    lines = [b"Self-made litera-", b"ture on self-", b"made IL-", b"6 grew."]
    [document] = read({"a.pdf": pdf(lines)})
    assert document.text.replace("-\n", "-") == "Self-made literature on self-made IL-6 grew."


def test_a_pdf_with_no_text_layer_is_named_as_such(read):
    with pytest.raises(LitmineError, match=r"a\.pdf is a PDF with no text layer"):
        read({"a.pdf": pdf([])})


@pytest.mark.parametrize(
    "make",
    [
        lambda: word("<w:p/>" * 1_000_000),
        lambda: deflated({"[Content_Types].xml": "", "xl/workbook.xml": " " * 5_000_000}),
        lambda: pdf([b"Text."], padding=400),
    ],
    ids=["docx", "xlsx", "pdf"],
)
def test_runaway_expansion_is_refused_inside(read, make, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_ALLOWANCE", 1000)
    with pytest.raises(LitmineError, match="expands over 200 times"):
        read({"a": make()})


@pytest.mark.parametrize(
    "make",
    [
        lambda: word(f"<w:p><w:t>{'word ' * 100}</w:t></w:p>"),
        lambda: tiny.workbook({"a": [["text"], ["word " * 100]]}),
        lambda: pdf([b"word word word"] * 30),
        lambda: "<html>" + "word " * 100,
    ],
    ids=["docx", "xlsx", "pdf", "html"],
)
def test_a_record_over_the_limit_is_refused_inside(read, make, monkeypatch):
    monkeypatch.setattr(limits, "LONGEST_RECORD", 300)
    with pytest.raises(LitmineError, match="over the limit of 300 characters"):
        read({"a": make()})
