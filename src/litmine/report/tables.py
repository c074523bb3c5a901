"""Making any of the studies' tables by name."""

from pathlib import Path

from litmine.files.atomic import write_text
from litmine.report import abbreviation_tables, embedding_tables, mining_tables
from litmine.report.cells import Sources, Table, beside_published
from litmine.report.table_formats import as_latex, as_markdown, as_tsv

BUILDERS = {
    "embeddings": embedding_tables,
    "abbreviations": abbreviation_tables,
    "mining": mining_tables,
}


def make_table(study: str, output: str, sources: Sources) -> Table:
    table = getattr(BUILDERS[study], output)(sources)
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
