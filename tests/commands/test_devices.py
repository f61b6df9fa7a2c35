"""Cameras that differ: overrides, mains, and values from the network's file."""

import json
from pathlib import Path

import pytest
from helpers import figures, gapsim, rows, summary, write

HOUR = 3600
# It draws the same awake or asleep, so a battery's life is its size in Wh, in hours.
DEVICE = {"power_awake": "1W", "power_asleep": "1W", "battery": "10Wh"}
SITE = {"algorithm": "baton", "topology": {"file": "site.csv", "range": 9}, "hold": "1h", "timer": {"period": "5min"}}
PLAN = "name,x,y,supply,size,sun\ngate,0,0,mains,4,40%\nhall,1,0,,6,1\nyard,0,1,2Wh,8,0.5\n"


@pytest.fixture(autouse=True)
def plan():
    Path("site.csv").write_text(PLAN)


def site(duration="1d", **keys):
    return {**SITE, "duration": duration, "device": {**DEVICE, **keys}}


def run(scenario, *arguments):
    printed = gapsim("run", write(scenario), "--out", "o", "--force", *arguments).stdout
    return json.loads(Path("o/summary.json").read_text()), printed


def lives_h(scenario):
    run(scenario, "--no-plot", "--engine", "native")
    return [float(row["battery_life_s"]) / HOUR if row["battery_life_s"] else None for row in rows("o/nodes.csv")]


def test_an_override_sets_its_keys_and_a_later_one_counts():
    overrides = [
        {"nodes": ["gate", "hall"], "battery": "4Wh"},
        {"nodes": [1], "power_awake": "500mW", "power_asleep": "500mW"},
        {"nodes": ["gate"], "battery": "1000mAh", "voltage": "3V"},
    ]
    assert lives_h(site(overrides=overrides)) == pytest.approx([3, 8, 10])


def test_an_override_that_changes_nothing_changes_no_result():
    alike = site(wake_up="2s", quiet_waking=True, harvest="400mW", message_energy="1J")
    same = {**alike, "device": {**alike["device"], "overrides": [{"nodes": ["hall"], "wake_up": "2s"}]}}
    assert figures(same) == figures(alike)


def test_each_node_pays_its_own_price_for_messages():
    costly = [{"nodes": ["hall"], "message_energy": "1J"}]
    run(site("2h", power_awake=0, power_asleep=0, overrides=costly), "--no-plot")
    gate, hall, yard = rows("o/nodes.csv")
    assert float(hall["energy_j"]) == int(hall["messages_sent"]) > 0
    assert float(gate["energy_j"]) == float(yard["energy_j"]) == 0


def test_each_node_takes_its_own_time_to_wake():
    run(site(battery="mains", wake_up="1s", overrides=[{"nodes": ["yard"], "wake_up": "7s"}]), "--no-plot")
    waking = {(row["node"], round(float(row["to_s"]) - float(row["from_s"]), 6)) for row in rows("o/spells.csv")}
    assert waking == {("0", 1), ("1", 1), ("2", 7)}
    blind = {(row["next_holder"], round(float(row["duration_s"]))) for row in rows("o/waking.csv")}
    assert blind == {("0", 1), ("1", 1), ("2", 7)}


def test_only_the_nodes_that_wake_aloud_leave_the_site_blind():
    loud = [{"nodes": ["yard"], "quiet_waking": False}]
    _, printed = run(site(battery="mains", wake_up="1s", quiet_waking=True, overrides=loud), "--no-plot")
    assert {row["next_holder"] for row in rows("o/waking.csv")} == {"2"}
    assert "quiet_waking=true" in printed


def test_a_node_on_mains_never_runs_out_and_is_left_out_of_the_charges():
    result, printed = run(site(overrides=[{"nodes": ["gate"], "battery": "mains"}]))
    assert (result["battery_life_s"], result["dead_nodes"]) == (10 * HOUR, [1, 2])
    assert "2 of 2 ran out" in printed and "node gate: mains" in printed
    gate, hall, _ = rows("o/nodes.csv")
    assert [gate[key] for key in ("energy_j", "supply", "battery_j", "lowest_charge")] == ["86400", "mains", "", ""]
    assert (hall["supply"], hall["battery_j"], float(hall["lowest_charge"])) == ("battery", "36000", 0)
    assert {row["node"] for row in rows("o/charge.csv")} == {"1", "2"}


def test_a_site_on_mains_has_no_battery_to_speak_of():
    result, printed = run(site(battery="mains", harvest="1W"))
    assert [result[key] for key in ("lowest_charge", "battery_life_s", "first_empty_node")] == [None] * 3
    assert result["energy_j"] == 24 * HOUR and "every node is on mains" in printed
    assert rows("o/charge.csv") == [] and not Path("o/batteries.svg").exists()
    assert "has a battery" in gapsim("plot", "o", "--batteries", status=2).stderr
    gapsim("report", "o")


def test_a_share_of_the_harvest():
    shade = [{"nodes": ["hall"], "harvest_share": "40%"}, {"nodes": ["yard"], "harvest_share": 0}]
    assert lives_h(site(harvest="500mW", overrides=shade)) == pytest.approx([20, 12.5, 10])
    # With no sun at all, an empty node is dead for good.
    assert json.loads(Path("o/summary.json").read_text())["dead_nodes"] == [2]


@pytest.mark.parametrize(
    "keys, expected",
    [
        ({"battery": {"attribute": "size", "unit": "Wh"}}, [4, 6, 8]),
        ({"battery": {"attribute": "size", "unit": "Ah"}, "voltage": "2V"}, [8, 12, 16]),
        ({"battery": {"attribute": "supply", "default": "7Wh"}}, [None, 7, 2]),
        ({"overrides": [{"nodes": "all", "battery": {"attribute": "supply"}}]}, [None, 10, 2]),
        ({"overrides": [{"nodes": ["hall"], "battery": {"attribute": "size", "unit": "Wh"}}]}, [10, 6, 10]),
        ({"harvest": "500mW", "harvest_share": {"attribute": "sun"}}, [12.5, 20, 40 / 3]),
    ],
)
def test_values_come_from_columns_and_the_folder_replays(keys, expected):
    assert lives_h(site(**keys)) == pytest.approx(expected)
    Path("site.csv").unlink()
    again = json.loads(gapsim("run", "o/scenario.json", "--json", "--summary-only", "--engine", "native").stdout)
    assert again == json.loads(Path("o/summary.json").read_text())


@pytest.mark.parametrize(
    "keys, words",
    [
        ({"battery": {"attribute": "supply"}}, ["device.battery.default", "node hall"]),
        ({"battery": {"attribute": "size"}}, ["found 4", "node gate", '"unit"']),
        ({"battery": {"attribute": "sun"}}, ['found "40%"', "node gate"]),
        ({"battery": {"attribute": "sise"}}, ['"sise"', "size, sun and supply"]),
        ({"overrides": [{"nodes": ["gait"], "battery": "mains"}]}, ["overrides.0.nodes.0", '"gate"']),
        ({"overrides": [{"battery": "mains"}]}, ["overrides.0.nodes: is missing"]),
        ({"overrides": [{"nodes": [0], "batery": "mains"}]}, ['did you mean "battery"']),
        ({"overrides": [{"nodes": [0], "voltage": "3V"}, {"nodes": [1], "battery": "1Ah"}]}, ["hall", "`voltage`"]),
        ({"harvest": "1W", "overrides": [{"nodes": [0], "harvest": {"panel": "5W"}}]}, ["file of irradiance"]),
        ({"harvest_share": "140%"}, ["harvest_share", "from 0 to 1"]),
        ({"read_every": 0}, ["read_every", "from 1ns"]),
    ],
)
def test_a_bad_device_is_refused_with_its_cause(keys, words):
    message = gapsim("validate", write(site(**keys)), status=2).stderr
    assert all(word in message for word in words), message


def test_new_keys_are_resolved_only_if_given():
    def resolved(**keys):
        return json.loads(gapsim("validate", write(site(**keys)), "--json").stdout)["device"]

    assert list(resolved()) == ["wake_up", "power_awake", "power_asleep", "message_energy", "battery"]
    assert resolved(overrides=[{"nodes": [1], "read_every": "120s"}])["overrides"] == [
        {"nodes": [1], "read_every": "2min"}
    ]


def test_a_sweep_varies_the_batteries_that_no_override_sets():
    scenario = site("5h", overrides=[{"nodes": ["gate"], "battery": "mains"}, {"nodes": ["hall"], "battery": "25Wh"}])
    write(scenario, sweep={"replications": 2, "vary": {"device.battery": ["10Wh", "20Wh", "50Wh", "mains"]}})
    gapsim("sweep", "ring.json", "--out", "s", "--no-plot")
    assert [float(row["lowest_charge_mean"]) for row in rows("s/cells.csv")] == pytest.approx([0.5, 0.75, 0.8, 0.8])
    assert summary(scenario)["first_empty_node"] == 2


def test_a_target_on_battery_life_is_refused_where_there_are_none():
    target = {"metric": "battery_life_s", "above": "20d"}
    write(site(), sweep={"vary": {"device.battery": ["10Wh", "mains"]}, "target": target})
    assert "every node is on mains" in gapsim("sweep", "ring.json", "--out", "s", status=2).stderr
