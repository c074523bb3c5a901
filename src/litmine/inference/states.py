"""An encoder's hidden states for chosen pieces of a batch.

Pieces are numbered through the batch's sequences laid end to end. BERT and its close kin are run
in that form: no work goes into padding, into layers past the last one wanted, or into that layer's
unwanted pieces. Any other encoder is run as it is.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import torch
from torch.nn.functional import scaled_dot_product_attention
from transformers.activations import GELUActivation

from litmine.inference.batching import Encoded, padded_inputs

BERT_KIN = {"bert", "roberta", "xlm-roberta"}


def hidden_states(
    network: Any, encoded: Encoded, batch: Sequence[int], wanted: torch.Tensor, depth: int
) -> Iterator[torch.Tensor]:
    """Yield layers 0 to `depth`, each with a row for each of the pieces `wanted`."""
    config = network.config
    is_plain = getattr(config, "position_embedding_type", "absolute") == "absolute"
    if config.model_type in BERT_KIN and is_plain and not config.is_decoder:
        yield from _unpadded(network.base_model, encoded, batch, wanted, depth)
        return
    inputs = padded_inputs(encoded, batch, config.pad_token_id or 0, network.device)
    states = network.base_model(**inputs, output_hidden_states=True).hidden_states
    rows, positions = inputs["attention_mask"].nonzero()[wanted].T
    yield from (state[rows, positions] for state in states[: depth + 1])


def _unpadded(
    bert: Any, encoded: Encoded, batch: Sequence[int], wanted: torch.Tensor, depth: int
) -> Iterator[torch.Tensor]:
    embedded = []
    for _, equally_long in groupby(batch, key=lambda index: len(encoded["input_ids"][index])):
        inputs = padded_inputs(encoded, list(equally_long), 0, bert.device)
        del inputs["attention_mask"]
        embedded.append(bert.embeddings(**inputs))
    shapes = [(len(run), run.shape[1]) for run in embedded]
    state = torch.cat([run.flatten(0, 1) for run in embedded])
    for layer in bert.encoder.layer[: depth - 1] if depth else []:
        yield state[wanted]
        state = _feed_forward(layer, _attend(layer.attention.self, state, shapes), state)
    yield state[wanted]
    if depth:
        layer = bert.encoder.layer[depth - 1]
        attended = _attend(layer.attention.self, state, shapes)
        yield _feed_forward(layer, attended[wanted], state[wanted])


def _attend(attention: Any, state: torch.Tensor, shapes: list[tuple[int, int]]) -> torch.Tensor:
    """Sequences of one length attend as one batch, which needs no mask."""
    sizes = [sequences * length for sequences, length in shapes]
    parts = [part(state).split(sizes) for part in (attention.query, attention.key, attention.value)]
    runs = []
    for shape, *projected in zip(shapes, *parts, strict=True):
        heads = [
            x.view(*shape, attention.num_attention_heads, -1).transpose(1, 2) for x in projected
        ]
        attended = scaled_dot_product_attention(heads[0], heads[1], heads[2])
        runs.append(attended.transpose(1, 2).reshape(-1, state.shape[1]))
    return torch.cat(runs)


def _feed_forward(layer: Any, attended: torch.Tensor, state: torch.Tensor) -> torch.Tensor:
    state = layer.attention.output(attended, state)
    widened, activation = layer.intermediate.dense(state), layer.intermediate.intermediate_act_fn
    # The widest tensor by far, so BERT's usual activation is applied in place.
    activation = torch.ops.aten.gelu_ if isinstance(activation, GELUActivation) else activation
    output: torch.Tensor = layer.output(activation(widened), state)
    return output
