"""The recipes that make a term's vector from an encoder's layers, word2vec, or both."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
Rows = NDArray[np.int64]

BERT_LAYERS = 12
# Means, deviations and components are taken from this many of the corpus's commonest terms.
REFERENCE_TERMS = 5000
# Fewer terms than this for each component would lose their meaning along with it.
TERMS_A_COMPONENT = 20


@dataclass(frozen=True)
class Recipe:
    """Layers are those of a 12-layer encoder. `bert_share` is BERT's share of each cosine."""

    first_layer: int
    last_layer: int
    bert_components: int
    static_components: int
    bert_share: float
    # How many times the last of the layers counts.
    last_weight: int = 1

    def layers_of(self, depth: int) -> range:
        first, last = (
            round(at * depth / BERT_LAYERS) for at in (self.first_layer, self.last_layer)
        )
        return range(first, last + 1)

    def mix(self, means: Matrix, samples: Matrix, depth: int) -> Matrix:
        """The sum of the layers, each standardised by the reference terms' `samples` of it."""
        mixed = np.zeros(means.shape[1:], np.float32)
        for layer in (layers := self.layers_of(depth)):
            sample, weight = samples[layer], self.last_weight if layer == layers[-1] else 1
            mixed += weight * (means[layer] - sample.mean(axis=0)) / (sample.std(axis=0) + 1e-9)
        return mixed

    def mixed_part(self, mixed: Matrix, reference: Rows) -> Matrix:
        return _cleaned(mixed, reference, self.bert_components)

    def bert_part(self, means: Matrix, depth: int, reference: Rows) -> Matrix:
        return self.mixed_part(self.mix(means, means[:, reference], depth), reference)

    def static_part(self, vectors: Matrix, reference: Rows) -> Matrix:
        return _cleaned(vectors, reference, self.static_components)

    def fuse(self, bert: Matrix, static: Matrix) -> Matrix:
        return np.hstack([self.bert_share**0.5 * bert, (1 - self.bert_share) ** 0.5 * static])


RECIPE = Recipe(first_layer=0, last_layer=8, bert_components=5, static_components=2, bert_share=0.7)
# For a sentence encoder, which reads each term alone.
SENTENCE_RECIPE = Recipe(
    first_layer=0,
    last_layer=12,
    bert_components=10,
    static_components=5,
    bert_share=0.6,
    last_weight=12,
)


def unit(vectors: Matrix) -> Matrix:
    scaled: Matrix = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)
    return scaled


def _cleaned(vectors: Matrix, reference: Rows, components: int) -> Matrix:
    """Centre, and remove the directions that all terms share (Mu and Viswanath 2018)."""
    centred = unit(vectors)
    centred -= centred[reference].mean(axis=0)
    if components := min(components, len(reference) // TERMS_A_COMPONENT, vectors.shape[1] // 2):
        sample = centred[reference]
        leading = np.linalg.eigh(sample.T @ sample)[1][:, -components:]
        centred -= centred @ leading @ leading.T
    return unit(centred)
