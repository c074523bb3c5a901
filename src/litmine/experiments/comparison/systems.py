"""The systems that are compared. Each writes a cosine for every pair, and for each of its choices.

A choice is a layer, or a setting of word2vec. A pair that a system does not cover gets NaN.
"""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa

from litmine.corpus.contexts import Sampler, normalise_shard, save_eligible, smallest
from litmine.corpus.sentences import sentences
from litmine.corpus.shards import shard_passages
from litmine.corpus.spellings import Matcher, is_content, spelling_of, tokens_of
from litmine.encoders import PoolingName, Precision
from litmine.encoders.models import ModelRecord
from litmine.errors import LitmineError
from litmine.experiments.embeddings.pairs import pairs_as_written
from litmine.files.atomic import read_json, whole_file, write_json
from litmine.files.datasets import dataset_paths
from litmine.mining.evaluation import vectors_of
from litmine.vectors.recipe import Matrix, unit
from litmine.vectors.storage import key_of
from litmine.vectors.word2vec import fit_word2vec, text_writer

DIMENSIONS = 300
LONGEST_INPUT = 512
# A system's name, a choice, and a vector for each term. A vector of zeros means none.
Row = tuple[str, str, Matrix]


def write_pairs(benchmarks: list[Path], pairs: Path) -> None:
    """All benchmarks' terms, spelled as the corpus will be, and their pairs as numbers of terms."""
    numbers: dict[str, int] = {}
    rated = {
        read_json(record)["name"]: [
            [*(numbers.setdefault(spelling_of(term), len(numbers)) for term in pair[:2]), pair[2]]
            for pair in pairs_as_written(record)
        ]
        for record in benchmarks
    }
    write_json(pairs, {"terms": list(numbers), "benchmarks": rated}, indent=None)


def check_encoders(models: list[Path], checked: Path, layers: list[int] | None) -> None:
    for model in map(ModelRecord.load, models):
        config, tokenizer = model.config(), model.tokenizer()
        if config.is_encoder_decoder or not tokenizer.is_fast:
            raise LitmineError(
                f"{model.name} is not a plain encoder. Take it out of `compare.models`."
            )
        if layers and max(layers) > config.num_hidden_layers:
            raise LitmineError(
                f"{model.name} has layers 0 to {config.num_hidden_layers}, so no layer "
                f"{max(layers)}. Change `compare.layers`, or leave it out to try them all."
            )
        if getattr(config, "max_position_embeddings", LONGEST_INPUT) < LONGEST_INPUT:
            raise LitmineError(
                f"{model.name} reads under {LONGEST_INPUT} pieces, which some contexts may have. "
                "Take it out of `compare.models`."
            )
    write_json(checked, len(models))


def normalise_for_terms(documents: Path, pairs: Path, normalised: Path) -> None:
    matcher = Matcher((term, 0) for term in read_json(pairs)["terms"] if term)
    normalise_shard(documents, normalised, matcher.normalised)


def scan_for_terms(
    normalised: Path, pairs: Path, scan: Path, shard: int, n: int, seed: int
) -> None:
    """No tokenizer plays a part, so that every encoder reads the same contexts."""
    save_eligible(scan, _sampler(pairs).scan(normalised, shard, None, seed, n))


def write_sample(
    scans: list[Path], normalised: list[Path], pairs: Path, sample: Path, n: int
) -> None:
    rows = list(_sampler(pairs).sample(smallest(map(np.load, scans), n), normalised, n))
    if not rows:
        raise LitmineError("No term of `compare.benchmarks` occurs in `compare.corpus`.")
    columns = {"slot": "word", "text": "text", "start": "start", "end": "end"}
    write_json(sample, {name: [row[key] for row in rows] for name, key in columns.items()}, None)


def _sampler(pairs: Path) -> Sampler:
    return Sampler([[term] if term else [] for term in read_json(pairs)["terms"]], "short")


def encode_terms(
    sample: list[Path],
    pairs: Path,
    model: Path,
    checked: Path,
    cosines: Path,
    label: str,
    poolings: list[PoolingName],
    layers: list[int] | None,
    precision: Precision,
    gpu: int,
    threads: int,
) -> None:
    """One pass serves all layers and poolings. With no `sample`, each term is read on its own."""
    from litmine.encoders.encoder import Encoder
    from litmine.encoders.pieces import Contexts, bare_mentions
    from litmine.encoders.resume import Progress

    terms = read_json(pairs)["terms"]
    contexts = Contexts(
        pa.table(read_json(sample[0])) if sample else bare_mentions([[term] for term in terms])
    )
    progress = Progress(cosines, [*sample, pairs, model], (poolings, layers, precision))
    with Encoder.open(ModelRecord.load(model), precision, gpu, threads) as encoder:
        chosen = layers or range(encoder.layers + 1)
        totals, _ = encoder.sum_mentions(contexts, len(terms), max(chosen), progress, poolings)
    rows = (
        (f"{label}, {pooling}" if sample else label, f"layer {layer}", sums[layer])
        for pooling, sums in zip(poolings, np.split(totals, len(poolings), axis=-1), strict=True)
        for layer in chosen
    )
    _save_cosines(rows, pairs, cosines)
    progress.discard()


def write_word2vec_text(shards: list[Path], pairs: Path, text: Path) -> None:
    """Content words and the benchmarks' terms. A term of several words is added as one token."""
    terms = read_json(pairs)["terms"]
    matcher, words = Matcher((t, n) for n, t in enumerate(terms) if " " in t), set(terms)
    with text_writer(text, Counter()) as write:
        for passage in (each for shard in shards for each in shard_passages(shard)):
            for tokens in map(tokens_of, sentences(passage)):
                kept = [[token] if token in words or is_content(token) else [] for token in tokens]
                for start, _, number in matcher.matches(tokens):
                    kept[start].append(key_of(terms[number]))
                write([token for own in kept for token in own])


def score_word2vec(
    text: Path,
    pairs: Path,
    checked: Path,
    cosines: Path,
    window: int,
    epochs: int,
    min_count: int,
    seed: int,
    threads: int,
) -> None:
    table = fit_word2vec(text, DIMENSIONS, epochs, min_count, seed, threads, window).wv
    rows = np.array([table.key_to_index.get(key_of(t), -1) for t in read_json(pairs)["terms"]])
    matrix = table.vectors[rows] * (rows >= 0)[:, None]
    _save_cosines([("word2vec", f"window {window}, {epochs} passes", matrix)], pairs, cosines)


def score_own_vectors(dataset: Path, pairs: Path, cosines: Path) -> None:
    terms, name = read_json(pairs)["terms"], read_json(dataset)["name"]
    if not (found := vectors_of(terms, dataset_paths(dataset)[0])):
        raise LitmineError(f"{name} has a vector for no term of `compare.benchmarks`.")
    absent = np.zeros_like(next(iter(found.values())))
    _save_cosines([(name, "", np.array([found.get(t, absent) for t in terms]))], pairs, cosines)


def _save_cosines(rows: Iterable[Row], pairs: Path, target: Path) -> None:
    rated = [pair[:2] for own in read_json(pairs)["benchmarks"].values() for pair in own]
    (first, second), labels, cosines = np.array(rated).T, [], []
    for system, choice, vectors in rows:
        scaled = np.where(vectors.any(axis=1, keepdims=True), unit(vectors), np.nan)
        labels.append((system, choice))
        cosines.append((scaled[first] * scaled[second]).sum(axis=1).round(6))
    with whole_file(target) as scratch:
        np.savez(scratch, labels=labels, cosines=cosines)
