"""Figures 1 and 2 of the abbreviation paper, and one of litmine's finder."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from litmine.experiments.report.abbreviation_tables import SYSTEM_LABELS
from litmine.experiments.report.sources import Sources
from litmine.views import style

FEATURE_SETS = {
    1: ("rank", style.BLUE, "o"),
    2: ("+ charmatch", style.ORANGE, "s"),
    3: ("+ freq", style.GREEN, "^"),
}
COMPARED = {
    "finder": (style.GREEN, "D"),
    "ab3p": ("black", "s"),
    "reranker": (style.ORANGE, "^"),
    "bert": (style.BLUE, "o"),
}


def figure1(sources: Sources) -> Figure:
    figure, panels = _panels(sources, "Model")
    models = sources.summary["models"]
    for name, axes in panels.items():
        for number, model in enumerate(models, start=1):
            label, colour, marker = FEATURE_SETS[model["features"]]
            f, low, high = model["f"][name]
            axes.vlines(number, low, high, color=colour, alpha=0.6)
            axes.plot(number, f, marker, color=colour, markersize=6, label=label)
            if model["fitted_on"] == name:
                ring = "Fitted on this set"
                axes.plot(number, f, "ko", fillstyle="none", markersize=12, label=ring)
        axes.set_xticks(range(1, len(models) + 1))
    return style.finish(figure, "Figure 1. F of each reranker on each benchmark", _caption(sources))


def figure2(sources: Sources) -> Figure:
    figure, panels = _panels(sources, "Features")
    for name, axes in panels.items():
        groups = [
            [model["f"][name] for model in sources.summary["models"] if model["features"] == count]
            for count in FEATURE_SETS
        ]
        counts, (scores, lows, highs) = list(FEATURE_SETS), np.moveaxis(np.array(groups), -1, 0)
        band = lows.mean(axis=1), highs.mean(axis=1)
        axes.fill_between(counts, *band, color=style.BLUE, alpha=0.12, linewidth=0)
        axes.plot(counts, scores.mean(axis=1), color=style.BLUE, label="Mean of the models")
        axes.plot(counts, scores, "o", color=style.BLUE, alpha=0.4, label="One model")
        axes.set_xticks(counts, [f"{count}: {FEATURE_SETS[count][0]}" for count in counts])
        axes.margins(x=0.15)
    return style.finish(figure, "Figure 2. F by number of features", _caption(sources))


def figure_finder(sources: Sources) -> Figure:
    sets, measures = sources.summary["held_out"], ("f", "precision", "recall")
    figure, panels = style.panels([m.title() for m in measures], "", "", across=len(measures))
    for measure, axes in zip(measures, panels, strict=True):
        for at, (system, (colour, marker)) in enumerate(COMPARED.items()):
            heights = np.arange(len(sets)) + 0.16 * (at - 1.5)
            values = [each[system][measure] for each in sets.values()]
            if measure == "f":
                values, lows, highs = np.array([f or [np.nan] * 3 for f in values]).T
                axes.hlines(heights, lows, highs, color=colour, alpha=0.6)
            axes.plot(values, heights, marker, color=colour, label=SYSTEM_LABELS[system])
        axes.set_yticks(range(len(sets)), list(sets) if measure == "f" else [""] * len(sets))
        axes.set_ylim(len(sets) - 0.5, -0.5)
    title = "litmine's finder against the paper's systems, on the held-out half of each set"
    return style.finish(figure, title, _caption(sources))


def _caption(sources: Sources) -> str:
    return f"Bars and bands are 95% intervals over documents. {sources.caption}"


def _panels(sources: Sources, x: str) -> tuple[Figure, dict[str, Axes]]:
    """A panel a benchmark, each with Ab3P's F and the paper's two values from its Table 1."""
    baseline = sources.summary["ab3p"]
    figure, axes = style.panels(list(baseline), x, "F")
    panels = dict(zip(baseline, axes, strict=True))
    for name, panel in panels.items():
        panel.axhspan(*baseline[name][1:], color="black", alpha=0.07, linewidth=0)
        panel.axhline(baseline[name][0], color="black", linestyle="--", label="Ab3P")
        panel.margins(y=0.12)
    for cell in sources.published["table1"]:
        if cell.row in panels:
            colour = style.GREY if cell.column == "Ab3P" else style.BLUE
            panels[cell.row].axhline(
                float(cell.published),
                color=colour,
                linestyle=":",
                label=f"{cell.column} in the paper",
            )
    return figure, panels
