"""When two short forms are one, and when two long forms mean the same."""

import re
from functools import lru_cache

from litmine.abbreviations.finder.folding import FoldedText

SAME_SENSE_LIKENESS = 0.75
_WRAPPED_HYPHEN = re.compile(r"(?<=\w[-‐‑])[ \t]*[\r\n]\s*+(?!(?:and|or|to)\b)")
_JOINT = re.compile(r"(?<=\w)[- ]+(?=\w)")
_WORD = re.compile(r"[a-z]+|\d+")
# Endings and British spellings that do not make another term.
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=...)ies$", "y"),
        (r"(?<=..)(sis|ses)$", "s"),
        (r"(?<=..[sxh])es$|(?<=..[^s])s$", ""),
        (r"(?<=...)our", "or"),
        (r"[ao]e(?=..)", "e"),
        (r"(?<=...[iy])z", "s"),
        (r"(?<=..)re$", "er"),
        (r"(?<=..)s+e?$|(?<=...)e$", ""),
    )
]
# Long forms that differ in these are opposites or siblings, however alike the rest.
_PREFIX = re.compile(r"hyper|hypo|inter|intra|macro|micro|non")
_MEMBER = re.compile(r"\d+|alpha|beta|gamma")


def unwrapped(text: str) -> str:
    """On one line. `IL-` and `10` are joined, but `pre-` stays apart from `and post-`."""
    if text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(_WRAPPED_HYPHEN.sub("", text).split())


@lru_cache(maxsize=1 << 16)
def short_key(short: str) -> str:
    """`TNF-α`, `TNFα` and `TNF-alpha` share a key. Case is kept."""
    return _JOINT.sub("", FoldedText(short).text)


def looks_plural(short: str) -> bool:
    """`SNPs` and `mAbs` do, but `Cas` does not."""
    return short.endswith("s") and (short[-2:-1].isupper() or short[1:] != short[1:].lower())


def singular(short: str, long: str) -> str:
    """`SNPs` is filed under `SNP`, but `TPs` for a singular stays as it is."""
    return short[:-1] if looks_plural(short) and re.search(r"[^s]s\b|[ai]$", long) else short


@lru_cache(maxsize=1 << 16)
def variant_key(long: str) -> str:
    """What is left of a long form without case, accents, punctuation, plurals and spelling."""
    words = _WORD.findall(FoldedText(long).text.lower().replace("'s", ""))
    return "".join(map(_stem, words))


def likeness(first: str, second: str) -> float:
    """Dice's coefficient of two strings' sets of three characters in a row."""
    ours, theirs = _trigrams(first), _trigrams(second)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def is_same_sense(first: str, second: str) -> bool:
    """Of two variant keys under one short form."""
    shorter, longer = sorted((first, second), key=len)
    is_alike = likeness(first, second) >= SAME_SENSE_LIKENESS or (
        shorter in longer and 2 * len(shorter) > len(longer)
    )
    if not is_alike or _PREFIX.findall(first) != _PREFIX.findall(second):
        return False
    members = _MEMBER.findall(first), _MEMBER.findall(second)
    return not all(members) or members[0] == members[1]


@lru_cache(maxsize=1 << 12)
def _trigrams(text: str) -> frozenset[str]:
    return frozenset(text[at : at + 3] for at in range(max(1, len(text) - 2)))


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    for pattern, replacement in _SPELLINGS:
        word = pattern.sub(replacement, word)
    return word
