"""The look that all figures share."""

import textwrap
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from litmine.files.atomic import whole_file

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
BLUE, ORANGE, GREEN, RED, PINK = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7"
GREY = "#555555"
MARKERS = "os^Dv<>"
WIDTH_INCHES = 10
CAPTION_CHARACTERS = 165
STYLE: Any = {
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 10,
    "grid.color": "#EBEBEB",
    "legend.fontsize": 9,
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "pdf.fonttype": 42,
    "text.parse_math": False,
}


def panels(titles: list[str], x: str, y: str, across: int = 2) -> tuple[Figure, list[Axes]]:
    """A figure with a labelled panel for each title."""
    columns = min(across, len(titles))
    rows = -(-len(titles) // columns)
    figure = Figure(figsize=(WIDTH_INCHES, 1.8 + 2.8 * rows), layout="constrained")
    axes: list[Axes] = []
    for number, title in enumerate(titles, start=1):
        axes.append(figure.add_subplot(rows, columns, number))
        axes[-1].set(title=title, xlabel=x, ylabel=y)
    return figure, axes


def finish(figure: Figure, title: str, caption: str) -> Figure:
    """Add the title, one legend for all panels, and the caption that says what was run."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    figure.legend(entries.values(), entries.keys(), loc="outside right center")
    figure.suptitle(title, x=0.01, ha="left", fontweight="bold")
    figure.supxlabel(textwrap.fill(caption, CAPTION_CHARACTERS), x=0.01, ha="left", size=8, c=GREY)
    return figure


def save(figure: Figure, target: Path) -> None:
    # Without a date, the same figure is the same file.
    metadata = {"CreationDate": None} if target.suffix == ".pdf" else {}
    with whole_file(target) as scratch:
        figure.savefig(scratch, dpi=150, metadata=metadata)
