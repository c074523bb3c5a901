"""The shipped finder. The cases are model-written and model-labelled; each stands for a kind."""

import dataclasses
import json
import re
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from litmine import find_abbreviations
from litmine.abbreviations.finder import proposals

CASES = [
    json.loads(line)
    for name in ("cases.jsonl", "layouts.jsonl", "full_text.jsonl")
    for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
]
FRAGMENTS = [case["text"] for case in CASES] + [
    *"()[]{}（）,;:=-– \n\t\"'",
    "HR",
    "heart rate",
    "β",
    "**",
    "_",
    " [1]",
    "-LRB-",
]
FRAGMENTS += [" stands for ", ", or ", "Abbreviations", " and ", "\u0301", "\u200b", "\ud800", "ﬁ"]
TEXTS = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=8), max_size=25).map("".join)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=500)


def pairs(text):
    return [[found.short, found.long] for found in find_abbreviations(text)]


def squeezed(text):
    return [["".join(form.split()) for form in pair] for pair in pairs(text)]


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_cases(case):
    assert pairs(case["text"]) == case["pairs"]


@pytest.mark.parametrize(
    ("text", "long", "assembled"),
    [
        (
            "Both systolic (SBP) and diastolic blood pressure (DBP) fell.",
            "systolic",
            "systolic blood pressure",
        ),
        (
            "We saw complete (CR), partial (PR) or minor response (MR).",
            "complete",
            "complete response",
        ),
        ("Serum interleukin-1 (IL-1) and -6 (IL-6) rose.", "-6", "interleukin-6"),
    ],
)
def test_a_list_shares_its_words(text, long, assembled):
    found = {each.assembled: each for each in find_abbreviations(text)}
    assert found[assembled].long == text[slice(*found[assembled].long_span)] == long
    assert None in found


def test_neighbours_that_are_whole_share_nothing():
    found = find_abbreviations("Mean heart rate (HR) and respiratory rate (RR) fell.")
    assert [each.assembled for each in found] == [None, None]


def test_records_are_plain_and_frozen():
    [found] = find_abbreviations("At 37 °C, the heart rate (HR) rose.")
    assert dataclasses.astuple(found)[:4] == ("HR", "heart rate", (26, 28), (14, 24))
    assert type(found.score) is float
    assert 0.5 < found.score <= 1
    with pytest.raises(dataclasses.FrozenInstanceError):
        found.short = "BP"


def test_bytes_are_refused():
    with pytest.raises(TypeError, match="must be a str, not bytes"):
        find_abbreviations(b"heart rate (HR)")


@seeded
@given(TEXTS | st.text())
def test_spans_slice_back_and_do_not_overlap(text):
    for found in find_abbreviations(text):
        assert found.short == text[slice(*found.short_span)] == found.short.strip() != ""
        assert found.long == text[slice(*found.long_span)] == found.long.strip() != ""
        first, second = sorted([found.short_span, found.long_span])
        assert 0 <= first[0] < first[1] <= second[0] < second[1] <= len(text)


@seeded
@given(TEXTS, st.integers(1, 90), st.sampled_from(["\n", "\r\n", " \n    "]), st.booleans())
def test_wrapping_changes_no_pair(text, width, line_end, at_hyphens):
    text = re.sub(r"\s+", " ", text).strip()
    lines = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=at_hyphens)
    assert squeezed(line_end.join(lines)) == squeezed(text)


def test_a_long_text_gives_the_same_in_pieces(monkeypatch):
    text = " ".join(case["text"] for case in CASES)
    whole = find_abbreviations(text)
    monkeypatch.setattr(proposals, "SITES_AT_ONCE", 7)
    assert len(whole) > 50
    assert find_abbreviations(text) == whole


@pytest.mark.parametrize(
    ("make", "size"),
    [
        (lambda n: "The β heart rate (HR) rose, or BP: bad pay; " * (n // 44), 2_000_000),
        (lambda n: "(" * n + "heart rate (HR)", 100_000),
        (lambda n: "a (B" * n + ")" * n, 100_000),
        (lambda n: "ACGT" * (n // 4) + " (TATTAGCATA)", 20_000),
        (lambda n: f"heart rate ({'H' * n}) {'-' * n}{' ' * n}x", 20_000),
        (lambda n: "Abbreviations AB " * n, 20_000),
    ],
    ids=["long line", "open brackets", "nested", "long token", "long runs", "glossaries"],
)
def test_time_is_linear(make, size):
    def seconds(text):
        started = time.process_time()
        find_abbreviations(text)
        return time.process_time() - started

    # Ten times the text would take a hundred times as long if the time were quadratic.
    tenth = min(seconds(make(size // 10)) for _ in range(2))
    assert seconds(make(size)) < 35 * tenth + 0.05


def test_finding_needs_only_the_base_install():
    code = "import sys, litmine; litmine.find_abbreviations('a b (AB)'); print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "numba" in modules
    assert not modules & {"torch", "pyab3p", "lightgbm", "pyarrow", "pandas", "requests"}
