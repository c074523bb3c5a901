"""Starting the workflow from any folder. This is the only module that knows of Snakemake."""

import os
import re
import signal
import sys
import tempfile
from pathlib import Path
from typing import IO, NoReturn

from litmine.cli.tether import tethered
from litmine.errors import KILLED, LitmineError, require_extra
from litmine.mining.folder import WORK
from litmine.views.terminal import step_bar

SNAKEMAKE = (sys.executable, "-m", "snakemake")
PROFILE_OPTION = "--workflow-profile"
PAIR_OPTIONS = ("--config", "-C", "--resources", "--res", "--set-resources", "--set-threads")
# On a cluster, Snakemake is interrupted first, so that it cancels the jobs that it submitted.
CLUSTER_GRACE_SECONDS = 60
_STEPS = re.compile(r"(\d+) of (\d+) steps")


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


def run_mining(
    folder: Path,
    cores: int | None,
    profile: Path | None,
    flags: list[str],
    lock: IO[str],
    is_small: bool,
) -> None:
    """Run the mining rules in `folder`. Show their notices, and keep Snakemake's in a log."""
    command = [*SNAKEMAKE, "publish", "--snakefile", str(workflow_root() / "workflow/mine.smk")]
    command += ["--nolock", "--rerun-incomplete", "--nocolor", *flags]
    # Rules declare their versions. Whether a job had a process of its own must rerun nothing.
    command += ["--rerun-triggers", "mtime", "params", "input"]
    command += [PROFILE_OPTION, str(profile)] if profile else ["--scheduler", "greedy"]
    command += ["--cores", str(cores or "all")] if cores or not profile else []
    environment = _with_writable_cache((folder / WORK / "cache").resolve())
    if is_small and not profile:
        # Each job takes this one resource, so that their logs do not mix.
        command += ["--force-use-threads", "--default-resources", "turn=1", "--resources", "turn=1"]
        environment["LITMINE_IN_PROCESS"] = "1"
    log, grace = folder / WORK / "snakemake.log", CLUSTER_GRACE_SECONDS if profile else 0
    with (
        log.open("w", encoding="utf-8", buffering=1) as kept,
        tethered(command, folder, environment, lock, grace) as run,
        step_bar() as show_steps,
    ):
        for line in run.stdout or ():
            kept.write(line)
            if line.startswith("litmine: "):
                sys.stderr.write(line)
            elif steps := _STEPS.match(line):
                show_steps(int(steps[1]), int(steps[2]))
    if run.returncode:
        said, resume = log.read_text(encoding="utf-8"), "The same command goes on from here."
        if "litmine: error:" in said:
            sys.exit(f"litmine: Stopped. {resume}")
        raise LitmineError(f"{_cause(said, run.returncode)} {resume} The log is {log}.")


def _with_writable_cache(spare: Path) -> dict[str, str]:
    """Snakemake insists on a cache in the user's home. Models already there stay in use."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    try:
        (cache / "snakemake").mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache / "snakemake").close()
    except OSError:
        return {"HF_HOME": str(cache / "huggingface"), **os.environ, "XDG_CACHE_HOME": str(spare)}
    return dict(os.environ)


def _cause(said: str, status: int) -> str:
    rule = re.search(r"^Error in rule (\w+)", said, re.M)
    step = f"The step {rule[1]}" if rule else "The run"
    if status == -signal.SIGKILL or re.search(r"SIGKILL|exit status 137|^MemoryError", said, re.M):
        return f"{step} {KILLED}"
    errors = re.findall(r"^[\w.]*Error: .+|died with <Signals.*", said, re.M)
    last = said.strip().rpartition("\n")[2] or f"status {status}"
    return f"{step} failed: {(errors[0] if errors else last)[:300].rstrip('.')}."


def profile_folder(name: str) -> Path:
    """A user's own folder, or else one of the profiles that come with litmine."""
    for folder in (Path(name), workflow_root() / name, workflow_root() / "profiles" / name):
        if any(folder.glob("*.yaml")):
            return folder.resolve()
    raise LitmineError(f"There is no profile {name}. Give slurm, cluster or a profile's folder.")
