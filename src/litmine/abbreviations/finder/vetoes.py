"""Pairs that full texts are rich in and abstracts lack, so that the trees never learned of them."""

import re
from typing import Any

from litmine.abbreviations.finder.features import NAMES
from litmine.abbreviations.finder.sites import Layout, Site

PANEL_REACH = 1200
_NAME = re.compile(r"[A-Z][a-z]{4,}")
_PANEL_LETTERS = "abcdefghijklABCDEFGHIJKL"


def is_vetoed(text: str, site: Site, start: int, end: int, features: Any) -> bool:
    """Of a candidate with a long form from `start` to `end`."""
    short = text[site.short_start : site.short_end]
    if len(short) > 4 and _NAME.fullmatch(short):
        # A maker or a country: `Mini Kit (Qiagen)`, `Spanish Tumour Bank (Spain)`.
        row = dict(zip(NAMES, features.tolist(), strict=True))
        is_loose = row["missed_lowercase"] + row["skipped_words"] + row["skipped_last"] > 0
        return bool(is_loose or row["inner"] > 1)
    # A product named after its maker: `ARVO-220 (ARVO)`.
    is_one_word = text.find(" ", start, end) < 0
    return is_one_word and site.layout < Layout.REVERSED and text.startswith(f"{short}-", start)


def is_panel_label(text: str, site: Site, defined: set[int]) -> bool:
    """`(b)` is a label if `(a)` or `(c)` stands near and defines nothing. `defined` are starts."""
    letter = text[site.short_start : site.short_end]
    if len(letter) > 1 or letter not in _PANEL_LETTERS:
        return False
    first, last = max(0, site.short_start - PANEL_REACH), site.short_end + PANEL_REACH
    siblings = "ii" if letter == "i" else f"[{chr(ord(letter) - 1)}{chr(ord(letter) + 1)}]"
    labels = re.compile(rf"(?<![^ \n])\( ?({siblings}) ?\)").finditer(text, first, last)
    return any(label.start(1) not in defined for label in labels)
