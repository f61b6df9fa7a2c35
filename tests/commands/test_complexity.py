"""Worst steps, moves and rounds. The figures come from a separate implementation."""

import json
from pathlib import Path

import pytest
from helpers import SCENARIOS, check, gapsim, script, summary

COSTS = ("steps", "moves", "rounds")
CENTRAL = ("central", "locally-central")


def worst(found):
    return tuple(found[f"worst_case_{cost}"] for cost in COSTS)


def attained(found, cost, *instance):
    """What the run that the check gives for that cost comes to, when it is traced."""
    run = found["worst_case" if cost == "steps" else f"worst_case_for_{cost}"]
    topology = ["--topology", json.dumps({"edges": run["edges"]})] if "edges" in run else []
    text = gapsim(
        "trace",
        *instance,
        *topology,
        "--daemon",
        found["daemon"],
        "--start",
        run["start"],
        "--schedule",
        run["schedule"],
    ).stdout
    words = text[text.index("Legitimate after") :].replace(",", "").split()
    return int(words[[word.rstrip("s.") for word in words].index(cost[:-1]) - 1])


@pytest.mark.parametrize(
    "name, topology, nodes, daemons, expected",
    [
        ("colouring", "line", 4, CENTRAL, (3, 3, 1)),
        ("colouring", "line", 4, ["distributed"], (None, None, None)),
        ("independent-set", "line", 4, CENTRAL, (4, 4, 2)),
        ("independent-set", "line", 4, ["distributed"], (None, None, None)),
        ("matching", "line", 4, CENTRAL, (6, 6, 3)),
        ("matching", "line", 4, ["distributed"], (7, 8, 3)),
        ("bfs-tree", "line", 4, CENTRAL, (10, 10, 3)),
        ("bfs-tree", "line", 4, ["distributed"], (10, 12, 3)),
        ("unison", "line", 4, [*CENTRAL, "distributed"], (33, 33, 7)),
        ("dijkstra-k", "ring", 3, CENTRAL, (2, 2, 1)),
        ("dijkstra-k", "ring", 3, ["distributed", "synchronous"], (3, 8, 3)),
        ("dijkstra-k", "ring", 4, CENTRAL, (13, 13, 5)),
        ("dijkstra-k", "ring", 4, ["distributed"], (13, 17, 5)),
        ("dijkstra-k", "ring", 4, ["synchronous"], (5, 17, 5)),
        ("matching", "all", 4, ["central"], (10, 10, 4)),
        ("bfs-tree", "all", 4, ["distributed"], (11, 13, 3)),
        ("colouring", "all", 4, ["distributed"], (None, None, None)),
    ],
)
def test_the_worst_cases_and_runs_that_attain_them(name, topology, nodes, daemons, expected):
    for daemon in daemons:
        found = check(
            name, nodes, "state-reading", "--topology", topology, "--daemon", daemon, status=0 if expected[0] else 1
        )
        assert worst(found) == expected and found.get("graphs") == (38 if topology == "all" else None)
        instance = (name, "--nodes", nodes, *([] if topology == "all" else ["--topology", topology]))
        assert not expected[0] or tuple(attained(found, cost, *instance) for cost in COSTS) == expected


def test_a_range_of_sizes_gives_a_table():
    arguments = ("check", "dijkstra-k", "--nodes", "3..6", "--model", "state-reading")
    found = json.loads(gapsim(*arguments, "--json").stdout)
    assert [(row["nodes"], row["worst_case_rounds"]) for row in found] == [(n, 2 * n - 3) for n in range(3, 7)]
    assert "distributed daemon & holds & 4 & 13 & 17 & 5 \\\\" in gapsim(*arguments, "--format", "latex").stdout


@pytest.mark.slow
def test_every_graph_is_counted_saved_and_shown(page):
    sizes = json.loads(
        gapsim(
            "check",
            "independent-set",
            "--nodes",
            "3..5",
            "--topology",
            "all",
            "--model",
            "state-reading",
            "--daemon",
            "central",
            "--json",
        ).stdout
    )
    assert [size["graphs"] for size in sizes] == [4, 38, 728]
    found = check("bfs-tree", 4, "state-reading", "--topology", "all", "--out", "o")
    alone = check("bfs-tree", 4, "state-reading", "--topology", json.dumps({"edges": found["worst_graph"]}))
    assert alone["worst_case_steps"] == found["worst_case_steps"]
    page.open("o")
    assert "38 connected graphs" in page["body"].text and "In moves, the worst case takes 13" in page["body"].text


def test_a_fair_daemon_converges_exactly_where_rounds_are_bounded():
    # An unfair daemon moves the others for ever, and never node 0.
    Path("spin.lua").write_text(
        """return { name = "spin", reads = "neighbours", variables = { { name = "x", size = 2 } },
        legitimate = function(states) return states[0].x == 1 end,
        rules = { { name = "flip", guard = function(me) return me.id > 0 or me.x == 0 end,
                    action = function(me) return { x = 1 - me.x } end } } }"""
    )
    unfair = check("spin.lua", 3, "state-reading", status=1)
    fair = check("spin.lua", 3, "state-reading", "--fair", status=1)  # Node 0 starves once it is legitimate.
    assert (unfair["convergence"], fair["convergence"]) == (False, True) and worst(unfair) == worst(fair) == (
        None,
        None,
        1,
    )
    loop = check("colouring", 4, "state-reading", "--fair", status=1)
    assert not loop["convergence"] and loop["failures"]["convergence"]["schedule"]


@pytest.mark.parametrize("cost, words", [("steps", "13 steps"), ("moves", "17 moves"), ("rounds", "5 rounds")])
def test_a_worst_trace_says_what_it_maximizes(cost, words):
    arguments = () if cost == "steps" else ("--maximize", cost)
    text = gapsim("trace", "dijkstra-k", "--nodes", 4, "--daemon", "distributed", "--pick", "worst", *arguments).stdout
    assert words in text and f"maximizes {cost}" in text


def test_a_locally_central_daemon_moves_no_two_neighbours():
    arguments = ("trace", "colouring", "--nodes", 4, "--daemon", "locally-central", "--start", "0 0 0 0")
    assert "together with a neighbour" in gapsim(*arguments, "--schedule", "0+1", status=2).stderr
    assert "Legitimate after 1 step" in gapsim(*arguments, "--schedule", "0+2").stdout
    run = summary(
        {
            "model": "state-reading",
            "algorithm": "colouring",
            "nodes": 200,
            "start": "random",
            "daemon": "locally-central",
        }
    )
    assert run["converged"] and run["steps"] < run["moves"] <= 200


@pytest.mark.parametrize("nodes", [3, 4])
def test_read_write_atomicity_needs_k_of_2n_minus_1(nodes):
    found = check("dijkstra-k", nodes, "read-write", "--k", 2 * nodes - 1, status=1)
    assert (found["convergence"], found["failure"]) == (True, "gap")  # Until the next node reads, nobody holds.
    assert not check("dijkstra-k", nodes, "read-write", "--k", 2 * nodes - 2, "--out", "o", status=1)["convergence"]
    gapsim("report", "o")
    assert "not-stabilized" in gapsim("run", "o/counterexample.json", "--json", "--summary-only").stdout


def test_a_counter_is_followed_beyond_its_size_and_no_cap_makes_a_loop():
    found = check(
        SCENARIOS / "shortest-paths.lua", 3, "state-reading", "--topology", '{"edges": [[0, 1, 50], [1, 2, 1]]}'
    )
    assert found["correct"] and found["beyond_bounds"] > 0 and found["worst_case_steps"] > 45


def test_a_counter_that_never_stops_leaves_the_question_open():
    Path("up.lua").write_text(
        """return { name = "up", reads = "neighbours", silent = true, start = function() return { x = 0 } end, variables = { { name = "x", size = 2, grows = true } },
        rules = { { name = "up", guard = function() return true end, action = function(me) return { x = me.x + 1 } end } } }"""
    )
    found = check("up.lua", 3, "state-reading", "--max-memory", "10M", status=3)
    assert (found["holds"], found["convergence"], found["failures"]) == (None, None, {})
    found = check("up.lua", 3, "message-passing", "--max-memory", "10M", status=3)
    assert found["holds"] is None and found["moves_covered"] > 3


def test_a_legitimate_configuration_that_is_not_correct_fails():
    script("rules = {", "correct = function(states) return states[1].x < 3 end, rules = {")
    found = check("mine.lua", 3, "state-reading", status=1)
    assert (
        found["convergence"] and found["correct"] is False and found["failures"]["correct"]["start"].split()[1] == "3"
    )
    assert check("dijkstra-k", 3, "state-reading")["correct"] is None


def test_a_fault_affects_where_a_counter_rests_beyond_its_size():
    paths = SCENARIOS / "shortest-paths.lua"
    found = [check(paths, nodes, "state-reading", "--topology", "line", "--faults", 1) for nodes in (3, 4, 5)]
    assert [each["worst_case_steps"] for each in found[:2]] == [7, 11] and found[2]["worst_case_steps"] >= 7
    Path("spin.lua").write_text(
        """return { name = "spin", reads = "neighbours", silent = true,
        variables = { { name = "count", size = 2, grows = true }, { name = "flag", size = 3 } },
        rules = { { name = "up", guard = function(me) return me.count < 3 end, action = function(me) return { count = me.count + 1 } end },
          { name = "spin", guard = function(me) return me.flag > 0 end, action = function(me) return { flag = 3 - me.flag } end } } }"""
    )
    assert check("spin.lua", 2, "state-reading", "--topology", "line", "--faults", 1, status=1)["convergence"] is False


@pytest.mark.parametrize("model", [["message-passing"], ["message-passing", "--start", "any"], ["read-write"]])
def test_a_wrong_result_fails_in_every_model(model):
    text = (SCENARIOS / "network.lua").read_text()
    for name, bound, status in (("right.lua", 4, 0), ("wrong.lua", 3, 1)):
        Path(name).write_text(
            text.replace(
                "silent = true,", f"silent = true, correct = function(states) return states[0].x < {bound} end,"
            )
        )
        found = check(name, 3, *model, "--out", name[:-4], status=status)
        assert found["holds"] is found["correct"] is (status == 0)
    gapsim("report", "wrong")
    assert "3 3 3 is legitimate, but its result is not correct" in Path("wrong/report.html").read_text()
