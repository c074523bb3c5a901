"""Running a network in fewer bits."""

import logging
from typing import Any

import torch

from litmine.encoders import Precision
from litmine.encoders.devices import cpu_has

log = logging.getLogger(__name__)


def with_precision(network: Any, precision: Precision) -> Any:
    """`auto` takes 16 bits where they are faster, and `low` also takes int8 on a CPU."""
    if precision == "float32":
        return network
    if network.device.type != "cpu":
        return network.half()
    if precision == "low" and _to_int8(network):
        return network
    return network.bfloat16() if cpu_has("avx512bf16", "amx-bf16") else network


def _to_int8(network: Any) -> bool:
    from litmine.encoders.int8 import int8_layer_kind

    if not (kind := int8_layer_kind()):
        log.warning("This build of torch has no int8 kernels: running as with precision `auto`.")
        return False
    for module in list(network.base_model.modules()):
        for name, child in module.named_children():
            if isinstance(child, torch.nn.Linear):
                setattr(module, name, kind(child))
    return True
