"""Tables 1 to 3 of the embedding paper, and its labels for the study's correlations."""

from collections.abc import Iterator
from typing import Any

from litmine.experiments.report.sources import Sources
from litmine.views.tables import Cell, Table, estimated

STATIC_LABELS = {
    "word2vec-300": "w2v 300",
    "word2vec-200": "w2v 200",
    "glove-300": "GloVe 300",
    "biowordvec": "BWV 200",
}
MODEL_LABELS = {"pretrained": "Pre-Trained", "base": "Base"}
# The paper draws this n in Figure 5 but leaves it out of Table 3.
FIGURE_ONLY_SIZE = 100
SPLIT = ("S", "M")
READING = (
    "The layer is the best on these same pairs, as in the paper. CV is rho with the layer chosen "
    "on other pairs. Intervals are over pairs."
)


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


def table1(sources: Sources) -> Table:
    scores = Similarity(sources.summary)
    cells = [
        _cell(f"{context.title()} {n}", name, scores.one(name, "base", context=context, n=n))
        for context in ("long", "short")
        for n in scores.sizes("base", context)
        for name in scores.benchmarks
    ]
    title = "Table 1. Spearman's rho of BERT, from n long or short contexts, and of static vectors."
    return _with_baselines(title, cells, scores, sources)


def table2(sources: Sources) -> Table:
    scores = Similarity(sources.summary)
    cells = [
        _cell(f"Short {n} ({subset})", name, scores.one(name, "base", n=n, subset=subset))
        for n in scores.sizes("base", "short")
        for subset in SPLIT
        for name in scores.benchmarks
    ]
    cells += [
        _cell(f"Static ({subset})", name, scores.one(name, "word2vec-300", subset=subset))
        for subset in SPLIT
        for name in scores.benchmarks
    ]
    sizes = [
        "{} has {:,} S pairs and {:,} M pairs.".format(
            name, *(scores.one(name, "word2vec-300", subset=s)["pairs_scored"] for s in SPLIT)
        )
        for name in scores.benchmarks
    ]
    title = "Table 2. Spearman's rho where both words are one piece (S), and on other pairs (M)."
    notes = [READING, *_seed_spread(scores), "Static is word2vec 300.", *sizes]
    return Table(title, "Method", cells, 4, notes)


def table3(sources: Sources) -> Table:
    scores = Similarity(sources.summary)
    cells = [
        _cell(f"{label} {n}", name, scores.one(name, model, n=n), sources.not_run.get(model, ""))
        for model, label in MODEL_LABELS.items()
        for n in scores.sizes(model, "long") or scores.sizes("base", "long")
        if n != FIGURE_ONLY_SIZE
        for name in scores.benchmarks
    ]
    title = "Table 3. Spearman's rho with and without further pre-training, from n long contexts."
    return _with_baselines(title, cells, scores, sources)


def _cell(row: str, column: str, result: dict[str, Any], not_run: str = "") -> Cell:
    details = {key: result.get(key) for key in ("layer", "cross_validated")}
    return estimated(row, column, result.get("best"), not_run=not_run, **details)


def _with_baselines(title: str, cells: list[Cell], scores: Similarity, sources: Sources) -> Table:
    baselines = [
        _cell(label, name, scores.one(name, model), sources.not_run.get(model, ""))
        for model, label in STATIC_LABELS.items()
        for name in scores.benchmarks
    ]
    notes = [READING, *_seed_spread(scores), *_coverage(scores)]
    return Table(title, "Method", cells + baselines, 4, notes)


def _seed_spread(scores: Similarity) -> Iterator[str]:
    largest: dict[int, float] = {}
    for row in scores.select():
        if (deviation := row.get("seed_deviation")) is not None:
            largest[row["n"]] = max(deviation, largest.get(row["n"], 0))
    if largest:
        by_n = ", ".join(f"{largest[n]:.3f} at n = {n}" for n in sorted(largest))
        yield f"The context seed moves rho with a standard deviation of at most {by_n}."


def _coverage(scores: Similarity) -> Iterator[str]:
    for row in scores.select(model="word2vec-300"):
        yield "{benchmark}: {pairs_covered:,} of {pairs_total:,} pairs are covered.".format(**row)
    for row in scores.select(model="biowordvec"):
        yield "BWV 200 holds {pairs_scored:,} of those in {benchmark}.".format(**row)
