"""Tokens, and the paper's normal form: one placeholder for numbers, and selective lowercasing."""

import re
from functools import lru_cache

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
    return NUMBER if is_number(token) else normal_case(token)


def is_number(token: str) -> bool:
    return bool(_NUMBER.fullmatch(token))


def normal_case(token: str) -> str:
    letters = [char for char in token if char.isalpha()]
    return token if any(letter.isupper() for letter in letters[1:]) else token.lower()
