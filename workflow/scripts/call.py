"""Call the package function that a rule names in `params.call`.

The rule's named inputs, outputs and other params are its keyword arguments. Wildcards, `threads`
and `gpu` are passed if it asks for them. Its annotations turn strings into paths and numbers.
Two params are special: `arguments` is a dict of further arguments, and `trigger` is not passed.
"""

import importlib
import inspect
import logging
import os
import sys
from pathlib import Path
from typing import Any

from pydantic import validate_call

# Snakemake itself limits OpenMP and BLAS.
THREAD_VARIABLES = ("NUMBA_NUM_THREADS", "RAYON_NUM_THREADS")


def start_logging(path: str) -> None:
    """Everything goes to the job's log; notices and errors go to the terminal too."""
    from litmine.errors import terminal_notices

    logging.getLogger("litmine").addHandler(terminal_notices())
    logging.basicConfig(filename=path, filemode="w", format="%(asctime)s %(message)s")
    logging.getLogger("litmine").setLevel(logging.INFO)


def run(job: Any) -> None:
    arguments = {**dict(job.input.items()), **dict(job.output.items()), **dict(job.params.items())}
    module, name = arguments.pop("call").split()[0].split(":")
    arguments |= arguments.pop("arguments", {})
    arguments.pop("trigger", None)
    function = getattr(importlib.import_module(module), name)
    offered = {**dict(job.wildcards.items()), "threads": job.threads}
    offered["gpu"] = job.resources.get("gpu", 0)
    wanted = inspect.signature(function).parameters
    validate_call(function)(**{key: offered[key] for key in offered if key in wanted} | arguments)


def main(job: Any) -> None:
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, str(job.threads)))
    # A conda environment holds the libraries, but not a checkout's own package.
    sys.path.append(str(Path(job.scriptdir).resolve().parents[1] / "src"))
    from litmine.errors import LitmineError
    from litmine.files.receipts import receipt

    start_logging(job.log[0])
    log = logging.getLogger("litmine")
    try:
        with receipt(Path(job.log[0]), job.rule, [*map(str, job.input)], [*map(str, job.output)]):
            run(job)
    except (LitmineError, OSError) as error:
        log.error("error: %s", error)
        sys.exit(1)
    log.info("Done")


main(snakemake)  # noqa: F821 - Snakemake defines it
