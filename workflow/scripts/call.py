"""Perform a rule's job in a process of its own."""

import os
import sys
from pathlib import Path
from typing import Any

# Snakemake itself limits OpenMP and BLAS.
THREAD_VARIABLES = ("NUMBA_NUM_THREADS", "RAYON_NUM_THREADS")


def main(job: Any) -> None:
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, str(job.threads)))
    # A conda environment holds the libraries, but not a checkout's own package.
    workflow = Path(job.scriptdir).resolve().parent
    sys.path += [str(workflow), str(workflow.parent / "src")]
    from jobs import perform

    sys.exit(not perform(job))


main(snakemake)  # noqa: F821 - Snakemake defines it
