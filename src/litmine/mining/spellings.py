"""How terms are spelled, and finding their spellings in text.

A spelling is tokens in the paper's letter case, joined by spaces. Numbers are kept, since they
tell `type 1 diabetes` from `type 2 diabetes`.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from litmine.corpus import normalise
from litmine.corpus.sentences import clauses, sentences

# An underscore separates, so that a key of vectors.bin reads back as its phrase.
TOKEN = re.compile(normalise.TOKEN.pattern.replace(r"\w", r"[^\W_]"))
_PLAIN_MARKS = str.maketrans("‐‑’", "--'")
_END = ""


@lru_cache(maxsize=1 << 19)
def fold(token: str) -> str:
    return normalise.normal_case(token).translate(_PLAIN_MARKS)


def tokens_of(text: str) -> list[str]:
    return list(map(fold, TOKEN.findall(text)))


def spelling_of(text: str) -> str:
    return " ".join(tokens_of(text))


def loose(spelling: str) -> str:
    """What is left without case, hyphens and spaces."""
    return spelling.casefold().replace("-", "").replace(" ", "").replace("'", "")


def clauses_in(passages: Iterable[str]) -> Iterator[str]:
    return (part for text in passages for sentence in sentences(text) for part in clauses(sentence))


class Matcher:
    """Finds spellings, nested ones too, and gives the number that each was filed under."""

    def __init__(self, numbered: Iterable[tuple[str, int]]) -> None:
        self._trie: dict[str, Any] = {}
        for spelling, number in numbered:
            node = self._trie
            for token in spelling.split():
                node = node.setdefault(token, {})
            node[_END] = number

    def matches(self, tokens: Sequence[str]) -> list[tuple[int, int, int]]:
        """Each match's first token, end and number: by start, and the shortest first."""
        found, size = [], len(tokens)
        for start, node in enumerate(map(self._trie.get, tokens)):
            end = start + 1
            while node:
                if _END in node:
                    found.append((start, end, node[_END]))
                node = node.get(tokens[end]) if end < size else None
                end += 1
        return found

    def inside_compounds(self, tokens: Iterable[str]) -> list[int]:
        """`insulin-treated` mentions insulin."""
        parts = (part for token in tokens if "-" in token for part in token.split("-"))
        nodes = map(self._trie.get, map(fold, parts))
        return [node[_END] for node in nodes if node and _END in node]

    def numbers_in(self, text: str) -> set[int]:
        tokens = tokens_of(text)
        return {number for _, _, number in self.matches(tokens)} | {*self.inside_compounds(tokens)}
