"""All that a table or figure is made from, and the papers' values beside ours."""

import csv
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from litmine.files.atomic import read_json
from litmine.views.tables import Cell, Table

OUTSIDE_RUN = "this run's settings do not include this row or column"


@dataclass(frozen=True)
class Sources:
    """All that a table or figure is made from."""

    summary: Any
    caption: str
    not_run: dict[str, str]
    documents: dict[str, int]
    published: dict[str, list[Cell]]

    @classmethod
    def load(cls, summary: Path, setup: Path, published: Path) -> "Sources":
        return cls(read_json(summary), **read_json(setup), published=read_published(published))


def read_published(path: Path) -> dict[str, list[Cell]]:
    """The paper's tables. Values stay text, to keep the digits that the paper printed."""
    tables: dict[str, list[Cell]] = {}
    with path.open(encoding="utf-8") as stream:
        for row in csv.DictReader(stream, delimiter="\t"):
            cell = Cell(
                row["row"],
                row["column"],
                not_run=OUTSIDE_RUN,
                published=row["value"],
                published_layer=row.get("layer", ""),
            )
            tables.setdefault(row["table"], []).append(cell)
    return tables


def beside_published(table: Table, published: list[Cell]) -> Table:
    """Give our cells the paper's values, and add the paper's other cells as not run."""
    theirs = {(cell.row, cell.column): cell for cell in published}
    cells = []
    for cell in table.cells:
        if match := theirs.pop((cell.row, cell.column), None):
            cell = replace(cell, published=match.published, published_layer=match.published_layer)
        cells.append(cell)
    for cell in theirs.values():
        # `Long 500` goes after `Long 10`.
        family = [
            at for at, other in enumerate(cells) if other.row.split()[0] == cell.row.split()[0]
        ]
        cells.insert(family[-1] + 1 if family else len(cells), cell)
    return replace(table, cells=cells)
