"""The one sampler of contexts, which the experiments and `litmine mine` share.

A term's sample of n is its n eligible contexts with the smallest seeded hashes. So samples nest,
do not depend on sharding, and terms tend to choose the same contexts.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from litmine.corpus.documents import Document
from litmine.corpus.normalise import TOKEN, normalise
from litmine.corpus.sentences import clauses, sentences
from litmine.corpus.shards import read_shard, shard_passages, write_shards
from litmine.corpus.spellings import Matcher
from litmine.files.atomic import whole_file

Kind = Literal["long", "short"]
Eligible = NDArray[Any]
LONGEST_CONTEXT = 512
BYTES_FOR_ANY_TOKENIZER = 500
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


def normalise_shard(shard: Path, normalised: Path, form: Callable[[str], str] = normalise) -> None:
    """Write what the sampler reads: the same documents, with a sentence in each passage."""
    # Sentences are found first, while capitals still mark their starts.
    documents = (
        Document(each.id, tuple(form(s) for passage in each.passages for s in sentences(passage)))
        for each in read_shard(shard)
    )
    write_shards(documents, [normalised])


class Sampler:
    """`terms` gives each term's spellings. A context serves a term that it mentions just once."""

    def __init__(self, terms: Sequence[Sequence[str]], kind: Kind) -> None:
        self._size, self._kind = len(terms), kind
        self._matcher = Matcher((s, number) for number, own in enumerate(terms) for s in own)

    def scan(self, path: Path, shard: int, tokenizer: Any, seed: int, cap: int) -> Eligible:
        """For each term, the shard's `cap` eligible contexts with the smallest hashes."""
        fits, kept = _piece_check(tokenizer), np.empty(0, ELIGIBLE)
        found: list[tuple[int, ...]] = []
        bounds = [1 << 64] * self._size
        for row, sentence in enumerate(shard_passages(path)):
            for clause, text in enumerate(contexts_of(sentence, self._kind)):
                tokens = TOKEN.findall(text)
                if len(tokens) > LONGEST_CONTEXT or not (once := self._matcher.only_once(tokens)):
                    continue
                key = context_hash(text, seed)
                if (served := [term for term in once if key < bounds[term]]) and fits(text):
                    found += [(term, key, len(tokens), shard, row, clause) for term in served]
            if len(found) >= max(PRUNE_EVERY, len(kept) // 4):
                kept, found = smallest([kept, np.array(found, ELIGIBLE)], cap), []
                for term, key in kept[ranks_within_word(kept) == cap - 1][
                    ["word", "hash"]
                ].tolist():
                    bounds[term] = key
        return smallest([kept, np.array(found, ELIGIBLE)], cap)

    def sample(self, found: Eligible, shards: list[Path], n: int) -> Iterator[dict[str, Any]]:
        """Each term's first `n` contexts. Those of rank below k are its sample of k."""
        ranks = ranks_within_word(found)
        found, ranks = found[ranks < n], ranks[ranks < n]
        texts = dict(context_texts(found, shards, self._kind))
        for (term, key), rank in zip(found[["word", "hash"]].tolist(), ranks.tolist(), strict=True):
            tokens = list(TOKEN.finditer(texts[key]))
            first, end = self._matcher.only_once([token[0] for token in tokens])[term]
            place = {"start": tokens[first].start(), "end": tokens[end - 1].end()}
            yield {"word": term, "rank": rank, "hash": key, "text": texts[key], **place}


def contexts_of(sentence: str, kind: Kind) -> list[str]:
    return [sentence] if kind == "long" else clauses(sentence)


def context_hash(text: str, seed: int) -> int:
    digest = hashlib.blake2b(text.encode(), digest_size=8, salt=seed.to_bytes(8, "little"))
    return int.from_bytes(digest.digest(), "little")


def ranks_within_word(found: Eligible) -> NDArray[np.int64]:
    return np.arange(len(found)) - np.searchsorted(found["word"], found["word"])


def smallest(scans: Iterable[Eligible], cap: int) -> Eligible:
    """Merge, sort by term and hash, drop repeated contexts and keep `cap` a term."""
    kept = np.empty(0, ELIGIBLE)
    for scan in scans:
        found = np.concatenate([kept, scan])
        found = found[np.lexsort((found["hash"], found["word"]))]
        keys, is_first = found[["word", "hash"]], np.ones(len(found), bool)
        is_first[1:] = keys[1:] != keys[:-1]
        found = found[is_first]
        kept = found[ranks_within_word(found) < cap]
    return kept


def save_eligible(target: Path, found: Eligible) -> None:
    with whole_file(target) as scratch:
        np.save(scratch, found)


def context_texts(found: Eligible, shards: list[Path], kind: Kind) -> Iterator[tuple[int, str]]:
    """The hash and text of each distinct context in `found`."""
    places = found[["hash", "sentence", "clause"]]
    for shard, path in enumerate(shards):
        wanted = defaultdict(set)
        for key, row, clause in places[found["shard"] == shard].tolist():
            wanted[row].add((key, clause))
        for row, sentence in enumerate(shard_passages(path)):
            for key, clause in wanted.get(row, ()):
                yield key, contexts_of(sentence, kind)[clause]


def _piece_check(tokenizer: Any) -> Callable[[str], bool]:
    if tokenizer is None:
        return lambda text: len(text.encode()) <= BYTES_FOR_ANY_TOKENIZER
    limit = min(LONGEST_CONTEXT, tokenizer.model_max_length)
    # No piece is shorter than a byte, which settles most texts without tokenising them.
    surely_fits = limit - tokenizer.num_special_tokens_to_add() - 1
    return lambda text: len(text.encode()) <= surely_fits or len(tokenizer.encode(text)) <= limit
