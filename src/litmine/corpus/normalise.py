"""Tokens, and the paper's normal form: one placeholder for numbers, and selective lowercasing."""

import re
from functools import lru_cache
from pathlib import Path

from litmine.corpus.documents import Document
from litmine.corpus.sentences import sentences
from litmine.corpus.shards import read_shard, shard_writer

# One piece in any vocabulary, still a number to BERT, and never a word of the corpus.
NUMBER = "0"
# Hyphens and apostrophes join, so `IL-6` is one token; so do points and commas between digits.
TOKEN = re.compile(r"\w+(?:(?:[-‐‑'’]|(?<=\d)[.,](?=\d))\w+)*")
_NUMBER = re.compile(r"\d+(?:[-‐‑.,]\d+)*")


def normalise(text: str) -> str:
    return " ".join(
        [word if word.isalpha() and word.islower() else _word(word) for word in text.split()]
    )


@lru_cache(maxsize=1 << 18)
def _word(word: str) -> str:
    return TOKEN.sub(lambda match: _token(match[0]), word)


def _token(token: str) -> str:
    if _NUMBER.fullmatch(token):
        return NUMBER
    letters = [char for char in token if char.isalpha()]
    return token if any(letter.isupper() for letter in letters[1:]) else token.lower()


def normalise_shard(shard: Path, normalised: Path) -> None:
    """Write the same documents with a normalised sentence in each passage."""
    with shard_writer(normalised) as writer:
        for document in read_shard(shard):
            # Sentences are found first, while capitals still mark their starts.
            found = (normalise(s) for passage in document.passages for s in sentences(passage))
            writer.add(Document(document.id, tuple(found)))
