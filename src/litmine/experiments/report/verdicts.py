"""Verdicts on the papers' claims, by rules that resources/claims.tsv fixes beforehand."""

import csv
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from litmine.experiments.setup.settings import Settings
from litmine.files.atomic import read_json, write_text
from litmine.files.tsv import tsv_lines
from litmine.stats.bootstrap import Interval

HOLDS, CONTRADICTED, INCONCLUSIVE = "holds", "contradicted", "inconclusive"
NOT_TESTABLE = "not testable in this preset"
WITH_STAND_IN = {
    HOLDS: "holds with a stand-in {}",
    INCONCLUSIVE: "inconclusive with a stand-in {}",
    CONTRADICTED: "inconclusive: fails with a stand-in {}",
}
# Each paper's corpus, and the fewest documents with which a copy of it counts as whole.
PAPERS_CORPORA = {"embeddings": ("cord19", 500_000), "abbreviations": ("pubmed", 20_000_000)}


class Claim(NamedTuple):
    paper: str
    claim: str
    published: str
    ours: float | None
    low: float | None
    high: float | None
    verdict: str
    note: str
    in_words: str

    def figures(self) -> str:
        if self.ours is None:
            return "not measured"
        interval = f" ({self.low:z.3f} to {self.high:z.3f})" if self.low != self.high else ""
        return f"{self.ours:z.3f}{interval}"


def judge(test: str, margin: float, found: Interval) -> str:
    """A `gain` must be surely above 0 and at least the margin; other tests, surely past it."""
    if test == "below":
        return judge("above", -margin, Interval(-found.value, -found.high, -found.low))
    if found.high < margin:
        return CONTRADICTED
    is_shown = found.low > 0 and found.value >= margin if test == "gain" else found.low > margin
    return HOLDS if is_shown else INCONCLUSIVE


def judge_claims(
    rules: Path, findings: dict[str, Any], settings: Settings, documents: dict[str, dict[str, int]]
) -> Iterator[Claim]:
    """For each paper, `findings` holds its statistics, and `documents` the size of each corpus."""
    with rules.open(encoding="utf-8") as stream:
        for rule in csv.DictReader(stream, delimiter="\t"):
            finding = findings.get(rule["paper"], {}).get(rule["key"], {"interval": None})
            yield _judged(rule, finding, settings, documents.get(rule["paper"], {}))


def write_claims(
    rules: Path,
    embeddings: Path,
    abbreviations: Path,
    setups: list[Path],
    claims: Path,
    settings: Settings,
) -> None:
    findings = {"embeddings": read_json(embeddings), "abbreviations": read_json(abbreviations)}
    documents = dict(zip(findings, (read_json(path)["documents"] for path in setups), strict=True))
    judged = judge_claims(rules, findings, settings, documents)
    write_text(claims, tsv_lines([Claim._fields, *judged]))


def read_claims(claims: Path) -> list[Claim]:
    with claims.open(encoding="utf-8") as stream:
        rows: list[dict[str, Any]] = list(csv.DictReader(stream, delimiter="\t"))
    for row in rows:
        row |= {key: float(row[key]) if row[key] else None for key in ("ours", "low", "high")}
    return [Claim(**row) for row in rows]


def _judged(
    rule: dict[str, str], finding: dict[str, Any], settings: Settings, documents: dict[str, int]
) -> Claim:
    paper, found = rule["paper"], finding["interval"] and Interval(*finding["interval"])
    notes = [rule["statistic"] + (f", at n = {finding['n']}." if found and "n" in finding else ".")]
    if obstacle := next(_obstacles(rule, finding, settings), None):
        verdict = NOT_TESTABLE
        notes.append(obstacle)
    else:
        verdict = judge(rule["test"], float(rule["margin"]), found)
        if stand_ins := dict(_stand_ins(rule, settings, documents)):
            verdict = WITH_STAND_IN[verdict].format(" and ".join(stand_ins))
            notes += stand_ins.values()
        if "static" in finding:
            notes.append(
                "Here BERT scores {bert:.3f} and the static vectors {static:.3f}; the paper's "
                "static vectors score {}.".format(rule["published_static"], **finding)
            )
    value, low, high = (round(each, 4) for each in found) if found else (None,) * 3
    claim, published, note = rule["claim"], rule["published"], " ".join(notes)
    return Claim(paper, claim, published, value, low, high, verdict, note, rule["in_words"])


def _stand_ins(
    rule: dict[str, str], settings: Settings, documents: dict[str, int]
) -> Iterator[tuple[str, str]]:
    """What the run has in place of the paper's own, each with a sentence on it."""
    ours, theirs = (getattr(each, rule["paper"]).model for each in (settings, Settings()))
    if ours.partition("@")[0] != theirs:
        yield "model", f"{ours} stands in for {theirs}."
    name, fewest = PAPERS_CORPORA[rule["paper"]]
    if rule["uses_corpus"] == "yes" and documents.get(name, 0) < fewest:
        yield "corpus", f"{sum(documents.values()):,} documents stand in for all of {name}."
    if rule["paper"] == "abbreviations" and settings.abbreviations.context == "sentence":
        yield "context", "The defining sentence stands in for the passage."


def _obstacles(rule: dict[str, str], finding: dict[str, Any], settings: Settings) -> Iterator[str]:
    ours, theirs = (
        each.embeddings.benchmarks
        if rule["paper"] == "embeddings"
        else each.abbreviations.gold_sets
        for each in (settings, Settings())
    )
    if set(ours) != set(theirs):
        yield "The benchmarks are not the paper's."
    if "n" in finding and settings.embeddings.pretraining.steps < int(rule["least_steps"]):
        yield f"It needs at least {int(rule['least_steps']):,} pre-training steps."
    if finding.get("n", math.inf) < int(rule["least_n"]):
        yield f"It needs at least {int(rule['least_n']):,} contexts a word."
    if not finding["interval"]:
        yield "What it compares was not run, or does not determine the statistic."
