import io
import json
import re

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from lxml import etree

from litmine.corpus.documents import Document
from litmine.corpus.readers import read_documents
from litmine.files import decoding

RECORDS = [
    {"id": "1", "title": "Größe, or size", "abstract": 'It is "big".'},
    {"id": "2", "title": "Second", "abstract": "More text."},
]
EXPECTED = [Document(r["id"], (r["title"], r["abstract"])) for r in RECORDS]
BIOC = [{"id": d.id, "passages": [{"text": text} for text in d.passages]} for d in EXPECTED]


def each(template):
    return "".join(template.format(**record) for record in RECORDS)


def parquet():
    packed = io.BytesIO()
    pq.write_table(pa.Table.from_pylist([r | {"id": int(r["id"])} for r in RECORDS]), packed)
    return packed.getvalue()


FORMATS = {
    "csv": 'id,title,abstract\n1,"Größe, or size","It is ""big""."\n2,Second,More text.\n',
    "spreadsheet": "My export;;\n\nDoc ID;TITLE;Abstract;\n"
    + each("{id};{title};{abstract};\n;;;\n"),
    "tsv": "pages\tPMID\ttitle\tabstract\n" + each("20\t{id}\t{title}\t{abstract}\n"),
    "joined tables": each("id|title|abstract\n{id}|{title}|{abstract}\n"),
    "json lines": "\n".join(json.dumps(record, ensure_ascii=False) for record in RECORDS),
    "json array": json.dumps(RECORDS),
    "json end to end": "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    "bioc json": json.dumps({"source": "", "documents": BIOC}, indent=1),
    "bioc json in a list": json.dumps([{"documents": BIOC}]),
    "bioc xml": "<collection><!-- <document> -->{}</collection>".format(
        each(
            "<document><id>{id}</id><passage><text>{title}</text></passage><passage><sentence>"
            "<text><![CDATA[{abstract}]]></text></sentence></passage></document>"
        )
    ),
    "medline": each("\nPMID- {id}\nTI  - {title}\nAB  - {abstract}\n").replace("or ", "or\n      "),
    "ris": "Provider: a library\n\n"
    + each("TY  - JOUR\nT1  - {title}\nN2  - {abstract}\nAN  - {id}\nER  - \n").replace(
        "or ", "or\n"
    ),
    "pubtator": each("{id}|t|{title}\n{id}|a|{abstract}\n{id}\t0\t5\tword\tGene\n\n"),
    "jats": "<?xml version='1.0' encoding='UTF-8'?><pmc-articleset>{}</pmc-articleset>".format(
        each(
            "<article><front><article-meta><article-id pub-id-type='pmid'>{id}</article-id>"
            "<title-group><article-title>{title}</article-title></title-group></article-meta>"
            "</front><body><p>{abstract}</p></body></article>"
        )
    ),
}


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")],
)
def test_each_format_is_told_by_its_content(read, name, encoding, line_end):
    assert read({"corpus": FORMATS[name].replace("\n", line_end).encode(encoding)}) == EXPECTED


@pytest.mark.parametrize("name", [name for name in FORMATS if re.search("json|xml|jats", name)])
@pytest.mark.parametrize("size", [1, 7])
def test_records_may_cross_blocks(read, name, size, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", size)
    monkeypatch.setattr(decoding, "LINE_REST_BYTES", 0)
    assert read({"corpus": FORMATS[name]}, encoding="utf-8") == EXPECTED


def test_parquet(read):
    assert read({"corpus": parquet()}) == EXPECTED


def test_columns_can_be_named(read):
    files = {"a.csv": "Key,Note,Text\nk,Mine.,Not this.\n", "b": '{"key": 7, "note": ["A.", "B."]}'}
    assert read(files, id_column="key", text_columns=("note",)) == [
        Document("k", ("Mine.",)),
        Document("7", ("A.", "B.")),
    ]


def test_tab_separated_text_may_hold_bare_quotes(read):
    rows = ['"Smart" drugs', '"Unclosed', 'A nail of 5"']
    table = "id\ttext\n" + "".join(f"{at}\t{text}\n" for at, text in enumerate(rows))
    assert [document.text for document in read({"a.tsv": table})] == rows


@pytest.mark.parametrize(
    "prose",
    ["We searched by\ntitle, abstract, and year,\nthen, by hand, twice.\n", "[1] A note.\n"],
)
def test_prose_is_not_taken_for_data(read, prose):
    assert [document.text for document in read({"a.txt": prose})] == [prose]


def test_each_line_can_be_a_document(read, tmp_path):
    documents = read({"a.txt": "One.\r\n\r\nTwo."}, lines=True)
    assert documents == [
        Document(f"{tmp_path}/a.txt:{n}", (t,)) for n, t in ((1, "One."), (3, "Two."))
    ]


def test_jats_keeps_markup_captions_and_tables_but_not_references(read):
    article = (
        '<!DOCTYPE article SYSTEM "absent.dtd"><article><front/><body><sec><title>Aim</title>'
        "<p>CO<sub>2</sub> and &alpha;-toxin<fig><caption><p>A map.</p></caption></fig>rose.</p>"
        "<table><tr><td>a</td><td>b</td></tr></table></sec></body><back><glossary><def-list>"
        "<def-item><term>HR</term><def><p>heart rate</p></def></def-item></def-list></glossary>"
        "<ref-list><ref>Cited.</ref></ref-list></back></article>"
    )
    [document] = read({"a.nxml": article})
    assert document.passages == (
        "Aim",
        "CO2 and α-toxin",
        "A map.",
        "rose.",
        "a b",
        "HR: heart rate",
    )


def test_xml_may_declare_another_encoding(read):
    text = "<?xml version='1.0' encoding='ISO-8859-7'?><collection><document><passage><text>αβ"
    [document] = read({"a": f"{text}</text></passage></document></collection>".encode("iso8859-7")})
    assert document.text == "αβ"


@pytest.mark.parametrize(
    ("path", "count"),
    [
        ("bioc/abbr.json", 10),
        ("bioc/collection.json", 10),
        ("jats", 3),
        ("medline", 5),
        ("pubtator", 158),
    ],
)
def test_real_files_give_their_documents(shared, path, count):
    assert len(list(read_documents([shared / "formats" / path]))) == count


def test_real_xml_gives_every_record_whole(shared):
    for path in [*shared.glob("formats/pubmed-xml/*"), *shared.glob("formats/jats/*")]:
        documents, tree = list(read_documents([path])), etree.parse(path)
        records = tree.xpath("//MedlineCitation | //BookDocument | /article")
        assert len(documents) == len(records)
        for document, record in zip(documents, records, strict=True):
            held = "".join(document.text.split())
            parts = (
                ".//ArticleTitle | .//Abstract/AbstractText | .//abstract//p | body//p[not(.//p)]"
            )
            for part in record.xpath(parts):
                assert "".join("".join(part.itertext()).split()) in held
