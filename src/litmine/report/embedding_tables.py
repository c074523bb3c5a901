"""Tables 1 to 3 of the embedding paper."""

from collections.abc import Iterator

from litmine.report.cells import Cell, Sources, Table
from litmine.report.similarity import MODEL_LABELS, STATIC_LABELS, Similarity, Subset

# The paper draws this n in Figure 5 but leaves it out of Table 3.
FIGURE_ONLY_SIZE = 100
SPLIT: tuple[Subset, ...] = ("S", "M")
BEST_LAYER = "In brackets is the best layer, chosen on the same pairs, as the paper chooses it."


def table1(sources: Sources) -> Table:
    scores = Similarity(sources.summary)
    cells = [
        _best(f"{context.title()} {n}", name, scores.by_layer(name, "base", context, n))
        for context in ("long", "short")
        for n in scores.sizes("base", context)
        for name in scores.benchmarks
    ]
    title = "Table 1. Spearman's rho of BERT, from n long or short contexts, and of static vectors."
    return _with_baselines(title, cells, scores, sources)


def table2(sources: Sources) -> Table:
    scores = Similarity(sources.summary)
    cells = [
        _best(f"Short {n} ({subset})", name, scores.by_layer(name, "base", "short", n, subset))
        for n in scores.sizes("base", "short")
        for subset in SPLIT
        for name in scores.benchmarks
    ]
    cells += [
        Cell(f"Static ({subset})", name, scores.static(name, "word2vec-300", subset))
        for subset in SPLIT
        for name in scores.benchmarks
    ]
    sizes = [
        f"{row['benchmark']} has {row['pairs_one_piece']:,} S pairs and "
        f"{row['pairs_covered'] - row['pairs_one_piece']:,} M pairs."
        for row in scores.select(model="word2vec-300")
    ]
    title = "Table 2. Spearman's rho where both words are one piece (S), and on other pairs (M)."
    return Table(title, "Method", cells, 4, [BEST_LAYER, "Static is word2vec 300.", *sizes])


def table3(sources: Sources) -> Table:
    scores = Similarity(sources.summary)
    cells = [
        _best(f"{label} {n}", name, scores.by_layer(name, model, "long", n))
        for model, label in MODEL_LABELS.items()
        for n in scores.sizes(model, "long")
        if n != FIGURE_ONLY_SIZE
        for name in scores.benchmarks
    ]
    title = "Table 3. Spearman's rho with and without further pre-training, from n long contexts."
    return _with_baselines(title, cells, scores, sources)


def _best(row: str, column: str, by_layer: dict[int, float]) -> Cell:
    if not by_layer:
        return Cell(row, column)
    layer = max(by_layer, key=by_layer.__getitem__)
    return Cell(row, column, by_layer[layer], layer)


def _with_baselines(title: str, cells: list[Cell], scores: Similarity, sources: Sources) -> Table:
    baselines = [
        Cell(label, name, scores.static(name, model), not_run=sources.not_run.get(model, ""))
        for model, label in STATIC_LABELS.items()
        for name in scores.benchmarks
    ]
    return Table(title, "Method", cells + baselines, 4, [BEST_LAYER, *_coverage(scores)])


def _coverage(scores: Similarity) -> Iterator[str]:
    for row in scores.select(model="word2vec-300"):
        yield "{benchmark}: {pairs_covered:,} of {pairs_total:,} pairs are covered.".format(**row)
    for row in scores.select(model="biowordvec"):
        yield "BWV 200 holds {pairs_scored:,} of those in {benchmark}.".format(**row)
