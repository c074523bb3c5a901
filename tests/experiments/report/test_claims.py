import numpy as np
import pytest

import tiny
from litmine.experiments.abbreviations.mistakes import LEFT, OTHER, RIGHT, error_kind
from litmine.experiments.embeddings.claims import write_findings
from litmine.experiments.embeddings.correlations import SCHEMA
from litmine.experiments.report.verdicts import judge, judge_claims
from litmine.experiments.setup.settings import Settings
from litmine.files.atomic import read_json, write_json
from litmine.files.parquet import write_rows
from litmine.stats.bootstrap import Interval

PAIRS = 200
RULES = tiny.ROOT / "resources/claims.tsv"
ABBREVIATION_KEYS = [
    line.split("\t")[1] for line in RULES.read_text().splitlines() if line.startswith("abbrev")
]


@pytest.mark.parametrize(
    ("test", "found", "verdict"),
    [
        ("gain", (0.2, 0.01, 0.3), "holds"),
        ("gain", (0.2, -0.01, 0.3), "inconclusive"),
        ("gain", (0.05, 0.01, 0.3), "inconclusive"),
        ("gain", (0.05, 0.01, 0.09), "contradicted"),
        ("above", (0.2, 0.11, 0.3), "holds"),
        ("above", (0.2, 0.09, 0.3), "inconclusive"),
        ("below", (0, -0.5, 0.09), "holds"),
        ("below", (0, -0.5, 0.11), "inconclusive"),
        ("below", (0.2, 0.11, 0.3), "contradicted"),
    ],
)
def test_the_verdict_follows_from_the_interval_and_the_margin(test, found, verdict):
    assert judge(test, 0.1, Interval(*found)) == verdict


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    """A world in which BERT beats word2vec everywhere, is best in layer 1, and n never matters."""
    folder, random = tmp_path_factory.mktemp("world"), np.random.default_rng(0)
    ratings, rows, benchmarks = random.normal(size=PAIRS), [], []
    layers = [ratings + random.normal(size=PAIRS) * (0.3 if at == 1 else 2) for at in range(9)]
    for name in ("Bio-SimVerb", "Bio-SimLex"):
        (folder / f"{name}.tsv").write_text("".join(f"a\tb\t{rating}\n" for rating in ratings))
        benchmarks.append(tiny.dataset(folder / f"{name}.tsv"))
        pairs = {"benchmark": name, "rows": range(PAIRS), "one_piece": [True, False] * (PAIRS // 2)}
        rows.append(pairs | {"model": "word2vec-300", "cosines": layers[0]})
        passes = [("base", "short", 1000), ("pretrained", "long", 1000)]
        passes += [("base", "long", n) for n in (10, 100, 500, 1000)]
        rows += [
            pairs | {"model": model, "context": context, "n": n, "layer": at, "cosines": cosines}
            for model, context, n in passes
            for at, cosines in enumerate(layers)
        ]
    write_rows(folder / "cosines", rows, SCHEMA)
    noisy = {"model": "base", "context": "short", "n": 1000, "layer": 1, "all": 0.02}
    write_json(folder / "spread", [noisy | {"benchmark": "Bio-SimVerb"}])
    write_findings([folder / "cosines"], benchmarks, [folder / "spread"], folder / "findings")
    undetermined = {key: {"interval": None} for key in ABBREVIATION_KEYS}
    return {"embeddings": read_json(folder / "findings"), "abbreviations": undetermined}


def verdicts(findings, papers=1_000_000, **embeddings):
    documents = {"embeddings": {"cord19": papers}}
    claims = judge_claims(RULES, findings, Settings(embeddings=embeddings), documents)
    return [claim.verdict for claim in claims]


def test_a_known_world_gets_its_verdicts(findings):
    assert verdicts(findings) == [
        "holds",
        "contradicted",
        "inconclusive",  # Short equals long, but the seed's noise is wider than the margin.
        "contradicted",
        "holds",
        "holds",
        "contradicted",
        "contradicted",
        *["not testable in this preset"] * len(ABBREVIATION_KEYS),
    ]


def test_a_stand_in_model_contradicts_nothing(findings):
    assert verdicts(findings, model="other")[:3] == [
        "holds with a stand-in model",
        "inconclusive: fails with a stand-in model",
        "inconclusive with a stand-in model",
    ]


def test_a_substitute_corpus_qualifies_a_verdict_as_a_stand_in_model_does(findings):
    assert verdicts(findings, papers=12_000)[:2] == [
        "holds with a stand-in corpus",
        "inconclusive: fails with a stand-in corpus",
    ]
    assert verdicts(findings, 12_000, model="other")[0] == "holds with a stand-in model and corpus"


def test_only_the_abbreviation_claims_that_use_freq_depend_on_its_corpus():
    findings = {"abbreviations": {key: {"interval": [-1, -2, -0.5]} for key in ABBREVIATION_KEYS}}
    judged = judge_claims(RULES, findings, Settings(), {"abbreviations": {"pubmed": 60_000}})
    by_claim = {claim.claim: claim.verdict for claim in judged}
    assert by_claim["Ab3P beats BERT"] == "contradicted"
    assert by_claim["More features give more confidence"].endswith("fails with a stand-in corpus")


def test_too_few_steps_or_contexts_or_other_benchmarks_test_nothing(findings):
    assert verdicts(findings, pretraining={"steps": 24})[7] == "not testable in this preset"
    assert set(verdicts(findings, benchmarks=["Mine"])) == {"not testable in this preset"}
    few = {key: finding | {"n": 10} for key, finding in findings["embeddings"].items()}
    assert verdicts(findings | {"embeddings": few})[:2] == ["not testable in this preset"] * 2


@pytest.mark.parametrize(
    ("answer", "kind"),
    [("mean heart rate", LEFT), ("rate", LEFT), ("heart rate rose", RIGHT), ("the pulse", OTHER)],
)
def test_errors_are_told_by_their_edge(answer, kind):
    assert error_kind(answer, "heart rate") == kind
