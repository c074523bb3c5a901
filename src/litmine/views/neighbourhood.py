"""A map of a query and the terms ranked nearest to it."""

from pathlib import Path

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from litmine.mining.records import RankedTerm
from litmine.vectors.recipe import Matrix
from litmine.views import style

LABEL_OFFSETS = [(side * 8, rise) for rise in (0, 9, -9, 18, -18, 27, -27) for side in (1, -1)]


def draw_neighbourhood(query: str, rows: list[RankedTerm], vectors: Matrix, target: Path) -> None:
    """`vectors` holds the query's and then the rows'. They are drawn on their two main axes."""
    left, sizes, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    points = (left * sizes)[:, :2]
    is_unseen = np.array([row.shared_documents == 0 for row in rows])
    with mpl.rc_context(style.STYLE):
        figure, [axes] = style.panels([""], "First principal axis", "Second principal axis")
        figure.set_figheight(7)
        axes.scatter(points[0, 0], points[0, 1], marker="*", s=200, color="black", label="Query")
        for mask, colour, marker, label in (
            (~is_unseen, style.BLUE, "o", "Shares a document"),
            (is_unseen, style.ORANGE, "D", "Shares none"),
        ):
            if mask.any():
                axes.scatter(*points[1:][mask].T, color=colour, marker=marker, label=label)
        axes.margins(0.15)
        caption = "Distances on a plane are rough: the cosines in brackets are what is ranked."
        style.finish(figure, f"Terms near {query}", caption)
        _label(figure, axes, [query, *(f"{row.term} ({row.cosine:.2f})" for row in rows)], points)
        style.save(figure, target)


def _label(figure: Figure, axes: Axes, names: list[str], points: Matrix) -> None:
    """Put each name at the first free place beside its point."""
    figure.draw_without_rendering()
    taken: list[mpl.transforms.Bbox] = []
    for name, point in zip(names, points, strict=True):
        label = axes.annotate(name, point, (0, 0), textcoords="offset points", size=8, va="center")
        label.set_in_layout(False)
        for offset in LABEL_OFFSETS:
            label.set(position=offset, horizontalalignment="left" if offset[0] > 0 else "right")
            box = label.get_window_extent()
            is_inside = axes.bbox.containsx(box.x0) and axes.bbox.containsx(box.x1)
            if is_inside and not box.count_overlaps(taken):
                break
        taken.append(label.get_window_extent())
