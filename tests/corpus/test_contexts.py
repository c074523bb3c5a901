import numpy as np
import pytest

import tiny
from litmine.corpus import contexts
from litmine.corpus.documents import Document
from litmine.corpus.normalise import TOKEN, normalise
from litmine.corpus.sentences import sentences
from litmine.corpus.shards import write_shards
from litmine.experiments.embeddings import sampling
from litmine.files.atomic import write_json
from litmine.files.parquet import read_rows
from litmine.mining.build.learning import sampled_mentions, scan_terms
from litmine.mining.terms import Term, Terms

CORPUS = [tuple(map(normalise, sentences(text))) for text in tiny.paragraphs(60)]


@pytest.fixture
def sample(tmp_path, encoder):
    def draw(n, corpus=CORPUS, kind="long", shards=1, seed=0, cap=50):
        words = tmp_path / "words.json"
        write_json(words, tiny.WORDS)
        parts = [tmp_path / f"{shard}.parquet" for shard in range(shards)]
        write_shards((Document(str(at), text) for at, text in enumerate(corpus)), parts)
        scans = [part.with_suffix(".npy") for part in parts]
        for shard, (part, scan) in enumerate(zip(parts, scans, strict=True)):
            sampling.scan_shard(part, words, encoder, scan, kind, shard, seed, cap)
        sampling.merge_scans(scans, tmp_path / "eligible.npy", cap)
        sampling.write_sample(
            tmp_path / "eligible.npy", parts, words, tmp_path / "out", kind, n, cap
        )
        return [
            {key: row[key] for key in ("word", "rank", "text")}
            for row in read_rows(tmp_path / "out")
        ]

    return draw


@pytest.mark.parametrize("kind", ["long", "short"])
def test_a_sample_is_the_smallest_hashes_for_any_shard_count(sample, kind, monkeypatch):
    monkeypatch.setattr(contexts, "PRUNE_EVERY", 20)
    texts = {text for doc in CORPUS for line in doc for text in contexts.contexts_of(line, kind)}
    ordered = sorted(texts, key=lambda text: contexts.context_hash(text, 0))
    expected = [
        {"word": word, "rank": rank, "text": text}
        for word in tiny.WORDS
        for rank, text in enumerate([t for t in ordered if TOKEN.findall(t).count(word) == 1][:7])
    ]
    assert len(expected) == 7 * len(tiny.WORDS)
    for shards in (1, 3, 70):
        assert sample(7, kind=kind, shards=shards, cap=10) == expected


def test_samples_nest(sample):
    assert sample(3) == [row for row in sample(10) if row["rank"] < 3]


def test_the_seed_changes_the_sample(sample):
    assert sample(3, seed=1) != sample(3)


def test_repeats_and_overlong_contexts_are_left_out(sample):
    fits = "cell" + " x" * 509
    corpus = [("cell and cell", "a cell", fits, fits + " x"), ("a cell", "cell" + " \u200b" * 600)]
    corpus += [("cell " + "the " * 512, "cells, T-cell")]
    kept = {row["text"] for row in sample(10, corpus, shards=2)}
    assert kept == {"a cell", fits, corpus[1][1]}


def test_counts_are_capped_but_do_not_depend_on_n(sample, tmp_path):
    sample(1, cap=20)
    assert set(np.bincount(np.load(tmp_path / "eligible.npy")["word"])) == {20}


def mined_mentions(folder, encoder, texts, spellings, n):
    terms = Terms([Term(own, at, 1, 1) for at, own in enumerate(spellings)], 0, 0)
    documents, listed, normalised, scan = (folder / f"mine-{name}.npy" for name in "abcd")
    terms.save(listed)
    write_shards((Document("d", (text,)) for text in texts), [documents])
    scan_terms(documents, listed, encoder, normalised, scan, 0, n, 0)
    return sampled_mentions([scan], [normalised], terms, n).to_pylist()


def test_mine_draws_the_studys_sample(sample, tmp_path, encoder):
    mined = mined_mentions(tmp_path, encoder, tiny.paragraphs(60), [[w] for w in tiny.WORDS], 5)
    expected = [(row["word"], row["text"]) for row in sample(5, kind="short")]
    assert [(tiny.WORDS[row["slot"]], row["text"]) for row in mined] == expected


def test_a_phrase_keeps_its_numbers_and_holds_its_shorter_spellings(tmp_path, encoder):
    texts = ["In 40 Type 2 diabetes_cases", "diabetes or type 2 diabetes", "IL‐6 on day 7"]
    spellings = [["type 2 diabetes", "diabetes"], ["IL-6"], ["day 0"]]
    rows = mined_mentions(tmp_path, encoder, texts, spellings, 5)
    assert [(row["text"], row["text"][row["start"] : row["end"]]) for row in rows] == [
        ("in 0 type 2 diabetes cases", "type 2 diabetes"),
        ("IL-6 on day 7", "IL-6"),
        ("day 0", "day 0"),
    ]
