"""What a few runs cannot show, and what a summary must not leave out."""

import math
from pathlib import Path

import pytest
from helpers import gapsim, rows, summary, write

SITE = {"algorithm": "baton", "parameters": {"watchers": 2}, "hold": "1h", "timer": {"period": "5min"}}
THREE = {**SITE, "topology": "complete", "nodes": 3, "duration": "100d"}
REPAIRS = {"kind": "crash", "nodes": "random", "mean_interval": "30d", "for": "5d"}
ALL_DOWN = (1 - math.exp(-5 / 90)) ** 3  # 83 minutes a year.


def sweep(scenario, **keys):
    write(scenario, sweep={"vary": {"nodes": [scenario["nodes"]]}, **keys})
    printed = gapsim("sweep", "ring.json", "--out", "s", "--force", "--no-plot").stdout
    return printed, rows("s/cells.csv")[0]


def words(scenario):
    return gapsim("run", write(scenario), "--summary-only", "--engine", "native").stdout


def test_a_target_is_missed_if_all_nodes_are_down_together_for_longer():
    printed, cell = sweep({**THREE, "faults": [REPAIRS]}, replications=4, target={"below": "1h/year"})
    assert (cell["target"], cell["runs"], cell["gap_fraction_mean"]) == ("missed", "4", "0")
    assert "over 83 min a year" in printed and "together for 83 min a year" in printed
    assert "83 min a year" in cell["caution"]


def test_that_time_is_added_to_the_upper_bound():
    _, cell = sweep({**THREE, "faults": [REPAIRS]}, replications=4)
    _, spared = sweep({**THREE, "faults": [{**REPAIRS, "nodes": [0]}]}, replications=4)
    for metric, whole in (("gap_fraction", 1), ("gap_time_s", 8_640_000)):
        assert float(cell[f"{metric}_high"]) - float(spared[f"{metric}_high"]) == pytest.approx(ALL_DOWN * whole)


@pytest.mark.parametrize("length, outcome", [("1s", "met"), (None, "undecided")])
def test_a_target_on_recovery_is_not_met_by_leaving_out_the_faults_that_had_none(length, outcome):
    faults = [{"kind": "corrupt", "nodes": [0], "at": "1s"}, {"kind": "crash", "nodes": [1], "at": "5s", "for": length}]
    ring = {"algorithm": "ssrmin", "nodes": 3, "duration": "1min", "faults": faults}
    _, cell = sweep(ring, target={"metric": "longest_recovery_s", "below": "10s", "max_replications": 20})
    assert cell["target"] == outcome and summary(ring)["recovering_for_s"] == (0 if length else 55)


def test_one_run_gives_no_rate_if_it_cannot_expect_one_of_its_faults():
    ring = {"algorithm": "dijkstra-k", "nodes": 3, "duration": "1min", "hold": "1s"}
    assert " a day" in words(ring)
    assert " a day" not in words({**ring, "faults": [{**REPAIRS, "for": "1s"}]})


def test_runs_that_all_agree_decide_nothing_of_a_measure():
    Path("rare.lua").write_text(
        """return { name = "rare", reads = "neighbours", silent = true,
        variables = { { name = "x", size = 1000 }, { name = "done", size = 2 } },
        rules = { { name = "end", guard = function(me) return me.done == 0 end,
                    action = function() return { done = 1 } end } },
        measures = { { name = "zero", value = function(states) return states[0].x == 0 and 1 or 0 end } } }"""
    )
    scenario = {"algorithm": "rare.lua", "nodes": 3, "start": "random", "duration": "1s"}
    printed, cell = sweep(scenario, target={"metric": "measures.zero", "below": 0.0001, "max_replications": 40})
    assert [cell[f"measures.zero_{part}"] for part in ("mean", "low", "high")] == ["0", "", ""]
    assert cell["target"] == "undecided" and "they all agree" in printed and "there is no interval" in printed


def test_every_interval_of_a_share_lies_within_0_and_1():
    device = {"power_awake": "1W", "power_asleep": "1W", "battery": "100Wh"}
    faults = [{**REPAIRS, "mean_interval": "1d", "for": "2h"}]
    _, cell = sweep({**THREE, "nodes": 2, "duration": "1d", "device": device, "faults": faults}, replications=3)
    for metric in ("duty_cycle", "lowest_charge", "blind_fraction"):
        assert 0 <= float(cell[f"{metric}_low"]) < float(cell[f"{metric}_high"]) <= 1


def test_both_ends_of_an_interval_have_one_unit(page):
    sweep({"algorithm": "ssrmin", "nodes": 5, "duration": "5min", "links": {"loss": 0.4}}, replications=3)
    page.open("s", view="cell=0")
    low, high = page["#picked"].text.split("(95%: ")[1].split(")")[0].split(" to ")
    assert 0 < float(low) < float(high.split()[0]) and high.endswith((" a day", " a year"))


def test_the_summary_tells_of_dead_nodes_and_missing_watchers():
    deaths = [{"kind": "crash", "nodes": [node], "at": f"{1 + node}d"} for node in (0, 1)]
    scenario = {**THREE, "duration": "10d", "faults": deaths}
    result = summary(scenario, "--engine", "native")
    assert (result["dead_nodes"], result["pieces"]) == ([0, 1], 1)
    assert result["fewer_holders_time_s"] == pytest.approx(8 * 86_400, rel=0.01)
    printed = words(scenario)
    assert "one holder, not 2, for 80" in printed and "2 nodes (0, 1) are dead" in printed
    assert "kept at least 2" not in printed and "pieces" not in printed


@pytest.mark.parametrize(
    "fault, pieces, said",
    [
        ({"kind": "outage", "between": [1, 2], "at": "1h"}, 2, "2 pieces"),
        ({"kind": "crash", "nodes": [1, 3], "at": "1h", "for": "9d"}, 3, "2 nodes (1, 3) are down"),
        ({"kind": "outage", "between": [1, 2], "at": "1h", "for": "1h"}, 1, ""),
    ],
)
def test_the_summary_tells_of_a_network_in_pieces(fault, pieces, said):
    scenario = {**SITE, "topology": "line", "nodes": 5, "duration": "1d", "faults": [fault]}
    result, printed = summary(scenario, "--engine", "native"), words(scenario)
    assert (result["pieces"], result["dead_nodes"]) == (pieces, [])
    assert said in printed and ("pieces" in printed) == (pieces > 1)


def test_a_holder_that_gets_its_own_token_back_is_not_said_to_wait_for_itself():
    Path("own.lua").write_text(
        """return { name = "own", reads = { "left" }, variables = { { name = "x", size = 4 } },
        tokens = { { name = "T", held = function(me, left) return me.id == 0 and me.x == left.x end } },
        rules = { { name = "pass", releases = true,
                    guard = function(me, left) return (me.id == 0) == (me.x == left.x) end,
                    action = function(me, left) return { x = me.id == 0 and (me.x + 1) % 4 or left.x } end } } }"""
    )
    scenario = {"algorithm": "own.lua", "nodes": 3, "duration": "1s", "hold": "20ms"}
    gap = summary(scenario)["worst_gap"]
    assert (gap["last_holder"], gap["next_holder"]) == (0, 0)
    assert "node 0 had released the token, and no node took over until it came back" in words(scenario)


def test_the_worst_daemon_prefers_a_deadlock_to_a_longer_run_that_converges():
    Path("trap.lua").write_text(
        """return { name = "trap", reads = "neighbours", silent = true, variables = { { name = "x", size = 5 } },
        legitimate_at = function(me) return me.x == 3 end,
        rules = { { name = "climb", guard = function(me) return me.x < 3 end,
                    action = function(me) return { x = me.x + 1 } end },
                  { name = "fall", guard = function(me) return me.x == 0 end,
                    action = function() return { x = 4 } end } } }"""
    )
    scenario = {"model": "state-reading", "algorithm": "trap.lua", "nodes": 3, "start": {"states": "0 3 3"}}
    assert summary({**scenario, "pick": "worst"})["converged"] is False


def test_a_unit_disk_graph_that_is_too_sparse_is_refused():
    write(SITE, nodes=100_000, duration="1s", topology={"kind": "geometric", "degree": 3})
    assert "raise the degree" in gapsim("validate", "ring.json", status=2).stderr


@pytest.mark.parametrize("absence", [{"kind": "crash", "at": "1s"}, {"kind": "join", "at": "100d"}])
def test_a_node_that_is_not_there_is_down_with_the_rest(absence):
    faults = [{**absence, "nodes": [2]}, {**REPAIRS, "for": "1d"}]
    scenario = {**THREE, "duration": "1y", "timeout": "20min", "faults": faults}
    _, cell = sweep(scenario, replications=2, target={"below": "10min/year"})
    assert (cell["target"], cell["runs"]) == ("missed", "2")  # All three would be down for 43 s a year.


def test_the_longest_gap_may_be_the_time_with_all_nodes_down():
    target = {"metric": "longest_gap_s", "below": "15min", "longest_gap": "1s", "max_replications": 40}
    _, cell = sweep({**THREE, "faults": [REPAIRS]}, replications=4, target=target)
    assert cell["target"] != "met" and float(cell["longest_gap_s_high"]) >= ALL_DOWN * 8_640_000
