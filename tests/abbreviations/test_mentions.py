import time

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import litmine
from litmine import link_abbreviations, replace_abbreviations

TNF = "Serum tumour necrosis factor (TNF) rose. "


def linked(text):
    return [(m.short, m.long, m.source) for m in link_abbreviations(text)]


@pytest.mark.parametrize(
    ("text", "shorts"),
    [
        ("Both TNFs and TNF's receptor.", ["TNFs", "TNF"]),
        ("A TNF-induced, anti-TNF or LPS/TNF effect.", ["TNF", "TNF", "TNF"]),
        ("Neither TNFR nor tnf nor sTNF.", []),
    ],
)
def test_a_defined_form_is_linked_however_it_is_used(text, shorts):
    found = [mention for mention in linked(TNF + text) if mention[2] == "document"]
    assert found == [(short, "tumour necrosis factor", "document") for short in shorts]


def test_a_use_takes_the_last_definition_before_it_or_else_the_first():
    text = "HR fell. The heart rate (HR) and HR. A hazard ratio (HR) is an HR."
    assert [long for _, long, _ in linked(text)] == ["heart rate"] * 3 + ["hazard ratio"] * 2


@pytest.mark.parametrize(
    ("text", "short"),
    [
        ("Serum interleukin 10 (IL-10) rose, so IL10 fell.", "IL10"),
        ("Serum interleukin 10 (IL-10) rose, so IL-\n10 fell.", "IL-\n10"),
        ("Two dendritic cells (DCs) met, and one DC left.", "DC"),
        ("Each amino acid (aa) counts, up to 90 aa in all.", "aa"),
        ("Serum testosterone (T) rose in T cells, so T fell.", "T"),
    ],
)
def test_other_spellings_of_a_defined_form(text, short):
    assert [(s, source) for s, _, source in linked(text)][1:] == [(short, "document")]


def test_undefined_forms_are_unknown_but_headings_and_units_are_not():
    text = "RESULTS: In SARS-CoV-2 and HIV-infected men, type II mRNA fell to 5 mM at pH 7."
    assert linked(text) == [(short, None, "unknown") for short in ("SARS-CoV-2", "HIV", "mRNA")]


@pytest.mark.parametrize(
    ("first", "rest", "expected"),
    [
        (
            TNF,
            "TNF-induced death needs TNF's aid.",
            "Tumour necrosis factor-induced death needs tumour necrosis factor's aid.",
        ),
        ("Heart rate (HR) fell. ", "So an HR and two HRs.", "So a heart rate and two heart rates."),
        (
            "Two monoclonal antibodies (mAbs) bind. ",
            "One mAb, two mAbs.",
            "One monoclonal antibody, two monoclonal antibodies.",
        ),
        (
            "Parkinson's disease (PD) is slow. ",
            "In PD, BP falls.",
            "In Parkinson's disease, BP falls.",
        ),
        (
            "The area under the curve (AUC) fell. ",
            "Two AUCs rose.",
            "Two areas under the curve rose.",
        ),
        (TNF + "The TNF receptor (TNFR) binds. ", "So does TNFR.", "So does TNF receptor."),
        (
            "Both systolic (SBP) and diastolic blood pressure (DBP) fell. ",
            "So SBP.",
            "So systolic blood pressure.",
        ),
    ],
    ids=range(7),
)
def test_replacing_leaves_definitions_and_keeps_the_grammar(first, rest, expected):
    assert replace_abbreviations(first + rest) == first + expected


PIECES = [TNF, "TNF", "TNFs", "IL-6", "ER+", "estrogen receptor positive (ER+)", "α", "a", "An"]


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from([*PIECES, *" -/().\n_"]) | st.text(max_size=4)).map("".join))
def test_mentions_slice_back_in_order(text):
    done = 0
    for mention in link_abbreviations(text):
        assert mention.short == text[slice(*mention.span)]
        assert done <= mention.span[0]
        done = mention.span[1]
    if not litmine.find_abbreviations(text):
        assert replace_abbreviations(text) == text


@pytest.mark.parametrize("unit", [TNF + "TNF, BP. ", "AB-", "AB ", "(HR) and heart (HR), "])
def test_time_is_linear(unit):
    dictionary = litmine.Dictionary.build(["Mean blood pressure (BP) fell."])

    def seconds(count):
        started = time.process_time()
        replace_abbreviations(unit * count, dictionary)
        return time.process_time() - started

    tenth = min(seconds(500) for _ in range(2))
    assert seconds(5000) < 35 * tenth + 0.05


def test_records_go_into_a_data_frame(tmp_path):
    (tmp_path / "a.csv").write_text(f"id,text,year\nd1,{TNF},1999\n")
    documents = pd.DataFrame(litmine.read_documents(tmp_path / "a.csv"))
    assert documents.to_dict("records") == [{"id": "d1", "text": TNF.strip(), "year": 1999}]
    assert list(pd.DataFrame(link_abbreviations(TNF))) == [
        "short",
        "long",
        "span",
        "source",
        "score",
    ]
