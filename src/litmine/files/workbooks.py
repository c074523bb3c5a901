"""Excel workbooks, given to every reader as the tab-separated text of each sheet."""

import csv
import io
import tempfile
import warnings
from collections.abc import Iterator
from typing import IO, cast

from litmine.errors import LitmineError
from litmine.files import limits


def sheet_texts(name: str, workbook: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    """Yield each sheet's name and its rows in UTF-8. A formula gives its last value."""
    # openpyxl streams rows. Readers that load a sheet whole cannot be held to the limits.
    from openpyxl import load_workbook

    packed, written = workbook.seek(0, io.SEEK_END), 0
    try:
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(workbook, read_only=True, data_only=True, keep_links=False)
        for sheet in book.worksheets:
            with tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as text:
                writer = csv.writer(text, delimiter="\t")
                # Many programs state a sheet's size wrongly.
                sheet.reset_dimensions()
                with warnings.catch_warnings(action="ignore"):
                    width = 0
                    for row in sheet.values:
                        width = max(width, len(row))
                        written += writer.writerow([*row, *[None] * (width - len(row))])
                        limits.check_expansion(packed, written, name)
                if width:
                    text.seek(0)
                    yield sheet.title, cast(IO[bytes], text.buffer)
    except LitmineError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part raises.
        raise LitmineError(f"{name} is a damaged workbook ({error}). Save it again.") from error
