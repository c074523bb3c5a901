"""Looking up the embedding study's correlations under the paper's labels."""

from typing import Any, Literal

Subset = Literal["all", "S", "M"]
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

    def by_layer(
        self, benchmark: str, model: str, context: str, n: int, subset: Subset = "all"
    ) -> dict[int, float]:
        rows = self.select(benchmark=benchmark, model=model, context=context, n=n)
        rows.sort(key=lambda row: row["layer"])
        return {row["layer"]: row[subset] for row in rows if row[subset] is not None}

    def static(self, benchmark: str, model: str, subset: Subset = "all") -> float | None:
        return next((row[subset] for row in self.select(benchmark=benchmark, model=model)), None)

    def select(self, **wanted: str | int) -> list[dict[str, Any]]:
        return [row for row in self._results if wanted.items() <= row.items()]
