"""Loading a checkpoint's tokenizer."""

import logging
from typing import Any

from litmine.errors import LitmineError
from litmine.inference.hub import ModelRecord

log = logging.getLogger(__name__)

# Uncased vocabularies hold next to no capitalised words; BERT's cased one holds about 30%.
CASED_VOCABULARY_SHARE = 0.02


def load_tokenizer(model: ModelRecord) -> Any:
    import transformers

    transformers.logging.set_verbosity_error()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(model.files())
    except (OSError, ValueError) as error:
        raise LitmineError(
            f"{model.name} has no tokenizer that can be loaded ({error}). Choose another model."
        ) from error
    if getattr(tokenizer, "do_lower_case", False) and _is_cased(tokenizer.get_vocab()):
        log.warning("%s has a cased vocabulary but lowercases its input: corrected.", model.name)
        tokenizer = transformers.AutoTokenizer.from_pretrained(model.files(), do_lower_case=False)
    return tokenizer


def _is_cased(vocabulary: dict[str, int]) -> bool:
    capitalised = sum(piece[:1].isupper() for piece in vocabulary)
    return capitalised > CASED_VOCABULARY_SHARE * len(vocabulary)
