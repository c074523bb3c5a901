"""The choices that shape a mining run."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from litmine.corpus.documents import Reading
from litmine.encoders import Precision

Method = Literal["word2vec", "bert", "fused", "sentence"]
DEFAULT_MAX_TERMS = {"word2vec": 50_000, "bert": 5_000, "fused": 5_000, "sentence": 50_000}
SENTENCE_MODEL = "sentence-transformers/all-mpnet-base-v2"


@dataclass(frozen=True)
class MineOptions:
    method: Method = "word2vec"
    model: str = "google-bert/bert-base-cased"
    max_terms: int = DEFAULT_MAX_TERMS["word2vec"]
    min_count: int = 5
    listed_min_count: int = 1
    epochs: int | None = None
    contexts: int = 10
    precision: Precision = "auto"
    seed: int = 0
    deterministic: bool = False
    reading: Reading = Reading()  # noqa: RUF009 - it is frozen
    exclude: str | None = None

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "MineOptions":
        return replace(cls(**fields), reading=Reading(**fields["reading"]))
