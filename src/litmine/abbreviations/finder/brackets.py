"""The sites that brackets offer."""

import re
from collections.abc import Iterator
from itertools import pairwise

from litmine.abbreviations.finder.sites import (
    LATIN_SYMBOLS,
    Layout,
    Site,
    Span,
    could_be_short_form,
    is_acronym,
    region_before,
    trimmed,
    word_before,
)

_SEPARATOR = re.compile(r"[()\[\]]|;|[,:](?= )| = (?![-+]?[\d.])|,(?=[A-Za-z]{2})")
_SHORT_FORM_CUE = re.compile(
    r"(?:(?:also|hereafter|hereinafter|henceforth|herein|here|now|often|commonly|formerly|or|the"
    r"|abbreviated|abbrev\.?|abbr\.?|shortened|referred|known|called|termed|named|designated"
    r"|denoted|alias|aka|a\.k\.a\.|i\.e\.|symbol|acronym|simply|as|to|by|in short|for short)"
    r"[,:]? )+"
)
_LONG_FORM_CUE = re.compile(
    r"(?:(?:which|an?|the) )?(?:(?:short|stands|standing|acronym|abbreviation) )?(?:for|from) "
    r"|(?:i\.e\.|that is|meaning|or),? "
)
# What is plainly no short form: a pointer into the document, a statistic, a citation.
_ASIDE = re.compile(
    r"(?:(?i:supp\w*\.? |extended data |additional )?"
    r"(?i:fig(?:ure)?|table|tab|eq(?:uation|n)?|sec(?:tion)?|ref|chapter|appendix|panel|lane|page"
    r"|file|video|movie|scheme|box|step|group|day|week)s?(?:\. ?| )[A-Z]?[\dIVX]"
    r"|[A-Za-z]\d? ?[=<>~]|\S+ et al\b|see |(?:ii+|iv|vi+)$)"
)
_UNIT = (
    r"\d*(?:[fpnumcdk]|mu|micro)?(?:g|[lL]|m|mol|M|s|I?U|Eq|Hg|J|W)\d?|min|hr?|d|day|wk|yr|cells"
)
_RATIO_OF_UNITS = re.compile(rf"(?:{_UNIT})(?:/(?:{_UNIT}))+")
_LEGEND_KEY = re.compile(
    r"(?:(?:black|white|gr[ae]y|red|green|blue|yellow|orange|purple|dark|light|open|closed|filled"
    r"|solid|dashed|dotted|broken|hatched|shaded|thick|thin|upper|lower"
    r"|left|right|top|bottom)[ -])+"
    r"(?:line|bar|circle|square|triangle|diamond|symbol|curve|dot|arrow|column|panel|trace|box)e?s?"
)
# A town, and then a state of the USA or a country.
_ADDRESS = re.compile(
    r"[,;] (?:[A-Z][a-z.]+[ -]){0,2}[A-Z][a-z]+, ?(?:(?:A[LRZ]|C[AOT]|D[CE]|FL|GA|I[ALN]|K[SY]|LA"
    r"|M[ADEINOT]|N[CEHJMVY]|O[HKRN]|PA|RI|SC|T[NX]|UT|V[AT]|W[AI]|BC|QC|NSW)(?:, ?USA?)?|USA?|UK)$"
)
_LIST = re.compile(r"[^ ,]+(?:(?:, |,? and |,? or )[^ ,]+){1,5}?(?=(?:,? respectively)?$)")
_COORDINATOR = re.compile(r",? (?:and|or) |, ")


def bare_sites(text: str, opening: int, closing: int) -> list[Site]:
    """Of a bracket that holds an acronym and nothing else."""
    start, end = region_before(text, opening)
    follows_words = start < end and text[end - 1] != ";"
    return [Site(opening + 1, closing, start, end, Layout.PLAIN, opening)] if follows_words else []


def bracket_sites(text: str, opening: int, closing: int) -> list[Site]:
    before = region_before(text, opening)
    # After `;`, a bracket starts something new, as in `first; (ii) second`.
    follows_words = before[0] < before[1] and text[before[1] - 1] != ";"
    if _LEGEND_KEY.fullmatch(text, opening + 1, closing):
        return []
    address = _ADDRESS.search(text, opening, closing) if text[closing - 1].isupper() else None
    parts = _parts(text, opening + 1, address.start() if address else closing)
    sites = list(_both_inside(text, parts)) if len(parts) > 1 else []
    if parts and follows_words:
        sites += _long_form_before(text, parts, before, opening)
        sites += _short_form_before(text, (parts[0][0], parts[-1][1]), before[1], opening)
        if listed := _LIST.match(text, opening + 1, closing):
            sites += _coordinated(text, listed.span(), before)
    return sites


def _parts(text: str, start: int, end: int) -> list[Span]:
    """Split a bracket's content at the separators outside any inner bracket."""
    parts, depth = [], 0
    for match in _SEPARATOR.finditer(text, start, end):
        if match[0] in "([":
            depth += 1
        elif match[0] in ")]":
            depth -= 1
        elif depth <= 0:
            parts.append(trimmed(text, start, match.start()))
            start = match.end()
    parts.append(trimmed(text, start, end))
    return [part for part in parts if part[0] < part[1]]


def _long_form_before(text: str, parts: list[Span], region: Span, group: int) -> Iterator[Site]:
    layout = Layout.PLAIN if len(parts) == 1 else Layout.FIRST_PART
    for start, end in parts[:3]:
        if cue := _SHORT_FORM_CUE.match(text, start, end):
            start, end = trimmed(text, cue.end(), end)
        elif _SHORT_FORM_CUE.fullmatch(text[start:end] + " "):
            layout = Layout.PLAIN
            continue
        if text.endswith(" for short", start, end):
            start, end = trimmed(text, start, end - len(" for short"))
        if _ASIDE.match(text, start, end) or _is_bare_unit(text, start, end, region):
            layout = Layout.LATER_PART
            continue
        if could_be_short_form(text, start, end):
            yield Site(start, end, *_from_element(text, start, region), layout, group)
        space = text.find(" ", start, end)
        if space > 0 and layout != Layout.LATER_PART and _looks_coined(text, start, space):
            yield Site(start, space, *region, Layout.FIRST_WORD, group)
        layout = Layout.LATER_PART


def _from_element(text: str, short_start: int, region: Span) -> Span:
    """In `nicotinamide, sodium fluoride (NaF)`, the letters that fit best are the wrong ones."""
    if element := LATIN_SYMBOLS.get(text[short_start : short_start + 2]):
        listed = text.rfind(f", {element} ", *region)
        if listed >= 0 and text.count(" ", listed, region[1]) <= 4:
            return listed + 2, region[1]
    return region


def _is_bare_unit(text: str, start: int, end: int, region: Span) -> bool:
    """`(mg/dl)` abbreviates only words such as `milligrams per decilitre`."""
    if not _RATIO_OF_UNITS.fullmatch(text, start, end):
        return False
    return "per" not in text[region[0] : region[1]].split()[-3:-1]


def _short_form_before(text: str, content: Span, end: int, group: int) -> Iterator[Site]:
    if _ASIDE.match(text, *content):
        return
    cue = _LONG_FORM_CUE.match(text, *content)
    region = trimmed(text, cue.end(), content[1]) if cue else content
    start = word_before(text, end)[0]
    if text[start] == "(" and text.find(")", start, end) == end - 1:
        return
    if region[1] - region[0] > end - start and _looks_coined(text, start, end, or_brief=True):
        yield Site(start, end, *region, Layout.REVERSED_CUED if cue else Layout.REVERSED, group)


def _both_inside(text: str, parts: list[Span]) -> Iterator[Site]:
    for first, second in pairwise(parts):
        if first[1] - first[0] > second[1] - second[0]:
            if cue := _SHORT_FORM_CUE.match(text, *second):
                second = trimmed(text, cue.end(), second[1])
            if _looks_coined(text, *second):
                yield Site(*second, *first, Layout.INSIDE, second[0])
        elif _looks_coined(text, *first):
            cue = _LONG_FORM_CUE.match(text, *second)
            yield Site(
                *first, cue.end() if cue else second[0], second[1], Layout.REVERSED_INSIDE, first[0]
            )


def _coordinated(text: str, listed: Span, region: Span) -> Iterator[Site]:
    """In `heart rate and blood pressure (HR and BP)`, earlier long forms end at coordinators."""
    edges = [
        listed[0],
        *(at for m in _COORDINATOR.finditer(text, *listed) for at in m.span()),
        listed[1],
    ]
    shorts = list(zip(edges[::2], edges[1::2], strict=True))
    ends = [match.start() for match in _COORDINATOR.finditer(text, *region)][-len(shorts) - 1 :]
    if ends and all(is_acronym(text, *short) for short in shorts):
        yield Site(*shorts[-1], *region, Layout.PLAIN, shorts[-1][0], True)
        for short in shorts[:-1]:
            for end in ends:
                yield Site(*short, *region_before(text, end), Layout.PLAIN, short[0], True)


def _looks_coined(text: str, start: int, end: int, or_brief: bool = False) -> bool:
    """Away from its usual place, a short form must not look like an ordinary word."""
    word = text[start:end]
    if word.isalpha() and word.islower() and not (or_brief and len(word) <= 5):
        return False
    return could_be_short_form(text, start, end)
