"""A running count on standard error, shown only to a person."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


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
