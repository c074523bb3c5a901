"""A text's candidate definitions, and the choice among them once they have scores."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from litmine.abbreviations.finder import kernel
from litmine.abbreviations.finder.brackets import bracket_sites
from litmine.abbreviations.finder.cues import cue_sites, glossary_sites
from litmine.abbreviations.finder.features import FEATURES, NAMES
from litmine.abbreviations.finder.folding import FoldedText
from litmine.abbreviations.finder.lexicon import Lexicon
from litmine.abbreviations.finder.scanning import BRACKETS, CUE_WORD
from litmine.abbreviations.finder.sites import Site, Span

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

SITES_AT_ONCE = 2000
# The trees learn from brackets. Elsewhere a chance match is likelier, so more is asked.
UNBRACKETED_PROBABILITY = 0.6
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

    def select(self, probabilities: Floats, threshold: float) -> list[int]:
        """The likeliest candidates over the threshold that share no group and no form."""
        likely = (probabilities >= threshold).nonzero()[0].tolist()
        chosen: list[int] = []
        taken: set[object] = set()
        for index in sorted(likely, key=probabilities.item, reverse=True):
            number, group, _, end = self.candidates[index].tolist()
            site = self.sites[number]
            claims = (group, ("short", site.short_start), ("long", end))
            if site.unbracketed and probabilities[index] < UNBRACKETED_PROBABILITY:
                continue
            if taken.isdisjoint(claims):
                taken.update(claims)
                chosen.append(index)
        return chosen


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
    if any(unbracketed := [site.unbracketed for site in sites]):
        kept = ~np.array(unbracketed)[candidates[:, 0]] | _is_plain(features, candidates)
        candidates, features = candidates[kept], features[kept]
    return Proposals(folded, sites, candidates, features)


def _sites(text: str, landmarks: list[list[int]]) -> list[Site]:
    sites: list[Site] = []
    marks = []
    for kind, start, end in landmarks:
        if kind == BRACKETS:
            sites += bracket_sites(text, start, end)
        elif kind == CUE_WORD:
            sites += cue_sites(text, start)
        else:
            marks.append(start)
    return [*sites, *glossary_sites(text, marks)]


def _is_plain(features: NDArray[np.float32], candidates: Integers) -> NDArray[np.bool_]:
    """Which candidates match from their first letter on, and stop at their group's best end."""
    rows = features.view(FEATURES)[:, 0]
    faults = rows["missed_capitals"] + rows["missed_digits"] + rows["holds_short_form"]
    plain = (faults + rows["trimmed_front"] == 0) & (rows["opens_on_first_letter"] == 1)
    groups, ends = candidates[:, 1], candidates[:, 3]
    # The trees have only seen ends that a bracket marks, so the alignment chooses among ends.
    order = np.lexsort((-ends, rows["score"], plain))
    best_end = np.zeros(groups.max(initial=0) + 1, np.int64)
    best_end[groups[order]] = ends[order]
    kept: NDArray[np.bool_] = plain & (ends == best_end[groups])
    return kept


def group_probabilities(scores: Floats, groups: Integers) -> Floats:
    """A softmax within each group, in which "none of these" scores 0."""
    odds = np.exp(scores)
    probabilities: Floats = odds / (1 + np.bincount(groups, odds)[groups])
    return probabilities
