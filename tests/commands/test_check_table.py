"""The table of every check. An hour is more than any of these needs, so no answer depends on the machine's load."""

import json
import re
import shlex
import signal
import subprocess

import pytest
from helpers import GAPSIM, gapsim
from small_scripts import CATCH_UP, SLEEPER, graph_script, saved

AMPLE = ["--max-time", "1h"]

# Its configurations would take days, since its guard is slow and reads all of each.
ENDLESS = graph_script(
    "x = 400",
    "(function() local sum = near[1].x + near[2].x for i = 1, 200000 do sum = sum + i end return sum < me.x end)()",
    "x = 0",
)


def table(*arguments, status):
    return json.loads(gapsim("check", *arguments, "--json", *AMPLE, status=status).stdout)


@pytest.mark.slow
def test_every_check_has_a_row_with_its_command():
    text = gapsim("check", "dijkstra-3", "--nodes", 3, *AMPLE, status=1).stdout
    lines = [line for line in text.splitlines() if "gapsim check" in line]
    assert len(lines) == 13
    for line in lines:
        gapsim(*shlex.split(line[line.index("gapsim check") :])[1:], status=1 if "FAILS" in line else 0)


@pytest.mark.slow
def test_the_repaired_ring_fails_only_where_links_reorder():
    rows = table("ssrmin-fresh", "--nodes", 3, status=1)
    assert [row.get("order") for row in rows if row["holds"] is False] == ["any", "any"]
    assert [row["holds"] for row in rows if row.get("order") == "fifo"] == [True]


def test_every_graph_has_the_rows_of_one_graph():
    alone = table("matching", "--nodes", 3, status=1)
    rows = table("matching", "--nodes", 3, "--topology", "all", status=1)
    assert len(rows) == len(alone) == 13 and {row["graphs"] for row in rows} == {4}
    assert "no tokens and no `safe`" in gapsim("check", "matching", "--nodes", 3, *AMPLE, status=1).stdout
    assert all(row["holds"] is False for row, own in zip(rows, alone) if own["holds"] is False)


def test_time_outs_and_a_crash_are_rows_for_a_script_that_reads_present():
    *others, expiring, crashing = table(saved(SLEEPER), "--nodes", 3, status=1)
    assert [(row["timeouts"], row["crashes"], row["holds"]) for row in (expiring, crashing)] == [
        ("any", 0, False),
        ("any", 1, False),
    ]
    assert all(row["holds"] for row in others)
    for row in (others[7], expiring, crashing):
        gapsim(*shlex.split(row["command"])[1:], status=0 if row["holds"] else 1)
    assert len(table(saved(SLEEPER.replace("not near[1].present", "false")), "--nodes", 3, status=0)) == 13


def test_a_row_whose_search_cannot_end_says_how_far_it_came():
    text = gapsim("check", "rota", "--nodes", 3, "--max-memory", "2M", *AMPLE, status=3).stdout
    assert re.search(r"time-outs, 1 crash +undecided past \d+ moves? ", text) and "holds" not in text


def test_a_row_that_no_check_takes_says_why():
    rows = table(saved(CATCH_UP), "--nodes", 3, status=3)
    assert [row["holds"] for row in rows] == [True] * 6 + [None] + [True] * 5 + [None]
    assert all("a counter that grows" in row["not_checked"] for row in (rows[6], rows[12]))
    [fair] = [row for row in table("herman", "--nodes", 3, status=1) if row.get("fair")]
    assert "randomized" in fair["not_checked"]


def test_a_check_that_is_too_large_says_so_and_the_rest_go_on():
    text = gapsim("check", "dijkstra-k", "--nodes", 3, "--max-memory", "2K", *AMPLE, status=3).stdout
    assert "holds" in text and "not checked: too large" in text and "Too large: " in text


def test_a_row_that_would_take_days_runs_out_of_time_and_the_rest_go_on():
    restless = ENDLESS.replace("sum < me.x", "sum > me.x").replace("x = 0", "x = (me.x + 1) % 400")
    restless = restless.replace("reads =", "legitimate = function() return true end, reads =")
    text = gapsim("check", saved(restless), "--nodes", 3, "--max-time", "200ms", status=3).stdout
    assert text.count("not checked: ") + text.count("undecided past") == 13
    assert text.count("not checked: out of time") >= 6
    assert "--max-time" in gapsim("check", "mine.lua", "--model", "read-write", *AMPLE, status=2).stderr


def test_a_row_is_printed_before_the_next_is_done():
    slow_on_four = ENDLESS.replace("size = 400", "size = function(_, net) return net.n == 3 and 2 or 100 end")
    script = slow_on_four.replace("return sum < me.x", "return me.x > 0").replace("reads =", "silent = true, reads =")
    command = [GAPSIM, "check", saved(script), "--nodes", "3..4", *AMPLE]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        lines = [process.stdout.readline() for _ in range(2 + 13)]
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130 and all("holds" in line for line in lines[2:])
