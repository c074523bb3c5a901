"""Each term's sample of short contexts, drawn by the embedding study's rule."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from litmine.corpus.contexts import LONGEST_CONTEXT, context_hash, piece_check
from litmine.corpus.normalise import NUMBER, is_number
from litmine.corpus.shards import shard_passages
from litmine.encoders.models import ModelRecord
from litmine.files.columns import read_rows, write_rows
from litmine.mining.spellings import TOKEN, Matcher, clauses_in, fold, tokens_of
from litmine.mining.terms import Terms

SAMPLE = pa.schema(
    [
        ("row", pa.int32()),
        ("hash", pa.uint64()),
        ("text", pa.string()),
        ("start", pa.int32()),
        ("end", pa.int32()),
    ]
)
Match = tuple[int, int, int]


def sample_shard(shard: Path, terms: Path, model: Path, sample: Path, n: int, seed: int) -> None:
    """Keep, for each term, the `n` clauses with the smallest hashes that mention it once."""
    chosen = Terms.load(terms)
    matcher = Matcher((s, row) for row, term in enumerate(chosen) for s in term.spellings)
    fits = piece_check(ModelRecord.load(model).tokenizer())
    # Heaps of negated hashes, so that each term's largest is on top.
    heaps: list[list[tuple[int, str, int, int]]] = [[] for _ in chosen]
    bounds = [1 << 64] * len(chosen)
    for clause in clauses_in(shard_passages(shard)):
        key, tokens = context_hash(clause, seed), tokens_of(clause)
        matches = matcher.matches(tokens) if len(tokens) <= LONGEST_CONTEXT else []
        if not any(key < bounds[row] for _, _, row in matches):
            continue
        text, spans = _normalised(clause, matches)
        for first, end, row in _single_mentions(matches) if fits(text) else ():
            heap = heaps[row]
            if key < bounds[row] and all(held[0] != -key for held in heap):
                add = heapq.heappush if len(heap) < n else heapq.heapreplace
                add(heap, (-key, text, spans[first][0], spans[end - 1][1]))
                bounds[row] = -heap[0][0] if len(heap) == n else bounds[row]
    rows = (
        dict(zip(SAMPLE.names, (row, -negated, *rest), strict=True))
        for row, heap in enumerate(heaps)
        for negated, *rest in heap
    )
    write_rows(sample, rows, SAMPLE)


def merged_mentions(samples: list[Path], terms: Terms, n: int) -> pa.Table:
    """Each term's mentions in its `n` contexts. A term that has none is read on its own."""
    kept: list[dict[int, Any]] = [{} for _ in terms]
    for path in samples:
        for each in read_rows(path):
            kept[each["row"]][each["hash"]] = each
        kept = [dict(sorted(own.items())[:n]) for own in kept]
    mentions = [
        {"slot": row, **{key: each[key] for key in ("text", "start", "end")}}
        for row, (term, own) in enumerate(zip(terms, kept, strict=True))
        for each in own.values() or [{"text": term.name, "start": 0, "end": len(term.name)}]
    ]
    return pa.Table.from_pylist(mentions)


def _single_mentions(matches: list[Match]) -> Iterator[Match]:
    """Overlapping spellings of one term are one mention."""
    by_row = defaultdict(list)
    for match in matches:
        by_row[match[2]].append(match)
    for own in by_row.values():
        longest = max(own, key=lambda match: match[1] - match[0])
        if all(longest[0] <= first and end <= longest[1] for first, end, _ in own):
            yield longest


def _normalised(clause: str, matches: list[Match]) -> tuple[str, list[tuple[int, int]]]:
    """The clause in normal form, but for numbers inside terms, and its tokens' spans."""
    inside = {at for first, end, _ in matches for at in range(first, end)}
    clause = " ".join(clause.split())
    text, spans, done = "", [], 0
    for at, token in enumerate(TOKEN.finditer(clause)):
        text += clause[done : token.start()]
        word = NUMBER if at not in inside and is_number(token[0]) else fold(token[0])
        spans.append((len(text), len(text) + len(word)))
        text, done = text + word, token.end()
    return text + clause[done:], spans
