"""Starting the workflow from any folder. This is the only module that knows of Snakemake."""

import importlib.util
import os
import sys
from pathlib import Path
from typing import NoReturn

from litmine.errors import LitmineError


def workflow_root() -> Path:
    """The copy of the workflow in the wheel, or else the checkout's own."""
    package = Path(__file__).parents[1]
    return package / "_workflow" if (package / "_workflow").is_dir() else package.parents[1]


def run_workflow(arguments: list[str]) -> NoReturn:
    if importlib.util.find_spec("snakemake") is None:
        raise LitmineError(
            "The workflow needs the `workflow` extra. In a clone, run: pip install '.[workflow]'"
        )
    snakefile = str(workflow_root() / "Snakefile")
    os.execv(
        sys.executable, [sys.executable, "-m", "snakemake", "--snakefile", snakefile, *arguments]
    )
