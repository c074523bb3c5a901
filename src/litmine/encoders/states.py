"""An encoder's hidden states for chosen pieces of a batch.

BERT and its close kin are run on the sequences laid end to end: no matrix product goes into
padding, into layers past the last one wanted, or into most of that layer for unwanted pieces. Any
other encoder is run as it is.
"""

from collections.abc import Iterator
from typing import Any

import torch
from torch.nn.functional import scaled_dot_product_attention
from transformers.activations import GELUActivation

from litmine.encoders.pieces import Batch

BERT_KIN = {"bert", "roberta", "xlm-roberta"}
Wanted = torch.Tensor | slice


def is_bert_kin(network: Any) -> bool:
    config = network.config
    is_plain = getattr(config, "position_embedding_type", "absolute") == "absolute"
    return config.model_type in BERT_KIN and is_plain and not config.is_decoder


@torch.no_grad()
def join_projections(network: Any) -> None:
    """Make each layer's queries, keys and values in one product, as `hidden_states` expects."""
    for layer in network.base_model.encoder.layer if is_bert_kin(network) else ():
        attention = layer.attention.self
        parts = (attention.query, attention.key, attention.value)
        joined = torch.nn.Linear(parts[0].in_features, 3 * parts[0].out_features, device="meta")
        joined.weight = torch.nn.Parameter(torch.cat([part.weight for part in parts]))
        joined.bias = torch.nn.Parameter(torch.cat([part.bias for part in parts]))
        attention.joined = joined
        del attention.query, attention.key, attention.value


def hidden_states(network: Any, batch: Batch, wanted: Wanted, depth: int) -> Iterator[torch.Tensor]:
    """Yield layers 0 to `depth`, each with a row for each of the pieces `wanted`."""
    if is_bert_kin(network):
        yield from _unpadded(network.base_model, batch, wanted, depth)
        return
    inputs = {"input_ids": batch.ids[batch.grid]}
    if getattr(network.config, "type_vocab_size", 0) > 1:
        inputs["token_type_ids"] = batch.types[batch.grid]
    if batch.mask is not None:
        inputs["input_ids"].masked_fill_(~batch.mask, network.config.pad_token_id or 0)
        inputs["attention_mask"] = batch.mask.long()
    states = network.base_model(**inputs, output_hidden_states=True).hidden_states
    cells = wanted if batch.cells is None else batch.cells[wanted]
    yield from (state.flatten(0, 1)[cells] for state in states[: depth + 1])


def _unpadded(bert: Any, batch: Batch, wanted: Wanted, depth: int) -> Iterator[torch.Tensor]:
    # RoBERTa numbers positions from after its padding piece's id.
    first = 0 if bert.config.model_type == "bert" else bert.config.pad_token_id + 1
    [state] = bert.embeddings(
        input_ids=batch.ids[None],
        token_type_ids=batch.types[None],
        position_ids=batch.positions[None] + first,
    )
    yield state[wanted]
    for number, layer in enumerate(bert.encoder.layer[:depth], start=1):
        attended = _attend(layer.attention.self, state, batch)
        if number == depth:
            yield _feed_forward(layer, attended[wanted], state[wanted])
        else:
            state = _feed_forward(layer, attended, state)
            yield state[wanted]


def _attend(attention: Any, state: torch.Tensor, batch: Batch) -> torch.Tensor:
    """One call for the batch. Only here are sequences padded, and only if their lengths differ."""
    joined, mask = attention.joined(state), batch.mask
    if mask is not None:
        joined, mask = joined.index_select(0, batch.grid.flatten()), mask[:, None, None]
    heads = joined.view(*batch.grid.shape, 3, attention.num_attention_heads, -1)
    query, key, value = heads.permute(2, 0, 3, 1, 4)
    attended = scaled_dot_product_attention(query, key, value, attn_mask=mask)
    attended = attended.transpose(1, 2).reshape(-1, state.shape[1])
    return attended if batch.cells is None else attended.index_select(0, batch.cells)


def _feed_forward(layer: Any, attended: torch.Tensor, state: torch.Tensor) -> torch.Tensor:
    state = _added_to(state, layer.attention.output, attended)
    widened, activation = layer.intermediate.dense(state), layer.intermediate.intermediate_act_fn
    # The widest tensor by far, so BERT's usual activation is applied in place.
    activation = torch.ops.aten.gelu_ if isinstance(activation, GELUActivation) else activation
    return _added_to(state, layer.output, activation(widened))


def _added_to(state: torch.Tensor, output: Any, update: torch.Tensor) -> torch.Tensor:
    normalised: torch.Tensor = output.LayerNorm(output.dense(update).add_(state))
    return normalised
