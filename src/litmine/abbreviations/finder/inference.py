"""A trained finder. On disk it is NumPy arrays in a zip file, with no pickled object."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from litmine.abbreviations.definition import Abbreviation
from litmine.abbreviations.finder import SHIPPED_MODEL, kernel
from litmine.abbreviations.finder.coordination import with_shared_words
from litmine.abbreviations.finder.features import NAMES
from litmine.abbreviations.finder.lexicon import Lexicon
from litmine.abbreviations.finder.proposals import group_probabilities, propose
from litmine.abbreviations.finder.trees import Forest
from litmine.errors import LitmineError
from litmine.files.atomic import whole_file


@dataclass(frozen=True)
class Finder:
    lexicon: Lexicon
    forest: Forest
    threshold: float

    def find(self, text: str) -> list[Abbreviation]:
        return self.assemble(text, self.find_unassembled(text))

    def assemble(self, text: str, found: list[Abbreviation]) -> list[Abbreviation]:
        return found and with_shared_words(text, found, self.find_unassembled)

    def find_unassembled(self, text: str) -> list[Abbreviation]:
        proposals = propose(text, self.lexicon)
        if not len(proposals.features):
            return []
        scores = kernel.score(proposals.features, *self.forest)
        probabilities = group_probabilities(scores, proposals.groups)
        return proposals.definitions(text, probabilities, self.threshold)

    def save(self, target: Path) -> None:
        arrays = self.lexicon._asdict() | self.forest._asdict()
        with whole_file(target) as scratch:
            np.savez_compressed(scratch, names=NAMES, threshold=self.threshold, **arrays)

    @classmethod
    def load(cls, source: Path) -> "Finder":
        with np.load(source) as arrays:
            if arrays["names"].tolist() != NAMES:
                raise LitmineError(f"{source} was trained on other features. Run `make model`.")
            forest = Forest(*(arrays[name] for name in Forest._fields))
            return cls(load_lexicon(source), forest, float(arrays["threshold"]))

    @staticmethod
    @cache
    def shipped() -> "Finder":
        return Finder.load(SHIPPED_MODEL)


def load_lexicon(source: Path) -> Lexicon:
    with np.load(source) as arrays:
        return Lexicon(arrays["words"], arrays["letters"])
