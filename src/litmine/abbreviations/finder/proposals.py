"""A text's candidate definitions, and the choice among them once they have scores."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from litmine.abbreviations.definition import Abbreviation
from litmine.abbreviations.finder import kernel
from litmine.abbreviations.finder.brackets import bare_sites, bracket_sites
from litmine.abbreviations.finder.cues import cue_sites, glossary_sites
from litmine.abbreviations.finder.features import NAMES
from litmine.abbreviations.finder.folding import FoldedText
from litmine.abbreviations.finder.lexicon import Lexicon
from litmine.abbreviations.finder.scanning import BARE_ACRONYM, BRACKETS, CUE_WORD, HEADING
from litmine.abbreviations.finder.sites import Site, Span
from litmine.abbreviations.finder.vetoes import is_panel_label, is_vetoed

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

SITES_AT_ONCE = 2000
# The trees learn from brackets. Elsewhere a chance match is likelier, so more is asked.
UNBRACKETED_PROBABILITY = 0.6
# They learn from abstracts too. In a full text, most of their doubtful pairs are wrong.
LONGEST_ABSTRACT = 6000
FULL_TEXT_PROBABILITY = 0.55
_NOTHING = np.empty((0, 4), np.int64), np.empty((0, len(NAMES)), np.float32)


class Proposals(NamedTuple):
    folded: FoldedText
    sites: list[Site]
    candidates: Integers
    """A row a candidate: its site, its group's number, and its long form's start and end."""
    features: NDArray[np.float32]

    @property
    def groups(self) -> Integers:
        return self.candidates[:, 1]

    def spans(self, index: int) -> tuple[Span, Span]:
        """A candidate's short and long form, as offsets into the original text."""
        site, _, start, end = self.candidates[index].tolist()
        short = self.folded.original_span(*self.sites[site][:2])
        return short, self.folded.original_span(start, end)

    def definitions(self, text: str, probabilities: Floats, threshold: float) -> list[Abbreviation]:
        found = sorted(
            (*self.spans(index), probabilities.item(index))
            for index in self._select(probabilities, threshold)
        )
        return [
            Abbreviation(text[slice(*short)], text[slice(*long)], short, long, probability)
            for short, long, probability in found
        ]

    def _select(self, probabilities: Floats, threshold: float) -> list[int]:
        """The likeliest candidates over the threshold that share no group and no form."""
        if len(self.folded.text) > LONGEST_ABSTRACT:
            threshold = max(threshold, FULL_TEXT_PROBABILITY)
        likely = (probabilities >= threshold).nonzero()[0].tolist()
        chosen: dict[int, Site] = {}
        taken: set[object] = set()
        text = self.folded.text
        for index in sorted(likely, key=probabilities.item, reverse=True):
            number, group, start, end = self.candidates[index].tolist()
            site = self.sites[number]
            claims = (group, ("short", site.short_start), ("long", end))
            if site.unbracketed and probabilities[index] < UNBRACKETED_PROBABILITY:
                continue
            # In `Archive (SRA) (Accession SRP1)`, the first bracket has taken the words.
            follows_taken = text[end - 1] == ")" and ("closed", end) in taken
            if taken.isdisjoint(claims) and not (
                follows_taken or is_vetoed(text, site, start, end, self.features[index])
            ):
                taken.update((*claims, ("closed", site.short_end + 1)))
                chosen[index] = site
        starts = {site.short_start for site in chosen.values()}
        return [index for index, site in chosen.items() if not is_panel_label(text, site, starts)]


def propose(text: str, lexicon: Lexicon) -> Proposals:
    folded = FoldedText(text)
    data = kernel.as_bytes(folded.text)
    sites = _sites(folded.text, kernel.landmarks(data).tolist())
    if not sites:
        return Proposals(folded, sites, *_NOTHING)
    table = kernel.as_array(sites)
    if len(sites) <= SITES_AT_ONCE:
        candidates, features = kernel.describe(data, table, 0, len(sites), *lexicon)
    else:
        # Each call reserves room for the most candidates possible, which copying gives back.
        parts = [
            [part.copy() for part in kernel.describe(data, table, first, SITES_AT_ONCE, *lexicon)]
            for first in range(0, len(sites), SITES_AT_ONCE)
        ]
        candidates, features = map(np.concatenate, zip(*parts, strict=True))
    if any(site.unbracketed for site in sites):
        kept = kernel.plain_or_bracketed(table, candidates, features)
        candidates, features = candidates[kept], features[kept]
    return Proposals(folded, sites, candidates, features)


def _sites(text: str, landmarks: list[list[int]]) -> list[Site]:
    sites: list[Site] = []
    marks, is_headed = [], False
    for kind, start, end in landmarks:
        if kind == BARE_ACRONYM:
            sites += bare_sites(text, start, end)
        elif kind == HEADING:
            is_headed = True
        elif kind == BRACKETS:
            sites += bracket_sites(text, start, end)
        elif kind == CUE_WORD:
            sites += cue_sites(text, start)
        else:
            marks.append(start)
    return [*sites, *glossary_sites(text, marks, is_headed)] if marks or is_headed else sites


def group_probabilities(scores: Floats, groups: Integers) -> Floats:
    """A softmax within each group, in which "none of these" scores 0."""
    odds = np.exp(scores)
    probabilities: Floats = odds / (1 + np.bincount(groups, odds)[groups])
    return probabilities
