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
# A wrap may fall after a hyphen, so space there is dropped, wrapped or not. The pattern opens with
# one class of characters, which lets the search pass quickly over all others.
_IRREGULAR = re.compile(rf"[^!-,.-~](?:(?<=\S[{_HYPHENS}])\s+|(?<=\s)\s+|(?<![ -]))")
_CITATION = r"\[\d[\d,;–\s-]{0,30}\]"
# These fold to nothing: Markdown's marks, and a citation between the two forms or after one.
_MARKUP = re.compile(
    r"(?=[^a-zA-Z])(?! [a-zA-Z])(?:(?P<markup>"
    r"(?<![\w*])(?:\*{1,3}|_{1,2})(?=[^\W_][^*_]{0,300}(?<=[\w)])[*_])"
    r"|(?<=[^\W_]|\))(?:\*{2,3}|_{1,2}(?!\w)|\*(?=\)|\s+\())"
    r"|\[(?=[^\[\]]{1,300}\]\((?:http|#|www))|\]\((?:http|#|www)[^\s()]{0,300}\)"
    rf"|(?<=[a-z])\s{{0,9}}{_CITATION}(?=\s+\()|(?<=[a-z])\s{{1,9}}{_CITATION}(?=\))"
    r"|(?<=[a-z])\s{1,9}\([A-Z][^()]{1,60}\s(?:19|20)\d\d[a-z]?\s?\)(?=\s+\()"
    r")|-[LR][RS]B-|" + _IRREGULAR.pattern + ")"
)
_CONTROLS = bytes([*range(32), 127])
_TREEBANK = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_CITED = re.compile(r"\)(?<=\d\d\)|\d[a-z ]\))\s+\(")
_LINKED = re.compile(r"\](?:\(|(?<=\d\])(?:\s+\(|\)))")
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
        self._changes: list[tuple[int, int, int, bool]] = []
        self._shift = 0
        is_marked = "*" in original or "_" in original or "RB-" in original
        if is_marked or _CITED.search(original) or ("]" in original and _LINKED.search(original)):
            self.text = _MARKUP.sub(self._replace, original)
        elif "  " in original or "- " in original or not _is_printable_ascii(original):
            self.text = _IRREGULAR.sub(self._replace, original)
        else:
            self.text = original

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """Marks that folded to nothing, such as separate accents, stay with the letter before."""
        return self._original(start, 0), self._original(end, 1)

    def _original(self, position: int, side: int) -> int:
        index = bisect_right(self._starts, position) - 1
        if index < 0:
            return position
        folded_end, *span, is_markup = self._changes[index]
        if side and is_markup and position == folded_end:
            while index and self._changes[index - 1][::3] == (position, True):
                index -= 1
            return self._changes[index][1]
        if position >= folded_end:
            return span[1] + position - folded_end
        return span[side if position > self._starts[index] else 0]

    def _replace(self, match: re.Match[str]) -> str:
        found = match[0]
        if match.lastgroup:
            folded = ""
        elif found in _TREEBANK:
            folded = _TREEBANK[found]
        elif len(found) == 1:
            folded = _fold_character(found)
        elif _BLANK_LINE.search(found):
            folded = PARAGRAPH_BREAK
        else:
            folded = " " if found.isspace() else "-"
        if len(folded) != len(found):
            start = match.start() + self._shift
            self._starts.append(start)
            self._changes.append((start + len(folded), *match.span(), bool(match.lastgroup)))
            self._shift += len(folded) - len(found)
        return folded


def _is_printable_ascii(text: str) -> bool:
    return text.isascii() and len(text.encode().translate(None, _CONTROLS)) == len(text)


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
