"""A table of results as cells, and as Markdown, LaTeX and TSV."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import starmap
from typing import Any

from tabulate import tabulate

from litmine.files.tsv import tsv_lines

NOT_RUN = "not run"
TSV_COLUMNS = ("row", "column", "value", "low", "high", "published", "note")
WIDEST_BLOCK = 5
FOOTNOTE_MARKS = "†‡§¶"
# A label, and in each column our value and the published one.
Row = tuple[str, list[tuple[str, str]]]
_LATEX = {char: f"\\{char}" for char in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "β": r"$\beta$",
    "†": r"\dag{}",
    "‡": r"\ddag{}",
    "§": r"\S{}",
    "¶": r"\P{}",
    "–": "--",
}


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

    def blocks(self) -> Iterator[tuple[list[str], list[Row]]]:
        """A header and rows for each group of columns that fits across a page."""
        marks, shown = self._footnote_marks(), {}
        for cell in self.cells:
            layer = f" ({cell.published_layer})" if cell.published_layer else ""
            ours = _ours(cell, self.decimals) + marks.get(cell.footnote, "")
            shown[cell.row, cell.column] = ours, cell.published + layer
        rows = list(dict.fromkeys(cell.row for cell in self.cells))
        columns = list(dict.fromkeys(cell.column for cell in self.cells))
        width = math.ceil(len(columns) / math.ceil(len(columns) / WIDEST_BLOCK))
        for first in range(0, len(columns), width):
            block = columns[first : first + width]
            body = [(row, [shown.get((row, name), ("–", "")) for name in block]) for row in rows]
            yield [self.corner, *block], body

    def legend(self, caption: str) -> str:
        sentences = [*self.notes]
        if any(cell.published for cell in self.cells):
            sentences.append("Ours comes first, then the paper's value in italics.")
        sentences += [f"{mark} {note}." for note, mark in self._footnote_marks().items()]
        if reasons := dict.fromkeys(cell.not_run for cell in self.cells if cell.not_run):
            sentences.append(f"Not run: {'; or '.join(reasons)}.")
        return " ".join([*sentences, caption])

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
    grids = _grids(table, "pipe", escape_markdown, "{} / *{}*")
    return "\n\n".join([f"**{title}**", *grids, legend]) + "\n"


def as_latex(table: Table, caption: str) -> str:
    grids = _grids(table, "latex_raw", _escape_latex, r"{} / \textit{{{}}}")
    legend = _escape_latex(f"{table.title} {table.legend(caption)}")
    lines = [r"\begin{table*}", r"\centering\small", *(rf"{grid}\par\medskip" for grid in grids)]
    return "\n".join([*lines, rf"\caption{{{legend}}}", r"\end{table*}"]) + "\n"


def escape_markdown(text: str) -> str:
    return re.sub(r"([\\`*_|<>\[\]])", r"\\\1", text)


def _escape_latex(text: str) -> str:
    return "".join(_LATEX.get(char, char) for char in text)


def _grids(table: Table, form: str, escape: Callable[[str], str], both: str) -> Iterator[str]:
    def shown(ours: str, theirs: str) -> str:
        return both.format(escape(ours), escape(theirs)) if theirs else escape(ours)

    for header, rows in table.blocks():
        body = [[escape(label), *starmap(shown, cells)] for label, cells in rows]
        sides = ["left", *["right"] * (len(header) - 1)]
        yield tabulate(body, [*map(escape, header)], form, colalign=sides, disable_numparse=True)


def _ours(cell: Cell, decimals: int) -> str:
    if cell.value is None:
        return NOT_RUN if cell.not_run else "undefined"
    details = [] if cell.layer is None else [str(cell.layer)]
    if cell.interval:
        details.append("{0:z.{2}f} to {1:z.{2}f}".format(*cell.interval, min(decimals, 3)))
    if cell.cross_validated is not None:
        details.append(f"CV {cell.cross_validated:z.3f}")
    return f"{cell.value:z.{decimals}f}" + (f" ({'; '.join(details)})" if details else "")
