"""Gold sets of definitions, read from BioC XML, and the one scorer that every system gets.

It compares exact (short, long) strings within a passage, and counts each occurrence.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from litmine.errors import DamagedRecordError, LitmineError
from litmine.files.datasets import dataset_paths
from litmine.files.unpacking import unpack
from litmine.files.xml import xml_records

Pair = tuple[str, str]
Tally = NDArray[np.int64]


@dataclass(frozen=True)
class GoldPassage:
    """A passage and its (short form, long form) pairs, one for each definition in it."""

    document: str
    text: str
    pairs: tuple[Pair, ...]


def load_gold(record: Path) -> list[GoldPassage]:
    return [passage for path in dataset_paths(record) for passage in read_gold(path)]


def read_gold(path: Path) -> list[GoldPassage]:
    """Read pairs as their annotations' strings, which also spell out discontinuous long forms."""
    passages = []
    for entry in unpack(path):
        for record in xml_records(entry, "document"):
            if isinstance(record, DamagedRecordError):
                raise LitmineError(f"{record} A gold set must be whole BioC XML.")
            passages += _passages(*record)
    if not any(passage.pairs for passage in passages):
        raise LitmineError(
            f"{path} holds no abbreviation pairs. A gold set is BioC XML whose passages have "
            "relations between a ShortForm and a LongForm annotation."
        )
    return passages


def _passages(where: str, document: Any) -> list[GoldPassage]:
    name = (document.findtext("id") or "").strip() or where
    if document.find("relation") is not None or document.find("*/sentence") is not None:
        raise LitmineError(f"{where}: put text and relations directly in <passage>.")
    return [
        GoldPassage(name, passage.findtext("text") or "", _pairs(passage, where))
        for passage in document.iterfind("passage")
    ]


def _pairs(passage: Any, where: str) -> tuple[Pair, ...]:
    texts = {note.get("id"): note.findtext("text") for note in passage.iterfind("annotation")}
    pairs = []
    for relation in passage.iterfind("relation"):
        forms = {node.get("role"): texts.get(node.get("refid")) for node in relation.iter("node")}
        short, long = forms.get("ShortForm"), forms.get("LongForm")
        if not short or not long:
            raise LitmineError(
                f"{where}: relation {relation.get('id')} must link a ShortForm and a LongForm "
                "annotation of its passage, each with its <text>."
            )
        pairs.append((short, long))
    return tuple(pairs)


def document_hash(document: str) -> bytes:
    return hashlib.sha256(document.encode()).digest()


def is_held_out(document: str) -> bool:
    """The half of each gold set that the finder's design never saw. Do not change this."""
    return bool(document_hash(document)[0] & 1)


class Score(NamedTuple):
    precision: float
    recall: float
    f: float


def tally(passages: Sequence[GoldPassage], predictions: Iterable[tuple[int, Pair]]) -> Tally:
    """Count correct, predicted and gold pairs, a row a document. A prediction names its passage."""
    predicted: list[Counter[Pair]] = [Counter() for _ in passages]
    for passage_number, pair in predictions:
        predicted[passage_number][pair] += 1
    documents = {name: row for row, name in enumerate(dict.fromkeys(p.document for p in passages))}
    counts = np.zeros((len(documents), 3), np.int64)
    for passage, found in zip(passages, predicted, strict=True):
        correct = found & Counter(passage.pairs)
        counts[documents[passage.document]] += correct.total(), found.total(), len(passage.pairs)
    return counts


def score(counts: Tally) -> Score:
    totals = counts.sum(axis=0)
    correct, predicted, gold = totals.tolist()
    return Score(correct / max(1, predicted), correct / max(1, gold), float(f_of_totals(totals)))


def f_of_totals(totals: Tally | NDArray[np.float64]) -> NDArray[np.float64]:
    """F from correct, predicted and gold counts along the last axis."""
    f: NDArray[np.float64] = 2 * totals[..., 0] / np.maximum(1, totals[..., 1] + totals[..., 2])
    return f
