"""Linking each use of a short form to its long form, and writing the text with those in place."""

import re
from collections.abc import Iterator, Sequence

from litmine.abbreviations.definition import Abbreviation, Mention
from litmine.abbreviations.expansion import Expander
from litmine.abbreviations.forms import looks_plural, singular, unwrapped
from litmine.abbreviations.uses import find_uses, opens_sentence

_ARTICLE = re.compile(r"(?<![\w-])(an?|An?)\s+$")
_VOWEL_SOUND = re.compile(
    r"(?!eu|uni(?![nmd])|u[bcfklrst][aeiou]|one\b)[aeiouα]|h(?:our|onest)|x-", re.I
)
_CAPITALISED = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")
_HEAD_NOUN = re.compile(r"[A-Za-z]+(?= (?:of|in|for|per|under|with) |$)")
# A singular ending, and its plural.
_ENDINGS = [
    *(("sis", "ses"), ("ss", "sses"), ("virus", "viruses"), ("nucleus", "nuclei")),
    *(("locus", "loci"), ("bacterium", "bacteria"), ("index", "indices"), ("matrix", "matrices")),
    *(("series", "series"), ("species", "species"), ("x", "xes"), ("ch", "ches"), ("sh", "shes")),
    *((f"{letter}y", f"{letter}ies") for letter in "cdghlmnprst"),
    *(("us", "uses"), ("", "s")),
]


def link(
    text: str,
    definitions: Sequence[Abbreviation],
    expander: Expander | None = None,
    least: float | None = None,
) -> list[Mention]:
    """`least` is the probability that a sense from the dictionary needs."""
    uses = list(find_uses(text, definitions, expander.knows if expander else None))
    keys: dict[int, str] = {}
    places: dict[str, int] = {}
    for start, end, found in uses:
        if expander and not found and (key := expander.key_of(text[start:end])):
            keys[start] = key
            places.setdefault(key, start)
    inferred = expander.infer(text, places, least) if expander and places else {}
    mentions = []
    for start, end, found in uses:
        short, span = text[start:end], (start, end)
        if found:
            long, is_own = unwrapped(found.assembled or found.long), start == found.short_span[0]
            mentions.append(
                Mention(short, long, span, "definition" if is_own else "document", found.score)
            )
        elif sense := inferred.get(keys.get(start, "")):
            mentions.append(Mention(short, sense.long, span, "dictionary", sense.score))
        else:
            mentions.append(Mention(short, None, span, "unknown", 0.0))
    return mentions


def replaced(text: str, definitions: Sequence[Abbreviation], mentions: Sequence[Mention]) -> str:
    """Definitions stay as they are. A long form takes its mention's number, case and article."""
    names = set(_CAPITALISED.findall(text))
    plurals = {
        unwrapped(long): singular(found.short, long) != found.short
        for found in definitions
        for long in [found.assembled or found.long]
    }
    pieces, done = [], 0
    for mention in _outside(definitions, mentions):
        (start, end), long = mention.span, mention.long or ""
        if not long or long.lower() in text[max(0, start - len(long) - 3) : start].lower():
            continue
        before = text[done:start]
        is_plural = looks_plural(mention.short)
        if is_plural or plurals.get(long):
            long = _in_number(long, is_plural)
        long = _in_case(long, opens_sentence(text, start), names)
        article = _ARTICLE.search(before, max(0, len(before) - 8))
        if article and (article[1] != "A" or opens_sentence(text, done + article.start())):
            fitting = article[1][0] + "n" * bool(_VOWEL_SOUND.match(long))
            before = before[: article.start()] + fitting + before[article.end(1) :]
        pieces += [before, long]
        done = end
    return "".join([*pieces, text[done:]])


def _outside(definitions: Sequence[Abbreviation], mentions: Sequence[Mention]) -> Iterator[Mention]:
    spans = sorted(span for found in definitions for span in (found.short_span, found.long_span))
    at = 0
    for mention in mentions:
        while at < len(spans) and spans[at][1] <= mention.span[0]:
            at += 1
        if at == len(spans) or mention.span[1] <= spans[at][0]:
            yield mention


def _in_number(long: str, is_plural: bool) -> str:
    if not (noun := _HEAD_NOUN.search(long)) or noun[0][1:] != noun[0][1:].lower():
        return long
    word = noun[0]
    one, many = next(
        ((one, many) for one, many in _ENDINGS if word.endswith((one, many) if one else many)),
        _ENDINGS[-1],
    )
    stem = word.removesuffix(many) if word.endswith(many) else word.removesuffix(one)
    return long[: noun.start()] + stem + (many if is_plural else one) + long[noun.end() :]


def _in_case(long: str, is_opening: bool, names: set[str]) -> str:
    """A capital that only opened the defining sentence is dropped. A name keeps its own."""
    first = re.split(r"[ -]", long)[0]
    if is_opening:
        return long[0].upper() + long[1:] if first.islower() and first[0].isascii() else long
    is_plain = first.istitle() and first.isalpha() and len(first) > 1 and long[1:].islower()
    return long[0].lower() + long[1:] if is_plain and first not in names else long
