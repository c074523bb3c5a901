"""Learning each term's vector: word2vec, an encoder's layers, and the recipe that joins them."""

import logging
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from litmine.corpus.contexts import Sampler, normalise_shard, save_eligible, smallest
from litmine.corpus.spellings import Matcher
from litmine.encoders import Precision
from litmine.encoders.models import ModelRecord
from litmine.files.atomic import whole_file
from litmine.mining.build.tagging import training_key
from litmine.mining.terms import Term, Terms
from litmine.vectors.recipe import RECIPE, REFERENCE_TERMS, SENTENCE_RECIPE, Matrix
from litmine.vectors.storage import load_vectors, save_vectors
from litmine.vectors.word2vec import join_texts, train_word2vec

if TYPE_CHECKING:
    from litmine.encoders.encoder import Encoder

log = logging.getLogger(__name__)

DIMENSIONS = 300
# A small corpus gets more passes, so that word2vec reads about this many tokens in all.
TRAINED_TOKENS = 14_000_000
FEWEST_PASSES, MOST_PASSES = 5, 25
# A rough rate for one core, used only to warn of long work.
TOKENS_A_SECOND = 100_000
# A trial of speed needs enough pieces to fill a batch for each thread.
TRIAL_CONTEXTS, TRIAL_NAMES = 64, 512
# A name that is a short form says little alone, so its next spelling is read too.
SPELLINGS_READ = 2


def announce(work: str, seconds: float) -> None:
    minutes = round(seconds / 60)
    if minutes < 2:
        duration = "a minute or less"
    else:
        duration = (
            f"about {minutes} minutes" if minutes < 120 else f"about {minutes / 60:.0f} hours"
        )
    log.warning("%s: %s.", work, duration)


def passes_for(tokens: int) -> int:
    return min(MOST_PASSES, max(FEWEST_PASSES, round(TRAINED_TOKENS / max(1, tokens))))


def count_tokens(text: Path) -> int:
    with text.open("rb") as lines:
        return sum(line.count(b" ") + 1 for line in lines)


def train_static(
    texts: list[Path],
    vectors: Path,
    epochs: int | None,
    seed: int,
    deterministic: bool,
    threads: int,
) -> None:
    with tempfile.TemporaryDirectory(dir=vectors.parent, prefix=".partial-") as scratch:
        join_texts(texts, text := Path(scratch) / "text")
        tokens, cores = count_tokens(text), 1 if deterministic else threads
        passes = epochs or passes_for(tokens)
        announce("Training word2vec", passes * tokens / TOKENS_A_SECOND / cores)
        # The text holds nothing but terms, so it needs no minimum count.
        train_word2vec(text, vectors, DIMENSIONS, passes, 1, seed, deterministic, threads)


def scan_terms(
    documents: Path,
    terms: Path,
    model: Path,
    sentences: Path,
    scan: Path,
    shard: int,
    n: int,
    seed: int,
) -> None:
    spellings = [term.spellings for term in Terms.load(terms)]
    matcher = Matcher((spelling, 0) for own in spellings for spelling in own)
    normalise_shard(documents, sentences, matcher.normalised)
    tokenizer = ModelRecord.load(model).tokenizer()
    save_eligible(scan, Sampler(spellings, "short").scan(sentences, shard, tokenizer, seed, n))


def sampled_mentions(scans: list[Path], sentences: list[Path], terms: Terms, n: int) -> pa.Table:
    """Each term's mentions in its `n` contexts. A term that has none is read on its own."""
    sampler = Sampler([term.spellings for term in terms], "short")
    rows = list(sampler.sample(smallest(map(np.load, scans), n), sentences, n))
    for slot in sorted(set(range(len(terms))) - {row["word"] for row in rows}):
        name = terms[slot].name
        rows.append({"word": slot, "text": name, "start": 0, "end": len(name)})
    columns = {"slot": "word", "text": "text", "start": "start", "end": "end"}
    return pa.table({name: [row[key] for row in rows] for name, key in columns.items()})


def encode_terms(
    scans: list[Path],
    sentences: list[Path],
    terms: Path,
    model: Path,
    means: Path,
    n: int,
    precision: Precision,
    gpu: int,
    threads: int,
    all_layers: bool = False,
) -> None:
    """Save means by layer and term. Layers past the recipe's are computed only if asked for."""
    # Imported here so that mining with word2vec alone never loads torch.
    from litmine.encoders.encoder import Encoder
    from litmine.encoders.pieces import Contexts
    from litmine.encoders.resume import Progress

    chosen, record = Terms.load(terms), ModelRecord.load(model)
    mentions = sampled_mentions(scans, sentences, chosen, n)
    contexts = Contexts(mentions)
    progress = Progress(means, [*scans, terms, model], (n, precision, all_layers))
    with Encoder.open(record, precision, gpu, threads) as encoder:
        depth = encoder.layers if all_layers else RECIPE.layers_of(encoder.layers)[-1]
        seconds = _seconds_a_context(encoder, mentions, depth, TRIAL_CONTEXTS) * len(contexts)
        announce(f"Reading {len(contexts):,} contexts of {len(chosen):,} terms with BERT", seconds)
        totals, counts = encoder.sum_mentions(contexts, len(chosen), depth, progress)
    totals /= np.maximum(counts, 1).astype(np.float32)[:, None]
    with whole_file(means) as scratch:
        np.savez(scratch, means=totals, layers=encoder.layers)
    progress.discard()


def encode_names(
    terms: Path,
    model: Path,
    names: Path,
    precision: Precision,
    gpu: int,
    threads: int,
    all_layers: bool = False,
) -> None:
    """Save the recipe's mix of a sentence encoder's layers, or if asked for, the layers.

    All layers of all terms would take gigabytes, so terms are read and mixed in lots. The first lot
    is the reference terms.
    """
    import torch

    from litmine.encoders.encoder import Encoder
    from litmine.encoders.pieces import Contexts, bare_mentions
    from litmine.encoders.resume import Progress

    texts = [term.spellings[:SPELLINGS_READ] for term in Terms.load(terms)]
    progress = Progress(names, [terms, model], (precision, all_layers, SENTENCE_RECIPE))
    state = progress.restore() or {"lots": []}
    with Encoder.open(ModelRecord.load(model), precision, gpu, threads) as encoder:
        mentions, depth = bare_mentions(texts), encoder.layers
        seconds = _seconds_a_context(encoder, mentions, depth, TRIAL_NAMES) * len(mentions)
        announce(f"Reading {len(texts):,} terms with the sentence encoder", seconds)
        for first in range(len(state["lots"]) * REFERENCE_TERMS, len(texts), REFERENCE_TERMS):
            lot = texts[first : first + REFERENCE_TERMS]
            means, counts = encoder.sum_mentions(Contexts(bare_mentions(lot)), len(lot), depth)
            means /= counts.astype(np.float32)[:, None]
            samples = state.setdefault("samples", torch.from_numpy(means)).numpy()
            kept = means if all_layers else SENTENCE_RECIPE.mix(means, samples, depth)
            state["lots"].append(torch.from_numpy(kept))
            progress.save_if_due(lambda: state)
    with whole_file(names) as scratch, scratch.open("wb") as stream:
        np.save(stream, torch.cat(state["lots"], dim=-2).numpy())
    progress.discard()


def _seconds_a_context(encoder: "Encoder", mentions: pa.Table, depth: int, trial: int) -> float:
    """From the time that a few take once the device is warm."""
    from litmine.encoders.pieces import Contexts

    few = mentions.take(np.arange(0, len(mentions), max(1, len(mentions) // trial)))
    few = few.drop_columns("slot").append_column("slot", pa.array(np.zeros(len(few), int)))
    encoder.sum_mentions(Contexts(few[:2]), 1, depth)
    started = time.perf_counter()
    encoder.sum_mentions(timed := Contexts(few), 1, depth)
    return (time.perf_counter() - started) / len(timed)


def static_vectors(static: Path, terms: Iterable[Term]) -> Matrix:
    keys = [training_key(term.number) for term in terms]
    table = dict(zip(*load_vectors(static, set(keys).__contains__), strict=True))
    return np.array([table[key] for key in keys])


def write_term_vectors(
    terms: Path,
    vectors: Path,
    static: Path | None = None,
    means: Path | None = None,
    names: Path | None = None,
) -> None:
    chosen, parts, recipe = Terms.load(terms), [], SENTENCE_RECIPE if names else RECIPE
    reference = np.arange(min(REFERENCE_TERMS, len(chosen)))
    if names:
        parts.append(recipe.mixed_part(np.load(names), reference))
    if means:
        with np.load(means) as stored:
            parts.append(recipe.bert_part(stored["means"], int(stored["layers"]), reference))
    if static:
        parts.append(recipe.static_part(static_vectors(static, chosen), reference))
    matrix = recipe.fuse(*parts) if len(parts) > 1 else parts[0]
    save_vectors(vectors, [term.name for term in chosen], matrix)
