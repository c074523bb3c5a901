"""Finding and sampling the contexts that serve each word.

A word's sample of n is its n eligible contexts with the smallest seeded hashes. So samples nest,
do not depend on sharding, and words tend to choose the same contexts.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from litmine.corpus.normalise import TOKEN
from litmine.corpus.sentences import clauses
from litmine.corpus.shards import shard_passages
from litmine.encoders.models import ModelRecord
from litmine.errors import LitmineError
from litmine.files.atomic import read_json, whole_file
from litmine.files.columns import write_rows

Kind = Literal["long", "short"]
Eligible = NDArray[Any]

LONGEST_CONTEXT = 512
PRUNE_EVERY = 500_000
# A context is held as its place in the corpus, so that only sampled texts are ever copied.
ELIGIBLE = np.dtype(
    [
        ("word", "<i4"),
        ("hash", "<u8"),
        ("length", "<i2"),
        ("shard", "<i4"),
        ("sentence", "<i8"),
        ("clause", "<i4"),
    ]
)
SAMPLE = pa.schema(
    [
        ("word", pa.string()),
        ("rank", pa.int32()),
        ("hash", pa.uint64()),
        ("text", pa.string()),
        ("start", pa.int32()),
        ("end", pa.int32()),
    ]
)


def contexts_of(sentence: str, kind: Kind) -> list[str]:
    return [sentence] if kind == "long" else clauses(sentence)


def context_hash(text: str, seed: int) -> int:
    digest = hashlib.blake2b(text.encode(), digest_size=8, salt=seed.to_bytes(8, "little"))
    return int.from_bytes(digest.digest(), "little")


def scan_shard(
    sentences: Path,
    words: Path,
    model: Path,
    eligible: Path,
    context: Kind,
    shard: int,
    seed: int,
    cap: int,
) -> None:
    """Keep, for each word, the shard's `cap` eligible contexts with the smallest hashes."""
    numbers = {word: number for number, word in enumerate(read_json(words))}
    fits = piece_check(ModelRecord.load(model).tokenizer())
    kept = np.empty(0, ELIGIBLE)
    found: list[tuple[int, ...]] = []
    for row, sentence in enumerate(shard_passages(sentences)):
        for clause, text in enumerate(contexts_of(sentence, context)):
            tokens = TOKEN.findall(text)
            if len(tokens) > LONGEST_CONTEXT:
                continue
            served = [numbers[w] for w in numbers.keys() & tokens if tokens.count(w) == 1]
            if served and fits(text):
                place = (context_hash(text, seed), len(tokens), shard, row, clause)
                found += [(word, *place) for word in served]
        if len(found) >= max(PRUNE_EVERY, len(kept) // 4):
            kept, found = _smallest(kept, np.array(found, ELIGIBLE), cap), []
    _save(eligible, _smallest(kept, np.array(found, ELIGIBLE), cap))


def merge_scans(scans: list[Path], eligible: Path, cap: int) -> None:
    kept = np.empty(0, ELIGIBLE)
    for scan in scans:
        kept = _smallest(kept, np.load(scan), cap)
    _save(eligible, kept)


def write_sample(
    eligible: Path,
    sentences: list[Path],
    words: Path,
    sample: Path,
    context: Kind,
    n: int,
    cap: int,
) -> None:
    """Write each word's first `n` contexts. Those of rank below k are its sample of k."""
    if n > cap:
        raise LitmineError(f"n = {n} is over {cap}. Add it to the setting `embeddings.sizes`.")
    names, found = read_json(words), np.load(eligible)
    ranks = ranks_within_word(found)
    found, ranks = found[ranks < n], ranks[ranks < n]
    texts = dict(context_texts(found, sentences, context))
    rows = (
        sample_row(names[word], rank, key, texts[key])
        for word, key, rank in zip(
            found["word"].tolist(), found["hash"].tolist(), ranks.tolist(), strict=True
        )
    )
    write_rows(sample, rows, SAMPLE)


def sample_row(word: str, rank: int, key: int, text: str) -> dict[str, Any]:
    start, end = next(token.span() for token in TOKEN.finditer(text) if token[0] == word)
    return {"word": word, "rank": rank, "hash": key, "text": text, "start": start, "end": end}


def ranks_within_word(found: Eligible) -> NDArray[np.int64]:
    return np.arange(len(found)) - np.searchsorted(found["word"], found["word"])


def _smallest(kept: Eligible, found: Eligible, cap: int) -> Eligible:
    """Merge, sort by word and hash, drop repeated contexts and keep `cap` a word."""
    found = np.concatenate([kept, found])
    found = found[np.lexsort((found["hash"], found["word"]))]
    first = np.ones(len(found), bool)
    first[1:] = (found["word"][1:] != found["word"][:-1]) | (
        found["hash"][1:] != found["hash"][:-1]
    )
    found = found[first]
    return found[ranks_within_word(found) < cap]


def piece_check(tokenizer: Any) -> Callable[[str], bool]:
    limit = min(LONGEST_CONTEXT, tokenizer.model_max_length)
    # No piece is shorter than a byte, which settles most texts without tokenising them.
    surely_fits = limit - tokenizer.num_special_tokens_to_add() - 1
    return lambda text: len(text.encode()) <= surely_fits or len(tokenizer.encode(text)) <= limit


def context_texts(found: Eligible, sentences: list[Path], kind: Kind) -> Iterator[tuple[int, str]]:
    """The hash and text of each distinct context in `found`."""
    for shard, path in enumerate(sentences):
        wanted = defaultdict(set)
        for key, row, clause in found[found["shard"] == shard][
            ["hash", "sentence", "clause"]
        ].tolist():
            wanted[row].add((key, clause))
        for row, sentence in enumerate(shard_passages(path)):
            for key, clause in wanted.get(row, ()):
                yield key, contexts_of(sentence, kind)[clause]


def _save(target: Path, found: Eligible) -> None:
    with whole_file(target) as scratch:
        np.save(scratch, found)
