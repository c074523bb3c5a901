"""Calling the package function that a rule names in `params.call`.

The rule's named inputs, outputs and other params are its keyword arguments. Wildcards, `threads`
and `gpu` are passed if it asks for them. Its annotations turn strings into paths and numbers.
Two params are special: `arguments` is a dict of further arguments, and `trigger` is not passed.
"""

import importlib
import inspect
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import validate_call

from litmine.errors import LitmineError, terminal_notices
from litmine.files.receipts import receipt

log = logging.getLogger("litmine")


def perform(job: Any) -> bool:
    """Say whether the job succeeded. A fault in the user's input has then been shown."""
    path = Path(job.log[0])
    with _logging_to(path):
        try:
            with receipt(path, job.rule, [*map(str, job.input)], [*map(str, job.output)]):
                _call(job)
        except (LitmineError, OSError) as error:
            log.error("error: %s", error)
            return False
        log.info("Done")
    return True


@contextmanager
def _logging_to(path: Path) -> Iterator[None]:
    """Everything goes to the job's log; notices and errors go to the terminal too."""
    terminal, file = terminal_notices(), logging.FileHandler(path, "w")
    file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    log.setLevel(logging.INFO)
    log.addHandler(terminal)
    logging.root.addHandler(file)
    try:
        yield
    finally:
        log.removeHandler(terminal)
        logging.root.removeHandler(file)
        file.close()


def _call(job: Any) -> None:
    arguments = {**dict(job.input.items()), **dict(job.output.items()), **dict(job.params.items())}
    module, name = arguments.pop("call").split()[0].split(":")
    arguments |= arguments.pop("arguments", {})
    arguments.pop("trigger", None)
    function = getattr(importlib.import_module(module), name)
    offered = {**dict(job.wildcards.items()), "threads": job.threads}
    offered["gpu"] = job.resources.get("gpu", 0)
    wanted = inspect.signature(function).parameters
    validate_call(function)(**{key: offered[key] for key in offered if key in wanted} | arguments)
