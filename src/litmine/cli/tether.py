"""Running a command so that it, and all that it starts, ends when we do."""

import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

# Its input is a pipe from us, which closes however we end. Its arguments are the command's process
# group, and the seconds that the command gets to tidy up after an interrupt.
WATCHER = """
read -r _
left=$2
[ "$left" -gt 0 ] && kill -INT "$1"
while [ "$left" -gt 0 ] && kill -0 "$1"; do sleep 1; left=$((left - 1)); done
kill -KILL "-$1"
"""


@contextmanager
def tethered(
    command: list[str], folder: Path, environment: dict[str, str], lock: IO[str], grace: int
) -> Iterator["subprocess.Popen[str]"]:
    """All output comes through the process's `stdout`. `lock` is held until nothing is left."""
    with (
        subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            process_group=0,
        ) as run,
        subprocess.Popen(
            ["/bin/sh", "-c", WATCHER, "watcher", str(run.pid), str(grace)],
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            pass_fds=[lock.fileno()],
            process_group=0,
        ) as watcher,
    ):
        # If the command alone is killed, its children would keep its output open.
        threading.Thread(target=_close_after, args=(run, watcher.stdin), daemon=True).start()
        yield run
        run.wait()


def _close_after(run: "subprocess.Popen[str]", pipe: IO[bytes]) -> None:
    run.wait()
    pipe.close()
