"""Finding the definitions in a text with a trained model."""

from functools import cache

from litmine.abbreviations.definition import Abbreviation
from litmine.abbreviations.finder import SHIPPED_MODEL, kernel
from litmine.abbreviations.finder.model import Model
from litmine.abbreviations.finder.proposals import group_probabilities, propose


@cache
def shipped_model() -> Model:
    return Model.load(SHIPPED_MODEL)


def find(text: str, model: Model) -> list[Abbreviation]:
    proposals = propose(text, model.lexicon)
    if not len(proposals.features):
        return []
    scores = kernel.score(proposals.features, *model.forest)
    probabilities = group_probabilities(scores, proposals.groups)
    found = sorted(
        (*proposals.spans(index), probabilities.item(index))
        for index in proposals.select(probabilities, model.threshold)
    )
    return [
        Abbreviation(text[slice(*short)], text[slice(*long)], short, long, probability)
        for short, long, probability in found
    ]
