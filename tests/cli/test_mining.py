"""`mine`, `rank` and `evaluate`, on a corpus with one planted discovery."""

import csv
import json
import os
import pty
import random
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from gensim.models import KeyedVectors

import litmine
from litmine.corpus.contexts import context_hash
from litmine.corpus.shards import shard_passages
from litmine.mining.build.learning import MOST_PASSES, passes_for
from litmine.mining.folder import MinedFolder
from litmine.vectors.recipe import SENTENCE_RECIPE

COMMAND = str(Path(sys.executable).with_name("litmine"))


def run(*arguments, succeeds=True):
    done = subprocess.run([COMMAND, *arguments], capture_output=True, text=True, check=False)
    assert (done.returncode == 0) == succeeds, done.stderr
    assert "Traceback" not in done.stderr
    return done


def table(*arguments):
    return list(csv.DictReader(run(*arguments).stdout.splitlines(), delimiter="\t"))


def documents():
    """Fish oil and Raynaud's never meet, but keep the same company."""
    chooser = random.Random(0)
    topics = {
        name: [f"{name}{letter}" for letter in "abcdefghijklmnopqrst"]
        for name in ("vessel", "lung", "bone")
    }
    leads = [("vessel", "raynaud"), ("vessel", "fish oil"), ("lung", "ACE2"), ("bone", "calcium")]
    for number in range(400):
        topic, lead = leads[number % 4]
        sentences = [
            " and ".join(chooser.sample([lead, *chooser.sample(topics[topic], 6)], 7)).capitalize()
            for _ in range(8)
        ]
        text = ". ".join(sentences).replace("ace2", "ACE2").replace("Ace2", "ACE2") + "."
        if number % 20 == 2:
            text += " It binds angiotensin-converting enzyme 2 (ACE2) well."
        if number == 3:
            text += " We gave zeta{1} to calcium-starved rats."
        yield {"id": f"d{number}", "text": text}


@pytest.fixture(scope="module")
def arguments(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my {corpus}")
    (folder / "docs.jsonl").write_text("\n".join(map(json.dumps, documents())))
    (folder / "terms.txt").write_text("Zeta{1}\nabsent\nFish oil | marine oil\n")
    out = tmp_path_factory.mktemp("mined") / "my vectors"
    return [
        "mine",
        folder / "docs.jsonl",
        "--terms",
        folder / "terms.txt",
        "--deterministic",
        "--out",
        out,
    ]


@pytest.fixture(scope="module")
def mined(arguments):
    notices = run(*arguments).stderr
    assert "Training word2vec: a minute or less." in notices
    assert "holds 2 of the 3 listed terms" in notices
    assert all(line.startswith("litmine: ") for line in notices.splitlines())
    return arguments[-1]


def test_gensim_loads_words_phrases_and_listed_terms(mined):
    keys = set(KeyedVectors.load_word2vec_format(mined / "vectors.bin", binary=True).index_to_key)
    assert {"raynaud", "fish_oil", "zeta_1", "ACE2"} <= keys
    assert not keys & {"and", "angiotensin-converting_enzyme_2", "rats"}


def test_a_short_form_and_its_long_form_are_one_term(mined):
    rows = litmine.rank(mined, "Angiotensin-converting enzyme 2")
    assert rows == litmine.rank(mined, "ace-2")
    assert "ACE2" not in [row.term for row in rows]


def test_unseen_finds_the_planted_link_and_its_bridges(mined):
    rows = litmine.rank(mined, "raynaud", unseen=True, top=100)
    assert {row.shared_documents for row in rows} == {0}
    assert rows[0].term in ("fish oil", "fish", "oil")
    [oil] = [row for row in rows if row.term == "fish oil"]
    assert (oil.frequency, oil.example_doc_id) == (800, "d1")
    assert len(oil.bridges) == 5
    assert all(bridge.startswith("vessel") for bridge in oil.bridges)


def test_evidence_equals_a_count_by_hand(mined):
    [row] = litmine.rank(mined, "calcium", candidates=["bonea"])
    texts = {each["id"]: each["text"].lower() for each in documents()}
    shared = [name for name, text in texts.items() if "bonea" in text and "calcium" in text]
    assert row.frequency == sum(text.count("bonea") for text in texts.values())
    assert (row.shared_documents, row.shared_doc_ids) == (len(shared), tuple(shared[:5]))
    assert {"bonea", "calcium"} <= set(row.example.lower().rstrip(".").split())
    assert row.example.lower() in texts[row.example_doc_id]


def test_the_command_gives_what_the_call_gives(mined, tmp_path):
    (tmp_path / "list").write_text("Omega | marine oil\nMineral | calcium | boneb\nnothing\n")
    rows = table(
        "rank", mined, "raynaud", "--candidates", tmp_path / "list", "--plot", tmp_path / "a.png"
    )
    called = litmine.rank(
        mined, "raynaud", candidates={"Omega": "marine oil", "Mineral": ["calcium", "boneb"]}
    )
    assert [row["term"] for row in rows] == ["Omega", "Mineral"]
    assert [(float(r["cosine"]), r["example"]) for r in rows] == [
        (r.cosine, r.example) for r in called
    ]
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_a_terminal_gets_a_table(mined):
    screen, terminal = pty.openpty()
    subprocess.run([COMMAND, "rank", mined, "calcium", "--top", "1"], stdout=terminal, check=True)
    shown = os.read(screen, 10_000).decode()
    os.close(terminal)
    os.close(screen)
    assert "──" in shown
    assert "\t" not in shown


def test_an_unknown_query_gets_near_spellings(mined):
    assert "Near spellings: raynaud" in run("rank", mined, "reynaud", succeeds=False).stderr


def test_evaluate_scores_the_exported_vectors(mined, tmp_path):
    pairs = [("Fish oil", "raynaud"), ("ACE2", "lunga"), ("calcium", "lungb"), ("bonea", "vessela")]
    vectors = KeyedVectors.load_word2vec_format(mined / "vectors.bin", binary=True)
    rated = [(a, b, vectors.similarity(a.replace("Fish ", "fish_"), b)) for a, b in pairs]
    (tmp_path / "pairs.csv").write_text(
        "".join(f"{a},{b},{r}\n" for a, b, r in [*rated, ("x", "y", 1)])
    )
    shutil.copy(mined / "vectors.bin", tmp_path / "copy.bin")
    for source in (mined, tmp_path / "copy.bin"):
        [row] = table("evaluate", source, tmp_path / "pairs.csv")
        assert (row["rho"], row["pairs_scored"], row["pairs_total"]) == ("1.0", "4", "5")


def test_a_folder_that_mine_did_not_make_is_left_alone(arguments, tmp_path):
    (tmp_path / "vectors.bin").write_text("mine")
    assert "left alone" in run(*arguments[:-1], tmp_path, succeeds=False).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "litmine.json").write_text('{"kind": "litmine mine", "format": 99}')
    with pytest.raises(litmine.LitmineError, match="format 99"):
        litmine.rank(tmp_path, "calcium")


@pytest.mark.parametrize("name", ["index/documents-1.sqlite", "index/terms.json"])
def test_mining_again_repairs_a_folder(arguments, mined, name):
    before = litmine.rank(mined, "calcium")
    (mined / name).unlink()
    with pytest.raises(litmine.LitmineError, match="`litmine mine` again"):
        litmine.rank(mined, "calcium")
    assert "Training word2vec" not in run(*arguments).stderr
    assert litmine.rank(mined, "calcium") == before


def test_with_nothing_to_do_no_workflow_starts(arguments, mined):
    (log := mined / "work/snakemake.log").unlink()
    assert "holds" in run(*arguments).stderr
    assert not log.exists()


def test_a_smaller_corpus_gets_more_passes():
    assert [passes_for(tokens) for tokens in (30_000, 1_400_000, 50_000_000)] == [
        MOST_PASSES,
        10,
        5,
    ]


def test_a_failed_rerun_keeps_the_results(arguments, mined):
    before = litmine.rank(mined, "calcium")
    failed = run(*arguments, "--method", "bert", "--model", "nobody/nothing", succeeds=False)
    assert failed.stderr.count("litmine: error:") == 1
    assert litmine.rank(mined, "calcium") == before


def test_fused_reuses_word2vec_and_pools_every_piece(arguments, mined, encoder_folder, tmp_path):
    out = shutil.copytree(mined, tmp_path / "out")
    # `auto` would be bfloat16 on some CPUs, and the reference below is float32.
    fused = ("--method", "fused", "--contexts", "2", "--precision", "float32")
    notices = run(*arguments[:-1], out, *fused, "--model", encoder_folder).stderr
    assert "with BERT" in notices
    assert "Training word2vec" not in notices
    mine = MinedFolder(out)
    assert mine.vectors.shape == (len(MinedFolder(mined).terms), 16 + 300)
    row = mine.terms.row_of("fish oil")
    sentences = (s for path in out.glob("work/sentences/*") for s in shard_passages(path))
    own = sorted({(context_hash(text, 0), text) for text in sentences if "fish oil" in text})[:2]
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder_folder)
    network, expected = transformers.AutoModel.from_pretrained(encoder_folder), []
    for _, text in own:
        first = 1 + len(tokenizer.tokenize(text[: text.index("fish oil")]))
        with torch.no_grad():
            states = network(**tokenizer(text, return_tensors="pt"), output_hidden_states=True)
        expected.append(states.hidden_states[1][0, first : first + len("fishoil")].mean(0).numpy())
    means = np.load(out / "work/layers.npz")["means"]
    np.testing.assert_allclose(means[1, row], np.mean(expected, axis=0), atol=1e-5)


def test_sentence_joins_word2vec_to_the_bare_terms(arguments, mined, encoder_folder, tmp_path):
    out = shutil.copytree(mined, tmp_path / "out")
    notices = run(*arguments[:-1], out, "--method", "sentence", "--model", encoder_folder).stderr
    assert "with the sentence encoder" in notices
    assert "Training word2vec" not in notices
    vectors = MinedFolder(out).vectors
    assert vectors.shape == (len(MinedFolder(mined).terms), 16 + 300)
    shares = np.square(vectors[:, :16]).sum(axis=1)
    np.testing.assert_allclose(shares, SENTENCE_RECIPE.bert_share, atol=1e-4)
