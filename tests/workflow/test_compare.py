"""`snakemake compare`, on tiny encoders."""

import csv
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml

import tiny
from litmine.vectors.storage import save_vectors


def compare(folder, *arguments, succeeds=True):
    command = [Path(sys.executable).with_name("litmine"), "run", "compare", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert (done.returncode == 0) == succeeds, done.stderr[-3000:]
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def folder(tmp_path_factory, encoder_folder):
    folder, words = tmp_path_factory.mktemp("compare"), tiny.WORDS[:8]
    for name in ("first", "second"):
        shutil.copytree(encoder_folder, folder / name)
    terms = [*words, f"{words[0]} {words[1]}"]
    # The user's own vectors give these ratings exactly.
    angles = dict(zip(terms, np.linspace(0, 1.2, len(terms)) ** 1.7, strict=True))
    save_vectors(
        folder / "own.bin", terms, np.array([[np.cos(a), np.sin(a)] for a in angles.values()])
    )
    pairs = [f"{a},{b},{np.cos(angles[a] - angles[b])}" for a in terms for b in terms if a < b]
    (folder / "pairs.csv").write_text("\n".join([*pairs, f"{words[0]},absent,1"]))
    texts = [*tiny.paragraphs(30), *(f"The {terms[-1]} {word}." for word in words[2:])]
    (folder / "corpus.txt").write_text("\n".join(texts))
    settings = {
        "shards": 1,
        "datasets": {"notes": "corpus.txt", "Mine": "pairs.csv", "Own": "own.bin"},
        "embeddings": {"corpus": "notes", "benchmarks": "Mine"},
        "compare": {
            "models": ["first"],
            "poolings": ["mean", "max"],
            "seeds": [0, 1],
            "vectors": "Own",
            "word2vec": [{"window": 2, "epochs": 1}, {"window": 3, "epochs": 2}],
        },
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(settings))
    compare(folder)
    return folder


def test_all_systems_are_scored_on_the_pairs_that_they_share(folder):
    results = folder / "results/demo/comparison"
    with (results / "compare.tsv").open() as stream:
        rows = csv.DictReader(stream, delimiter="\t")
        values = {(row["row"], row["column"]): float(row["value"]) for row in rows}
    readings = [f"first{seed}, {name}" for seed in ("", " (seed 1)") for name in ("mean", "max")]
    scored = [row for row, column in values if column == "Mine"]
    assert scored == ["word2vec", "Own", *readings, "first, bare term"]
    assert values["Own", "Mine"] == 1
    assert values["Own", "Mine, lead over word2vec"] == pytest.approx(
        1 - values["word2vec", "Mine"]
    )
    assert "all share 36 of 37 pairs" in (results / "compare.md").read_text()
    assert (results / "figure_compare.png").read_bytes().startswith(b"\x89PNG")


def test_adding_an_encoder_reruns_only_that_encoder(folder):
    plan = compare(folder, "--dry-run", "--config", "compare={models: [first, second]}")
    assert re.findall(r"output: \S+/cosines/(\w+)-", plan) == ["second"] * 3
    assert not re.search(r"rule (word2vec|scan|normalise)", plan)


@pytest.mark.parametrize(
    ("setting", "message"),
    [("models: [first, nobody/nothing]", "`compare.models`"), ("layers: [1, 9]", "no layer 9")],
)
def test_a_wrong_model_or_layer_stops_all_long_jobs(folder, tmp_path, setting, message):
    shutil.copytree(folder, tmp_path, ignore=shutil.ignore_patterns("results"), dirs_exist_ok=True)
    output = compare(tmp_path, "--config", f"compare={{{setting}}}", succeeds=False)
    assert message in output
    assert not re.search(r"rule (encode|word2vec)_for_comparison", output)
