"""What is left, and what is said, when a command or one of its processes is killed."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from litmine import find_abbreviations

COMMAND = str(Path(sys.executable).with_name("litmine"))
ROW = json.dumps({"text": "Mean heart rate (HR) fell in the rats. " * 20}) + "\n"


def until(found):
    deadline = time.monotonic() + 120
    while not (result := found()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def descendants(run, pattern=""):
    found = []
    for child in psutil.Process(run.pid).children(recursive=True):
        with suppress(psutil.Error):
            line = " ".join(child.cmdline())
            found += [child] * (pattern in line and " -c " not in line)
    return found


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def start(*arguments, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    return subprocess.Popen([COMMAND, *arguments], text=True, **pipes, **options)


@pytest.fixture
def finding():
    """It has started its workers, and waits for more input."""
    find_abbreviations(ROW)  # Compiling would print a notice.
    with start("abbreviations", "-", "--jobs", "2") as run:
        run.stdin.write(ROW * 2500)
        run.stdin.flush()
        until(lambda: len(descendants(run)) == 2)
        yield run


@pytest.fixture
def mining(tmp_path):
    """It is in its first job, in a process of its own. Its home cannot be written to."""
    (tmp_path / "corpus.jsonl").write_text(ROW * 3000)
    (tmp_path / "home").touch()
    environment = os.environ | {"HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": ""}
    with start("mine", "corpus.jsonl", "--out", "out", cwd=tmp_path, env=environment) as run:
        until(lambda: descendants(run, "call.py"))[0].suspend()
        yield run


@pytest.mark.parametrize("command", ["finding", "mining"])
def test_children_end_with_their_parent(command, request):
    run = request.getfixturevalue(command)
    children = descendants(run)
    run.kill()
    assert until(lambda: all(map(is_gone, children)))


def test_a_killed_worker_is_named(finding):
    descendants(finding)[0].kill()
    said = finding.communicate(ROW * 2500)[1]
    assert said.startswith("litmine: error: A worker was killed")
    assert len(said.splitlines()) == 1


def test_a_killed_job_is_named(mining):
    descendants(mining, "call.py")[0].kill()
    for job in descendants(mining, "call.py"):
        with suppress(psutil.NoSuchProcess):
            job.resume()
    said = mining.communicate()[1]
    assert said.startswith("litmine: error: The step ")
    assert "was killed" in said


def test_the_version_is_printed():
    assert subprocess.check_output([COMMAND, "--version"], text=True).startswith("litmine 0.")
