"""What `litmine rank` does."""

import logging
import sys
import textwrap
from dataclasses import astuple, fields
from pathlib import Path

from litmine.errors import LitmineError, require_extra
from litmine.mining.folder import MinedFolder
from litmine.mining.ranking import Order, ranking
from litmine.mining.records import RankedTerm
from litmine.views.terminal import print_records, print_table

log = logging.getLogger(__name__)

PLOT_SUFFIXES = (".png", ".pdf", ".svg")
SHOWN_CHARACTERS = 260


def print_ranking(
    folder: Path,
    query: list[str],
    candidates: Path | None,
    top: int,
    unseen: bool,
    by: Order,
    min_frequency: int,
    before: int | None,
    plot: Path | None,
) -> None:
    if plot and plot.suffix.lower() not in PLOT_SUFFIXES:
        raise LitmineError(f"--plot {plot} must end in {' or '.join(PLOT_SUFFIXES)}.")
    if plot and before:
        raise LitmineError("--plot draws the vectors, which have seen every year. Drop --before.")
    if plot:
        require_extra("--plot", "matplotlib")
    rows, vectors = ranking(
        MinedFolder(folder), query, candidates, top, unseen, by, min_frequency, before
    )
    if not rows:
        log.warning("No term is left to rank.")
    elif plot:
        from litmine.views.neighbourhood import draw_neighbourhood

        draw_neighbourhood(" or ".join(query), rows, vectors, plot)
    if sys.stdout.isatty():
        print_table(("term", "cosine", "frequency", "shared", "evidence"), map(_brief, rows))
    else:
        print_records([field.name for field in fields(RankedTerm)], map(astuple, rows))


def _brief(row: RankedTerm) -> tuple[object, ...]:
    name = f"{row.term} ({row.synonyms[0]})" if row.synonyms else row.term
    bridges = f"Via {', '.join(row.bridges)}. " if row.bridges else ""
    example = textwrap.shorten(row.example, SHOWN_CHARACTERS, placeholder=" …")
    evidence = f"{bridges}“{example}” [{row.example_doc_id}]"
    return name, row.cosine, row.frequency, row.shared_documents, evidence
