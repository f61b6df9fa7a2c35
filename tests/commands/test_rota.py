"""rota, against figures from a separate implementation and against the best that any schedule can do."""

import itertools
import json
from pathlib import Path

import pytest
from helpers import SCENARIOS, figures, gapsim, rows, summary, write

NATIVE = ("--engine", "native")
SCRIPT = str(SCENARIOS / "rota.lua")
MAINS = {"power_awake": "1W", "power_asleep": 0, "battery": "mains"}


def site(zones, edges=None):
    """Unless edges are given, the nodes of each zone are neighbours."""
    edges = edges or sorted({pair for zone in zones for pair in itertools.combinations(zone, 2)})
    return {"algorithm": "rota", "topology": {"edges": edges}, "zones": named(zones)}


def named(zones):
    return [{"name": f"zone {number}", "nodes": nodes} for number, nodes in enumerate(zones)]


ONE_ZONE = site([[0, 1, 2, 3, 4]])
TWO_ZONES = site([[0, 1, 2, 3, 4], [3, 4, 5, 6, 7]])
GRID = site(
    [[0, 1, 4, 5], [1, 2, 5, 6], [2, 3, 6, 7]],
    [[0, 1], [0, 4], [1, 2], [1, 5], [2, 3], [2, 6], [3, 7], [4, 5], [5, 6], [6, 7]],
)

# The site, watchers, ms to wake, and crashes as (node, from, until) in ms;
# then moves, messages, gaps, seconds blind, fewest and most holders; and each node's seconds awake.
# fmt: off
EXACT = [
    (ONE_ZONE, 1, 0, [], (69, 4256, 0, 0.0, 1, 2), [2.18, 2.17, 1.92, 1.74, 2.22]),
    (ONE_ZONE, 1, 60, [], (66, 4156, 0, 0.0, 1, 2), [2.6, 2.16, 2.08, 2.08, 2.62]),
    (ONE_ZONE, 1, 0, [(4, 205, None)], (66, 3464, 1, 0.18, 0, 2), [2.585, 2.48, 2.15, 2.62, 0.205]),
    (ONE_ZONE, 2, 60, [(4, 205, None)], (150, 3544, 0, 0.0, 1, 3), [5.72, 5.65, 5.435, 5.82, 0.205]),
    (ONE_ZONE, 2, 0, [(4, 205, 2005), (3, 225, 3005)], (133, 4144, 1, 0.16, 0, 3), [4.325, 4.6, 4.35, 3.15, 3.69]),
    (ONE_ZONE, 3, 60, [(4, 205, 2005), (3, 225, 3005)], (292, 4344, 0, 0.0, 1, 5), [7.53, 7.885, 8.23, 5.45, 6.56]),
    (TWO_ZONES, 1, 0, [], (104, 8104, 0, 0.0, 1, 4), [1.75, 1.75, 1.92, 2.27, 2.74, 1.92, 1.64, 2.16]),
    (TWO_ZONES, 1, 60, [], (114, 7915, 0, 0.0, 1, 4), [2.15, 1.73, 2.11, 2.92, 3.36, 1.96, 1.88, 2.44]),
    (TWO_ZONES, 1, 0, [(7, 205, None)], (106, 7347, 0, 0.0, 1, 3), [2.505, 0.18, 2.18, 2.735, 2.91, 2.2, 2.47, 0.205]),
    (TWO_ZONES, 2, 60, [(7, 205, None)], (200, 7435, 0, 0.0, 2, 6), [3.225, 5.03, 3.845, 6.435, 6.535, 5.06, 5.295, 0.205]),
    (TWO_ZONES, 2, 0, [(7, 205, 2005), (6, 225, 3005)], (215, 8324, 0, 0.0, 2, 5), [3.37, 4.215, 3.57, 5.02, 4.745, 4.64, 2.89, 3.72]),
    (TWO_ZONES, 3, 60, [(7, 205, 2005), (6, 225, 3005)], (646, 9448, 0, 0.0, 4, 8), [6.7, 6.6, 7.05, 9.4, 9.3, 7.795, 4.67, 6.01]),
    (GRID, 1, 0, [], (152, 4364, 0, 0.0, 2, 6), [2.59, 2.88, 2.59, 2.77, 1.76, 3.06, 3.14, 3.11]),
    (GRID, 1, 60, [], (150, 4228, 0, 0.0, 2, 6), [3.08, 3.24, 3.05, 3.1, 2.25, 3.24, 3.92, 3.18]),
    (GRID, 1, 0, [(7, 205, None)], (154, 3985, 0, 0.0, 2, 6), [2.59, 2.72, 4.93, 2.685, 2.21, 2.82, 3.15, 0.205]),
    (GRID, 2, 60, [(7, 205, None)], (297, 4177, 0, 0.0, 4, 7), [6.05, 7.02, 5.83, 10.0, 6.22, 6.15, 10.0, 0.205]),
    (GRID, 2, 0, [(7, 205, 2005), (6, 225, 3005)], (413, 4744, 0, 0.0, 4, 8), [6.35, 6.44, 8.05, 5.95, 6.16, 6.99, 5.78, 4.78]),
    (GRID, 3, 60, [(7, 205, 2005), (6, 225, 3005)], (0, 3740, 0, 0.0, 6, 8), [10.0, 10.0, 10.0, 10.0, 10.0, 10.0, 7.22, 8.2]),
]
# fmt: on


@pytest.mark.parametrize("place, watchers, wake_up, crashes, totals, awake", EXACT)
def test_exact_runs_on_both_engines_and_in_lua(place, watchers, wake_up, crashes, totals, awake):
    keys = {
        "parameters": {"watchers": watchers},
        "duration": "10s",
        "hold": "400ms",
        "timeout": "175ms",
        "timer": {"phase": "aligned"},
        "device": {**MAINS, "wake_up": f"{wake_up}ms"},
        "faults": [
            {"kind": "crash", "nodes": [node], "at": f"{begins}ms", "for": ends and f"{ends - begins}ms"}
            for node, begins, ends in crashes
        ],
    }
    fingerprints = set()
    for engine, algorithm in (("simgrid", "rota"), ("native", "rota"), ("native", SCRIPT)):
        write(place, algorithm=algorithm, **keys)
        done = gapsim("run", "ring.json", "--json", "--no-plot", "--force", "--out", "o", "--engine", engine)
        run = json.loads(done.stdout)
        found = ("moves", "messages_sent", "gap_count", "gap_time_s", "min_holders", "max_holders")
        assert tuple(run[key] for key in found) == totals
        assert run["blind_time_s"] == run["longest_gap_s"] == run["gap_time_s"]
        assert [float(row["awake_s"]) for row in rows("o/nodes.csv")] == awake
        fingerprints.add(run["fingerprint"])
    assert len(fingerprints) == 1


@pytest.mark.parametrize("zones", ["neighbourhoods", None, GRID["zones"]])
def test_the_script_gives_the_results_of_the_built_in_through_faults_and_empty_batteries(zones):
    hard = {
        **GRID,
        "zones": zones,
        "duration": "30s",
        "start": "random",
        "links": {"loss": 0.3},
        "device": {**MAINS, "wake_up": "30ms", "battery": "9J", "harvest": "0.4W", "read_every": "300ms"},
        "faults": [
            {"kind": "crash", "mean_interval": "2s", "nodes": "random", "for": "700ms", "restart": restart}
            for restart in ("kept", "blank")
        ],
    }
    built_in = figures(hard, *NATIVE)
    assert built_in["moves"] > 50
    assert figures({**hard, "algorithm": SCRIPT}, *NATIVE) == built_in


# Zones, watchers, each battery in Wh, and the most hours for which any schedule keeps every zone watched.
# fmt: off
LIFETIMES = [
    ([[0, 2, 4, 7, 10], [2, 4, 10], [1, 2, 3, 5, 7, 10], [2, 4, 10], [0, 2, 7, 10]], 1,
     [100, 50, 100, 100, 50, 100, 100, 100, 100, 50, 100, 50], 250),
    ([[3, 4, 6, 9, 11, 13], [7, 12, 16, 19, 20, 21], [12, 16, 19, 21], [4, 12, 13, 16, 21], [2, 3, 8, 23], [7, 12, 16, 19, 21]], 2,
     [100, 100, 100, 100, 100, 50, 100, 100, 50, 100, 50, 50, 50, 50, 50, 100, 50, 50, 50, 100, 50, 50, 50, 100], 125),
    ([[8, 9, 14, 15, 17], [8, 9, 14, 15, 16, 17], [8, 9, 11, 14, 15, 17], [2, 7, 10], [8, 14, 15], [5, 6, 13], [2, 7, 10, 18, 21, 22], [5, 6, 11, 13, 20], [2, 4, 7, 12, 19], [8, 11, 14, 15], [0, 3, 16], [2, 4, 7, 12, 22]], 1,
     [50, 50, 50, 50, 50, 100, 100, 100, 50, 50, 100, 100, 100, 50, 100, 100, 100, 100, 50, 100, 100, 50, 100, 100], 200),
    ([[2, 7, 10, 22], [2, 10, 20, 21, 22], [1, 5, 14, 17, 20, 21], [4, 9, 12], [1, 14, 15], [4, 5, 14, 17, 21], [7, 10, 13], [2, 10, 20, 21, 22], [4, 9, 12, 14, 23], [2, 6, 22], [3, 8, 11, 13, 18], [0, 1, 2, 6, 22]], 2,
     ["mains", "mains", 100, 50, 100, 50, 100, 50, 100, 100, 50, 100, 100, 50, 100, 50, 100, 50, 100, 50, 100, 100, 100, 50], 75),
]
# fmt: on
SLOW = {"hold": "30min", "timer": {"period": "10s", "jitter": "1s"}, "links": {"loss": 0.2}}


@pytest.mark.parametrize("zones, watchers, batteries, best_h", LIFETIMES)
def test_the_first_battery_lasts_nearly_as_long_as_any_schedule_allows(zones, watchers, batteries, best_h):
    overrides = [
        {"nodes": [node], "battery": size if size == "mains" else f"{size}Wh"} for node, size in enumerate(batteries)
    ]
    scenario = {
        **SLOW,
        "algorithm": "rota",
        "topology": "complete",
        "nodes": len(batteries),
        "zones": named(zones),
        "parameters": {"watchers": watchers},
        "duration": f"{best_h + 1}h",
        "device": {**MAINS, "battery": "100Wh", "overrides": overrides},
    }
    assert 0.95 * best_h <= summary(scenario, *NATIVE)["battery_life_s"] / 3600 <= best_h


@pytest.mark.parametrize("watchers", [1, 2])
@pytest.mark.parametrize(
    "link", [{"from": 4, "to": 0}, {"from": 0, "to": 4}, {"from": 1, "to": 2}, {"between": [0, 4]}]
)
def test_a_deaf_link_drains_no_camera_while_others_are_full(link, watchers):
    """Each battery could give an even share of the watch for 1.25 times as long."""
    links = {"loss": 0.2, "overrides": [{**link, "loss": 1}]}
    device = {**MAINS, "battery": "100Wh"}
    write(ONE_ZONE, **{**SLOW, "links": links}, device=device, parameters={"watchers": watchers})
    gapsim("run", "ring.json", "--set", f"duration={300 // watchers}h", "--no-plot", "--out", "o", *NATIVE)
    used_wh = [float(row["energy_j"]) / 3600 for row in rows("o/nodes.csv")]
    assert max(used_wh) - min(used_wh) < 10 and max(used_wh) < 100


def test_it_rests_on_the_nodes_that_are_on_mains_and_that_is_no_stall():
    device = {**MAINS, "battery": "100Wh", "overrides": [{"nodes": [0, 1], "battery": "mains"}]}
    write(ONE_ZONE, **SLOW, device=device, duration="2d")
    run = json.loads(gapsim("run", "ring.json", "--json", "--no-plot", "--out", "o", *NATIVE).stdout)
    assert (run["verdict"], run["stalled"]) == ("held", False) and run["longest_idle_s"] > 40 * 3600
    awake_h = [float(row["awake_s"]) / 3600 for row in rows("o/nodes.csv")]
    assert min(awake_h[:2]) > 47 and max(awake_h[2:]) < 1


def test_a_restart_that_keeps_its_state_does_not_trust_its_caches():
    """Node 0 would otherwise sleep on the word of node 4, which died while node 0 was down."""
    faults = [
        {"kind": "crash", "nodes": [0], "at": "100ms", "for": "200ms"},
        {"kind": "crash", "nodes": [4], "at": "200ms"},
    ]
    scenario = {**ONE_ZONE, "parameters": {"watchers": 1}, "duration": "310ms", "faults": faults}
    assert summary({**scenario, "duration": "300000001ns"}, *NATIVE)["worst_gap"]["next_holder"] == 0


READER = """return {
  name = "reader", reads = "neighbours",
  variables = { { name = "charge", reads = "battery" }, { name = "seen", size = 22 } },
  rules = { { name = "note", guard = function(me) return me.seen ~= me.charge end,
              action = function(me) return { seen = me.charge } end } },
  silent = true,
}"""


def test_a_reading_is_no_move_but_runs_a_rule_and_is_sent():
    Path("reader.lua").write_text(READER)
    device = {"power_awake": 0, "power_asleep": "1W", "battery": "20J", "read_every": "3s"}
    device["overrides"] = [{"nodes": [2], "battery": "mains"}]
    scenario = {"algorithm": "reader.lua", "nodes": 3, "duration": "7s", "timer": {"period": "1h"}, "device": device}
    write(scenario)
    run = json.loads(gapsim("run", "ring.json", "--json", "--no-plot", "--out", "o").stdout)
    own = [(float(row["time_s"]), row["state"]) for row in rows("o/states.csv") if row["node"] == "0"]
    assert own == [(0, "20.21"), (3, "17.17"), (6, "14.14")]
    assert (run["moves"], run["messages_sent"]) == (4, 8)
    assert rows("o/final.csv")[2]["charge"] == "21"


@pytest.mark.parametrize(
    "old, new, said",
    [
        ("{ seen = me.charge }", "{ seen = me.charge, charge = 3 }", "only a reading of the battery may"),
        ('reads = "battery"', 'reads = "sun"', 'expected "battery"'),
        ('reads = "battery"', 'reads = "battery", size = 4', "takes only a name"),
        ("size = 22", 'reads = "battery"', "only one may read the battery"),
    ],
)
def test_a_script_that_misuses_the_battery_is_refused(old, new, said):
    Path("reader.lua").write_text(READER.replace(old, new))
    write({"algorithm": "reader.lua", "nodes": 3, "duration": "1s"})
    assert said in gapsim("validate", "ring.json", status=2).stderr


@pytest.mark.parametrize("watchers", [0, 1.5, -1])
def test_watchers_are_a_whole_number(watchers):
    write(ONE_ZONE, duration="1s", parameters={"watchers": watchers})
    assert "whole number from 1" in gapsim("validate", "ring.json", status=2).stderr


@pytest.mark.parametrize("cameras, sleeps", [(3, False), (4, True)])
def test_a_camera_with_a_deaf_link_sleeps_only_if_its_zone_has_two_to_spare(cameras, sleeps):
    """It cannot know that the neighbour that it does not hear is awake."""
    links = {"overrides": [{"from": 1, "to": 0, "loss": 1}]}
    device = {**MAINS, "overrides": [{"nodes": [0], "battery": "100Wh"}]}
    write(site([list(range(cameras))]), **{**SLOW, "links": links}, device=device, duration="1d")
    gapsim("run", "ring.json", "--no-plot", "--out", "o", *NATIVE)
    duty_cycle = float(rows("o/nodes.csv")[0]["duty_cycle"])
    assert duty_cycle < 0.05 if sleeps else duty_cycle > 0.99


def test_the_shipped_zones_are_never_blind_with_two_watchers_but_are_with_one():
    run = summary("zones", *NATIVE)
    assert (run["verdict"], run["blind_time_s"]) == ("held", 0) and run["fault_count"] > 5
    assert summary("zones", "--set", "parameters.watchers=1", *NATIVE)["blind_time_s"] > 0
