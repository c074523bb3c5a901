"""Making any of the studies' figures by name."""

from pathlib import Path

import matplotlib as mpl

from litmine.report import abbreviation_figures, embedding_figures, style
from litmine.report.cells import Sources

BUILDERS = {"embeddings": embedding_figures, "abbreviations": abbreviation_figures}


def draw_figure(study: str, output: str, sources: Sources, *targets: Path) -> str:
    """Save the figure in each target's format, and return its title."""
    with mpl.rc_context(style.STYLE):
        figure = getattr(BUILDERS[study], output)(sources)
        for target in targets:
            style.save(figure, target)
    return str(figure.get_suptitle())


def write_figure(
    study: str, output: str, summary: Path, setup: Path, published: Path, png: Path, pdf: Path
) -> None:
    draw_figure(study, output, Sources.load(summary, setup, published), png, pdf)
