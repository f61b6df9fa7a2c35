"""baton, against figures from a separate implementation and on a site through ordinary life."""

import json
from pathlib import Path

import pytest
from helpers import SCENARIOS, figures, gapsim, rows, summary, texts, write

RING = {"edges": [[0, 1], [1, 2], [2, 3], [3, 4], [4, 0]]}
GRID = {"kind": "grid", "rows": 3, "columns": 4}
LINE = {"edges": [[0, 1], [1, 2], [2, 3]]}
BATON = {"algorithm": "baton", "topology": RING, "duration": "10s", "hold": "400ms", "timeout": "175ms"}
NATIVE = ("--engine", "native")

# The network, watchers, ms to wake, and a crash as (node, from, until) in ms;
# then moves, messages, seconds blind, fewest and most holders; and each node's seconds awake.
# fmt: off
EXACT = [
    (RING, 1, 0, None, (208, 2398, 0.0, 1, 2), [2.34, 1.76, 2.2, 2.17, 1.84]),
    (RING, 1, 60, None, (190, 2322, 0.0, 1, 2), [2.44, 2.24, 2.24, 2.24, 2.32]),
    (RING, 1, 0, (0, 205, None), (165, 1928, 0.18, 0, 2), [0.205, 2.43, 2.57, 2.3, 2.765]),
    (RING, 2, 60, (0, 205, None), (152, 1864, 0.0, 1, 4), [0.205, 5.9, 5.3, 4.94, 5.305]),
    (RING, 1, 0, (2, 1005, 3005), (211, 2326, 0.0, 1, 2), [2.34, 2.225, 1.9, 2.17, 1.76]),
    (RING, 2, 0, (2, 1005, 3005), (211, 2326, 0.0, 1, 3), [4.5, 4.555, 3.28, 4.26, 3.52]),
    (GRID, 1, 0, None, (665, 8626, 0.0, 1, 2), [0.96, 0.44, 0.88, 1.0, 0.88, 0.88, 0.88, 1.0, 0.88, 0.88, 0.88, 0.83]),
    (GRID, 1, 60, None, (574, 8327, 0.0, 1, 2), [1.14, 0.56, 1.12, 1.24, 1.12, 1.12, 1.12, 1.24, 1.1, 0.61, 0.56, 0.62]),
    (GRID, 1, 0, (0, 205, None), (607, 8124, 0.18, 0, 2), [0.205, 0.86, 0.88, 0.96, 0.965, 0.88, 0.88, 1.0, 0.88, 0.88, 0.88, 1.0]),
    (GRID, 2, 60, (0, 205, None), (546, 7928, 0.0, 1, 4), [0.205, 2.55, 2.16, 2.16, 2.205, 2.12, 2.2, 2.2, 2.12, 1.67, 1.22, 1.12]),
    (GRID, 1, 0, (5, 1005, 3005), (678, 8504, 0.0, 1, 2), [0.96, 0.44, 0.88, 1.0, 0.96, 0.88, 0.88, 1.0, 0.92, 0.88, 0.88, 0.77]),
    (GRID, 2, 0, (5, 1005, 3005), (678, 8504, 0.0, 2, 3), [1.84, 1.37, 1.84, 1.86, 1.84, 1.76, 1.84, 1.84, 1.76, 1.76, 1.62, 1.21]),
    (LINE, 1, 0, None, (155, 1438, 0.0, 1, 2), [2.8, 2.2, 2.64, 2.69]),
    (LINE, 1, 60, None, (141, 1380, 0.0, 1, 2), [3.0, 2.8, 2.8, 2.9]),
    (LINE, 1, 0, (0, 205, None), (113, 1195, 0.18, 0, 2), [0.205, 3.525, 3.16, 3.22]),
    (LINE, 2, 60, (0, 205, None), (98, 1130, 0.0, 1, 3), [0.205, 7.48, 6.66, 6.36]),
    (LINE, 1, 0, (1, 1005, 3005), (145, 1342, 0.0, 1, 3), [4.185, 1.76, 3.08, 3.13]),
    (LINE, 2, 0, (1, 1005, 3005), (145, 1342, 0.0, 2, 3), [6.385, 4.01, 6.08, 5.73]),
]
# fmt: on


@pytest.mark.parametrize("topology, watchers, wake_up, crash, totals, awake", EXACT)
def test_exact_runs_on_both_engines_and_in_lua(topology, watchers, wake_up, crash, totals, awake):
    device = {"wake_up": f"{wake_up}ms", "quiet_waking": True, "power_awake": "1W", "power_asleep": 0, "battery": "1Wh"}
    keys = {"topology": topology, "parameters": {"watchers": watchers}, "timer": {"phase": "aligned"}, "device": device}
    if crash:
        node, begins, ends = crash
        keys["faults"] = [{"kind": "crash", "nodes": [node], "at": f"{begins}ms", "for": ends and f"{ends - begins}ms"}]
    fingerprints = set()
    for engine, algorithm in (("simgrid", "baton"), ("native", "baton"), ("native", str(SCENARIOS / "baton.lua"))):
        write(BATON, algorithm=algorithm, **keys)
        run = json.loads(
            gapsim("run", "ring.json", "--json", "--no-plot", "--force", "--out", "o", "--engine", engine).stdout
        )
        assert (
            tuple(run[key] for key in ("moves", "messages_sent", "gap_time_s", "min_holders", "max_holders")) == totals
        )
        assert run["blind_time_s"] == run["longest_gap_s"] == run["gap_time_s"]
        assert [float(row["awake_s"]) for row in rows("o/nodes.csv")] == awake
        fingerprints.add(run["fingerprint"])
    assert len(fingerprints) == 1


def test_the_scripts_to_port_give_the_results_of_the_built_ins():
    hard = {
        **BATON,
        "start": "random",
        "hold": None,
        "timeout": None,
        "links": {"loss": 0.3},
        "faults": [{"kind": "crash", "mean_interval": "2s", "nodes": "random", "for": "700ms", "restart": "blank"}],
    }
    for scenario in (hard, {**hard, "algorithm": "ssrmin-fresh"}):
        name = f"{scenario['algorithm']}.lua"
        Path(name).write_text(gapsim("init", name).stdout)
        assert figures({**scenario, "algorithm": name}, *NATIVE) == figures(scenario, *NATIVE)


def test_the_default_time_out_and_hold_follow_the_timer():
    write(
        BATON,
        hold=None,
        timeout=None,
        timer={"period": "2s"},
        device={"wake_up": "300ms", "power_awake": "1W", "power_asleep": 0, "battery": "1Wh"},
    )
    resolved = json.loads(gapsim("validate", "ring.json", "--json").stdout)
    assert (resolved["timeout"], resolved["hold"]) == ("20.3s", "40s")


@pytest.mark.slow
def test_the_yard_is_never_blind_with_baton_and_blind_for_good_with_ssrmin_fresh(page):
    run = json.loads(gapsim("run", SCENARIOS / "yard.json", "--json", "--out", "o").stdout)
    assert (run["engine"], run["verdict"], run["blind_time_s"], run["faults_unrecovered"]) == ("simgrid", "held", 0, 0)
    assert {"down", "misses a neighbour", "waking"} == {row["kind"] for row in rows("o/spells.csv")}
    assert {"down", "misses a neighbour"} <= set(texts("o/timeline.svg"))
    lowest = min(rows("o/charge.csv"), key=lambda row: float(row["charge"]))["node"]
    assert rows("o/network.csv")[int(lowest)]["name"] in " ".join(texts("o/batteries.svg"))
    page.open("o")
    assert len(page.texts("#batteries polyline")) == 20 + 6  # Six are in the legend too.

    ring = summary("yard", "--set", "algorithm=ssrmin-fresh", "--set", "parameters=null", *NATIVE)
    assert ring["worst_gap"]["to_s"] == ring["duration_s"] and ring["longest_gap_s"] > 24 * 3600


@pytest.mark.parametrize(
    "keys, warning",
    [
        ({"hold": "20ms"}, "a round trip across this network takes about 40 ms"),
        ({"timeout": "50ms"}, "no longer than the timer's period"),
        ({"timeout": "60ms", "links": {"loss": 0.5}}, "false time-outs to"),
    ],
)
def test_the_user_is_told_when_turns_cannot_be_equal(keys, warning):
    assert summary(BATON, *NATIVE)["warnings"] == []
    assert warning in " ".join(summary({**BATON, **keys}, *NATIVE)["warnings"])


def test_an_unseen_gap_is_bounded_by_the_time_out_however_long_a_fault_is():
    def assumption(length):
        fault = {"kind": "crash", "mean_interval": "20s", "nodes": "random", "for": length}
        write(BATON, duration="100s", parameters={"watchers": 2}, faults=[fault], sweep={"replications": 2})
        said = gapsim("sweep", "ring.json", "--out", length, "--no-plot").stdout
        return next(line for line in said.splitlines() if "lasts at most" in line)

    assert assumption("1s") == assumption("9s") and "235 ms" in assumption("1s")
