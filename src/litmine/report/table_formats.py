"""Writing a table as Markdown and LaTeX in the paper's shape, and as TSV with a line a cell."""

import html
import math
import re
from collections.abc import Callable, Iterator, Sequence

from litmine.files.tsv import tsv_lines
from litmine.report.cells import NOT_RUN, Cell, Table

TSV_COLUMNS = ("row", "column", "value", "low", "high", "published", "note")
WIDEST_BLOCK = 5
FOOTNOTE_MARKS = "†‡§¶"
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
    paragraphs = [f"**{escape_markdown(table.title)}**"]
    for header, *rows in _blocks(table, escape_markdown, "*{}*".format):
        rule = [":--", *["--:"] * (len(header) - 1)]
        paragraphs.append("\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows)))
    return "\n\n".join([*paragraphs, escape_markdown(_legend(table, caption))]) + "\n"


def as_latex(table: Table, caption: str) -> str:
    lines = [r"\begin{table*}", r"\centering\small"]
    for header, *rows in _blocks(table, _escape_latex, r"\textit{{{}}}".format):
        body = [" & ".join(row) + r" \\" for row in (header, *rows)]
        lines += [
            rf"\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}",
            r"\hline",
            body[0],
            r"\hline",
        ]
        lines += [*body[1:], r"\hline", r"\end{tabular}\par\medskip"]
    legend = _escape_latex(f"{table.title} {_legend(table, caption)}")
    return "\n".join([*lines, rf"\caption{{{legend}}}", r"\end{table*}"]) + "\n"


def as_html(table: Table, caption: str) -> str:
    lines = [f"<h3>{html.escape(table.title)}</h3>"]
    for header, *rows in _blocks(table, html.escape, "<i>{}</i>".format):
        body = "".join(f"<tr><th>{'<td>'.join(row)}" for row in rows)
        lines.append(
            f'<div class="scroll"><table class="numbers"><thead><tr><th>{"<th>".join(header)}'
            f"<tbody>{body}</table></div>"
        )
    return "\n".join([*lines, f'<p class="note">{html.escape(_legend(table, caption))}</p>'])


def escape_markdown(text: str) -> str:
    return re.sub(r"([\\`*_|<>\[\]])", r"\\\1", text)


def _escape_latex(text: str) -> str:
    return "".join(_LATEX.get(char, char) for char in text)


def _blocks(
    table: Table, escape: Callable[[str], str], italic: Callable[[str], str]
) -> Iterator[list[list[str]]]:
    """Yield a header and rows for each group of columns that fits across a page."""
    marks = _footnote_marks(table)
    shown = {}
    for cell in table.cells:
        text = escape(_ours(cell, table.decimals) + marks.get(cell.footnote, ""))
        if cell.published:
            layer = f" ({cell.published_layer})" if cell.published_layer else ""
            text += f" / {italic(escape(cell.published + layer))}"
        shown[cell.row, cell.column] = text
    rows = list(dict.fromkeys(cell.row for cell in table.cells))
    columns = list(dict.fromkeys(cell.column for cell in table.cells))
    width = math.ceil(len(columns) / math.ceil(len(columns) / WIDEST_BLOCK))
    for first in range(0, len(columns), width):
        block = columns[first : first + width]
        body = [[escape(row), *(shown.get((row, c), escape("–")) for c in block)] for row in rows]
        yield [[escape(label) for label in (table.corner, *block)], *body]


def _ours(cell: Cell, decimals: int) -> str:
    if cell.value is None:
        return NOT_RUN if cell.not_run else "undefined"
    details = [] if cell.layer is None else [str(cell.layer)]
    if cell.interval:
        details.append("{0:z.{2}f} to {1:z.{2}f}".format(*cell.interval, min(decimals, 3)))
    if cell.cross_validated is not None:
        details.append(f"CV {cell.cross_validated:z.3f}")
    return f"{cell.value:z.{decimals}f}" + (f" ({'; '.join(details)})" if details else "")


def _footnote_marks(table: Table) -> dict[str, str]:
    footnotes = dict.fromkeys(cell.footnote for cell in table.cells if cell.footnote)
    return {footnote: FOOTNOTE_MARKS[at] for at, footnote in enumerate(footnotes)}


def _legend(table: Table, caption: str) -> str:
    sentences = [*table.notes]
    if any(cell.published for cell in table.cells):
        sentences.append("Ours comes first, then the paper's value in italics.")
    sentences += [f"{mark} {note}." for note, mark in _footnote_marks(table).items()]
    if reasons := dict.fromkeys(cell.not_run for cell in table.cells if cell.not_run):
        sentences.append(f"Not run: {'; or '.join(reasons)}.")
    return " ".join([*sentences, caption])
