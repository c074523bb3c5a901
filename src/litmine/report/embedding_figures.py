"""Figures 1 to 5 of the embedding paper."""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from litmine.report import style
from litmine.report.cells import Sources
from litmine.report.similarity import MODEL_LABELS, STATIC_LABELS, Similarity, Subset

CONTEXT_COLOURS = {"long": style.BLUE, "short": style.ORANGE}
MODEL_COLOURS = {"base": style.BLUE, "pretrained": style.RED}
SUBSET_COLOURS: dict[Subset, str] = {"S": style.GREEN, "M": style.PINK}
BASELINE_LINES: dict[str, tuple[Any, str]] = {
    "word2vec-300": ("--", "black"),
    "word2vec-200": (":", "black"),
    "glove-300": ("-.", style.GREY),
    "biowordvec": ((0, (8, 3)), style.GREEN),
}
BINS = 30


def figure1(sources: Sources) -> Figure:
    scores = Similarity(sources.summary)
    figure, panels = _layer_panels(scores)
    for name, axes in panels.items():
        for context, colour in CONTEXT_COLOURS.items():
            for n, look in _looks(scores.sizes("base", context), colour):
                _curve(
                    axes, scores.by_layer(name, "base", context, n), f"{context.title()} {n}", look
                )
        _baselines(axes, scores, name)
    title = "Figure 1. BERT's layers against static vectors"
    return style.finish(figure, title, _caption(sources))


def figure2(sources: Sources) -> Figure:
    scores = Similarity(sources.summary)
    figure, panels = _layer_panels(scores)
    for name, axes in panels.items():
        for subset, colour in SUBSET_COLOURS.items():
            for n, look in _looks(scores.sizes("base", "short"), colour):
                by_layer = scores.by_layer(name, "base", "short", n, subset)
                _curve(axes, by_layer, f"Short {n} ({subset})", look)
            if (rho := scores.static(name, "word2vec-300", subset)) is not None:
                axes.axhline(rho, color=colour, linestyle="--", label=f"w2v 300 ({subset})")
    title = "Figure 2. Pairs of one-piece words (S) and other pairs (M)"
    return style.finish(figure, title, sources.caption)


def figure3(sources: Sources) -> Figure:
    figure = _distributions(sources, "length", "Words in a context (log scale)", "Contexts")
    return style.finish(figure, "Figure 3. Context length", sources.caption)


def figure4(sources: Sources) -> Figure:
    x = "Eligible contexts of a word, capped at 5,000 (log scale)"
    figure = _distributions(sources, "per_word", x, "Words")
    return style.finish(figure, "Figure 4. Contexts a word", sources.caption)


def figure5(sources: Sources) -> Figure:
    scores = Similarity(sources.summary)
    figure, panels = _layer_panels(scores)
    for name, axes in panels.items():
        for model, colour in MODEL_COLOURS.items():
            for n, look in _looks(scores.sizes(model, "long"), colour):
                _curve(
                    axes,
                    scores.by_layer(name, model, "long", n),
                    f"{MODEL_LABELS[model]} {n}",
                    look,
                )
        _baselines(axes, scores, name)
    title = "Figure 5. With and without further pre-training, from long contexts"
    return style.finish(figure, title, _caption(sources))


def _caption(sources: Sources) -> str:
    absent = [f"{STATIC_LABELS[model]} not run: {why}." for model, why in sources.not_run.items()]
    return " ".join([sources.caption, *absent])


def _layer_panels(scores: Similarity) -> tuple[Figure, dict[str, Axes]]:
    figure, axes = style.panels(scores.benchmarks, "Layer (0 is the input)", "Spearman's ρ")
    for panel in axes:
        panel.xaxis.set_major_locator(MaxNLocator(nbins=13, integer=True))
    return figure, dict(zip(scores.benchmarks, axes, strict=True))


def _looks(sizes: list[int], colour: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Larger samples are drawn darker, and each size has its own marker."""
    strengths = np.linspace(1, 0.35, len(sizes))[::-1]
    for n, strength, marker in zip(sizes, strengths, cycle(style.MARKERS), strict=False):
        yield n, {"color": colour, "alpha": strength, "marker": marker}


def _curve(axes: Axes, by_layer: dict[int, float], label: str, look: dict[str, Any]) -> None:
    axes.plot(list(by_layer), list(by_layer.values()), label=label, **look)


def _baselines(axes: Axes, scores: Similarity, benchmark: str) -> None:
    for model, (dashes, colour) in BASELINE_LINES.items():
        if (rho := scores.static(benchmark, model)) is not None:
            axes.axhline(
                rho, color=colour, linestyle=dashes, linewidth=1, label=STATIC_LABELS[model]
            )


def _distributions(sources: Sources, measure: str, x: str, y: str) -> Figure:
    figure, [axes] = style.panels([""], x, y)
    largest = max(max(kind[measure]["values"]) for kind in sources.summary.values())
    # Edges fall between whole numbers, so that no bin is empty by construction.
    edges = np.unique(np.geomspace(1, largest + 1, BINS + 1).round()) - 0.5
    published = {(cell.row, cell.column): cell.published for cell in sources.published[measure]}
    for kind, colour in CONTEXT_COLOURS.items():
        values, counts = (
            np.array(sources.summary[kind][measure][key]) for key in ("values", "counts")
        )
        mean = np.average(values, weights=counts)
        deviation = np.sqrt(np.average((values - mean) ** 2, weights=counts))
        label = kind.title()
        heights = np.histogram(values, edges, weights=counts)[0]
        axes.stairs(heights, edges, fill=True, color=colour, alpha=0.45, label=f"{label} contexts")
        summary = (
            f"Mean {mean:,.1f}, SD {deviation:,.1f}\n"
            f"(paper: {published[label, 'mean']}, SD {published[label, 'SD']})"
        )
        axes.axvline(mean, color=colour, linestyle="--", label=summary)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.yaxis.set_major_formatter("{x:,.0f}")
    return figure
