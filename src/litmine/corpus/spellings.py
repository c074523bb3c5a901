"""How terms are spelled, and finding their spellings in text.

A spelling is tokens in the paper's letter case, joined by spaces. Numbers are kept, since they
tell `type 1 diabetes` from `type 2 diabetes`.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any

from litmine.corpus import normalise

# An underscore separates, so that a key of vectors.bin reads back as its phrase.
TOKEN = re.compile(normalise.TOKEN.pattern.replace(r"\w", r"[^\W_]"))
_PLAIN_MARKS = str.maketrans("‐‑’", "--'")
_END = ""
_TWO_LETTER_WORD = re.compile("a[mnst]|b[ey]|d[eo]|ex|go|he|i[fnst]|m[ey]|no|o[fnr]|so|to|u[ps]|we")
# On gensim's stop list, but part of terms such as `immune system` and `side effects`.
CONTENT_WORDS = {"back", "computer", "fire", "side", "system", "thick", "thin"}


@lru_cache(maxsize=1 << 19)
def fold(token: str) -> str:
    if token.islower() and token.isascii():
        return token
    if len(token) == 2 and token.isalpha() and not _TWO_LETTER_WORD.fullmatch(token.lower()):
        return token  # `Mg` is magnesium, and `mg` a weight.
    return normalise.normal_case(token).translate(_PLAIN_MARKS)


def tokens_of(text: str) -> list[str]:
    return list(map(fold, TOKEN.findall(text)))


def spelling_of(text: str) -> str:
    return " ".join(tokens_of(text))


def loose(spelling: str) -> str:
    """What is left without case, hyphens and spaces."""
    return spelling.casefold().replace("-", "").replace(" ", "").replace("'", "")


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

    def only_once(self, tokens: Sequence[str]) -> dict[int, tuple[int, int]]:
        """Where each number that is mentioned once stands. A spelling inside another is not new."""
        spans: dict[int, tuple[int, int]] = {}
        repeated = set()
        for start, end, number in self.matches(tokens):
            first, last = spans.get(number, (start, end))
            if start == first:
                spans[number] = start, end
            elif end > last:
                repeated.add(number)
        return {number: span for number, span in spans.items() if number not in repeated}

    def normalised(self, sentence: str) -> str:
        """The paper's normal form, but with the spellings as they are filed, numbers and all."""
        text = " ".join(sentence.replace("_", " ").split())
        tokens = tokens_of(text)
        plain = [normalise.NUMBER if normalise.is_number(token) else token for token in tokens]
        if plain != tokens:
            # The second search keeps `day 7` from turning into a mention of `day 0`.
            for start, end, _ in self.matches(tokens) + self.matches(plain):
                plain[start:end] = tokens[start:end]
        words = iter(plain)
        return TOKEN.sub(lambda _: next(words), text)

    def inside_compounds(self, tokens: Iterable[str]) -> list[int]:
        """`insulin-treated` mentions insulin."""
        parts = (part for token in tokens if "-" in token for part in token.split("-"))
        nodes = map(self._trie.get, map(fold, parts))
        return [node[_END] for node in nodes if node and _END in node]

    def numbers_in(self, text: str) -> set[int]:
        tokens = tokens_of(text)
        return {number for _, _, number in self.matches(tokens)} | {*self.inside_compounds(tokens)}


@cache
def stop_words() -> frozenset[str]:
    from gensim.parsing.preprocessing import STOPWORDS

    return frozenset(STOPWORDS - CONTENT_WORDS | {"al", "et"})


def is_content(token: str) -> bool:
    return len(token) > 1 and token not in stop_words() and any(map(str.isalpha, token))
