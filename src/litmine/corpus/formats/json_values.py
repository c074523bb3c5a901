"""Streaming values out of JSON Lines, a JSON array, or JSON objects laid end to end.

The standard library parses each value. ijson is not used, since it refuses the NaN that pandas
writes and line breaks inside strings, and gives no line for a fault.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from litmine.errors import DamagedRecordError, LitmineError
from litmine.files import limits
from litmine.files.decoding import text_blocks, unchecked_lines
from litmine.files.unpacking import Entry

# A value comes with its line, and with its number where an array's items may share a line.
Value = tuple[int, int | None, Any] | DamagedRecordError

_START = re.compile(r'\s*(?:\[\s*)?\{\s*"|\s*\[\s*\]\s*\Z')
_ONE_LINE_OBJECT = re.compile(r'\s*\{[ \t]*"[^\n]*\}\s*?\n|.*\}[ \t\r]*\n\{[ \t]*"', re.S)
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder(strict=False)


def is_json(head: str) -> bool:
    return bool(_START.match(head))


def json_values(entry: Entry, head: str, is_named_lines: bool) -> Iterator[Value]:
    start = head.lstrip()
    is_laid_out = start.startswith("[") or start.partition("\n")[0].strip() == "{"
    if not is_laid_out and (is_named_lines or _ONE_LINE_OBJECT.match(head)):
        return _line_values(entry)
    return _Stream(entry).values()


def _line_values(entry: Entry) -> Iterator[Value]:
    for number, line in enumerate(unchecked_lines(entry), start=1):
        try:
            if line.strip():
                yield number, None, _DECODER.decode(line.lstrip("\ufeff"))
        except (ValueError, RecursionError) as error:
            yield DamagedRecordError(f"{entry.name}, line {number} is not JSON ({_cause(error)}).")


def _cause(error: Exception) -> str:
    return getattr(error, "msg", "it is nested too deeply, or a number is too long")


class _Stream:
    def __init__(self, entry: Entry) -> None:
        self._name, self._blocks = entry.name, text_blocks(entry)
        self._text, self._at, self._line = "", 0, 1

    def values(self) -> Iterator[Value]:
        count = 0
        try:
            while mark := self._peek():
                if mark != "[":
                    yield self._line, None, self._value()
                    count += 1
                    continue
                self._advance(self._at + 1)
                while self._peek() != "]":
                    yield self._line, (count := count + 1), self._value()
                    if self._peek() == ",":
                        self._advance(self._at + 1)
                self._advance(self._at + 1)
        except (ValueError, RecursionError) as error:
            line = self._line + self._text.count("\n", self._at, getattr(error, "pos", self._at))
            fault = f"{self._name}, line {line} is not JSON ({_cause(error)})."
            # Only a file of one record can be passed over with a true count.
            if count or mark == "[":
                raise LitmineError(f"{fault} Nothing after it can be read. Repair it.") from error
            yield DamagedRecordError(fault)

    def _peek(self) -> str:
        while True:
            space = _SPACE.match(self._text, self._at)
            self._advance(space.end() if space else self._at)
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                may_be_cut = "Unterminated" in error.msg or len(self._text) - error.pos < 16
                if not (may_be_cut and self._read_more()):
                    raise
            else:
                self._advance(end)
                return value

    def _advance(self, position: int) -> None:
        self._line += self._text.count("\n", self._at, position)
        self._at = position

    def _read_more(self) -> bool:
        """Double what is held, so that a long value is parsed only a few times."""
        parts = [self._text[self._at :]]
        limits.check_record_size(len(parts[0]), f"{self._name}, line {self._line}")
        for block in self._blocks:
            parts.append(block)
            if sum(map(len, parts)) > min(2 * len(parts[0]), limits.LONGEST_RECORD):
                break
        if len(parts) > 1:
            self._text, self._at = "".join(parts), 0
        return len(parts) > 1
