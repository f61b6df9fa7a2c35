"""--slurm against a real one-machine Slurm, which these tests start on loopback and stop again."""

import os
import subprocess
from pathlib import Path

import pytest
from helpers import GAPSIM, gapsim, stored, tables, wait_for, write

from cluster import output

pytestmark = pytest.mark.usefixtures("slurm")
FOLDER = 'it\'s a "sweep" $(touch ran) %j'


def test_a_killed_task_is_all_that_is_resubmitted():
    write(duration="20000s", sweep={"replications": 30, "vary": {"links.loss": [0.1, 0.3]}})
    gapsim("sweep", "ring.json", "--out", "local", "--no-plot")
    command = [
        "sweep",
        "ring.json",
        "--out",
        FOLDER,
        "--slurm",
        "3",
        "--sbatch=--partition=short",
        "--sbatch=--time=10",
    ]
    with subprocess.Popen([GAPSIM, *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        job = next(line for line in process.stderr if line.startswith("Submitted 3 tasks")).split()[-1].rstrip(".")
        os.symlink(f"{FOLDER}/shards/2", "second")
        wait_for(lambda: stored("second") > 0)
        subprocess.run(["scancel", "--signal=KILL", "--batch", f"{job}_2"], check=True)
        assert "missing" in process.stderr.read()
    assert process.returncode == 3 and 0 < stored("second") < 20
    again = gapsim(*command).stderr
    assert "Submitted 1 task " in again
    assert tables(FOLDER) == tables("local")
    assert not list(Path().rglob("ran")) and not Path(FOLDER, "shards").exists()


def test_a_job_outlives_its_gapsim_and_is_found_again():
    write(duration="20000s", sweep={"replications": 40})
    command = ["sweep", "ring.json", "--out", "s", "--slurm", "2"]
    with subprocess.Popen([GAPSIM, *command], stderr=subprocess.PIPE, text=True) as process:
        assert any(line.startswith("Submitted") for line in process.stderr)
        process.kill()
    again = gapsim(*command).stderr
    assert "submitted earlier" in again and "Submitted" not in again and stored("s") == 40


def test_a_hidden_partition_a_throttle_and_a_whole_node():
    write(duration="20000s", sweep={"replications": 40})
    options = [f"--sbatch={each}" for each in ("--partition=secret", "--array=%1", "--exclusive")]
    with subprocess.Popen(
        [GAPSIM, "sweep", "ring.json", "--out", "s", "--slurm", "2", *options],
        env={**os.environ, "SQUEUE_PARTITION": "short"},
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        job = next(line for line in process.stderr if line.startswith("Submitted")).split()[-1].rstrip(".")
        assert "ArrayTaskThrottle=1" in output("scontrol", "show", "job", job)
        wait_for(lambda: output("pgrep", "-f", r"gapsim sweep .* --shard ./2 .* --jobs 2$"))
    assert process.returncode == 0 and stored("s") == 40


def test_slurms_refusal_is_passed_on():
    write(sweep={"replications": 2})
    assert "partition" in gapsim("sweep", "ring.json", "--slurm", 2, "--sbatch=--partition=nowhere", status=3).stderr
