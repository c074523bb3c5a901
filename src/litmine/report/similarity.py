"""Looking up the embedding study's correlations under the paper's labels."""

from typing import Any

STATIC_LABELS = {
    "word2vec-300": "w2v 300",
    "word2vec-200": "w2v 200",
    "glove-300": "GloVe 300",
    "biowordvec": "BWV 200",
}
MODEL_LABELS = {"pretrained": "Pre-Trained", "base": "Base"}


class Similarity:
    def __init__(self, summary: list[dict[str, Any]]) -> None:
        self._results = summary
        self.benchmarks: list[str] = list(dict.fromkeys(row["benchmark"] for row in summary))

    def sizes(self, model: str, context: str) -> list[int]:
        return sorted({row["n"] for row in self.select(model=model, context=context)})

    def one(self, benchmark: str, model: str, **wanted: str | int) -> dict[str, Any]:
        """The one result that fits, or an empty one."""
        return next(iter(self.select(benchmark=benchmark, model=model, **wanted)), {})

    def select(self, **wanted: str | int) -> list[dict[str, Any]]:
        return [row for row in self._results if wanted.items() <= row.items()]
