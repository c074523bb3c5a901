"""Verdicts on the papers' claims, by rules that resources/claims.tsv fixes beforehand."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from litmine.files.atomic import read_json, write_text
from litmine.files.tsv import tsv_lines
from litmine.stats.bootstrap import Interval
from litmine.study.settings import Settings

HOLDS, CONTRADICTED, INCONCLUSIVE = "holds", "contradicted", "inconclusive"
NOT_TESTABLE = "not testable in this preset"
WITH_STAND_IN = {
    HOLDS: "holds with a stand-in model",
    INCONCLUSIVE: "inconclusive with a stand-in model",
    CONTRADICTED: "inconclusive: fails with a stand-in model",
}


class Claim(NamedTuple):
    paper: str
    claim: str
    published: str
    ours: float | None
    low: float | None
    high: float | None
    verdict: str
    note: str


def judge(test: str, margin: float, found: Interval) -> str:
    """A `gain` must be surely above 0 and at least the margin; other tests, surely past it."""
    if test == "below":
        return judge("above", -margin, Interval(-found.value, -found.high, -found.low))
    if found.high < margin:
        return CONTRADICTED
    is_shown = found.low > 0 and found.value >= margin if test == "gain" else found.low > margin
    return HOLDS if is_shown else INCONCLUSIVE


def judge_claims(rules: Path, findings: dict[str, Any], settings: Settings) -> Iterator[Claim]:
    """`findings` holds each paper's statistics."""
    with rules.open(encoding="utf-8") as stream:
        for rule in csv.DictReader(stream, delimiter="\t"):
            yield _judged(rule, findings[rule["paper"]][rule["key"]], settings)


def write_claims(
    rules: Path, embeddings: Path, abbreviations: Path, claims: Path, settings: Settings
) -> None:
    findings = {"embeddings": read_json(embeddings), "abbreviations": read_json(abbreviations)}
    write_text(claims, tsv_lines([Claim._fields, *judge_claims(rules, findings, settings)]))


def claim_figures(value: float | None, low: float | None, high: float | None) -> str:
    if value is None:
        return "not measured"
    return f"{value:z.3f}" + (f" ({low:z.3f} to {high:z.3f})" if low != high else "")


def _judged(rule: dict[str, str], finding: dict[str, Any], settings: Settings) -> Claim:
    paper, found = rule["paper"], finding["interval"] and Interval(*finding["interval"])
    notes = [rule["statistic"] + (f", at n = {finding['n']}." if found and "n" in finding else ".")]
    ours, theirs = (getattr(each, paper).model for each in (settings, Settings()))
    if obstacle := next(_obstacles(rule, finding, settings), None):
        verdict = NOT_TESTABLE
        notes.append(obstacle)
    else:
        verdict = judge(rule["test"], float(rule["margin"]), found)
        if ours.partition("@")[0] != theirs:
            verdict = WITH_STAND_IN[verdict]
            notes.append(f"{ours} stands in for {theirs}.")
        if rule["uses_freq"] == "yes" and settings.preset != "paper":
            notes.append("This preset counts freq in far less text than PubMed.")
    value, low, high = (round(each, 4) for each in found) if found else (None,) * 3
    return Claim(
        paper, rule["claim"], rule["published"], value, low, high, verdict, " ".join(notes)
    )


def _obstacles(rule: dict[str, str], finding: dict[str, Any], settings: Settings) -> Iterator[str]:
    ours, theirs = (
        each.embeddings.benchmarks
        if rule["paper"] == "embeddings"
        else each.abbreviations.gold_sets
        for each in (settings, Settings())
    )
    if set(ours) != set(theirs):
        yield "The benchmarks are not the paper's."
    if finding.get("n", 0) < int(rule["least_n"]):
        yield f"It needs n of at least {int(rule['least_n']):,}."
    if settings.embeddings.pretraining.steps < int(rule["least_steps"]):
        yield f"It needs at least {int(rule['least_steps']):,} pre-training steps."
    if not finding["interval"]:
        yield "This run does not determine the statistic."
