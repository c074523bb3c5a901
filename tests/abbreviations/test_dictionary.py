import pytest

import litmine
from litmine import Dictionary, LitmineError, link_abbreviations
from litmine.abbreviations.forms import variant_key

NERVES = "Relapses of multiple sclerosis (MS) leave lesions in the spinal cord, and disability."
IONS = "Peptide ions were separated by chromatography and identified by mass spectrometry (MS)."


@pytest.fixture(scope="module")
def dictionary():
    others = ["The outbreak spread between villages (OSV) in spring."] * 100
    return Dictionary.build([NERVES] * 20 + [IONS] * 20 + others)


def inferred(text, dictionary):
    mentions = link_abbreviations(text, dictionary)
    return [(m.short, m.long, m.span) for m in mentions if m.source == "dictionary"]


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
    texts = [
        "It rained. A dendritic cell (DC) moved. So did a dendritic cell (DC).",
        "Dendritic\ncells (DCs) matured.",
        "We applied direct current (DC).",
        "DC is only used.",
    ]
    assert [sense[:8] for sense in Dictionary.build(map(litmine.Document, "abcd", texts))] == [
        ("DC", "dendritic cell", 3, 2, ["Dendritic cells"], "a", "A dendritic cell (DC) moved.", 4),
        ("DC", "direct current", 1, 1, [], "c", "We applied direct current (DC).", 4),
    ]


@pytest.mark.parametrize(
    ("definitions", "shorts"),
    [
        ("phosphate-buffered saline (PBS)|phosphatebuffered saline (PBS)", ["PBS"]),
        ("tumor necrosis factor α (TNF-α)|tumour necrosis factor alpha (TNFα)", ["TNF-α"]),
        ("interleukin 10 (IL-10)|interleukin 10 (IL-\n10)", ["IL-10"]),
        (
            "follicle-stimulating hormone (FSH)|FSH receptor (FSHR)"
            "|follicle-stimulating hormone receptor (FSHR)",
            ["FSH", "FSHR"],
        ),
        (
            "severe acute respiratory syndrome (SARS) coronavirus (SARS-CoV)"
            "|SARS coronavirus (SARS-CoV)|SARS-associated coronavirus (SARS-CoV)"
            "|severe acute respiratory syndrome coronavirus (SARS-CoV)",
            ["SARS", "SARS-CoV"],
        ),
        ("orthostatic hypertension (OH)|orthostatic hypotension (OH)", ["OH", "OH"]),
        ("pulmonary vascular resistance (PVR)|peripheral vascular resistance (PVR)", ["PVR"] * 2),
    ],
)
def test_senses_that_are_one_are_merged(definitions, shorts):
    built = Dictionary.build(f"We studied {each} here." for each in definitions.split("|"))
    assert [sense.short for sense in built] == shorts


def test_the_context_chooses_the_sense_or_nothing(dictionary):
    assert inferred("In MS, spinal cord lesions predict relapses and disability.", dictionary) == [
        ("MS", "multiple sclerosis", (3, 5))
    ]
    assert inferred("Peptide ions were identified by MS after chromatography.", dictionary) == [
        ("MS", "mass spectrometry", (32, 34))
    ]
    assert inferred("She earned an MS last year.", dictionary) == []


def test_one_stray_definition_does_not_expand_a_common_form():
    texts = ["Grids were stained with phosphotungstic acid (pH) here.", "In pure ethanol (PE)."]
    built = Dictionary.build(texts + ["The pH and PE of the water rose."] * 50)
    assert inferred("The pH and PE of the soil fell.", built) == []


@pytest.mark.parametrize("name", ["a.tsv", "a.jsonl"])
def test_a_saved_dictionary_loads_whole(dictionary, tmp_path, name):
    dictionary.save(tmp_path / name)
    assert list(Dictionary.load(tmp_path / name)) == list(dictionary)


def test_a_person_can_correct_and_add_rows(dictionary, tmp_path):
    dictionary.save(path := tmp_path / "a.tsv")
    path.write_text(path.read_text().replace("multiple sclerosis", "MS disease") + "QD\tdaily\n")
    found = inferred(
        "In MS, spinal cord lesions and relapses call for QD doses.", Dictionary.load(path)
    )
    assert [long for _, long, _ in found] == ["MS disease", "daily"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("In HIV-infected men.", [("HIV", "human immunodeficiency virus", (3, 6), 1)]),
        ("In HIV-1.", [("HIV", "human immunodeficiency virus", (3, 6), 1)]),
        ("Both SNPs were rare.", [("SNPs", "single nucleotide polymorphism", (5, 9), 0.9)]),
        ("MS is ambiguous.", []),
        ("MS, that is: mass-spectrometry.", [("MS", "mass spectrometry", (0, 2), 0.4)]),
        ("Here sodium nitroprusside (SNP) is defined, and SNPs too.", []),
        ("T cells and hiv.", []),
        ("The V/Q ratio in mL.", [("V/Q", "flow", (4, 7), 1), ("mL", "millilitre", (17, 19), 1)]),
    ],
)
def test_a_dictionary_with_no_context_data_goes_by_counts(tmp_path, text, expected):
    (tmp_path / "own.csv").write_text(
        "short,long,documents,context\nHIV,human immunodeficiency virus,5,as in AIDS\n"
        "SNP,single nucleotide polymorphism,9\nSNP,sodium nitroprusside,1\n"
        "MS,multiple sclerosis,6\nMS,mass spectrometry,4\n"
        "T,testosterone,9\nV/Q,flow\nmL,millilitre\n"
    )
    mentions = link_abbreviations(text, Dictionary.load(tmp_path / "own.csv"))
    found = [(m.short, m.long, m.span, m.score) for m in mentions if m.source == "dictionary"]
    assert found == expected


def test_a_dictionary_from_a_spreadsheet(tmp_path):
    table = "My terms;\r\n;\r\nLong;Short\r\nbêta wave;BW\r\n"
    (tmp_path / "terms.csv").write_bytes(table.encode("cp1252"))
    assert [sense[:4] for sense in Dictionary.load(tmp_path / "terms.csv")] == [
        ("BW", "bêta wave", 0, 1)
    ]
    (tmp_path / "terms.csv").write_text(table + "total;\n", encoding="utf-8")
    with pytest.raises(LitmineError, match="line 5 lacks a short or a long form"):
        Dictionary.load(tmp_path / "terms.csv")


def test_a_path_is_not_taken_for_a_dictionary():
    with pytest.raises(TypeError, match=r"Dictionary\.load"):
        link_abbreviations("BP fell.", "dictionary.tsv")
