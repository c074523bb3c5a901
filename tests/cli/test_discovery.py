"""`discover`, `explain` and `backtest`, on a dated corpus in which topics decide what will meet."""

import csv
import html
import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import litmine
import tiny
from litmine.mining.backtest import measures

COMMAND = str(Path(sys.executable).with_name("litmine"))
TOPICS = "abcdefghijkl"
HOSTILE = "<img src=x onerror=\"document.title='run'\">"


def records():
    """A topic's illness and its four drugs share its signs early on, and meet only in 2005."""
    chooser = random.Random(0)
    for topic in TOPICS:
        drugs = [f"drug{topic}{n}x" for n in "pqrs"]
        for subject in [f"illness{topic}"] * 12 + drugs * 4:
            signs = chooser.sample([f"sign{topic}{n}x" for n in "wxyz"], 2)
            yield (
                1999,
                f"In patients, {subject} changes {signs[0]}. It spares {signs[1]} {HOSTILE}.",
            )
        yield from ((2005, f"So {drug} treats illness{topic} in patients.") for drug in drugs[:3])
    yield from [(None, "We gave 5 mg to keep a balance.")] * 6
    yield from [(1999, "Serum Mg fell.")] * 2


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dated")
    rows = [
        {"id": str(10_000 + number), "when": year and f"3 May {year}", "text": text}
        for number, (year, text) in enumerate(records())
    ]
    (folder / "corpus").write_text("\n".join(map(json.dumps, rows)))
    (folder / "terms").write_text("Magnesium | Mg\nIsoxaflutole | Balance\n")
    options = ("--year-column", "when", "--terms", folder / "terms", "--min-count", "3")
    notices = run("mine", folder / "corpus", "--out", folder / "mined", *options).stderr
    assert "ordinary words: 1, such as Balance for Isoxaflutole" in notices
    return folder / "mined"


def run(*arguments):
    done = subprocess.run([COMMAND, *arguments], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done


def table(*arguments):
    return list(csv.DictReader(run(*arguments).stdout.splitlines(), delimiter="\t"))


def test_discover_finds_what_later_came_true_and_quotes_only_earlier_text(mined, caplog):
    leads = litmine.Mine(mined).discover("illnessa", before=2000)
    assert sorted(lead.term for lead in leads) == [f"druga{n}x" for n in "pqrs"]
    assert "6 of the 380 documents have no year" in caplog.text
    for lead in leads:
        assert (lead.documents, lead.shared_documents) == (4, 0)
        for bridge in lead.bridges:
            assert bridge.term.startswith("signa")
            for quoted, term in (
                (bridge.with_query, "illnessa"),
                (bridge.with_candidate, lead.term),
            ):
                assert {quoted.text[slice(*mark)] for mark in quoted.marks} == {term, bridge.term}
                assert "treats" not in quoted.text


def test_a_score_equals_a_walk_by_hand(mined):
    texts = [text for year, text in records() if year == 1999]
    weights, chances = [], []
    for sign in (f"signa{n}x" for n in "wxyz"):
        own = [text for text in texts if sign in text]
        shared = sum("illnessa" in text for text in own)
        weights.append(shared * np.log(shared * len(texts) / (12 * len(own))) ** 2)
        chances.append(sum("drugapx" in text for text in own) / len(own))
    lead = litmine.Mine(mined).explain("illnessa", "drugapx", before=2000)
    assert lead.score == pytest.approx(np.average(chances, weights=weights), rel=1e-3)
    assert sum(bridge.share for bridge in lead.bridges) == pytest.approx(1, abs=1e-3)


def test_what_is_already_in_print_is_explained_but_not_discovered(mined):
    [row] = table("discover", mined, "illnessa", "--top", "1")
    assert row["term"] == "drugasx"
    direct, *bridges = table("explain", mined, "illnessa", "drugapx")
    assert direct["query_sentence"] == "So drugapx treats illnessa in patients."
    assert bridges[0]["bridge"].startswith("signa")


def test_several_terms_count_as_one_query(mined):
    mine, drugs = litmine.Mine(mined), [f"drug{topic}sx" for topic in "abc"]
    leads = mine.discover(["illnessa", "illnessb"], candidates=drugs)
    assert sorted(lead.term for lead in leads) == drugs[:2]
    rows = mine.rank(["illnessa", "illnessb"], by="documents", candidates=["patients"])
    assert [row.shared_documents for row in rows] == [30]


def test_rank_by_documents_can_be_limited_to_early_years(mined):
    early = table("rank", mined, "illnessa", "--by", "documents", "--before", "2000")
    counts = {row["term"]: row["shared_documents"] for row in early}
    assert (counts["patients"], early[0]["cosine"]) == ("12", "")
    assert not any(term.startswith("drug") for term in counts)
    common = litmine.Mine(mined).rank("illnessa", by="documents", min_frequency=100)
    assert min(row.frequency for row in common) >= 100


def test_a_symbol_keeps_its_case_and_a_rare_query_gets_a_warning(mined, caplog):
    [row] = litmine.Mine(mined).rank("balance", candidates={"Magnesium": ["Mg"]})
    assert row.frequency == 2
    assert litmine.Mine(mined).discover("Magnesium") == []
    assert "only 2 documents" in caplog.text


def test_a_synonym_does_not_take_another_candidates_name(mined):
    listed = {"Twin": ["(−)-drugapx", "drugbpx"], "drugapx": []}
    rows = litmine.Mine(mined).rank("illnessa", candidates=listed)
    assert {row.term: row.frequency for row in rows} == {"Twin": 5, "drugapx": 5}


def test_backtest_sets_discover_beside_frequency_and_shuffled_years(mined, tmp_path):
    (tmp_path / "ills").write_text("\n".join(f"illness{topic}" for topic in TOPICS))
    (tmp_path / "drugs").write_text("\n".join(f"drug{t}{n}x" for t in TOPICS for n in "pqrs"))
    lists = ("--queries", tmp_path / "ills", "--candidates", tmp_path / "drugs")
    rows = table("backtest", mined, "--cut", "1999", *lists)
    auc = {r["ranker"]: r for r in rows if (r["years"], r["measure"]) == ("real", "AUC")}
    assert (auc["frequency"]["value"], auc["discover"]["queries"]) == ("0.5", "12")
    assert float(auc["discover"]["lead_low"]) > 0.45


def test_the_banded_auc_gives_frequency_no_credit():
    frequency = np.repeat(np.arange(20), 10)
    hits = np.tile(np.arange(10), 20) < frequency // 2
    auc, precision, banded = measures(frequency.astype(float), hits, frequency)
    assert (auc > 0.8, precision, banded) == (True, 0.9, 0.5)
    assert measures(hits + 2.0 * frequency, hits, frequency)[2] == 1


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda mine: mine.discover("ilnessa"), "Near spellings: illnessa"),
        (lambda mine: mine.discover("illnessa", before=1990), "the earliest are from 1999"),
        (lambda mine: mine.discover("treats", before=2000), "No document from before 2000 holds"),
        (lambda mine: mine.rank("illnessa", before=2000), "needs --by documents"),
        (lambda mine: mine.explain("illnessa", "Illnessa"), "the same term"),
    ],
)
def test_faults_name_their_cause(mined, ask, message):
    with pytest.raises(litmine.LitmineError, match=message):
        ask(litmine.Mine(mined))


def test_an_empty_side_of_the_cut_is_named(mined):
    command = [COMMAND, "backtest", mined, "--cut", "2005"]
    said = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    assert "No document is from after 2005: the years run from 1999 to 2005." in said


def test_a_folder_from_before_years_were_kept_answers_all_else():
    mine = litmine.Mine(tiny.ROOT / "tests/releases/18fd538/mined")
    assert mine.explain("insulin", "diabetes").shared_documents == 3
    with pytest.raises(litmine.LitmineError, match="has a year"):
        mine.discover("insulin", before=2000)


@pytest.fixture(scope="module")
def page(mined):
    run("discover", mined, "illnessa", "--before", "2000", "--html", mined.parent / "leads.html")
    return (mined.parent / "leads.html").read_text()


def test_the_page_links_and_marks_and_keeps_text_as_text(page):
    assert "<img" not in page
    assert HOSTILE in html.unescape(page)
    assert "<mark>illnessa</mark>" in page
    assert 'href="https://pubmed.ncbi.nlm.nih.gov/100' in page


@pytest.mark.skipif(not shutil.which("chromium"), reason="it needs Chromium")
def test_the_page_sorts_and_filters_in_a_browser(page, tmp_path):
    probe = """<script>
    const names = () => [...body.rows].filter(r => r.offsetHeight).map(r => r.cells[0].textContent);
    const button = document.querySelector("th button"), box = document.querySelector("#filter");
    button.click(); button.click();
    const sorted = names();
    box.value = "AQX"; box.dispatchEvent(new Event("input"));
    document.title = `${sorted} ${names()} ${document.images.length}`;
    </script>"""
    (tmp_path / "page.html").write_text(page + probe)
    flags = "--headless --no-sandbox --disable-gpu --disable-background-networking --dump-dom"
    command = ["chromium", *flags.split(), f"--user-data-dir={tmp_path}", tmp_path / "page.html"]
    shown = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    assert "<title>drugasx,drugarx,drugaqx,drugapx drugaqx 0</title>" in shown
