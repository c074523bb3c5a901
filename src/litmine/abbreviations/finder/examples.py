"""Gold passages as the finder's candidates, marked right or wrong."""

from collections.abc import Iterator, Sequence

import numpy as np

from litmine.abbreviations.finder.lexicon import Lexicon
from litmine.abbreviations.finder.proposals import Floats, group_probabilities, propose
from litmine.abbreviations.finder.sites import Span
from litmine.abbreviations.gold import GoldPassage, Pair
from litmine.abbreviations.scorer import Tally, tally


class Examples:
    """Arrays with a row a candidate, in the order of the passages."""

    def __init__(self, passages: Sequence[GoldPassage], lexicon: Lexicon) -> None:
        self.passages = passages
        self._proposals = [propose(passage.text, lexicon) for passage in passages]
        sizes = [len(proposals.features) for proposals in self._proposals]
        self._starts = np.cumsum([0, *sizes])
        self.passage = np.repeat(np.arange(len(passages)), sizes)
        self.features = np.concatenate([proposals.features for proposals in self._proposals])
        self.spans: list[tuple[Span, Span]] = [
            proposals.spans(index)
            for proposals, size in zip(self._proposals, sizes, strict=True)
            for index in range(size)
        ]
        own_groups = np.concatenate([proposals.groups for proposals in self._proposals])
        self.groups = np.unique(self.passage << 32 | own_groups, return_inverse=True)[1]
        self.is_bracketed = np.array(
            [not p.sites[site].unbracketed for p in self._proposals for site in p.candidates[:, 0]],
            bool,
        )
        self.correct = np.array(
            [self.pair(row) in passages[at].pairs for row, at in enumerate(self.passage.tolist())],
            bool,
        )

    def pair(self, row: int) -> Pair:
        text = self.passages[self.passage[row]].text
        short, long = self.spans[row]
        return text[slice(*short)], text[slice(*long)]

    def chosen(self, scores: Floats, threshold: float) -> Iterator[int]:
        """The rows that the finder would return, by the code that it uses itself."""
        probabilities = group_probabilities(scores, self.groups)
        for number, proposals in enumerate(self._proposals):
            start, end = self._starts[number : number + 2].tolist()
            yield from (start + at for at in proposals.select(probabilities[start:end], threshold))

    def tally(self, scores: Floats, threshold: float) -> Tally:
        rows = self.chosen(scores, threshold)
        return tally(self.passages, ((self.passage[row], self.pair(row)) for row in rows))
