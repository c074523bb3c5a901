"""A trained finder on disk: NumPy arrays in a zip file, with no pickled object."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from litmine.abbreviations.finder.features import NAMES
from litmine.abbreviations.finder.lexicon import Lexicon
from litmine.abbreviations.finder.trees import Forest
from litmine.errors import LitmineError
from litmine.files.atomic import whole_file


class Model(NamedTuple):
    lexicon: Lexicon
    forest: Forest
    threshold: float

    def save(self, target: Path) -> None:
        arrays = self.lexicon._asdict() | self.forest._asdict()
        with whole_file(target) as scratch:
            np.savez_compressed(scratch, names=NAMES, threshold=self.threshold, **arrays)

    @classmethod
    def load(cls, source: Path) -> "Model":
        with np.load(source) as arrays:
            if arrays["names"].tolist() != NAMES:
                raise LitmineError(f"{source} was trained on other features. Run `make model`.")
            forest = Forest(*(arrays[name] for name in Forest._fields))
            return cls(load_lexicon(source), forest, float(arrays["threshold"]))


def load_lexicon(source: Path) -> Lexicon:
    with np.load(source) as arrays:
        return Lexicon(arrays["words"], arrays["letters"])
