"""What databases and reference managers export, each kind on a small file written for it."""

import json

import pytest

import litmine
import tiny
from litmine.corpus.documents import Document
from litmine.corpus.readers import read_documents
from litmine.errors import LitmineError

TITLE, ABSTRACT = "Salt and the kidney", "It hastened chronic kidney disease (CKD) in 50% of rats."
PASSAGES = (TITLE, ABSTRACT)
INVERTED = {}
for place, word in enumerate(ABSTRACT.split()):
    INVERTED.setdefault(word, []).append(place)
EUROPE_PMC = {"id": "7", "title": TITLE, "abstractText": ABSTRACT, "pubYear": "1999"}
OPENALEX = {
    "id": "7",
    "title": TITLE,
    "abstract_inverted_index": INVERTED,
    "publication_year": 1999,
}
RIS = f"TY  - JOUR\nAN  - 7\nTI  - {TITLE}\nPY  - 1999/03//\nAB  - {ABSTRACT}\nER  - \n"
MEDLINE = f"PMID- 7\nDP  - 1999 Mar-Apr\nTI  - {TITLE}\nAB  - {ABSTRACT}\n"
ARTICLE = (
    "<article><front><article-meta><article-id pub-id-type='pmid'>7</article-id><title-group>"
    f"<article-title>{TITLE}</article-title></title-group><pub-date><year>2000</year></pub-date>"
    "<pub-date><year>1999</year></pub-date></article-meta></front><body><p>{}</p></body></article>"
)
PUBMED = tiny.citation(7, TITLE).replace(
    "</Article>",
    "<Journal><PubDate><MedlineDate>1999 Winter</MedlineDate></PubDate></Journal></Article>"
    f"<OtherAbstract><AbstractText>{ABSTRACT}</AbstractText></OtherAbstract>",
)
EXPORTS = {
    "web of science": f"FN Web of Science\nVR 1.0\nPT J\nAU A\n   B\nTI Salt and\n   the kidney\n"
    f"ID SALT\nAB {ABSTRACT}\nFU Renal Trust (RT)\nPY 1999\nPM 7\nER\n\nEF",
    "web of science tabs": "PT\tTI\tID\tAB\tSO\tPY\tPM\n"
    f'J\t{TITLE}\tSALT\t{ABSTRACT}\t"A" B\t1999\t7\t\n',
    "bibtex": "% Exported\n@string{j = {Notes}}\n@Article{7,\n  TITLE = {Salt and the {k}idney},\n"
    f"  journal = j, year = 1999,\n  abstract = {{{ABSTRACT.replace('It', '{I}t')}}}\n}}\n",
    "abstract text": f"1. Field Notes. 1999 Mar;3(1):2-9. doi:\n10.1/a.\n\n{TITLE}\n\n"
    "[Article in Welsh]\n\nSample A(1), de la Tester B.\n\nAuthor information:\n"
    f"(1)Renal Unit (RU).\n\nComment in\n    Notes. 2000;1.\n\n"
    + ABSTRACT.replace(" in", "\nin")
    + "\n\nCopyright 1999.\n\nDOI: 10.1/a\nPMID: 7 [Indexed for MEDLINE]\n\n"
    "Conflict of interest: none.\n",
    "cochrane ris": "Record #1 of 1\nProvider: A\n\n" + RIS.replace("- ", "-  "),
    "ovid ris": f"1.\n{RIS}\nLink: a\n\nC1  - Database: Nursing\n\nQuery:\n1 heart rate (HR)\n",
    "ris with a spelled type": RIS.replace("JOUR", "Journal Article"),
    "ris from a word processor": RIS.replace("AB  -", "AB\xa0 –"),
    "ris with a bare end": RIS.replace("ER  - ", "ER"),
    "medline other abstract": MEDLINE.replace("AB  -", "OAB -"),
    "pubmed other abstract": tiny.pubmed(PUBMED),
    "joined batches": tiny.pubmed() + "\n" + tiny.pubmed(PUBMED) + "\n" + tiny.pubmed(),
    "oai": "<OAI-PMH xmlns='urn:oai'><record><metadata>{}</metadata></record></OAI-PMH>".format(
        ARTICLE.format(ABSTRACT).replace("<article>", "<article xmlns='urn:jats'>")
    ),
    "undeclared prefix": ARTICLE.format(f"<ext-link xlink:href='a'>{ABSTRACT}</ext-link>"),
    "tei": "<TEI xmlns='urn:tei'><teiHeader><fileDesc><titleStmt>"
    f"<title>{TITLE}</title></titleStmt><date when='1999-03'/><idno type='DOI'>7</idno></fileDesc>"
    f"</teiHeader><text><body><div><p>{ABSTRACT}<ref type='bibr'>12</ref></p></div></body><back>"
    "<listBibl>Cited.</listBibl></back></text></TEI>",
    "endnote": f"<xml><records><record><titles><title><style>{TITLE}</style></title></titles>"
    f"<dates><year>1999</year></dates><accession-num>7</accession-num><abstract>{ABSTRACT}"
    "</abstract></record></records></xml>",
    "europe pmc": json.dumps({"hitCount": 1, "resultList": {"result": [EUROPE_PMC]}}),
    "europe pmc xml": "<responseWrapper><resultList><result>{}</result></resultList>"
    "</responseWrapper>".format("".join(f"<{k}>{v}</{k}>" for k, v in EUROPE_PMC.items())),
    "openalex": json.dumps(OPENALEX),
    "openalex pages": "\n".join(json.dumps({"meta": {}, "results": r}) for r in ([OPENALEX], [])),
    "s2orc": json.dumps(
        {
            "paper_id": 7,
            "title": TITLE,
            "year": 1999,
            "pdf_parse": {"body_text": [{"text": ABSTRACT}]},
        }
    ),
    "refworks": f"PMID\tTitle Primary\tPub Year\tAbstract\n7\t{TITLE}\t1999\t{ABSTRACT}\n",
    "summary": f"id,title,summary,date\n7,{TITLE},{ABSTRACT},31/12/1999\n",
    "subheading": f"id,title,abstract,year,a\n6,,,,\nnot read\n7,{TITLE},{ABSTRACT},1999,\n",
    "xlsx": tiny.workbook(
        {
            "Notes": [["Searched in March"]],
            "Found": [["My search"], [], ["ID", "Title", "Abstract", "Year"], [7, *PASSAGES, 1999]],
        }
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_each_export_gives_its_record(read, name):
    documents = [document for document in read({"export": EXPORTS[name]}) if document.passages]
    assert documents == [Document("7", PASSAGES, 1999)]


@pytest.mark.parametrize(
    ("field", "passages"),
    [
        ("<h4>Aim</h4>NO<sub>2</sub> in <i>E. coli</i>", ("Aim", "NO2 in E. coli")),
        ('<jats:p id="a">A &amp; E</jats:p>', ("A & E",)),
        ("&lt;i&gt;IL&lt;/i&gt;-1&beta; &#177; 2 &amp;lt; 3", ("IL-1β ± 2 < 3",)),
        ("If a<b and c>d, R&D; p<0.05  <draft>", ("If a<b and c>d, R&D; p<0.05  <draft>",)),
    ],
)
def test_html_in_a_field_is_read_as_text(read, field, passages):
    files = {"a.jsonl": json.dumps({"abstract": field}), "b.ris": f"TY  - GEN\nAB  - {field}\nER"}
    row, citation = read(files)
    assert row.passages == passages
    assert citation.text == "\n\n".join(" ".join(each.split()) for each in passages)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("Scale<sup><xref ref-type='bibr'>1</xref>,<xref ref-type='bibr'>2</xref></sup> (S)", None),
        ("Scale<xref ref-type='bibr'><sup>1</sup></xref> (S)", None),
        ("Scale<xref ref-type='bibr'>1</xref>–<xref ref-type='bibr'>3</xref> (S)", None),
        ("Scale [<xref ref-type='bibr'>1</xref>] of 2 m<sup>2</sup>", "Scale [1] of 2 m2"),
        (r"IFN-<tex-math>\usepackage{a}\begin{document}$\gamma$\end{document}</tex-math>", "IFN-γ"),
        (r"<alternatives><tex-math>\beta</tex-math><mml:math>β</mml:math></alternatives>", "β"),
    ],
)
def test_jats_citations_and_formulas(read, markup, text):
    assert read({"a.nxml": ARTICLE.format(markup)})[0].passages[1] == (text or "Scale (S)")


def test_bibtex_keeps_repeated_keys_and_reads_tex(read):
    entry = "@article{Li2020,\n title={%s}}\n"
    titles = [
        r"Caf{\'e} and TNF-$\alpha$ in 5\% & 6%",
        "{US} costs of $5 a day or $9 a week in all",
    ]
    assert [d.text for d in read({"a.bib": "".join(entry % title for title in titles)})] == [
        "Café and TNF-α in 5% & 6%",
        "US costs of $5 a day or $9 a week in all",
    ]
    with pytest.raises(LitmineError, match="line 1 is not a whole BibTeX entry"):
        read({"a.bib": entry[:-3] % "Cut"})


def test_a_pmid_counts_once_across_files_and_formats(read):
    files = {
        "1.nbib": MEDLINE,
        "2.nbib": "PMID- 7\nTI  - Only a title\n",
        "3.ris": RIS,
        "4.ris": RIS.replace("TI  - ", "DP  - NLM\nTI  - Revised: "),
        "5.ris": RIS.replace("TI  - ", "TI  - Another database's number 7: "),
    }
    assert [document.passages for document in read(files)] == [
        (f"Revised: {TITLE}", ABSTRACT),
        (f"Another database's number 7: {TITLE}", ABSTRACT),
    ]


@pytest.mark.parametrize(
    ("content", "notice"),
    [
        ("id,title,abstract\n1,A title,\n", "gives only titles"),
        ("TY  - JOUR\nTI  - A title\nER  -\n", "gives only titles"),
        (f"id,title,findings\n1,A title,{'the cells grew well ' * 20}\n", "under `findings`"),
        (json.dumps({"title": "A", "parts": [{"t": "the cells grew well " * 20}]}), "`parts`"),
    ],
    ids=range(4),
)
def test_text_that_is_missing_or_unread_is_announced(read, content, notice, caplog):
    read({"export": content})
    assert notice in caplog.text


def test_the_shared_cases_give_their_pairs(shared):
    for name, case in json.loads((shared / "cases/files/expected.json").read_text()).items():
        texts = [document.text for document in read_documents([shared / "cases/files" / name])]
        found = {(a.short, a.long) for text in texts for a in litmine.find_abbreviations(text)}
        assert len(texts) == case["documents"], name
        assert set(map(tuple, case["pairs"])) <= found, name
        assert not [absent for absent in case["absent"] if absent in "".join(texts)], name


@pytest.mark.parametrize(
    ("pattern", "count"),
    [
        ("wos_*", 50),
        ("*.bib", 3),
        ("endnote.xml", 299),  # Two of its 300 records have one PMID.
        ("N18-3011.*", 1),
        ("openalex-*", 10),
        ("eupmc-*", 10),
        ("reference-managers/baseline.*", 100),
        ("reference-managers/baseline_cochrane*", 3),
        ("reference-managers/baseline_embase.*", 10),
    ],
)
def test_real_exports_of_the_same_records_agree(shared, pattern, count):
    sizes = []
    for path in (shared / "formats/exports").glob(pattern):
        documents = list(read_documents([path]))
        assert len(documents) == count, path
        sizes.append(sum(len(document.text) for document in documents))
    # A PDF also holds its references.
    assert max(sizes) <= min(sizes) * (1.25 if count == 1 else 1.001)
