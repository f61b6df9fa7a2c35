import json
import os
import pty
import resource
import signal
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from helpers import GAPSIM, SCENARIOS, gapsim, nanoseconds, rows, snapshot, write

TABLES = {"summary.json", "scenario.json", "timeline.csv", "holdings.csv", "gaps.csv", "final.csv"}


@pytest.mark.parametrize(
    "algorithm", ["dijkstra-k", "dijkstra-k-twin", "dijkstra-3", "dijkstra-4", "ssrmin", "ssrmin-fresh"]
)
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_tables_add_up_to_the_summary(algorithm, seed):
    write(algorithm=algorithm, nodes=2 + seed, seed=seed, hold=f"{5 * (seed - 1)}ms", start="random", duration="5s")
    summary = json.loads(gapsim("run", "ring.json", "--out", "o", "--no-plot", "--json").stdout)
    assert summary == json.loads(Path("o/summary.json").read_text())
    timeline = rows("o/timeline.csv")
    times = [nanoseconds(row["time_s"]) for row in timeline] + [5 * 10**9]
    assert times[0] == 0 and times == sorted(set(times))
    holder_time, token_time, model_gap = Counter(), 0, 0
    for row, start, end in zip(timeline, times, times[1:]):
        holder_time[int(row["holders"])] += end - start
        token_time += int(row["tokens"]) * (end - start)
        model_gap += (end - start) * ((row["holders"] == "0") != (row["true_holders"] == "0"))
    assert holder_time == Counter(dict(enumerate(map(nanoseconds, summary["holder_time_s"]))))
    assert (min(holder_time), max(holder_time)) == (summary["min_holders"], summary["max_holders"])
    assert model_gap == nanoseconds(summary["model_gap_time_s"])
    assert token_time == sum(nanoseconds(row["to_s"]) - nanoseconds(row["from_s"]) for row in rows("o/holdings.csv"))
    gaps = [nanoseconds(row["duration_s"]) for row in rows("o/gaps.csv")]
    assert (len(gaps), sum(gaps), max(gaps, default=0)) == (
        summary["gap_count"],
        nanoseconds(summary["gap_time_s"]),
        nanoseconds(summary["longest_gap_s"]),
    )


def test_the_default_folder_replays_itself():
    text = gapsim("run", SCENARIOS / "stale-acknowledgement.json").stdout
    [folder] = Path("results").glob("stale-acknowledgement-*")
    assert set(os.listdir(folder)) == TABLES | {"timeline.svg", "timeline.gp", "timeline.dat"}
    assert len(text.splitlines()) <= 17
    for words in ("seed 1", "went blind", "Verdict: violated", "stale acknowledgement", "×", str(folder)):
        assert words in text
    gapsim("run", folder / "scenario.json", "--out", "again")
    assert snapshot("again") == snapshot(folder)


def test_a_trivial_answer_is_called_so():
    assert "trivially blind" in gapsim("run", write(algorithm="dijkstra-4"), "--summary-only").stdout
    assert "Every message is lost" in gapsim("run", write(links={"loss": 1}), "--summary-only").stdout
    assert "trivially" not in gapsim("run", write(), "--summary-only").stdout
    assert os.listdir() == ["ring.json"]


def test_strict_fails_on_any_verdict_but_held():
    gapsim("run", SCENARIOS / "paper-figure-13.json", "--summary-only", "--strict")
    gapsim("run", SCENARIOS / "paper-figure-11.json", "--summary-only", "--strict", status=1)
    gapsim("run", write(start="random", duration="1ms"), "--summary-only", "--strict", status=1)


def test_another_result_needs_force_and_other_files_survive_it():
    gapsim("run", write(), "--out", "o")
    first = snapshot("o")
    gapsim("run", "ring.json", "--out", "o", "--no-plot")
    assert "--force" in gapsim("run", "ring.json", "--out", "o", "--seed", 2, status=2).stderr
    assert snapshot("o") == first
    Path("o/notes.txt").write_text("mine")
    gapsim("run", "ring.json", "--out", "o", "--seed", 2, "--force", "--no-plot")
    assert set(os.listdir("o")) == TABLES | {"notes.txt"}
    assert json.loads(Path("o/summary.json").read_text())["seed"] == 2


def test_force_spares_a_users_file_with_one_of_our_names():
    before = Path(write(path="scenario.json")).read_text()
    assert "would be lost" in gapsim("run", "scenario.json", "--out", ".", "--force", status=2).stderr
    assert Path("scenario.json").read_text() == before


def test_without_gnuplot_the_tables_are_kept():
    done = gapsim("run", write(), "--out", "o", status=3, env={"PATH": "/nowhere"})
    assert "gnuplot-nox" in done.stderr and "Verdict" in done.stdout
    assert TABLES <= set(os.listdir("o"))


def test_a_failed_write_leaves_the_earlier_result():
    gapsim("run", write(), "--out", "o")
    before = snapshot("o")
    done = gapsim(
        "run",
        "ring.json",
        "--out",
        "o",
        "--force",
        "--set",
        "duration=60s",
        status=3,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000)),
    )
    assert "cannot write" in done.stderr
    assert snapshot("o") == before and len(os.listdir("o")) == len(before)


@pytest.mark.parametrize("stop, status", [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_long_run_shows_progress_and_stopping_it_loses_nothing(stop, status):
    gapsim("run", write(), "--out", "o")
    before = snapshot("o")
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [GAPSIM, "run", "ring.json", "--out", "o", "--force", "--set", "duration=10d"], stderr=terminal
    ) as run:
        os.close(terminal)
        while b" left" not in os.read(screen, 1000):  # The advice on engines may come first.
            pass
        run.send_signal(stop)
        assert run.wait(30) == status
    os.close(screen)
    assert snapshot("o") == before
    gapsim("run", "ring.json", "--out", "o")
    assert len(os.listdir("o")) == len(before)


@pytest.mark.parametrize("stage", ["clearing", "moving"])
def test_a_commit_that_was_cut_short_is_completed(stage):
    gapsim("run", write(), "--out", "new", "--no-plot", "--seed", 2)
    wanted = snapshot("new")
    Path("o").mkdir()
    if stage == "clearing":
        gapsim("run", "ring.json", "--out", "o")
    else:
        Path("new/gaps.csv").rename("o/gaps.csv")
    Path("new").rename(f"o/.gapsim-{stage}-summary.json")
    gapsim("plot", "o", "--out", "figure.svg")
    assert snapshot("o") == wanted


def test_every_command_gives_examples():
    commands = gapsim("--help").stdout.split("Subcommands:\n")[1].split("\n\n")[0].splitlines()
    names = [line.split()[0] for line in commands if not line.startswith("   ")]
    assert len(names) >= 5
    for name in names:
        assert f"gapsim {name}" in gapsim(name, "--help").stdout.split("Examples:")[1]


def test_force_leaves_a_users_own_inputs():
    gapsim("run", write(), "--out", "o", "--no-plot")
    Path("o/input-notes.txt").write_text("mine")
    gapsim("run", "ring.json", "--out", "o", "--no-plot", "--seed", 2, "--force")
    assert Path("o/input-notes.txt").read_text() == "mine"


def test_jobs_do_not_change_the_files():
    busy = write(
        nodes=9000,
        duration="100ms",
        send="on-receipt",
        start="random",
        links={"loss": 0.1, "delay": {"distribution": "uniform"}},
    )
    for jobs in (1, 2):
        gapsim("run", busy, "--engine", "native", "--jobs", jobs, "--no-plot", "--out", jobs)
    assert snapshot("1") == snapshot("2")
    assert (
        gapsim("run", busy, "--engine", "native", "--jobs", 3, "--json", "--summary-only").stdout
        == Path("1/summary.json").read_text()
    )
    assert "--engine native" in gapsim("run", write(), "--jobs", 2).stderr
