"""What was public in a release keeps working, and what it stored keeps opening."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

import litmine
import tiny
from litmine.files.atomic import read_json
from litmine.mining.folder import MinedFolder

STORED = Path(__file__).with_name("18fd538")
READING = "--id-column name --text-column words --skip-bad --jobs 1"
DEFINITION = ["doc_id", "short", "long", "short_start", "short_end", "long_start", "long_end"]


@pytest.fixture
def run(tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    (tmp_path / "own.csv").write_text("name,words\nd1,Mean heart rate (HR) and BMI fell.\n")

    def command(line):
        arguments = [Path(sys.executable).with_name("litmine"), *line.split()]
        done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return command


def test_the_python_names():
    [found] = litmine.find_abbreviations(text="Mean heart rate (HR) fell.")
    spans = {"short_span": (17, 19), "long_span": (5, 15)}
    assert found == litmine.Abbreviation(short="HR", long="heart rate", score=found.score, **spans)
    for candidates in (["diabetes"], {"diabetes": ["sugar"]}):
        [row] = litmine.rank(
            folder=str(STORED / "mined"),
            query="insulin",
            candidates=candidates,
            top=1,
            unseen=False,
        )
        assert isinstance(row, litmine.RankedTerm)
        assert (row.term, row.frequency, row.shared_documents) == ("diabetes", 5, 3)
    assert list(asdict(row))[:9] == (STORED / "ranking.tsv").read_text().split()[:9]
    with pytest.raises(litmine.LitmineError):
        litmine.rank(STORED, "insulin")


def test_a_stored_folder_gives_what_it_gave(run, tmp_path):
    assert run("rank mined insulin --top 5") == (STORED / "ranking.tsv").read_text()
    assert run("evaluate mined pairs.tsv") == (STORED / "evaluation.tsv").read_text()
    (tmp_path / "list").write_text("atenolol\nglucose\n")
    rows = run("rank mined insulin --candidates list --unseen --plot map.svg").splitlines()
    assert [row.split()[0] for row in rows] == ["term", "atenolol"]
    assert "<svg" in (tmp_path / "map.svg").read_text()


@pytest.mark.parametrize("form", ["tsv", "jsonl"])
def test_a_stored_dictionary_expands_and_is_written_again(run, form):
    rows = run(f"abbreviations own.csv {READING} --expand dictionary.{form} --format jsonl")
    defined, inferred = map(json.loads, rows.splitlines())
    assert list(defined)[:9] == [*DEFINITION, "score", "inferred"]
    assert (inferred["long"], inferred["inferred"]) == ("body mass index", True)
    again = run(f"abbreviations abstracts.txt --lines --dictionary --format {form}")
    stored = (STORED / f"dictionary.{form}").read_text().splitlines()
    for line, first_columns in zip(again.splitlines(), stored, strict=True):
        assert line.startswith(first_columns.removesuffix("}"))


def test_the_other_formats_of_definitions(run):
    assert run(f"abbreviations own.csv {READING}").split()[:8] == [*DEFINITION, "score"]
    assert "<text>heart rate</text>" in run(f"abbreviations own.csv {READING} --format bioc")


def test_mining_into_a_stored_folder_takes_every_flag(run, tmp_path, encoder_folder):
    (tmp_path / "none").write_text("absent\n")
    (tmp_path / "profile").mkdir()
    (tmp_path / "profile/config.yaml").write_text("scheduler: greedy\n")
    run(
        f"mine abstracts.txt --out mined --lines {READING} --method word2vec --terms none "
        f"--model {encoder_folder} --max-terms 100 --min-count 3 --contexts 2 --precision float32 "
        "--seed 0 --deterministic --profile profile --epochs 5"
    )
    assert read_json(tmp_path / "mined/index/source.json")["options"]["max_terms"] == 100
    again, stored = MinedFolder(tmp_path / "mined"), MinedFolder(STORED / "mined")
    assert [term.spellings for term in again.terms] == [term.spellings for term in stored.terms]
    np.testing.assert_allclose(again.vectors, stored.vectors, atol=1e-4)


def test_every_target_and_setting_is_taken(run):
    score = "results/demo/embeddings/scores/pretrained/short/n7/layer3/Bio-SimLex.json"
    targets = f"all embeddings abbreviations recipe discovery download record {score}"
    plan = run(f"run {targets} results_page --dry-run --configfile settings.yaml")
    outputs = ["claims.tsv", "report.html", "mining/recipe.tsv", "mining/discovery.md"]
    outputs += ["embeddings/table3.tex", "embeddings/figure5.pdf", "abbreviations/figure2.png"]
    outputs += [f"abbreviations/{name}.tsv" for name in ("table5", "reranked", "finder_whole")]
    assert [name for name in outputs if f"results/demo/{name}" not in plan] == []
    made = set(re.findall(r"^(\w+):", (tiny.ROOT / "Makefile").read_text(), re.M))
    assert made >= {"demo", "test", "lint", "wheel", "slurm", "benchmark", "scaling", "model"}
    assert made >= {"record", "page", "schema", "pins"}
