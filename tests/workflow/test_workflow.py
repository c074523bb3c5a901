"""The whole `workstation` preset on tiny models, with every input downloaded from loopback."""

import contextlib
import csv
import gzip
import hashlib
import os
import re
import shutil
import subprocess
import sys
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
import yaml

import tiny
from litmine.errors import LitmineError
from litmine.experiments.report.page import write_page
from litmine.experiments.setup.demo_data import write_gold_set
from litmine.files.atomic import read_json
from litmine.mining.build.learning import encode_names, write_term_vectors
from litmine.mining.evaluation import evaluate_vectors
from litmine.vectors.storage import save_vectors

pytest.importorskip("pyab3p")
RESULTS = "results/workstation"


def snakemake(folder, *arguments, succeeds=True):
    command = [str(Path(sys.executable).with_name("litmine")), "run", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    output = done.stdout + done.stderr
    assert (done.returncode == 0) == succeeds, output[-5000:]
    assert "Traceback" not in output
    return output


def planned(folder, *arguments):
    output = snakemake(folder, "--dry-run", *arguments)
    return set(re.findall(r"^(?:local)?(?:rule|checkpoint) (\w+):", output, re.M)) - {"all"}


def publish(server, folder):
    """Put tiny stand-ins for every download on the server, and return the `sources` setting."""
    texts = tiny.paragraphs(40)
    parses = {f"{at}.json": tiny.parse(str(at), [text]) for at, text in enumerate(texts)}
    parses["damaged.json"] = parses["0.json"][:-20]
    files = {
        "cord19-2020-03-13": tiny.tar({"release/subset.tar.gz": tiny.tar(parses)}),
        "Bio-SimVerb": tiny.benchmark(1).encode(),
        "Bio-SimLex": tiny.benchmark(2).encode(),
    }
    # Texts so short that even an untrained model's five best spans are often right.
    marked = [
        f"{{{a} {b}}} (^{(a[0] + b[0]).upper()}^)" for a, b in permutations(tiny.ONE_PIECE[:8], 2)
    ]
    for name, lines in (("Ab3P", marked[::2]), ("SH", marked[1::2])):
        (folder / f"{name}.txt").write_text("\n".join(lines))
        write_gold_set(folder / f"{name}.txt", folder / "gold.xml")
        files[name] = (folder / "gold.xml").read_bytes()
    matrix = np.random.default_rng(0).random((len(tiny.WORDS) - 1, 4), np.float32)
    save_vectors(folder / "vectors", [word.lower() for word in tiny.WORDS[1:]], matrix)
    files["BioWordVec"] = (folder / "vectors").read_bytes()
    server.files |= {f"/{name}": content for name, content in files.items()}
    names = [f"pubmed26n000{number}.xml.gz" for number in (1, 2, 3)]
    server.files["/baseline/"] = "".join(f'<a href="{name}">' for name in names).encode()
    for number, name in enumerate(names):
        content = gzip.compress(tiny.pubmed(tiny.citation(number, "Wild-type (WT) mice")).encode())
        server.files[f"/baseline/{name}"] = content
        server.files[f"/baseline/{name}.md5"] = hashlib.md5(content).hexdigest().encode()
    return {"pubmed": {"url": f"{server.url}/baseline"}} | {
        name: {
            "url": f"{server.url}/{name}",
            "checksum": f"sha256:{hashlib.sha256(data).hexdigest()}",
        }
        for name, data in files.items()
    }


def own_files(folder):
    files = {
        "MyPairs": tiny.benchmark(3),
        "DrugBank": "\n".join(tiny.MANY_PIECES),
        "trial-drugs": "drug,date\nKinase,2020\nplasma,2020\n",
    }
    for name, content in files.items():
        (folder / name).write_text(content)
    return {name: str(folder / name) for name in files}


@pytest.fixture(scope="module")
def config(server, answerer_folder, encoder_folder, tmp_path_factory):
    return {
        "preset": "workstation",
        "data_dir": "my data",
        "shards": 2,
        "deterministic": True,
        "pubmed_files": 2,
        "sources": publish(server, tmp_path_factory.mktemp("published")),
        "embeddings": {
            "layers": 2,
            "sizes": [1, 3],
            "pilot_sizes": [2],
            "glove": {"epochs": 2},
            "pretraining": {"steps": 3, "warmup_steps": 1, "batch_size": 2},
        },
        "abbreviations": {
            "model": str(answerer_folder),
            "gold_sets": ["Ab3P", "SH"],
        },
        "datasets": own_files(tmp_path_factory.mktemp("own")),
        "recipe": {"checks": "MyPairs", "contexts": 3, "sentence_model": str(encoder_folder)},
        "discovery": {"query": "virus", "exclude": "Cell gene", "contexts": 2},
    }


@pytest.fixture
def fresh(config, tmp_path):
    tiny.save_bioberts(tmp_path)
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    return tmp_path


@pytest.fixture(scope="module")
def finished(config, tmp_path_factory):
    folder = tmp_path_factory.mktemp("a run")
    tiny.save_bioberts(folder)
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    targets = ("all", "recipe", "discovery")
    assert "running on the CPU" in snakemake(folder, "--resources", "gpu=0", *targets)
    return folder


def cells(folder, table):
    with (folder / RESULTS / f"{table}.tsv").open() as stream:
        return {(row["row"], row["column"]): row for row in csv.DictReader(stream, delimiter="\t")}


def test_every_table_and_figure_is_made(finished):
    for study, tables, figures in (("embeddings", 3, 5), ("abbreviations", 5, 2)):
        folder = finished / RESULTS / study
        for number in range(1, tables + 1):
            assert "Preset: workstation" in (folder / f"table{number}.md").read_text()
            assert r"\begin{tabular}" in (folder / f"table{number}.tex").read_text()
            assert any(row["value"] for row in cells(finished, f"{study}/table{number}").values())
        for number in range(1, figures + 1):
            assert (folder / f"figure{number}.png").read_bytes().startswith(b"\x89PNG")
            assert (folder / f"figure{number}.pdf").read_bytes().startswith(b"%PDF")


def test_a_table_holds_the_best_layers_score_beside_the_papers(finished):
    scores = (finished / RESULTS).glob("embeddings/scores/base/short/n3/layer*/Bio-SimLex.json")
    table = cells(finished, "embeddings/table1")
    best = max(read_json(path)["rho"] for path in scores)
    assert float(table["Short 3", "Bio-SimLex"]["value"]) == pytest.approx(best, abs=1e-6)
    assert table["BWV 200", "Bio-SimLex"]["value"]
    assert table["w2v 300", "Bio-SimLex"]["published"] == "0.7341"
    assert not table["Short 500", "Bio-SimLex"]["value"]


def test_captions_name_both_checkpoints_and_count_damaged_records(finished):
    table = (finished / RESULTS / "embeddings/table3.md").read_text()
    assert "Model: dmis-lab/biobert-v1.1." in table
    assert "from dmis-lab/biobert-base-cased-v1.1" in table
    assert "damaged records skipped: 1" in table
    assert cells(finished, "embeddings/table3")["Pre-Trained 2", "Bio-SimLex"]["value"]


def test_the_finder_is_compared_with_intervals(finished):
    table = cells(finished, "abbreviations/finder_whole")
    assert (
        table["SH: Ab3P", "F"]["value"]
        == cells(finished, "abbreviations/table1")["SH", "Ab3P"]["value"]
    )
    lead = table["Pooled: litmine + both", "Lead over Ab3P"]
    assert float(lead["low"]) <= float(lead["value"]) <= float(lead["high"])


def test_the_recipe_and_discovery_are_scored(finished):
    recipe, discovery = (cells(finished, f"mining/{name}") for name in ("recipe", "discovery"))
    assert recipe["Sentence, chosen on other folds", "Bio-SimLex"]["value"]
    assert ("Sentence, chosen on other folds", "MyPairs") not in recipe
    assert recipe["Lead over the better baseline", "MyPairs"]["high"]
    assert all(discovery[system, "AUC"]["high"] for system in ("fused", "bert", "frequency"))
    assert (
        "2 of the 6 candidates are hits" in (finished / RESULTS / "mining/discovery.md").read_text()
    )


def test_the_recipes_table_scores_the_vectors_that_mine_would_write(finished, config):
    build = finished / RESULTS / "mining/recipe-corpus"
    terms, names = build / "terms.json", build / "names.npy"
    encode_names(terms, finished / RESULTS / "models/sentence.json", names, "auto", 0, 1)
    write_term_vectors(terms, build / "own.bin", build / "word2vec.bin", names=names)
    [own] = evaluate_vectors(build / "own.bin", [Path(config["datasets"]["MyPairs"])])
    rho = {
        row: float(cell["value"])
        for (row, column), cell in cells(finished, "mining/recipe").items()
        if column == "MyPairs"
    }
    assert rho["Recipe: sentence"] == pytest.approx(own.rho, abs=1e-3)
    mixed = ("Recipe: sentence", "Recipe: fused", "Lead")
    best = max(value for row, value in rho.items() if not row.startswith(mixed))
    assert rho["Lead over the best single ingredient"] == pytest.approx(own.rho - best, abs=1e-3)


def test_the_report_is_one_file_that_opens_with_what_it_showed(finished):
    page = (finished / RESULTS / "report.html").read_text()
    claims = (finished / RESULTS / "claims.tsv").read_text().splitlines()
    assert claims[0].split()[:8] == [
        "paper",
        "claim",
        "published",
        "ours",
        "low",
        "high",
        "verdict",
        "note",
    ]
    assert page.count('class="verdict') == len(claims) - 1
    assert page.index("BERT&#39;s best is") < page.index('class="verdict')
    assert (
        page.index('class="verdict') < page.index("Word vectors, Table 1.") < page.index("<mark>")
    )
    assert page.count('src="data:image/png') == 8
    outside = re.findall(r'(?:src|href)="(?!data:|#)([^"]*)', page)
    assert [Path(link).name for link in outside] == ["results.md"]


def test_snakemakes_own_report_has_captions(finished):
    snakemake(finished, "--report", "own.html")
    assert "Figure 2 of" in (finished / "own.html").read_text()


def test_only_the_newest_pubmed_files_are_downloaded(finished):
    names = sorted(path.name for path in (finished / "my data/pubmed-baseline").glob("*.gz"))
    assert names == ["pubmed26n0002.xml.gz", "pubmed26n0003.xml.gz"]


def test_a_second_run_does_nothing(finished):
    assert "Nothing to be done" in snakemake(finished)


def test_snakemake_itself_finds_nothing_to_do_after_litmine_run(finished):
    command = [sys.executable, "-m", "snakemake", "--dry-run", "--directory", finished]
    done = subprocess.run(command, cwd=tiny.ROOT, capture_output=True, text=True, check=True)
    assert "Nothing to be done" in done.stdout + done.stderr


def test_a_deleted_figure_reruns_only_its_rule(finished):
    (finished / RESULTS / "embeddings/figure2.png").unlink()
    assert planned(finished) == {"figure"}
    snakemake(finished)


@pytest.mark.parametrize(
    ("setting", "first", "untouched"),
    [
        ("embeddings={glove: {epochs: 3}}", "train_glove", {"extract", "train_word2vec", "rerank"}),
        ("embeddings={sizes: [1, 4]}", "extract", {"scan_contexts", "pretrain", "train_glove"}),
        ("abbreviations={context: sentence}", "ask_bert", {"run_ab3p", "build_suffix_arrays"}),
        ("shards=1", "ingest_corpus", {"ask_bert", "check_dataset"}),
    ],
)
def test_a_setting_reruns_only_what_depends_on_it(finished, setting, first, untouched):
    rules = planned(finished, "--config", setting)
    assert first in rules
    assert not rules & untouched


def test_replacing_a_file_of_a_model_reruns_what_reads_it(finished):
    weights = finished / "dmis-lab/biobert-v1.1/pytorch_model.bin"
    before = weights.stat()
    weights.touch()
    rules = planned(finished)
    os.utime(weights, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "extract" in rules
    assert "ask_bert" not in rules


@pytest.mark.parametrize(
    ("file", "old", "new", "rule"),
    [
        (
            "src/litmine/experiments/embeddings/pretraining.py",
            b"Choose one that is",
            b"Pick one",
            None,
        ),
        (
            "workflow/rules/embeddings/encoding.smk",
            b':pretrain")',
            b':pretrain", version=99)',
            "pretrain",
        ),
        ("src/litmine/abbreviations/finder/model.npz", b"PK", b"pk", "survey_terms"),
    ],
    ids=["a reworded error", "a raised version", "another finder"],
)
def test_rules_rerun_by_their_version_and_their_files(
    finished, tmp_path, monkeypatch, file, old, new, rule
):
    for name in ("src", "workflow", "profiles", "envs"):
        shutil.copytree(tiny.ROOT / name, tmp_path / name)
    for name in ("Snakefile", "resources"):
        (tmp_path / name).symlink_to(tiny.ROOT / name)
    content = (tmp_path / file).read_bytes()
    assert old in content
    (tmp_path / file).write_bytes(content.replace(old, new))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "src"))
    targets = (f"{RESULTS}/models/pretrained.json", f"{RESULTS}/mining/summaries/discovery.json")
    rules = planned(finished, *targets)
    assert rules & {"pretrain", "survey_terms", "normalise"} == {rule} - {None}


def test_any_n_can_be_asked_for_by_its_path(finished):
    score = f"{RESULTS}/embeddings/scores/pretrained/short/n7/layer1/Bio-SimVerb.json"
    snakemake(finished, score)
    assert read_json(finished / score)["n"] == 7


@pytest.fixture(scope="module")
def record(finished):
    snakemake(finished, "record")
    return finished / RESULTS / "record"


def page_from(record, finished, scratch):
    with contextlib.chdir(finished):
        datasets = list(Path(RESULTS).glob("data/*.json"))
        write_page(record, datasets, tiny.ROOT / "resources", scratch / "page", scratch / "figures")
    return (scratch / "page").read_text()


def test_the_page_from_the_record_holds_the_runs_tables(record, finished, tmp_path):
    page, tables = page_from(record, finished, tmp_path), list(record.parent.glob("*/*.md"))
    assert len(tables) >= 8
    for table in tables:
        assert table.read_text() in page
    assert len(list((tmp_path / "figures").iterdir())) == 8


def test_each_part_has_the_provenance_of_what_it_rests_on(record):
    short, asked, mined = (
        read_json(record / part / "provenance.json")
        for part in ("base-short", "questions-SH", "discovery")
    )
    assert short["steps"]["extract"]["jobs"] == asked["steps"]["ask_bert"]["jobs"] == 1
    assert not {"ask_bert", "pretrain", "train_glove"} & short["steps"].keys()
    assert (list(short["models"]), list(asked["models"])) == (["base"], ["questions"])
    assert "DrugBank" in mined["datasets"]


def test_the_page_is_built_from_the_parts_that_exist_if_they_agree(record, finished, tmp_path):
    for part in ("base-short", "glove-300", "questions-SH"):
        shutil.copytree(record / part, tmp_path / "some" / part)
    page = page_from(tmp_path / "some", finished, tmp_path)
    assert "| Short 3 " in page
    assert "| Long 3 " not in page
    assert "SH: 28 gold pairs" in page
    other = shutil.copytree(record / "base-long", tmp_path / "some/base-long") / "provenance.json"
    other.write_text(other.read_text().replace("dmis-lab/biobert-v1.1", "another"))
    with pytest.raises(LitmineError, match=r"differ in `embeddings\.model`"):
        page_from(tmp_path / "some", finished, tmp_path)


@pytest.mark.parametrize(
    ("setting", "reason"),
    [("enabled: false", "is switched off"), ("checkpoint: dmis-lab/biobert-v1.1", "lacks weights")],
)
def test_pretraining_that_is_off_or_impossible_is_reported_as_not_run(
    finished, tmp_path, setting, reason
):
    copy = shutil.copytree(finished, tmp_path / "copy")
    snakemake(
        copy,
        f"{RESULTS}/claims.tsv",
        f"{RESULTS}/embeddings/table3.tsv",
        "--config",
        f"embeddings={{pretraining: {{{setting}}}}}",
    )
    table = cells(copy, "embeddings/table3")
    assert reason in table["Pre-Trained 2", "Bio-SimLex"]["note"]
    assert table["Base 2", "Bio-SimLex"]["value"]
    assert "was not run" in (copy / RESULTS / "claims.tsv").read_text()


@pytest.mark.skipif("LITMINE_TEST_SLURM" not in os.environ, reason="`make slurm` runs it")
def test_slurm_gives_the_tables_of_a_local_run(fresh, finished):
    haste = ("--slurm-init-seconds-before-status-checks=1", "--seconds-between-status-checks=1")
    no_accounting = ("--slurm-status-command=squeue", "--slurm-no-account")
    output = snakemake(fresh, "--workflow-profile", "slurm", *haste, *no_accounting)
    assert "SLURM jobid" in output
    tables = [path.relative_to(fresh) for path in (fresh / RESULTS).rglob("*.tsv")]
    assert len(tables) > 8
    for table in tables:
        assert (fresh / table).read_text() == (finished / table).read_text(), table


@pytest.mark.parametrize("preset", ["demo", "small", "workstation", "paper"])
def test_each_presets_dag_builds_without_the_network(tmp_path, preset, monkeypatch, server):
    for name in ("http_proxy", "https_proxy"):
        monkeypatch.setenv(name, server.url)
    before = len(server.requests)
    assert {"ask_bert", "extract", "figure"} <= planned(tmp_path, "--config", f"preset={preset}")
    assert len(server.requests) == before
    assert [path.name for path in tmp_path.iterdir()] == [".snakemake"]


@pytest.mark.parametrize(
    ("target", "setting", "message"),
    [
        ("data/SH.json", "presets=small", "Unknown setting `presets`"),
        ("data/SH.json", "datasets={SH: nowhere.xml}", "nowhere.xml is missing"),
        ("data/Other.json", "seed=0", "Unknown dataset Other"),
        ("models/base.json", "embeddings={model: nobody/nothing}", "nobody/nothing is not"),
    ],
)
def test_a_fault_gets_one_message_and_no_output(fresh, target, setting, message):
    output = snakemake(fresh, f"{RESULTS}/{target}", "--config", setting, succeeds=False)
    assert output.count("litmine: error:") == 1
    assert message in output
    assert not (fresh / RESULTS / target).exists()


def test_a_changed_file_is_refused_and_kept(fresh):
    changed = fresh / "my data/similarity/Bio-SimLex.txt"
    changed.parent.mkdir(parents=True)
    changed.write_text("a\tb\t1\n")
    output = snakemake(fresh, f"{RESULTS}/data/Bio-SimLex.json", "--forceall", succeeds=False)
    assert "wrong checksum" in output
    assert changed.read_text() == "a\tb\t1\n"
