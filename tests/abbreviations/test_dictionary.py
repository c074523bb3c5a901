import pytest

from litmine import find_abbreviations
from litmine.abbreviations.dictionary import (
    Dictionary,
    Sense,
    read_dictionary,
    sighting,
    variant_key,
)
from litmine.abbreviations.expansion import Expander
from litmine.errors import LitmineError


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("Tumour necrosis factor-α", "tumor necrosis factor alpha", True),
        ("monoclonal antibodies", "monoclonal antibody", True),
        ("haemoglobin", "hemoglobin", True),
        ("randomised trials", "randomized trial", True),
        ("corona viruses", "coronavirus", True),
        ("meta-analyses", "meta-analysis", True),
        ("Alzheimer's diseases", "Alzheimer disease", True),
        ("interleukin 1", "interleukin 2", False),
        ("hypertension", "hypotension", False),
    ],
)
def test_variants(first, second, same):
    assert (variant_key(first) == variant_key(second)) == same


def test_senses_merge_variants_and_count_documents():
    dictionary = Dictionary()
    texts = [
        "It rained. A dendritic cell (DC) moved. So did a dendritic cell (DC).",
        "Dendritic\ncells (DCs) matured.",
        "We applied direct current (DC).",
    ]
    for name, text in zip("abc", texts, strict=True):
        dictionary.add(name, [sighting(text, found) for found in find_abbreviations(text)])
    assert list(dictionary.senses()) == [
        ("DC", "dendritic cell", 3, 2, ["Dendritic cells"], "a", "A dendritic cell (DC) moved."),
        ("DC", "direct current", 1, 1, [], "c", "We applied direct current (DC)."),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("In HIV-infected men, HIV rose.", [("HIV", "human immunodeficiency virus", (3, 6), 1)]),
        ("Both SNPs were rare.", [("SNPs", "single nucleotide polymorphism", (5, 9), 0.9)]),
        ("MS is ambiguous.", []),
        ("MS, that is: mass-spectrometry.", [("MS", "mass spectrometry", (0, 2), 0.4)]),
        ("Here sodium nitroprusside (SNP) is defined, and SNPs too.", []),
        ("T cells and hiv.", []),
    ],
)
def test_inference(text, expected):
    senses = [
        ("HIV", "human immunodeficiency virus", 5),
        ("SNP", "single nucleotide polymorphism", 9),
        ("SNP", "sodium nitroprusside", 1),
        ("MS", "multiple sclerosis", 6),
        ("MS", "mass spectrometry", 4),
        ("T", "testosterone", 9),
    ]
    expander = Expander(Sense(short, long, n, n, [], "", "") for short, long, n in senses)
    assert list(expander.infer(text, find_abbreviations(text))) == expected


def test_a_dictionary_from_a_spreadsheet(tmp_path):
    table = "My terms;\r\n;\r\nLong;Short\r\nbêta wave;BW\r\n"
    (tmp_path / "terms.csv").write_bytes(table.encode("cp1252"))
    assert read_dictionary(tmp_path / "terms.csv") == [("BW", "bêta wave", 0, 1, [], "", "")]
    (tmp_path / "terms.csv").write_text(table + "total;\n", encoding="utf-8")
    with pytest.raises(LitmineError, match="line 5 lacks a short or a long form"):
        read_dictionary(tmp_path / "terms.csv")
