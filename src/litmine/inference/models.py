"""Loading a checkpoint's weights."""

from typing import Any

import torch
import transformers

from litmine.errors import LitmineError
from litmine.inference.hub import ModelRecord


def load_model(model: ModelRecord, architecture: Any, device: torch.device, purpose: str) -> Any:
    """Load `model` for `purpose`, refusing it if any weight would have to be made up."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        network, loading = architecture.from_pretrained(
            model.files(), dtype=torch.float32, output_loading_info=True
        )
    except (OSError, ValueError, RuntimeError) as error:
        cause = str(error).splitlines()[0]
        raise LitmineError(
            f"{model.name} cannot be loaded for {purpose} ({cause}). Choose another model."
        ) from error
    # A bare encoder's pooler feeds no hidden state, and many checkpoints leave it out.
    missing = sorted(key for key in loading["missing_keys"] if not key.startswith("pooler."))
    if missing:
        raise LitmineError(
            f"{model.name} lacks weights that {purpose} needs ({', '.join(missing[:3])}). "
            "Choose a checkpoint that holds them."
        )
    return network.to(device).eval()
