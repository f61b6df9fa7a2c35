"""Time-outs, nodes and edges that come and go, quiet waking and harvests. The figures are worked by hand."""

import json
from pathlib import Path

import pytest
from helpers import SCENARIOS, gapsim, rows, summary, write

CHANGING = {
    "topology": {"kind": "grid", "rows": 3, "columns": 3},
    "duration": "60s",
    "timeout": "1s",
    "start": "random",
}
JITTERY = {"links": {"delay": {"distribution": "uniform"}}, "timer": {"jitter": "10ms"}}
CAMERAS = {"algorithm": "ssrmin-fresh", "nodes": 5, "duration": "60s", "hold": "1s"}


def run(scenario, **keys):
    done = gapsim("run", write(scenario, **keys), "--json", "--no-plot", "--force", "--out", "o", "--engine", "native")
    return json.loads(done.stdout)


@pytest.mark.parametrize("algorithm", ["colouring", "independent-set", "matching", "bfs-tree", "unison"])
@pytest.mark.parametrize(
    "fault",
    [
        {"kind": "crash", "nodes": [4]},
        {"kind": "outage", "between": [0, 1]},
        {"kind": "join", "nodes": [4]},
        {"kind": "join", "between": [0, 1]},
    ],
)
def test_a_graph_algorithm_repairs_itself(algorithm, fault):
    result = run(CHANGING, algorithm=algorithm, faults=[{"at": "20s", **fault}], hold="200ms", **JITTERY)
    assert result["false_timeouts"] == 0
    if algorithm == "unison":
        assert result["safe_since_s"] < 40
    else:
        assert result["verdict"] in ("held", "recovered") and result["faults_unrecovered"] == 0


def test_distances_go_round_a_node_that_died_and_are_greatest_when_cut_off():
    def distances(*nodes):
        run(CHANGING, algorithm="bfs-tree", faults=[{"at": "20s", "kind": "crash", "nodes": nodes}])
        return {int(row["node"]): int(row["state"]) for row in rows("o/states.csv")}

    assert [distances(1, 4)[node] for node in (3, 6, 7, 8, 5, 2)] == [1, 2, 3, 4, 5, 6]
    assert distances(5, 7)[8] == 8


def test_a_ring_algorithm_refuses_a_time_out():
    assert "cannot do without a neighbour" in gapsim("run", write(CAMERAS, timeout="1s"), status=2).stderr


def test_a_script_that_reads_an_absent_neighbour_is_told_so():
    Path("careless.lua").write_text(
        """return { name = "careless", reads = "neighbours", silent = true, variables = { { name = "x", size = 2 } },
        rules = { { name = "copy", guard = function(me, others) return others[1].x > me.x end,
                    action = function() return { x = 1 } end } } }"""
    )
    write(CHANGING, algorithm="careless.lua", faults=[{"at": "1s", "kind": "crash", "nodes": [0]}])
    said = gapsim("run", "ring.json", "--summary-only", status=2).stderr
    assert "absent" in said and "present" in said and "careless.lua: line 2" in said


def test_quiet_waking_closes_the_blind_time_of_a_handover():
    device = {"wake_up": "300ms", "power_awake": "1W", "power_asleep": 0, "battery": "1Wh"}
    assert "quiet_waking" in gapsim("run", write(CAMERAS, device=device), "--summary-only").stdout
    assert summary(CAMERAS | {"device": device})["blind_time_s"] > 10
    quiet = summary(CAMERAS | {"device": {**device, "quiet_waking": True}})
    assert (quiet["blind_time_s"], quiet["verdict"]) == (0, "held") and quiet["moves"] > 100


def test_a_battery_that_ran_out_restarts_blank_once_the_sun_has_charged_it():
    # 1 Wh at 1 W lasts an hour. From 8 h, 2 W bring half of it in 15 min, and it lasts until an hour after dark.
    harvest = [{"from": "8h", "power": "2W"}, {"from": "16h", "power": 0}]
    device = {"power_awake": "1W", "power_asleep": "1W", "battery": "1Wh", "harvest": harvest, "restart_at": "50%"}
    result = run(
        {"algorithm": "baton", "nodes": 2, "topology": "line"}, duration="1d", timer={"period": "1min"}, device=device
    )
    downs = {(float(row["from_s"]), float(row["to_s"])) for row in rows("o/spells.csv") if row["kind"] == "down"}
    assert downs == {(3600, 8.25 * 3600), (17 * 3600, 24 * 3600)}
    assert (result["battery_life_s"], result["lowest_charge"]) == (3600, 0)


@pytest.mark.parametrize("crash_at, sent", [("90ms", 4), ("105ms", 3)])
def test_a_deferred_tick_survives_a_crash_only_if_it_came_during_it(crash_at, sent):
    # Each link is busy from 50 to 120 ms, so the tick at 100 ms is deferred.
    timer = {"period": "50ms", "phase": "aligned"}
    pair = {"algorithm": "colouring", "topology": "line", "nodes": 2, "duration": "140ms", "timer": timer}
    faults = [{"kind": "crash", "nodes": [0], "at": crash_at, "for": "12ms"}]
    assert run(pair, links={"delay": "70ms"}, faults=faults)["messages_sent"] == sent


def test_plot_draws_the_batteries_again():
    gapsim("run", SCENARIOS / "battery-sweep.json", "--set", "duration=1min", "--out", "o", "--no-plot")
    gapsim("plot", "o", "--batteries", "--out", "charge.svg")
    assert "charge" in Path("charge.svg").read_text()
