"""Tokenised text in flat arrays, so that making a batch takes no Python for each piece."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch
from numpy.typing import NDArray

Integers = NDArray[np.int64]
# A mention that starts here is its whole input, special pieces too, as sentence encoders pool it.
WHOLE_INPUT = -1


class Batch(NamedTuple):
    """Sequences laid end to end on a device. `grid` gives each a row of its pieces' numbers.

    If they differ in length, `mask` says which cells of the grid hold a piece, and `cells` lists
    those.
    """

    ids: torch.Tensor
    types: torch.Tensor
    positions: torch.Tensor
    grid: torch.Tensor
    mask: torch.Tensor | None
    cells: torch.Tensor | None


@dataclass(frozen=True)
class Pieces:
    """Sequences laid end to end, longest first. Sequence k was given as number `order[k]`."""

    order: Integers
    starts: Integers
    ids: Integers
    types: Integers
    spans: Integers

    @classmethod
    def of(cls, encodings: Sequence[Any]) -> "Pieces":
        """From the encodings of a fast tokenizer."""
        lengths = np.fromiter(map(len, encodings), np.int64)
        order = np.argsort(-lengths, kind="stable")
        ordered = [encodings[at] for at in order.tolist()]
        spans = _joined(chain.from_iterable(each.offsets) for each in ordered).reshape(-1, 2)
        ids, types = _joined(e.ids for e in ordered), _joined(e.type_ids for e in ordered)
        return cls(order, np.append(0, lengths[order].cumsum()), ids, types, spans)

    @property
    def lengths(self) -> Integers:
        return np.diff(self.starts)

    def batch(self, sequences: range, device: torch.device) -> Batch:
        starts = self.starts[sequences.start : sequences.stop + 1]
        own, lengths = slice(starts[0], starts[-1]), np.diff(starts)
        columns = np.arange(lengths[0])
        mask = columns < lengths[:, None]
        grid, cells = (starts[:-1, None] - starts[0] + columns) * mask, np.flatnonzero(mask)
        arrays = (self.ids[own], self.types[own], cells % len(columns), grid)
        ids, types, positions, on_grid = (sent(array, device) for array in arrays)
        padding = (None, None) if mask.all() else (sent(mask, device), sent(cells, device))
        return Batch(ids, types, positions, on_grid, *padding)


class Pooling(NamedTuple):
    """The pieces that overlap mentions, in order, each with its slot, share and mention."""

    pieces: Integers
    slots: Integers
    shares: NDArray[np.float32]
    mentions: Integers


class Contexts:
    """Distinct texts, each with mentions: characters whose mean vector goes into a slot's sum."""

    def __init__(self, mentions: pa.Table) -> None:
        """`mentions` has the columns `text`, `start`, `end` and `slot`."""
        # Plain strings are limited to 2 GB a column.
        texts = mentions["text"].cast(pa.large_string()).combine_chunks()
        coded = pc.dictionary_encode(texts)
        order = np.argsort(owners := coded.indices.to_numpy(), kind="stable")
        self._texts, self._owners = coded.dictionary, owners[order]
        self._mentions = np.array([mentions[k].to_numpy()[order] for k in ("start", "end", "slot")])

    def __len__(self) -> int:
        return len(self._texts)

    def tokenised(self, numbers: range, tokenizer: Any) -> tuple[Pieces, Pooling]:
        texts = self._texts[numbers.start : numbers.stop].to_pylist()
        pieces = Pieces.of(tokenizer.encode_batch(texts))
        own = slice(*np.searchsorted(self._owners, (numbers.start, numbers.stop)))
        sequences = np.argsort(pieces.order)[self._owners[own] - numbers.start]
        return pieces, pooling_of(pieces, sequences, *self._mentions[:, own])


def bare_mentions(texts_by_slot: Sequence[Sequence[str]]) -> pa.Table:
    """The mentions with which each text is read on its own, and pooled whole."""
    slots = [slot for slot, own in enumerate(texts_by_slot) for _ in own]
    texts, whole = list(chain.from_iterable(texts_by_slot)), [WHOLE_INPUT] * len(slots)
    return pa.table({"slot": slots, "text": texts, "start": whole, "end": whole})


def pooling_of(
    pieces: Pieces, sequences: Integers, starts: Integers, ends: Integers, slots: Integers
) -> Pooling:
    """Special pieces have empty spans, so they overlap no mention."""
    lengths = pieces.lengths[sequences]
    owners = np.repeat(np.arange(len(sequences)), lengths)
    tried = np.arange(len(owners)) + (pieces.starts[sequences + 1] - lengths.cumsum())[owners]
    first, last = pieces.spans[tried].T
    overlaps = np.maximum(first, starts[owners]) < np.minimum(last, ends[owners])
    overlaps |= starts[owners] == WHOLE_INPUT
    order = np.argsort(found := tried[overlaps], kind="stable")
    owners = owners[overlaps][order]
    shares = 1 / np.bincount(owners)[owners]
    return Pooling(found[order], slots[owners].astype(np.int64), shares.astype(np.float32), owners)


def sent(array: NDArray[Any] | torch.Tensor, device: torch.device) -> torch.Tensor:
    """From pinned memory, a copy to a CUDA card does not wait for the card's earlier work."""
    tensor = torch.as_tensor(array)
    if device.type == "cuda":
        return tensor.pin_memory().to(device, non_blocking=True)
    return tensor.to(device)


def _joined(parts: Iterable[Iterable[int]]) -> Integers:
    return np.fromiter(chain.from_iterable(parts), np.int64)
