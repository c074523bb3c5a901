"""What a person sees on a terminal: records as a table, and a running count. A pipe gets TSV."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, TypeVar

from litmine.files.tsv import one_line, tsv_lines

Item = TypeVar("Item")


def print_records(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    if sys.stdout.isatty():
        print_table(columns, rows)
    else:
        sys.stdout.write(tsv_lines([columns, *rows]))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for at, column in enumerate(columns):
        is_number = any(isinstance(row[at], int | float) for row in rows)
        justify: Literal["left", "right"] = "right" if is_number else "left"
        table.add_column(column, justify=justify, overflow="fold", max_width=None if at else 24)
    for row in rows:
        # Text, since a plain string would be read as markup.
        table.add_row(*(Text(_shown(value)) for value in row))
    Console().print(table)


def _shown(value: Any) -> str:
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
    if isinstance(value, list):
        return "\n".join(map(one_line, value))
    return "" if value is None else one_line(str(value))


def with_progress(items: Iterable[Item], unit: str, prints_results: bool) -> Iterator[Item]:
    """Results that scroll past on the same terminal are progress enough."""
    if not sys.stderr.isatty() or (prints_results and sys.stdout.isatty()):
        yield from items
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    with Progress(
        SpinnerColumn(),
        f"{{task.completed:,.0f}} {unit}",
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as progress:
        task = progress.add_task(unit, total=None)
        for item in items:
            yield item
            progress.advance(task)


@contextmanager
def step_bar() -> Iterator[Callable[[int, int], None]]:
    """Yield a function that shows how many steps are done, and of how many."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = BarColumn(), MofNCompleteColumn(), "steps", TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("", total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)
