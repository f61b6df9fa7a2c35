"""What runs and sweeps say of batteries is what they simulated, or follows from it for certain."""

import json
from pathlib import Path

import pytest
from helpers import SCENARIOS, gapsim, rows, summary, write

HOUR, DAY = 3600, 86_400
DEVICE = {"power_awake": "1W", "power_asleep": "100mW", "battery": "100Wh"}
SITE = {"algorithm": "baton", "nodes": 3, "duration": "1d", "hold": "1h", "timer": {"period": "5min"}, "device": DEVICE}
REBOOTS = {"kind": "crash", "nodes": "random", "mean_interval": "6h", "for": "45s"}


def sun(power):
    return [{"from": "9h", "power": power}, {"from": "15h", "power": 0}]


def site(device={}, **keys):
    return {**SITE, **keys, "device": {**DEVICE, **device}}


def run(scenario):
    printed = gapsim("run", write(scenario), "--out", "o", "--force", "--no-plot", "--engine", "native").stdout
    return json.loads(Path("o/summary.json").read_text()), printed


def sweep(scenario, target, status=0, vary={"nodes": [3]}, **keys):
    write(scenario, sweep={"replications": 3, "vary": vary, "target": {"max_replications": 12, **target}, **keys})
    return gapsim("sweep", "ring.json", "--out", "s", "--force", status=status)


def outcomes():
    return [row["target"] for row in rows("s/cells.csv")]


UNSURE = {
    "harvest": site({"harvest": sun("1W")}),
    "death": site(faults=[{"kind": "crash", "nodes": [2], "at": "20h"}]),
    "death after the run": site(faults=[{"kind": "crash", "nodes": [2], "at": "2d"}]),
    "rare deaths": site(faults=[{"kind": "crash", "nodes": "random", "mean_interval": "2y"}]),
    "long repair": site(faults=[{"kind": "crash", "nodes": [2], "at": "20h", "for": "90d"}]),
    "cut": site(faults=[{"kind": "outage", "between": [1, 2], "at": "20h"}]),
    "join": site(faults=[{"kind": "join", "nodes": [2], "at": "1h"}]),
    "no tick": site({"message_energy": "1J"}, timer={"period": "1d", "phase": "aligned"}),
}


@pytest.mark.parametrize("name", UNSURE)
def test_battery_life_is_not_projected_where_the_load_or_the_supply_changes(name):
    result, printed = run(UNSURE[name])
    assert (result["battery_life_s"], result["first_empty_node"]) == (None, None)
    assert {row["battery_life_s"] for row in rows("o/nodes.csv")} == {""}
    lowest = printed.split("outlasted this run of 24 h, and the lowest charge was ")[1].split("%")[0]
    assert float(lowest) == pytest.approx(100 * result["lowest_charge"], abs=0.05)
    assert "not projected" in sweep(UNSURE[name], {"metric": "battery_life_s", "above": "2d"}, status=2).stderr


def test_nor_from_a_run_that_stops_once_it_has_stabilized():
    assert run(site(stop="stabilized"))[0]["battery_life_s"] is None


def test_the_summary_repeats_the_defaults_of_the_device():
    assert "1W awake, 0.1W asleep, nothing more for messages, wakes at once" in run(SITE)[1]


def test_a_projected_life_is_what_a_longer_run_shows():
    projected = run(site(duration="2d", faults=[REBOOTS]))[0]["battery_life_s"]
    assert run(site(duration="20d", faults=[REBOOTS]))[0]["battery_life_s"] == pytest.approx(projected, rel=0.1)


def test_once_one_battery_has_run_out_the_others_are_not_projected():
    run(site({"battery": "10Wh"}, duration="11h", hold="12h"))
    assert [row["battery_life_s"] for row in rows("o/nodes.csv")] == [str(10 * HOUR), "", ""]


def test_a_slow_decline_ends_when_it_does():
    # A day's sun is 0.3 Wh short, and the first whole night leaves 6 Wh. Twenty days on, nothing is left at dawn.
    declining = site({"power_asleep": "1W", "battery": "24Wh", "harvest": sun("3.95W")}, duration="60d")
    assert run(declining)[0]["battery_life_s"] == 21 * DAY + 9 * HOUR


@pytest.mark.parametrize("radio", [None, {"airtime": "10ms", "access": "aloha", "backoff": 0}])
@pytest.mark.parametrize("engine", ["simgrid", "native"])
def test_the_lowest_charge_counts_messages(engine, radio):
    # Each receipt costs 50 J and each minute brings 30 J, until node 1 dies after ten of them.
    device = {"power_asleep": "1W", "battery": "1000J", "harvest": "1.5W", "receive_energy": "50J"}
    scenario = site(device, nodes=2, topology="line", duration="1h", timer={"period": "1min"}, radio=radio)
    scenario["faults"] = [{"kind": "crash", "nodes": [1], "at": "10min"}]
    assert 0.77 <= summary(scenario, "--engine", engine)["lowest_charge"] <= 0.80


def test_a_surplus_from_a_silent_time_does_not_pay_for_later_messages():
    device = {"power_asleep": "1W", "battery": "1000J", "harvest": "1.5W", "receive_energy": "50J"}
    scenario = site(device, nodes=2, topology="line", hold="2d", timer={"period": "1min"}, parameters={"watchers": 2})
    scenario["faults"] = [{"kind": "outage", "between": [0, 1], "at": 0, "for": "20h"}]
    assert run(scenario)[0]["battery_life_s"] == pytest.approx(20 * HOUR + 50 * 60, abs=180)


@pytest.mark.parametrize("harvest", [None, "50mW"])
def test_a_node_draws_and_harvests_nothing_before_it_joins_or_after_it_dies(harvest):
    faults = [{"kind": "join", "nodes": [1], "at": "20h"}, {"kind": "crash", "nodes": [2], "at": "2h"}]
    run(site({"power_asleep": "1W", "battery": "10Wh", "harvest": harvest}, faults=faults))
    assert [float(row["energy_j"]) for row in rows("o/nodes.csv")][1:] == [4 * HOUR, 2 * HOUR]
    charges = [(row["node"], float(row["time_s"]), float(row["charge"])) for row in rows("o/charge.csv")]
    assert {charge for node, time, charge in charges if node == "1" and time <= 20 * HOUR} == {1}
    assert {charge for node, time, charge in charges if node == "2" and time >= 2 * HOUR} == {0.81 if harvest else 0.8}


def test_power_asleep_is_required_and_doubted_below_5_mw():
    assert "device.power_asleep: is missing" in gapsim("run", write(site({"power_asleep": None})), status=2).stderr
    assert "receiver" in run(site({"power_asleep": "4.9mW"}))[0]["warnings"][0]
    assert run(site({"power_asleep": "5mW"}))[0]["warnings"] == []
    for path in SCENARIOS.glob("*.json"):
        assert "power_asleep" not in gapsim("validate", path).stderr


def test_nodes_csv_counts_the_messages_that_the_summary_does():
    result, _ = run(site(links={"duplication": 0.5}))
    assert sum(int(row["messages_sent"]) for row in rows("o/nodes.csv")) == result["messages_sent"]
    assert result["messages_duplicated"] > 0


@pytest.mark.parametrize("duration, gives_rate", [("364d", False), ("365d", True)])
def test_with_a_harvest_only_a_year_gives_a_rate(duration, gives_rate):
    scenario = site({"harvest": sun("3W")}, duration=duration, faults=[REBOOTS])
    assert ("% of the time, or " in run(scenario)[1]) == gives_rate
    for target in ({"below": "5min/year"}, {"metric": "lowest_charge", "above": "20%"}):
        done = sweep(scenario, target, status=0 if gives_rate else 2)
        assert ("a whole year" in done.stderr) != gives_rate


def test_a_year_gives_a_rate_with_a_single_fault_and_batteries_that_ran_out():
    scenario = site({"harvest": sun("1W")}, duration="1y", faults=[{"kind": "crash", "nodes": [0], "at": "9d"}])
    result, printed = run(scenario)
    assert result["lowest_charge"] == 0 and " h a day)" in printed


@pytest.mark.parametrize("power, outcome", [("3W", "met"), ("1.5W", "undecided")])
def test_a_year_meets_a_target_only_if_it_could_repeat(power, outcome):
    # A node needs about 1.6 W of this sun.
    scenario = site({"harvest": sun(power), "battery": "1000Wh"}, duration="1y", links={"loss": 0.1})
    assert run(scenario)[0]["year_could_repeat"] == (outcome == "met")
    for target in ({"below": "1h/year"}, {"metric": "lowest_charge", "above": "20%"}):
        printed = sweep(scenario, target).stdout
        assert outcomes() == [outcome] and ("next year would be worse" in printed) == (outcome != "met")


def test_the_curves_of_a_year_show_each_night_and_no_cycle_that_is_not_there():
    result, _ = run(site({"power_asleep": "1W", "battery": "24Wh", "harvest": sun("5W")}, duration="1y"))
    days = [row for row in rows("o/charge.csv") if row["node"] == "0"][2:-1]
    assert len(days) == 364 and {(row["charge"], row["lowest"]) for row in days} == {("0.625000", "0.250000")}
    assert result["lowest_charge"] == pytest.approx(0.25)


def test_a_battery_that_outlasts_every_run_is_not_ranked_below_one_that_ran_out():
    scenario = site({"harvest": sun("3W")}, duration="2d", links={"loss": 0.1})
    vary = {"device.battery": ["5Wh", "100Wh", "30Wh"]}
    printed = sweep(scenario, {"below": 0.9}, vary=vary, against="battery_life_s").stdout
    assert outcomes() == ["met"] * 3 and "device.battery=100Wh is best by lowest_charge" in printed


@pytest.mark.parametrize(
    "metric, side", [("lowest_charge", "above"), ("battery_life_s", "above"), ("airtime_fraction", "below")]
)
def test_one_run_is_enough_to_miss_a_target_on_the_worst_case(metric, side):
    scenario = site(faults=[REBOOTS], radio={"airtime": "1s"}, timer={"period": "5min", "jitter": "1min"})
    gapsim("sweep", write(scenario, sweep={"replications": 30, "vary": {"nodes": [3]}}), "--out", "all", "--no-plot")
    worst, second = sorted((float(row[metric]) for row in rows("all/runs.csv")), reverse=side == "below")[:2]
    for value, outcome in (((worst + second) / 2, "missed"), (worst * (0.999 if side == "above" else 1.001), "met")):
        printed = sweep(scenario, {"metric": metric, side: value, "max_replications": 30}, replications=30).stdout
        assert outcomes() == [outcome] and "in the worst of 30 runs" in printed
    decided = json.loads(gapsim("merge", "s", "--out", "m", "--json", "--no-plot").stdout)
    assert decided["cells"][0]["worst_for_target"] == worst


def test_years_on_the_first_charge_do_not_thin_out_a_rate():
    # Both drain for over eight years, and are then down for a hundredth of the time: 3.65 days a year.
    device = {"power_asleep": "1W", "battery": "720Wh", "harvest": "0.99W"}
    scenario = site(device, nodes=2, topology="complete", duration="10y", hold="12h", timer={"period": "3h"})
    result, printed = run(scenario)
    assert result["on_first_charge_s"] == pytest.approx(72_000 * HOUR) and "later years would be worse" in printed
    for target, outcome in (("2d/year", "undecided"), ("30d/year", "met")):
        printed = sweep(scenario, {"below": target}, vary={"nodes": [2]}).stdout
        assert outcomes() == [outcome] and ("initial charge" in printed) == (outcome != "met")


def test_runs_that_met_too_few_faults_meet_no_battery_target():
    scenario = site(faults=[{**REBOOTS, "mean_interval": "100d"}], links={"loss": 0.1})
    assert "which had 0 faults" in run(scenario)[1]
    printed = sweep(scenario, {"metric": "battery_life_s", "above": "1d"}).stdout
    assert outcomes() == ["undecided"] and "too few faults" in printed


def test_a_decision_on_the_lowest_charge_says_when_the_batteries_would_be_empty():
    printed = sweep(site(links={"loss": 0.1}), {"metric": "lowest_charge", "above": "20%"}).stdout
    assert outcomes() == ["met"] and "before they are empty, which takes as little as 10" in printed
