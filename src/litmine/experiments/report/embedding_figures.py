"""Figures 1 to 5 of the embedding paper."""

import re
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from litmine.experiments.report.embedding_tables import MODEL_LABELS, STATIC_LABELS, Similarity
from litmine.experiments.report.sources import Sources
from litmine.views import style
from litmine.views.tables import Cell

CONTEXT_COLOURS = {"long": style.BLUE, "short": style.ORANGE}
MODEL_COLOURS = {"base": style.BLUE, "pretrained": style.RED}
SUBSET_COLOURS = {"S": style.GREEN, "M": style.PINK}
BASELINE_LINES: dict[str, tuple[Any, str]] = {
    "word2vec-300": ("--", "black"),
    "word2vec-200": (":", "black"),
    "glove-300": ("-.", style.GREY),
    "biowordvec": ((0, (8, 3)), style.GREEN),
}
BINS = 30
DENSITY = "Density (share per tenfold range)"
BANDS = "Bands are 95% intervals over pairs, at the largest n."


def figure1(sources: Sources) -> Figure:
    scores = Similarity(sources.summary)
    figure, panels = _layer_panels(scores)
    for name, axes in panels.items():
        for context, colour in CONTEXT_COLOURS.items():
            results = scores.select(benchmark=name, model="base", context=context)
            _curves(axes, results, f"{context.title()} {{}}", colour, sources.published["table1"])
        _baselines(axes, scores, name)
        _published_baselines(axes, sources.published["table1"])
    return _finish(figure, "Figure 1. BERT's layers against static vectors", sources)


def figure2(sources: Sources) -> Figure:
    scores = Similarity(sources.summary)
    figure, panels = _layer_panels(scores)
    for name, axes in panels.items():
        for subset, colour in SUBSET_COLOURS.items():
            results = scores.select(benchmark=name, model="base", subset=subset)
            _curves(axes, results, f"Short {{}} ({subset})", colour, sources.published["table2"])
            if static := scores.one(name, "word2vec-300", subset=subset)["best"]:
                axes.axhline(static[0], color=colour, linestyle="--", label=f"w2v 300 ({subset})")
    return _finish(figure, "Figure 2. Pairs of one-piece words (S) and other pairs (M)", sources)


def figure3(sources: Sources) -> Figure:
    figure, [axes] = style.panels([""], "Pieces in a context (log scale)", DENSITY)
    # A record of format 1 holds lengths in words alone.
    if in_pieces := all("pieces" in kind for kind in sources.summary.values()):
        long, short = (_moments(sources.summary[kind]["length"])[0] for kind in CONTEXT_COLOURS)
        note = (
            "The paper speaks of words, but its figures fit BERT's pieces, which are counted here. "
            f"In words, our means are {long:.1f} and {short:.1f}. "
        )
    else:
        note = "The paper speaks of words, but its figures fit BERT's pieces, which are shorter. "
        axes.set_xlabel("Words in a context (log scale)")
    _distributions(axes, sources, "pieces" if in_pieces else "length", "length")
    return style.finish(figure, "Figure 3. Context length", note + sources.caption)


def figure4(sources: Sources) -> Figure:
    x = "Eligible contexts of a word, capped at 5,000 (log scale)"
    figure, [axes] = style.panels([""], x, DENSITY)
    _distributions(axes, sources, "per_word", "per_word")
    note = (
        "Counts grow with the corpus, and the paper's has over 500,000 articles. Under its stated "
        "rules, commas give a word more contexts only where a sentence repeats the word or is too "
        "long. So those rules do not explain its gap between long and short. "
    )
    return style.finish(figure, "Figure 4. Contexts a word", note + sources.caption)


def figure5(sources: Sources) -> Figure:
    scores = Similarity(sources.summary)
    figure, panels = _layer_panels(scores)
    for name, axes in panels.items():
        for model, colour in MODEL_COLOURS.items():
            results = scores.select(benchmark=name, model=model)
            _curves(
                axes, results, f"{MODEL_LABELS[model]} {{}}", colour, sources.published["table3"]
            )
        _baselines(axes, scores, name)
    title = "Figure 5. With and without further pre-training, from long contexts"
    return _finish(figure, title, sources)


def _finish(figure: Figure, title: str, sources: Sources) -> Figure:
    labels = STATIC_LABELS | MODEL_LABELS
    absent = [f"{labels[model]} not run: {why}." for model, why in sources.not_run.items()]
    return style.finish(figure, title, " ".join([BANDS, sources.caption, *absent]))


def _layer_panels(scores: Similarity) -> tuple[Figure, dict[str, Axes]]:
    figure, axes = style.panels(scores.benchmarks, "Layer (0 is the input)", "Spearman's ρ")
    for panel in axes:
        panel.xaxis.set_major_locator(MaxNLocator(nbins=13, integer=True))
    return figure, dict(zip(scores.benchmarks, axes, strict=True))


def _curves(
    axes: Axes, results: list[dict[str, Any]], label: str, colour: str, published: list[Cell]
) -> None:
    """A curve for each n, darker as n grows, and the paper's best layer at its own largest n."""
    drawn = sorted((result for result in results if result["best"]), key=lambda each: each["n"])
    strengths = np.linspace(1, 0.35, len(drawn))[::-1]
    for result, strength, marker in zip(drawn, strengths, cycle(style.MARKERS), strict=False):
        rho, low, high = np.array([each or [np.nan] * 3 for each in result["layers"]]).T
        axes.plot(rho, label=label.format(result["n"]), color=colour, alpha=strength, marker=marker)
        if result is drawn[-1]:
            axes.fill_between(range(len(rho)), low, high, color=colour, alpha=0.12, linewidth=0)
    rows = re.escape(label).replace(re.escape("{}"), r"\d+")
    theirs = [c for c in published if c.column == axes.get_title() and re.fullmatch(rows, c.row)]
    for cell in theirs[-1:]:
        place = int(cell.published_layer.split("=")[-1]), float(cell.published)
        axes.plot(
            *place, "*", color=colour, ms=11, mec="black", mew=0.5, label=f"Paper: {cell.row}"
        )


def _baselines(axes: Axes, scores: Similarity, benchmark: str) -> None:
    for model, (dashes, colour) in BASELINE_LINES.items():
        if rho := scores.one(benchmark, model).get("best"):
            label = STATIC_LABELS[model]
            axes.axhline(rho[0], color=colour, linestyle=dashes, linewidth=1, label=label)


def _published_baselines(axes: Axes, published: list[Cell]) -> None:
    """Marks at the right edge, since eight lines could not be told apart."""
    theirs = {cell.row: cell.published for cell in published if cell.column == axes.get_title()}
    edge = axes.get_xlim()[1]
    for (model, (_, colour)), marker in zip(BASELINE_LINES.items(), "DsoP", strict=True):
        if rho := theirs.get(label := STATIC_LABELS[model]):
            axes.plot(edge, float(rho), marker, c=colour, mfc="none", ms=6, label=f"Paper: {label}")


def _moments(histogram: dict[str, list[int]]) -> tuple[float, float]:
    values, counts = np.array(histogram["values"]), histogram["counts"]
    mean = float(np.average(values, weights=counts))
    return mean, float(np.sqrt(np.average((values - mean) ** 2, weights=counts)))


def _distributions(axes: Axes, sources: Sources, measure: str, papers_measure: str) -> None:
    largest = max(max(kind[measure]["values"]) for kind in sources.summary.values())
    # Edges are whole numbers, so bins differ in width on this scale: heights allow for that.
    edges = np.unique(np.geomspace(1, largest + 1, BINS + 1).round())
    published = {
        (cell.row, cell.column): cell.published for cell in sources.published[papers_measure]
    }
    for kind, colour in CONTEXT_COLOURS.items():
        values, counts = (
            np.array(sources.summary[kind][measure][key]) for key in ("values", "counts")
        )
        mean, deviation = _moments(sources.summary[kind][measure])
        label = kind.title()
        shares = np.histogram(values, edges, weights=counts)[0] / counts.sum()
        heights = shares / np.diff(np.log10(edges))
        axes.stairs(heights, edges, fill=True, color=colour, alpha=0.45, label=f"{label} contexts")
        axes.axvline(
            mean, color=colour, linestyle="--", label=f"Mean {mean:,.1f}, SD {deviation:,.1f}"
        )
        theirs = published[label, "mean"]
        summary = f"Paper: {theirs}, SD {published[label, 'SD']}"
        axes.axvline(float(theirs), color=colour, linestyle=":", label=summary)
    axes.set_xscale("log")
    axes.set_xlim(left=1)
    axes.xaxis.set_major_formatter("{x:,g}")
