"""Sentences in which people tagged every short form (SDU-21), and the score of our mentions."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from litmine import link_abbreviations
from litmine.errors import LitmineError
from litmine.experiments.abbreviations.gold import f_of_totals, is_held_out, score
from litmine.files.datasets import dataset_paths
from litmine.files.decoding import whole_text
from litmine.files.unpacking import unpack
from litmine.stats.bootstrap import interval_of, resample_weights

Span = tuple[int, int]


def detokenised(tokens: Sequence[str]) -> tuple[str, list[Span]]:
    """The text and each token's span. These sets split words at hyphens, which is undone."""
    text, spans = "", []
    for previous, token in zip(["-", *tokens], tokens, strict=False):
        text += "" if "-" in (previous, token) else " "
        spans.append((len(text), len(text) + len(token)))
        text += token
    return text, spans


def mention_scores(dataset: Path) -> dict[str, Any]:
    """Exact spans, on the half of the sentences that guided the rules and on the other."""
    halves: dict[str, list[tuple[int, int, int]]] = {"Held-out half": [], "Development half": []}
    for name, text, gold in _tagged(dataset):
        found = {mention.span for mention in link_abbreviations(text)}
        half = "Held-out half" if is_held_out(name) else "Development half"
        halves[half].append((len(found & gold), len(found), len(gold)))
    return {
        half: score(counts)._asdict()
        | {"f": interval_of(f_of_totals(resample_weights(len(counts)) @ counts))}
        | {"sentences": len(counts)}
        for half, rows in halves.items()
        for counts in [np.array(rows, np.int64).reshape(-1, 3)]
    }


def _tagged(dataset: Path) -> Iterator[tuple[str, str, set[Span]]]:
    for entry in chain.from_iterable(map(unpack, dataset_paths(dataset))):
        try:
            for row in json.loads(whole_text(entry)):
                text, spans = detokenised(row["tokens"])
                gold: list[Span] = []
                for span, label in zip(spans, row["labels"], strict=True):
                    if label == "I-short" and gold:
                        gold[-1] = gold[-1][0], span[1]
                    elif label == "B-short":
                        gold.append(span)
                yield row["id"], text, set(gold)
        except (ValueError, KeyError, TypeError) as error:
            raise LitmineError(
                f"{entry.name} is not a JSON list of `id`, `tokens` and `labels`."
            ) from error
