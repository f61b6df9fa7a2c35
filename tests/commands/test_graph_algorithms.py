"""Algorithms on graphs, and ring algorithms along tours. The figures come from an independent implementation."""

import json
import shlex
from pathlib import Path

import pytest
from helpers import SCENARIOS, gapsim, rows, summary, write

LINE = [[0, 1], [1, 2], [2, 3]]
STAR = [[0, 1], [0, 2], [0, 3], [0, 4]]
LADDER = [[0, 1], [0, 3], [1, 2], [1, 4], [2, 5], [3, 4], [4, 5]]
HOUSE = [[0, 1], [0, 3], [1, 2], [1, 4], [3, 4]]
GRID = {"kind": "grid", "rows": 3, "columns": 4}


@pytest.mark.parametrize(
    "name, edges, configurations, legitimate, worst",
    [
        ("colouring", LINE, 36, 10, (3, None)),
        ("colouring", STAR, 80, 50, (4, None)),
        ("colouring", LADDER, 1296, 150, (5, None)),
        ("independent-set", LINE, 16, 3, (4, None)),
        ("independent-set", STAR, 32, 2, (7, None)),
        ("independent-set", LADDER, 64, 4, (7, None)),
        ("matching", LINE, 36, 2, (6, 7)),
        ("matching", STAR, 80, 4, (8, 8)),
        ("matching", LADDER, 1296, 5, (16, 19)),
        ("bfs-tree", LINE, 256, 1, (10, 10)),
        ("bfs-tree", STAR, 3125, 1, (9, 9)),
        ("bfs-tree", LADDER, 46656, 1, (32, 35)),
        ("unison", LINE, 6561, 135, (33, 33)),
        ("unison", STAR, 161051, 486, (39, 39)),
        ("unison", HOUSE, 161051, 342, (47, 47)),
    ],
)
def test_the_state_reading_figures(name, edges, configurations, legitimate, worst):
    for daemon, steps in zip(("central", "distributed"), worst):
        found = json.loads(
            gapsim(
                "check",
                name,
                "--topology",
                json.dumps({"edges": edges}),
                "--model",
                "state-reading",
                "--daemon",
                daemon,
                "--json",
                status=0 if steps else 1,
            ).stdout
        )
        assert (found["configurations"], found["legitimate"], found["worst_case_steps"]) == (
            configurations,
            legitimate,
            steps,
        )


@pytest.mark.parametrize(
    "name, start, moves, sent, stabilized, unsafe",
    [
        ("colouring", "0 0 0 0 0 0 0 0 0 0 0 0", 2328, 6630, None, 2.0),
        ("colouring", "0 0 2 0 3 3 3 3 0 0 3 0", 31, 1408, 0.1, 0.09),
        ("independent-set", "0 0 0 0 0 0 0 0 0 0 0 0", 2328, 6630, None, 1.03),
        ("independent-set", "1 1 0 1 1 0 0 1 0 0 0 0", 2321, 6609, None, 1.04),
        ("matching", "0 0 0 0 0 0 0 0 0 0 0 0", 44, 1409, 0.1, 0.0),
        ("matching", "1 1 3 2 0 4 1 3 1 1 2 0", 6, 1339, 0.08, 0.0),
        ("bfs-tree", "0 0 0 0 0 0 0 0 0 0 0 0", 30, 1411, 0.11, 0.0),
        ("bfs-tree", "10 3 7 4 0 6 8 10 1 2 10 11", 40, 1425, 0.12, 0.0),
        ("unison", "0 0 0 0 0 0 0 0 0 0 0 0", 2328, 6630, 0.0, 0.0),
        ("unison", "9 3 23 10 23 22 16 13 16 21 6 9", 2254, 6429, None, 0.2),
    ],
)
@pytest.mark.parametrize("engine", ["simgrid", "native"])
def test_the_timed_figures(engine, name, start, moves, sent, stabilized, unsafe):
    run = summary(
        {
            "algorithm": name,
            "topology": GRID,
            "start": {"states": start},
            "duration": "2s",
            "timer": {"phase": "aligned"},
        },
        "--engine",
        engine,
    )
    assert (run["moves"], run["messages_sent"], run["stabilized_at_s"], run.get("unsafe_time_s", 0)) == (
        moves,
        sent,
        stabilized,
        unsafe,
    )
    assert run["gap_count"] is run["max_holders"] is None and not run["stalled"]


def test_the_plain_tour_of_a_ring_gives_the_rings_own_figures():
    for name in ("camera-ring", "faults"):
        nodes = json.loads((SCENARIOS / f"{name}.json").read_text())["nodes"]
        cycle = {"edges": [[node, (node + 1) % nodes] for node in range(nodes)]}
        assert summary(name, "--set", f"topology={json.dumps(cycle)}") == summary(name)


def test_holders_are_real_nodes():
    # The twin's two tokens start at the two stops of node 0.
    scenario = {"algorithm": "dijkstra-k-twin", "topology": "line", "nodes": 2, "duration": "1ms"}
    assert summary(scenario)["max_holders"] == 1


def test_a_script_gives_the_built_ins_result():
    scenario = {
        "topology": "random",
        "nodes": 20,
        "start": "random",
        "duration": "3s",
        "links": {"loss": 0.3},
        "faults": [{"at": "2s", "kind": "crash", "nodes": [3], "for": "100ms", "restart": "initial"}],
    }
    assert summary({**scenario, "algorithm": str(SCENARIOS / "matching.lua")}) == summary(
        {**scenario, "algorithm": "matching"}
    )


def test_parameters_reach_scripts_checks_and_sweeps():
    Path("least.lua").write_text(gapsim("init", "network.lua").stdout)
    check = ["check", "least.lua", "--topology", "line", "--nodes", 3, "--model", "state-reading"]
    assert "64 configurations, of which 4 are" in gapsim(*check).stdout
    text = gapsim(*check, "--parameter", "top=1").stdout
    assert "8 configurations, of which 2 are" in text
    assert "Legitimate after 2 steps" in gapsim(*shlex.split(text.splitlines()[-1])[1:]).stdout
    assert "--parameter tpo: unknown key; expected top" in gapsim(*check, "--parameter", "tpo=1", status=2).stderr
    write(
        {"algorithm": "least.lua", "nodes": 6, "start": "random", "duration": "1s"},
        sweep={"vary": {"parameters.top": [0, 50]}},
    )
    gapsim("sweep", "ring.json", "--out", "s", "--no-plot")
    assert [float(row["unsafe_time_s"]) > 0 for row in rows("s/runs.csv")] == [False, True]


FLIP = """return { name = "flip", reads = "neighbours", variables = { { name = "x", size = 2 } },
  rules = { { name = "join", guard = function(me, others) return me.x == 0 and others[1].x == 0 end, action = function() return { x = 1 } end },
            { name = "leave", guard = function(me) return me.x == 1 end, action = function() return { x = 0 } end } },
  safe = function(me, others) return me.x + others[1].x < 2 end }"""


def test_an_unsafe_counterexample_replays():
    Path("flip.lua").write_text(FLIP)
    Path("pair.dot").write_text("graph { east -- west }")
    done = gapsim(
        "check", "flip.lua", "--topology", "pair.dot", "--model", "message-passing", "--out", "found", status=1
    )
    assert "Fails: unsafe after 4 events" in done.stdout and "Node east is not safe" in done.stdout
    gapsim("run", "found/counterexample.json", "--out", "replay", "--strict", status=1)
    assert [row["from_s"] for row in rows("replay/unsafe.csv")] == ["0.004000000"]
    gapsim("report", "found")


def test_a_tour_is_checked_and_its_counterexample_replays():
    line = ["--topology", "line", "--nodes", 3, "--model", "message-passing"]
    assert "1 to 2 holders" in gapsim("check", "ssrmin-fresh", *line).stdout
    gapsim("check", "ssrmin", *line, "--out", "found", status=1)
    assert json.loads(gapsim("run", "found/counterexample.json", "--json", "--summary-only").stdout)["gap_count"] == 1


def test_zero_holders_may_be_fine():
    Path("mutex.lua").write_text((SCENARIOS / "k-state.lua").read_text().replace("min = 1", "min = 0"))
    run = summary({"algorithm": "mutex.lua", "nodes": 4, "duration": "2s", "hold": "10ms"})
    assert run["verdict"] == "held" and run["gap_count"] > 10
    assert "no excess" in gapsim("check", "mutex.lua", "--nodes", 3, "--model", "message-passing").stdout


def test_several_enabled_rules_are_pointed_out():
    assert "Several rules" in gapsim("check", "dijkstra-3", "--nodes", 4, "--model", "state-reading").stdout
    assert "Several rules" not in gapsim("check", "ssrmin", "--nodes", 3, "--model", "state-reading").stdout
    scenario = {"algorithm": "dijkstra-3", "nodes": 4, "duration": "1s", "start": {"states": "1 0 1 0"}}
    assert "The transform takes the first" in gapsim("run", write(scenario), "--summary-only").stdout


def test_a_script_that_never_falls_silent_is_told_so():
    Path("flip.lua").write_text(FLIP.replace('"neighbours",', '"neighbours", silent = true,'))
    assert "declared silent, but" in gapsim("trace", "flip.lua", "--nodes", 3, status=2).stderr
