"""What a script may ask for itself: conditions that recur, and rules with priority. And tables over sizes."""

import csv
import json
from pathlib import Path

import pytest
from helpers import check, gapsim, replays, rows, script, summary, write
from small_scripts import graph_script, saved

LINE = ["--topology", "line"]
RECURS = """legitimate = function() return true end, may_rest = true, recurs = {
  { name = "awake", holds = function(me) return me.asleep == 0 end },
  { name = "asleep", holds = function(me) return me.asleep == 1 end } },"""
MODELS = [["state-reading", "--fair"], ["message-passing"], ["message-passing", "--with-hold", "--crashes", 1]]


def dozing(guard):
    return saved(graph_script("asleep = 2", guard, "asleep = 1 - me.asleep", RECURS))


@pytest.mark.parametrize("model", [*MODELS, ["read-write"]], ids=str)
def test_a_condition_that_one_node_stops_meeting_does_not_recur(model):
    assert check(dozing("true"), 2, *model, *LINE)["recurs"] == {"awake": True, "asleep": True}
    found = check(dozing("me.id == 0 or me.asleep == 1"), 2, *model, *LINE, "--out", "o", status=1)
    assert found["recurs"] == {"awake": True, "asleep": False}
    gapsim("report", "o")
    assert all("ode 1 never meets `asleep`" in Path("o", name).read_text() for name in ("check.txt", "report.html"))


def test_a_condition_does_not_recur_where_the_network_stops_or_the_daemon_is_unfair():
    assert check(dozing("me.asleep == 0"), 2, "state-reading", *LINE, status=1)["recurs"]["awake"] is False
    assert check("mine.lua", 2, "message-passing", *LINE, "--out", "o", status=1)["starves_of"] == "awake"
    assert replays("o")["moves"] == 1
    assert check(dozing("true"), 2, "state-reading", *LINE, status=1)["recurs"] == {"awake": False, "asleep": False}


def test_a_condition_is_left_open_where_the_search_does_not_end():
    for flags, status in ((["--random", 3], 3), (["--moves", 1], 0)):
        found = check(dozing("true"), 3, "message-passing", *flags, status=status)
        assert found["recurs"] == {"awake": None, "asleep": None}


def test_a_condition_must_recur_on_every_graph():
    found = check(dozing("#near < 2 or me.asleep == 1"), 3, *MODELS[0], "--topology", "all", status=1)
    assert found["recurs"] == {"awake": True, "asleep": False}


def test_a_run_names_the_nodes_that_never_met_a_condition():
    scenario = {"algorithm": dozing("me.id % 2 == 0"), "nodes": 4, "duration": "1s"}
    for engine in ("simgrid", "native"):
        assert summary(scenario, "--engine", engine)["never_met"] == {"awake": [], "asleep": [1, 3]}
    said = gapsim("run", write(scenario), "--summary-only").stdout
    assert '"asleep" should recur, but 2 nodes (1, 3) never met it' in said


def test_priority_takes_away_a_loop_that_overlapping_guards_made():
    text = """return { name = "mine", reads = "neighbours", silent = true, variables = { { name = "x", size = 3 } },
      rules = { { name = "reset", guard = function(me) return me.x > 0 end, action = function() return { x = 0 } end },
        { name = "spin", guard = function(me) return me.x > 0 end, action = function(me) return { x = 3 - me.x } end } } }"""
    assert check(saved(text), 2, "state-reading", *LINE, status=1)["convergence"] is False
    found = check(saved(text.replace("silent", "priority = true, silent")), 2, "state-reading", *LINE)
    assert (found["worst_case_moves"], found["rules_never_enabled"]) == (2, [2])
    assert "several_rules_enabled" not in found


@pytest.mark.parametrize("k, values", [("n-1", [2, 3]), ("2n - 1", [5, 7]), ("(n+1)//2*2", [4, 4]), ("n^2", [9, 16])])
def test_k_may_be_arithmetic_in_n(k, values):
    command = ["check", "dijkstra-k", "--nodes", "3..4", "--k", k, "--model", "state-reading", "--daemon", "central"]
    table = list(csv.DictReader(gapsim(*command, "--format", "csv").stdout.splitlines()))
    assert [(int(row["nodes"]), int(row["k"])) for row in table] == list(zip([3, 4], values))
    assert all(row["holds"] == "true" and int(row["worst_case_steps"]) > 0 for row in table)


def test_arithmetic_takes_n_from_the_network_and_refuses_what_is_no_whole_number():
    star = ["--topology", '{"edges": [[0, 1], [0, 2], [0, 3]]}', "--model", "message-passing", "--moves", 0, "--json"]
    found = json.loads(gapsim("check", "rota", *star, "--parameter", "watchers=n/2").stdout)
    assert found["parameters"] == {"watchers": 2}
    for k in ("n/2", "n/0", "n+", "m+1", "n--1", "os.exit()"):
        assert "--k" in gapsim("check", "dijkstra-k", "--nodes", 3, "--k", k, status=2).stderr


def test_a_range_of_sizes_is_saved_with_each_of_its_checks():
    command = ["check", script(), "--model", "message-passing", "--out", "o", "--nodes"]
    for _ in range(2):
        printed = gapsim(*command, "3..5", status=1).stdout
    assert printed == Path("o/checks.txt").read_text() and "tabular" in Path("o/checks.tex").read_text()
    assert [row["nodes"] for row in rows("o/checks.csv")] == ["3", "4", "5"]
    assert len(json.loads(Path("o/checks.json").read_text())) == 3 and replays("o/rows/2")["gap_time_s"] > 0
    assert "a different result" in gapsim(*command, "3..4", status=2).stderr
    gapsim(*command, "3..4", "--force", status=1)
    assert sorted(path.name for path in Path("o/rows").iterdir()) == ["1", "2"]


def test_a_table_says_what_it_left_open_and_how_nodes_restart():
    flags = ["--nodes", "2..3", *LINE, "--model", "message-passing", "--crashes", 1, "--restart", "never"]
    text = gapsim("check", dozing("true"), *flags).stdout
    assert "1 crash, no restart" in text and "only safety is checked" in text
    bounded = gapsim("check", "mine.lua", *flags[:6], "--moves", 1, "--format", "csv").stdout
    assert "holds for 1 move, recurs undecided" in bounded
