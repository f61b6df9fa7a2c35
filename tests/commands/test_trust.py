"""Results that must not be wrong in silence, and work that must stay within bounds."""

import contextlib
import json
import os
import resource
import shlex
import signal
import sqlite3
import subprocess
from pathlib import Path

import pytest
from helpers import GAPSIM, SCENARIOS, gapsim, rows, stored, sweep, texts, wait_for, write

K_STATE = (SCENARIOS / "k-state.lua").read_text()


@pytest.mark.parametrize(
    "keys, words",
    [
        ({"links": {"loss": {"mean": 0.002, "burst_length": 100}}}, "bursts in all"),
        ({"links": {"loss": {"mean": 0.002, "burst_length": "5s"}}}, "bursts in all"),
        ({"links": {"delay": {"distribution": "pareto", "shape": 1.5}}}, "heavy tail"),
        ({"links": {"delay": {"distribution": "lognormal", "sigma": 2}}}, "heavy tail"),
        ({"faults": [{"mean_interval": "1h", "kind": "corrupt", "nodes": "all"}]}, "faults in all"),
    ],
)
def test_a_caution_is_in_the_table_the_figure_and_the_page(keys, words):
    assert words in sweep(vary={"nodes": [3, 4]}, replications=20, **keys).stdout
    assert all(words in row["caution"] for row in rows("s/cells.csv"))
    gapsim("plot", "s"), gapsim("report", "s")
    assert words in " ".join(texts("s/curves.svg")) and words in Path("s/report.html").read_text()


def test_ordinary_cells_have_no_caution():
    sweep(replications=20)
    assert {row["caution"] for row in rows("s/cells.csv")} == {""}


def test_a_figure_is_never_left_cut_short():
    gapsim("run", write(duration="1s"), "--out", "o", "--no-plot")
    gapsim("plot", "o", "--out", "whole.svg")
    limit = max(Path("whole" + ending).stat().st_size for ending in (".gp", ".dat")) + 100
    assert limit < Path("whole.svg").stat().st_size
    done = gapsim(
        "plot",
        "o",
        "--out",
        "short.svg",
        status=3,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert "too large" in done.stderr and not Path("short.svg").exists()


@pytest.mark.parametrize("name", ["'leading", "two''quotes", "'", "100%s %d", "''`touch ran`'"])
def test_any_label_is_drawn_as_it_is(name):
    sweep(vary={"hold": ["1ms", "2ms"]}, name=name)
    gapsim("plot", "s")
    assert name in texts("s/curves.svg")
    for number, file in enumerate((name, "b")):
        Path(f"{file}.lua").write_text(f"{K_STATE}--{number}")
    Path("é").mkdir()
    Path("é/b.lua").write_text(K_STATE)
    labels = [f"{name}.lua", "b.lua", "é/b.lua"]
    sweep(vary={"algorithm": labels, "nodes": [3]}, out="names")
    gapsim("plot", "names", "--x", "algorithm", "--y", "nodes", "--out", "map.svg")
    gapsim("plot", "names", "--x", "nodes", "--out", "key.svg")
    assert set(labels) <= set(texts("map.svg")) & set(texts("key.svg")) and not list(Path().rglob("ran"))


def test_a_percent_sign_in_a_tick():
    sweep(vary={"links.loss": [{"mean": f"{share}%", "burst_length": 4} for share in (10, 20)]})
    gapsim("plot", "s")
    assert "mean 10%" in texts("s/curves.svg")


@pytest.mark.parametrize(
    "values, logarithmic", [([0, 0.001, 0.01, 0.1], True), ([0.001, 0.1], True), ([0, 0.1, 0.2, 0.3], False)]
)
def test_values_that_span_decades_get_a_log_axis(values, logarithmic):
    sweep(vary={"links.loss": values})
    gapsim("plot", "s")
    assert ("set logscale x" in Path("s/curves.gp").read_text()) == logarithmic
    assert {str(value) for value in values} <= set(texts("s/curves.svg"))


@pytest.mark.parametrize("names", [["v1/ring.lua", "v2/ring.lua"], ["円環.lua", "指輪.lua"], ["a b.lua", "a_b.lua"]])
def test_different_values_have_different_labels(names):
    for number, name in enumerate(names):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(f"{K_STATE}--{number}")
    printed = sweep(vary={"algorithm": names}).stdout
    gapsim("merge", "s", "--out", "m", "--no-plot")
    assert [row["algorithm"] for row in rows("m/cells.csv")] == names
    for line in printed.splitlines():
        if line.startswith("  gapsim run"):
            gapsim(*shlex.split(line)[1:], "--summary-only")


def test_a_store_is_one_plain_file_even_if_another_program_has_it_open():
    sweep(replications=2)
    with contextlib.closing(sqlite3.connect("s/sweep.db")) as reader:
        reader.execute("SELECT count(*) FROM runs").fetchall()
        sweep()
        assert reader.execute("SELECT count(*) FROM runs").fetchall() == [(24,)]
        assert reader.execute("PRAGMA journal_mode").fetchall() == [("delete",)]
    assert [name for name in os.listdir("s") if name.startswith(("sweep.db", "."))] == ["sweep.db"]


def test_a_store_is_one_plain_file_even_if_another_program_reads_it_during_the_sweep():
    write(duration="2000s", sweep={"replications": 100_000})
    with subprocess.Popen(
        [GAPSIM, "sweep", "ring.json", "--out", "s", "--no-plot", "--jobs", "1"], stderr=subprocess.DEVNULL
    ) as process:
        wait_for(lambda: stored("s") > 0)
        with contextlib.closing(sqlite3.connect("s/sweep.db", timeout=60)) as reader:
            reader.execute("SELECT count(*) FROM runs").fetchall()
            process.send_signal(signal.SIGINT)
            assert process.wait() == 130
            assert reader.execute("PRAGMA journal_mode").fetchall() == [("delete",)]


def test_a_writer_on_another_machine_keeps_a_sweep_out():
    sweep(replications=2)
    Path("s/.gapsim-lock").mkdir()
    Path("s/.gapsim-lock/holder").write_text("elsewhere 12\n")
    assert "on elsewhere as process 12" in sweep(status=3).stderr and stored("s") == 16
    Path("s/.gapsim-lock/holder").write_text(f"{os.uname().nodename} 12\n")  # Killed here, so its flock is gone.
    sweep()


def with_prelude(code):
    Path("mine.lua").write_text(f"{code}\n{K_STATE}")
    return ["trace", "mine.lua", "--nodes", 3]


def test_pairs_and_lists_act_as_luas_do():
    gapsim(
        *with_prelude(
            """
      local t, seen = { a = 1, b = 2, c = 3 }, ""
      for key in pairs(t) do seen = seen .. key; t.b = nil end
      assert(seen == "ac", seen)
      local list = { 1, 2 }
      table.insert(list, 3, 9); table.insert(list, 1, 7)
      assert(table.remove(list, 2) == 1 and table.remove(list, 4) == nil and table.remove({}) == nil)
      assert(table.concat(list) == "729")"""
        )
    )
    for call in ("insert({1}, 3, 5)", "insert({1}, 0, 5)", "insert({1}, 1.5, 5)", "remove({1}, 3)", "remove({1}, -1)"):
        assert "position out of bounds" in gapsim(*with_prelude(f"table.{call}"), status=2).stderr
    assert "wrong number of arguments" in gapsim(*with_prelude("table.insert({}, 1, 2, 3)"), status=2).stderr


def with_legitimate(body):
    Path("mine.lua").write_text(
        K_STATE.replace("return {", f"return {{ legitimate = function(states, ring) {body} end,", 1)
    )


def test_closure_is_not_claimed_of_nothing():
    with_legitimate("return false")
    command = ["check", "mine.lua", "--nodes", 3, "--model", "state-reading"]
    said = gapsim(*command, status=1).stdout
    assert "No configuration is legitimate" in said and "holds  closure" not in said
    assert json.loads(gapsim(*command, "--json", "--out", "found", status=1).stdout)["closure"] is None
    gapsim("report", "found")


def test_a_saved_check_replays_from_its_own_copy():
    Path("mine.lua").write_text(K_STATE)
    gapsim("check", "mine.lua", "--nodes", 3, "--model", "state-reading", "--out", "found")
    os.remove("mine.lua")
    commands = [line for line in Path("found/check.txt").read_text().splitlines() if "gapsim trace" in line]
    assert len(commands) == 3
    assert all("Legitimate after" in gapsim(*shlex.split(command)[1:]).stdout for command in commands)


def test_a_long_legitimate_hears_sigterm():
    # Unheard, it would end at the limit on instructions, with status 2.
    with_legitimate("while true do end")
    write(algorithm="mine.lua", nodes=300_000)
    with subprocess.Popen(
        [GAPSIM, "run", "ring.json", "--engine", "native", "--out", "o"], stderr=subprocess.DEVNULL
    ) as process:
        wait_for(Path("o").exists)
        process.send_signal(signal.SIGTERM)
    assert process.returncode == 130


def test_the_replay_on_simgrid_is_bounded_under_a_fast_timer():
    said = sweep(vary={"links.loss": [0]}, replications=1, nodes=5, duration="10s", timer={"period": "1us"}).stderr
    assert "SimGrid replayed 20 ms" in said


def test_tables_that_cannot_fit_are_foreseen():
    write(algorithm="dijkstra-k", nodes=5, duration="100d", hold="1ns", links={"delay": "1ns"}, timer={"period": "1us"})
    assert "would take about" in gapsim("run", "ring.json", "--engine", "native", "--out", "o", status=3).stderr
    assert not Path("o").exists()


def peak_megabytes(*arguments, status=0):
    process = subprocess.Popen([GAPSIM, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, ending, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(ending) == status
    return usage.ru_maxrss / 1024


@pytest.mark.skipif(b"__asan_init" in Path(GAPSIM).read_bytes(), reason="the sanitizer keeps freed memory")
@pytest.mark.slow
def test_memory_stays_small():
    base = peak_megabytes("validate", write())
    assert peak_megabytes("validate", write(faults=[{}] * 750_000), status=2) < base + 200
    assert peak_megabytes("trace", "ssrmin", "--nodes", 5, "--steps", 300_000) < base + 60
    write(duration="600s", faults=[{"mean_interval": "1ms", "kind": "crash", "nodes": "all", "for": "1us"}])
    assert peak_megabytes("run", "ring.json", "--engine", "native", "--summary-only") < base + 20


def test_a_huge_count_is_said_briefly():
    assert "gives 1e300 values" in sweep(vary={"links.loss": {"from": 0, "to": 1, "step": 1e-300}}, status=2).stderr
