"""Making any of the studies' tables, figures and pages by name."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import jinja2
import matplotlib as mpl

from litmine.experiments.report import (
    TEMPLATES,
    abbreviation_figures,
    abbreviation_tables,
    comparison_outputs,
    embedding_figures,
    embedding_tables,
    expansion_tables,
    mining_tables,
)
from litmine.experiments.report.sources import Sources, beside_published
from litmine.experiments.setup.outputs import HEADINGS
from litmine.files.atomic import write_text
from litmine.views import style
from litmine.views.tables import Table, as_latex, as_markdown, as_tsv, escape_markdown

TABLES = {
    "embeddings": embedding_tables,
    "abbreviations": abbreviation_tables,
    "comparison": comparison_outputs,
    "expansion": expansion_tables,
    "mining": mining_tables,
}
FIGURES = {
    "embeddings": embedding_figures,
    "abbreviations": abbreviation_figures,
    "comparison": comparison_outputs,
}


def fill_template(name: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["markdown"] = escape_markdown
    return environment.get_template(name).render(values)


def _with_study(study: str, title: str) -> str:
    """Both papers have a Table 1."""
    return f"{HEADINGS[study]}, {title}" if title.startswith(("Table ", "Figure ")) else title


def make_table(study: str, output: str, sources: Sources) -> Table:
    table = getattr(TABLES[study], output)(sources)
    table = replace(table, title=_with_study(study, table.title))
    return beside_published(table, sources.published.get(output, []))


def write_table(
    study: str,
    output: str,
    summary: Path,
    setup: Path,
    published: Path,
    md: Path,
    tex: Path,
    tsv: Path,
) -> None:
    sources = Sources.load(summary, setup, published)
    table = make_table(study, output, sources)
    write_text(md, as_markdown(table, sources.caption))
    write_text(tex, as_latex(table, sources.caption))
    write_text(tsv, as_tsv(table))


def draw_figure(study: str, output: str, sources: Sources, *targets: Path) -> str:
    """Save the figure in each target's format, and return its title."""
    with mpl.rc_context(style.STYLE):
        figure = getattr(FIGURES[study], output)(sources)
        [title] = (text for text in figure.texts if text.get_text() == figure.get_suptitle())
        title.set_text(_with_study(study, title.get_text()))
        for target in targets:
            style.save(figure, target)
    return str(figure.get_suptitle())


def write_figure(
    study: str, output: str, summary: Path, setup: Path, published: Path, png: Path, pdf: Path
) -> None:
    draw_figure(study, output, Sources.load(summary, setup, published), png, pdf)
