"""The baseline: NCBI's Ab3P (Sohn et al. 2008), through the pyab3p binding.

The C++ code prints its input to stderr and can crash, so it runs in a silenced child process.
"""

import importlib.util
import multiprocessing
import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from pathlib import Path
from typing import Any

from litmine.errors import LitmineError
from litmine.experiments.abbreviations.gold import GoldPassage, load_gold
from litmine.experiments.abbreviations.offsets import Question, save_records

Span = tuple[int, int]


def write_questions(gold: Path, questions: Path) -> None:
    save_records(questions, Question, run_ab3p(load_gold(gold)))


def run_ab3p(passages: Sequence[GoldPassage]) -> Iterator[Question]:
    if importlib.util.find_spec("pyab3p") is None:
        raise LitmineError(
            "The Ab3P baseline needs pyab3p, which is built only for x86-64 Linux with Python 3.12 "
            "or older. Run `pip install pyab3p` there, or ask for the target `embeddings` alone."
        )
    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(1, context, initializer=_silence_stderr) as child:
        for index, passage in enumerate(passages):
            try:
                found = child.submit(_definitions, passage.text).result()
            except BrokenProcessPool:
                raise LitmineError(
                    f"Ab3P crashed on document {passage.document}. Very long tokens do this: "
                    "shorten them or take the document out of the gold set."
                ) from None
            for short, long in found:
                yield Question(index, *short, *long)


@cache
def ab3p_engine() -> Any:
    import pyab3p

    return pyab3p.Ab3p()


def _silence_stderr() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def _definitions(text: str) -> list[tuple[Span, Span]]:
    encoded = text.encode()
    found = []
    for pair in ab3p_engine().get_abbrs(text):
        reported = len(encoded[: pair.short_form_offset].decode(errors="ignore"))
        found.append(locate(text, pair.short_form, pair.long_form, reported))
    return found


def locate(text: str, short: str, long: str, reported_start: int) -> tuple[Span, Span]:
    """Find Ab3P's strings in the text.

    Ab3P alters white space, and its offsets are wrong after a double space. So the reported place
    is used if the short form stands there, and otherwise the two forms that stand closest.
    """
    shorts, longs = _occurrences(text, short), _occurrences(text, long)
    shorts = [span for span in shorts if span[0] == reported_start] or shorts
    places = [(a, b) for a in shorts for b in longs if a[1] <= b[0] or b[1] <= a[0]]
    if not places:
        raise LitmineError(f"Ab3P gave {short!r} for {long!r}, which its input does not hold.")
    return min(places, key=lambda pair: max(pair[0][0] - pair[1][1], pair[1][0] - pair[0][1]))


def _occurrences(text: str, form: str) -> list[Span]:
    # Ab3P also turns underscores into hyphens.
    letters = ("[-_]" if char == "-" else re.escape(char) for char in "".join(form.split()))
    pattern = r"\s*".join(letters)
    return [match.span(1) for match in re.finditer(f"(?=({pattern}))", text)]
