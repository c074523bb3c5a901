"""Where a text uses short forms: those that it defines, and others that look like one."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from litmine.abbreviations.definition import Abbreviation
from litmine.abbreviations.forms import short_key, singular

LONGEST_WORD = 12
LONGEST_COMPOUND = 60
MOST_PARTS = 6
_HYPHEN = "[-‐‑–]"
_PART = re.compile(r"[^\W_]+")
_PARTS = re.compile(r"([\W_]*)(.*[^\W_])([\W_]*)", re.S)
_NEXT_PART = re.compile(rf"({_HYPHEN}\s{{0,20}}|[\W_]{{1,4}}?)([^\W_]+)")
_COMPOUND = re.compile(r"\w+(?:[-‐‑–/&]\w+)*")
_GREEK = "alpha|beta|gamma|delta|kappa"
# What goes on a name such as `SARS-CoV-2` or `TNF-α`, unlike the `induced` of `TNF-induced`.
_TAIL = re.compile(
    rf"(?:{_HYPHEN}(?:[ \t]*[\r\n]\s*)?|&)"
    rf"(?:\d{{1,4}}(?:[A-Za-zα-ω]|{_GREEK})?|[a-z]?[A-Z](?![a-z]{{3}})[^\W_]{{0,8}}|[α-ωΑ-Ω]\w{{0,3}}"
    rf"|{_GREEK})(?![^\W_]|[.,]\d)"
)
_NOT_ABBREVIATION = re.compile(
    r"[IVX]{2,4}[abAB]?|[ACGTU]{8,}|(?:Ma?c|Le|De|Di|La)[A-Z][a-z]+|[a-z]{4}.*"
    r"|AND|OF|THE|FOR|WITH|AIMS?|CASE|DATA|MAIN|STUDY|TABLE|FIG|FIGURE|NOTE|DESIGN|REPORT"
    r"|(?:METHOD|RESULT|PURPOSE|SETTING|PATIENT|SUBJECT|OUTCOME|MEASURE|FINDING|MATERIAL)S?"
    r"|SUMMARY|ABSTRACT|CONTEXT|FUNDING|KEYWORDS"
)
_UNIT = re.compile(r"\d*[a-zµμ]{1,2}(?:[A-Z]|Hg|Da|Eq|Hz|Pa)|pH")
_SHOUTED = re.compile(r"[A-Z]{4,},? [A-Z]{2,},? [A-Z]{3}")
_PLAIN_WORDS = {"a", "an", "as", "at", "by", "in", "is", "it", "no", "of", "on", "or", "the", "to"}
_INITIAL = re.compile(r"\. ?[A-Za-z]?[a-z.]|[- ](?:cell|lymphocyte|test|value)")


# Whether a dictionary has a short form, given whether there is a reason to doubt this use of it.
Knows = Callable[[str, bool], bool]


class Use(NamedTuple):
    start: int
    end: int
    definition: Abbreviation | None


class _Defined:
    """A text's definitions by short form. A use takes the last one before it, or else the first."""

    def __init__(self, definitions: Iterable[Abbreviation]) -> None:
        self._by_key: dict[str, dict[tuple[str, str], list[Abbreviation]]] = {}
        self.openings: set[str] = set()
        self._gaps = {"-"}
        self.has_lower_case = False
        for found in definitions:
            if not (
                parts := _PARTS.fullmatch(singular(found.short, found.assembled or found.long))
            ):
                continue
            lead, body, tail = parts.groups()
            key = "".join(map(short_key, _PART.findall(body)))
            self._by_key.setdefault(key, {}).setdefault((lead, tail), []).append(found)
            self.openings.update(key[:end] for end in range(1, len(key) + 1))
            self._gaps.update(_gap_kind(gap) for gap in _PART.split(body) if gap)
            first = body.split()[0]
            self.has_lower_case |= first == first.lower()

    def at(self, text: str, part: re.Match[str]) -> Use | None:
        """The longest defined short form that starts with `part`."""
        key, end, best = short_key(part[0]), part.end(), None
        for _ in range(MOST_PARTS):
            is_plural = key[-1:] == "s" and key not in self._by_key and not key[-3:].islower()
            if spellings := self._by_key.get(key[:-1] if is_plural else key):
                best = _use(text, part.start(), end, spellings) or best
            following = _NEXT_PART.match(text, end) if key in self.openings else None
            if not following or _gap_kind(following[1]) not in self._gaps:
                break
            key, end = key + short_key(following[2]), following.end()
        return best


def _gap_kind(gap: str) -> str:
    return "-" if gap[0] in _HYPHEN[1:-1] else gap.strip() or " "


def _use(
    text: str, start: int, end: int, spellings: dict[tuple[str, str], list[Abbreviation]]
) -> Use | None:
    """`ER+` and `ER` are told apart by the marks around them."""
    fitting = [s for s in spellings if text.endswith(s[0], 0, start) and text.startswith(s[1], end)]
    if not fitting:
        return None
    lead, tail = max(fitting, key=lambda marks: len(marks[0] + marks[1]))
    own, start, end = spellings[lead, tail], start - len(lead), end + len(tail)
    found = own[max(0, bisect_right(own, start, key=lambda each: each.short_span[0]) - 1)]
    is_ordinary = end - start <= 3 and _is_ordinary(text, start, end)
    return None if is_ordinary and start != found.short_span[0] else Use(start, end, found)


def _is_ordinary(text: str, start: int, end: int) -> bool:
    """A text that defines `T` or `As` still speaks of T cells, and opens a sentence with As."""
    word = text[start:end]
    if word in _PLAIN_WORDS or (word.istitle() and word.lower() in _PLAIN_WORDS):
        return word.islower() or opens_sentence(text, start)
    is_joined = text[start - 1 : start] in ("'", "’", "°")
    return len(word) == 1 and (is_joined or bool(_INITIAL.match(text, end)))


def opens_sentence(text: str, start: int) -> bool:
    before = text[max(0, start - 12) : start]
    kept = before.rstrip()
    if not kept or before.count("\n", len(kept)) > 1:
        return True
    return kept[-1] in ".?!" and not re.search(r"\b(?:vs|e\.g|i\.e|al|cf|Figs?)\.$", kept)


def find_uses(
    text: str, definitions: Iterable[Abbreviation] = (), knows: Knows | None = None
) -> Iterator[Use]:
    """In order and without overlap."""
    defined, at, done = _Defined(definitions), 0, 0
    for word in text.split():
        if not defined.has_lower_case and (word.islower() or word == word.lower()):
            continue
        start = text.find(word, at)
        at = start + len(word)
        if (
            len(word) > 3
            and word.isalpha()
            and word.istitle()
            and short_key(word[:3]) not in defined.openings
        ):
            continue
        for part in _PART.finditer(text, start, at):
            if part.start() < done:
                continue
            use = defined.at(text, part) if defined.openings else None
            known = _known(text, part, knows) if knows else None
            if known and (not use or known.end > use.end):
                use = known
            if (use := use or _unknown(text, part)) and use.start >= done:
                done = use.end
                yield use


def _ends(text: str, part: re.Match[str]) -> list[int]:
    """Where a name that opens with `part` may end."""
    ends = [part.end()]
    while len(ends) < MOST_PARTS and (tail := _TAIL.match(text, ends[-1])):
        ends.append(tail.end())
    return ends


def _known(text: str, part: re.Match[str], knows: Knows) -> Use | None:
    start, ends = part.start(), _ends(text, part)
    compound = _COMPOUND.match(text, start, start + LONGEST_COMPOUND) or part
    for end in sorted({compound.end(), *ends}, reverse=True):
        # `T` or `Smo` alone is as likely to be an initial or a word.
        if (short := text[start:end])[1:] != short[1:].lower():
            # `HIV-RNA` holds the `HIV` that a dictionary knows, but `HIV-1` may be another thing.
            is_cut = end < ends[-1] and not _is_coined(_PART.findall(text, end, ends[-1])[0])
            if knows(short, is_cut or bool(_UNIT.fullmatch(short))):
                return Use(start, end, None)
    return None


def _unknown(text: str, part: re.Match[str]) -> Use | None:
    word, start = part[0], part.start()
    if word.islower() or len(word) > LONGEST_WORD or (len(word) > 3 and word[1:].islower()):
        return None
    ends = _ends(text, part)
    is_shouted = (
        word.isalpha() and len(word) > 3 and _SHOUTED.search(text, max(0, start - 20), ends[0] + 20)
    )
    is_coined = _is_coined(word) or (len(ends) > 1 and _is_coined(text[start : ends[1]]))
    return Use(start, ends[-1], None) if is_coined and not is_shouted else None


def _is_coined(word: str) -> bool:
    if word in ("2D", "3D", "4D"):
        return True
    capitals = sum(map(str.isupper, word))
    if capitals < 2 or 3 * capitals < len(word) or (capitals > 8 and word.isalpha()):
        return False
    return not _NOT_ABBREVIATION.fullmatch(word)
