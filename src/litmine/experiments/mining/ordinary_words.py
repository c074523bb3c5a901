"""Listing the words that are ordinary English: as common outside biomedicine as within it."""

from collections import Counter
from pathlib import Path

from litmine.corpus.shards import read_shard
from litmine.corpus.spellings import TOKEN
from litmine.files.atomic import write_text

FEWEST_DOCUMENTS = 10
# `stroke` and `cancer` occur elsewhere too, but at under this share of their biomedical rate.
LEAST_RATIO = 0.3


def write_ordinary_words(biomedical: list[Path], other: list[Path], words: Path) -> None:
    (inside, inside_total), (outside, outside_total) = map(_holding, (biomedical, other))
    kept = [
        word
        for word, count in sorted(outside.items())
        if count >= FEWEST_DOCUMENTS and word.isalpha() and word.islower()
        if count / outside_total >= LEAST_RATIO * inside[word] / inside_total
    ]
    write_text(words, " ".join(kept) + "\n")


def _holding(shards: list[Path]) -> tuple[Counter[str], int]:
    counts, total = Counter[str](), 0
    for document in (each for shard in shards for each in read_shard(shard)):
        counts.update(set(TOKEN.findall(document.text)))
        total += 1
    return counts, total
