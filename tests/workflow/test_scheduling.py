"""What the rules ask of one machine and of a cluster."""

import re
import subprocess
import sys

import pytest

import tiny

# Each job waits a while for the other to start, and writes how many it then sees at work.
TWO_JOBS = f"""
import sys
sys.path.append("{tiny.ROOT}/workflow")
from calls import share_one_gpu
onstart: share_one_gpu(workflow)
rule all:
    input: "a", "b"
rule model:
    output: "{{name}}"
    resources: gpu=1
    shell: "touch {{output}}.on; sleep 1; ls *.on | wc -l > {{output}}; sleep 1; rm {{output}}.on"
"""


def snakemake(folder, *arguments):
    command = [sys.executable, "-m", "snakemake", *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize(
    ("options", "at_once"),
    [("--resources mem_mb=9000 --jobs 2", 1), ("--profile site", 2)],
)
def test_one_job_has_the_gpu_unless_the_user_or_site_has_more(tmp_path, options, at_once):
    (tmp_path / "Snakefile").write_text(TWO_JOBS)
    (tmp_path / "site").mkdir()
    (tmp_path / "site/config.yaml").write_text("resources: {gpu: 8}\n")
    ours = ("--cores", 2, "--workflow-profile", tiny.ROOT / "profiles/default")
    snakemake(tmp_path, *ours, *options.split())
    assert max(int((tmp_path / name).read_text()) for name in "ab") == at_once


def test_slurm_jobs_fit_the_nodes_and_gpu_jobs_can_have_their_own_partition(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", tiny.program(tmp_path, "sinfo", "main 2\nmain 4\nwide 64"))
    profile = (tiny.ROOT / "profiles/slurm/config.yaml").read_text()
    (tmp_path / "config.v9+.yaml").write_text(re.sub("(?m)^## |^executor: slurm", "", profile))
    plan = snakemake(
        tmp_path,
        *("all", "recipe", "discovery", "results/small/models/pretrained.json", "--dry-run"),
        *("--snakefile", tiny.ROOT / "Snakefile", "--workflow-profile", tmp_path),
        *("--config", "preset=small"),
    )
    assert set(re.findall(r"threads: (\d+)", plan)) == {"4"}
    requests = re.findall(r"resources: .*", plan)
    assert sum("gpu=1" in request for request in requests) > 6
    assert all(("gpu=1" in each) == ("slurm_partition=gpu" in each) for each in requests)
