"""Starting the workflow from any folder. This is the only module that knows of Snakemake."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

from litmine.errors import LitmineError, require_extra

SNAKEMAKE = (sys.executable, "-m", "snakemake")
PROFILE_OPTION = "--workflow-profile"
PAIR_OPTIONS = ("--config", "-C", "--resources", "--res", "--set-resources", "--set-threads")


def workflow_root() -> Path:
    """The copy of the workflow in the wheel, or else the checkout's own."""
    package = Path(__file__).parents[1]
    return package / "_workflow" if (package / "_workflow").is_dir() else package.parents[1]


def run_workflow(arguments: list[str]) -> NoReturn:
    require_extra("The workflow", "snakemake")
    arguments = [
        str(profile_folder(argument))
        if before == PROFILE_OPTION and argument != "none"
        else argument
        for before, argument in zip(["", *arguments], arguments, strict=False)
    ]
    snakefile = str(workflow_root() / "Snakefile")
    os.execv(sys.executable, [*SNAKEMAKE, "--snakefile", snakefile, *targets_first(arguments)])


def targets_first(arguments: list[str]) -> list[str]:
    """After an option that takes any number of NAME=VALUE pairs, a target would be read as one."""
    targets: list[str] = []
    others: list[str] = []
    option = ""
    for argument in arguments:
        option = argument if argument.startswith("-") else option
        is_target = option in PAIR_OPTIONS and argument != option and "=" not in argument
        (targets if is_target else others).append(argument)
    return targets + others


def run_mining(folder: Path, cores: int | None, profile: Path | None, afresh: bool) -> bool:
    """Run the mining rules in `folder`, which the caller has locked; say if they succeeded."""
    command = [*SNAKEMAKE, "publish", "--snakefile", str(workflow_root() / "workflow/mine.smk")]
    command += ["--nolock", "--rerun-incomplete", "--quiet", "all", *["--forceall"] * afresh]
    # Snakemake announces any profile, even when quiet, so a local run goes without one.
    command += [PROFILE_OPTION, str(profile)] if profile else ["--scheduler", "greedy"]
    command += ["--cores", str(cores or "all")] if cores or not profile else []
    return subprocess.run(command, cwd=folder, stdout=sys.stderr, check=False).returncode == 0


def profile_folder(name: str) -> Path:
    """A user's own folder, or else one of the profiles that come with litmine."""
    for folder in (Path(name), workflow_root() / name, workflow_root() / "profiles" / name):
        if any(folder.glob("*.yaml")):
            return folder.resolve()
    raise LitmineError(f"There is no profile {name}. Give slurm, cluster or a profile's folder.")
