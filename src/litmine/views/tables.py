"""A table of results as cells, and as Markdown, LaTeX and TSV."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from pylatexenc.latexencode import unicode_to_latex
from tabulate import tabulate

from litmine.files.tsv import tsv_lines

NOT_RUN = "not run"
TSV_COLUMNS = ("row", "column", "value", "low", "high", "published", "note")
WIDEST_BLOCK = 8
FOOTNOTE_MARKS = "†‡§¶"
ABSENT = "–"


@dataclass(frozen=True)
class Cell:
    """`value` is None where it is undefined, or where `not_run` gives a reason."""

    row: str
    column: str
    value: float | None = None
    layer: int | None = None
    interval: tuple[float, float] | None = None
    cross_validated: float | None = None
    footnote: str = ""
    not_run: str = ""
    published: str = ""
    published_layer: str = ""


def estimated(row: str, column: str, estimate: Sequence[float] | None, **details: Any) -> Cell:
    """A cell from a value and the two ends of its interval."""
    if estimate is None:
        return Cell(row, column, not_run=details.get("not_run", ""))
    return Cell(row, column, estimate[0], interval=(estimate[1], estimate[2]), **details)


@dataclass(frozen=True)
class Table:
    title: str
    corner: str
    cells: list[Cell]
    decimals: int = 3
    notes: list[str] = field(default_factory=list)
    # Shown with rows and columns swapped. The TSV file is not.
    is_turned: bool = False

    def blocks(self) -> Iterator[list[list[str]]]:
        """A header and rows for each group of columns that fits across a page."""
        grid, rows, columns = self._shown()
        groups = [self._columns(name, [grid.get((row, name)) for row in rows]) for name in columns]
        at_most = max(1, WIDEST_BLOCK // max(map(len, groups), default=1))
        width = math.ceil(len(groups) / math.ceil(len(groups) / at_most)) if groups else 1
        for first in range(0, len(groups), width):
            block = [[self.corner, *rows], *chain.from_iterable(groups[first : first + width])]
            yield [list(line) for line in zip(*block, strict=True) if set(line[1:]) != {ABSENT}]

    def legend(self, caption: str) -> str:
        sentences = [*self.notes]
        sentences += [f"{mark} {note}." for note, mark in self._footnote_marks().items()]
        if reasons := dict.fromkeys(cell.not_run for cell in self.cells if cell.not_run):
            sentences.append(f"Not run, and marked {ABSENT} or left out: {'; or '.join(reasons)}.")
        return " ".join([*sentences, caption])

    def _shown(self) -> tuple[dict[tuple[str, str], Cell], list[str], list[str]]:
        """Of rows that were not run and differ only in a number, the last stands for all."""
        grid = {(c.column, c.row) if self.is_turned else (c.row, c.column): c for c in self.cells}
        run = [place for place, cell in grid.items() if not cell.not_run]
        rows, run_rows = dict.fromkeys(row for row, _ in grid), {row for row, _ in run}
        last = {re.sub(r"\d+", "", row): row for row in rows if row not in run_rows}
        kept = [row for row in rows if row in run_rows or row in last.values()]
        return grid, kept, list(dict.fromkeys(column for _, column in run))

    def _columns(self, name: str, cells: list[Cell | None]) -> list[list[str]]:
        """A column for each kind of number that some of `cells` hold."""
        marks = self._footnote_marks()
        parts = [_parts(cell, self.decimals, marks) if cell else {} for cell in cells]
        held = [key for key in _parts(Cell("", ""), 0, {}) if any(own.get(key) for own in parts)]
        headings = {"Value": f"{name}, ours" if "Paper" in held else name}
        return [
            [headings.get(key, key), *(own.get(key) or ABSENT for own in parts)] for key in held
        ]

    def _footnote_marks(self) -> dict[str, str]:
        footnotes = dict.fromkeys(cell.footnote for cell in self.cells if cell.footnote)
        return {footnote: FOOTNOTE_MARKS[at] for at, footnote in enumerate(footnotes)}


def as_tsv(table: Table) -> str:
    rows: list[Sequence[object]] = [TSV_COLUMNS]
    for cell in table.cells:
        notes = [
            f"{NOT_RUN}: {cell.not_run}" if cell.not_run else "",
            "undefined" if cell.value is None and not cell.not_run else "",
            f"layer {cell.layer}" if cell.layer is not None else "",
            "" if cell.cross_validated is None else f"cross-validated {cell.cross_validated:.6f}",
            f"published layer {cell.published_layer}" if cell.published_layer else "",
            cell.footnote,
        ]
        value = "" if cell.value is None else round(cell.value, 6)
        ends = [round(end, 6) for end in cell.interval] if cell.interval else ["", ""]
        rows.append(
            [cell.row, cell.column, value, *ends, cell.published, "; ".join(filter(None, notes))]
        )
    return tsv_lines(rows)


def as_markdown(table: Table, caption: str) -> str:
    title, legend = map(escape_markdown, (table.title, table.legend(caption)))
    return "\n\n".join([f"**{title}**", *_grids(table, "pipe", escape_markdown), legend]) + "\n"


def as_latex(table: Table, caption: str) -> str:
    grids = _grids(table, "latex_raw", _escape_latex)
    legend = _escape_latex(f"{table.title} {table.legend(caption)}")
    lines = [r"\begin{table*}", r"\centering\scriptsize", *(rf"{g}\par\medskip" for g in grids)]
    return "\n".join([*lines, rf"\caption{{{legend}}}", r"\end{table*}"]) + "\n"


def escape_markdown(text: str) -> str:
    return re.sub(r"([\\`*_|<>\[\]])", r"\\\1", text)


def _escape_latex(text: str) -> str:
    plain = unicode_to_latex(text, unknown_char_policy="unihex", unknown_char_warning=False)
    # A bar prints as a dash, and a bracket that opens a row is read as an option of the last one.
    return str(plain).replace("|", r"\textbar{}").replace("[", "{[}")


def _grids(table: Table, form: str, escape: Callable[[str], str]) -> Iterator[str]:
    for block in table.blocks():
        header, *rows = ([escape(text) for text in line] for line in block)
        sides = ["left", *["right"] * (len(header) - 1)]
        yield tabulate(rows, header, form, colalign=sides, disable_numparse=True)


def _parts(cell: Cell, decimals: int, marks: dict[str, str]) -> dict[str, str]:
    def number(value: float | None, digits: int = min(decimals, 3)) -> str:
        return "" if value is None else f"{value:z.{digits}f}"

    value = number(cell.value, decimals) or ("" if cell.not_run else "undefined")
    return {
        "Value": value + marks.get(cell.footnote, ""),
        "95% interval": " to ".join(map(number, cell.interval or ())),
        "Layer": number(cell.layer, 0),
        "CV": number(cell.cross_validated),
        "Paper": cell.published,
        "Paper's layer": cell.published_layer,
    }
