"""Folding any text to single-spaced ASCII, with the way back to its own offsets.

Texts that differ only in how their lines are wrapped fold to the same string.
"""

import re
import unicodedata
from bisect import bisect_right
from functools import lru_cache

PARAGRAPH_BREAK = "\n"
UNKNOWN = "~"
_HYPHENS = "-‐‑‒–−－"
# A wrap may fall after a hyphen, so space there is dropped, wrapped or not.
_IRREGULAR = re.compile(rf"(?<=\S)[{_HYPHENS}]\s+|\s\s+|[^ -~]")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\n\r]*\r|\u2029")
_PUNCTUATION = {
    **dict.fromkeys(f"{_HYPHENS}—―", "-"),
    **dict.fromkeys("‘’‚′", "'"),
    **dict.fromkeys("“”„«»「」", '"'),
    "【": "[",
    "】": "]",
    "〔": "[",
    "〕": "]",
    "、": ",",
    "。": ".",
    "ß": "ss",
    "∆": "Delta",
}


class FoldedText:
    def __init__(self, original: str) -> None:
        # Where each replacement of another length starts and ends, in the folded text and in the
        # original. Offsets between them differ by a constant.
        self._starts: list[int] = []
        self._changes: list[tuple[int, int, int]] = []
        self._shift = 0
        plain = original.isascii() and original.isprintable()
        if plain and "  " not in original and "- " not in original:
            self.text = original
        else:
            self.text = _IRREGULAR.sub(self._replace, original)

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """Marks that folded to nothing, such as separate accents, stay with the letter before."""
        return self._original(start, 0), self._original(end, 1)

    def _original(self, position: int, side: int) -> int:
        index = bisect_right(self._starts, position) - 1
        if index < 0:
            return position
        folded_end, *span = self._changes[index]
        if position >= folded_end:
            return span[1] + position - folded_end
        return span[side if position > self._starts[index] else 0]

    def _replace(self, match: re.Match[str]) -> str:
        found = match[0]
        if len(found) == 1:
            folded = _fold_character(found)
        elif _BLANK_LINE.search(found):
            folded = PARAGRAPH_BREAK
        else:
            folded = " " if found.isspace() else "-"
        if len(folded) != len(found):
            start = match.start() + self._shift
            self._starts.append(start)
            self._changes.append((start + len(folded), *match.span()))
            self._shift += len(folded) - len(found)
        return folded


@lru_cache(maxsize=1 << 14)
def _fold_character(char: str) -> str:
    if char.isspace():
        return PARAGRAPH_BREAK if char == "\u2029" else " "
    if char in _PUNCTUATION:
        return _PUNCTUATION[char]
    if char in "®™©":
        return UNKNOWN
    return "".join(map(_fold_base, unicodedata.normalize("NFKD", char))).strip()


def _fold_base(char: str) -> str:
    category = unicodedata.category(char)
    if category in ("Mn", "Me", "Cf"):
        return ""
    if char.isascii() and char.isprintable():
        return char
    if category not in ("Ll", "Lu"):
        return _PUNCTUATION.get(char, UNKNOWN)
    words = unicodedata.name(char, "").split()
    if words[:1] == ["GREEK"] and "LETTER" in words:
        # The training sets spell Greek letters out, and `β` must match `beta` anyway.
        letter = words[-1].lower().replace("lamda", "lambda")
    else:
        # Alignment only compares letters, so any consistent stand-in serves other alphabets.
        letter = chr(ord("a") + ord(char.lower()[0]) % 26)
    return letter.capitalize() if category == "Lu" else letter
