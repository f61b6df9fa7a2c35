"""No default gives an answer that flatters."""

import csv
import json
from pathlib import Path

import pytest
from helpers import SCENARIOS, gapsim, rows, summary, texts, write

CAMERAS = {"algorithm": "ssrmin-fresh", "nodes": 5, "duration": "1h", "hold": "10s", "timer": {"period": "1s"}}
DEVICE = {"wake_up": "300ms", "power_awake": "900mW", "power_asleep": 0, "battery": "100Wh"}
WAKING = {**CAMERAS, "device": DEVICE}
ENGINES = ["simgrid", "native"]


def words(scenario, **keys):
    return gapsim("run", write(scenario, **keys), "--out", "o", "--force", "--engine", "native").stdout


def sweep(scenario, *arguments, status=0, **keys):
    return gapsim("sweep", write(scenario, sweep=keys), "--out", "s", "--force", "--no-plot", *arguments, status=status)


def crash(length="30min", **keys):
    return [{"at": "5s", "kind": "crash", "nodes": [0], "for": length, **keys}]


def test_waking_is_blind_time_everywhere(page):
    printed = words(WAKING)
    result = json.loads(Path("o/summary.json").read_text())
    intervals = rows("o/waking.csv")
    assert (result["verdict"], result["gap_count"]) == ("violated", 0)
    # The last holder covers one delay of the 300 ms, or two if a tick is in the way.
    assert (
        max(row["duration_s"] for row in intervals) == "0.290000000"
        and min(float(row["duration_s"]) for row in intervals[:-1]) >= 0.28
    )
    assert (
        result["blind_time_s"] == pytest.approx(sum(float(row["duration_s"]) for row in intervals))
        and len(intervals) > 300
    )
    assert "×" * 60 in printed and "blind from waking" in printed
    assert "blind" in texts("o/timeline.svg") and any("while a holder woke" in text for text in texts("o/timeline.svg"))
    page.open("o")
    assert (
        page[".badge"].text == "violated" and "Blind intervals" in page["#gaps"].text and "waking" in page["#gaps"].text
    )


def test_an_algorithm_that_allows_no_holder_is_never_blind():
    Path("mine.lua").write_text((SCENARIOS / "k-state.lua").read_text().replace("min = 1", "min = 0"))
    result = summary({**WAKING, "algorithm": "mine.lua", "duration": "2min"})
    assert (result["verdict"], result["blind_time_s"]) == ("held", 0) and result["gap_count"] > 0


def test_the_default_metric_and_target_count_waking():
    found = json.loads(sweep(WAKING, "--json", "--strict", status=1, target={"below": "1min/year"}).stdout)
    assert found["metric"] == found["target"]["metric"] == "blind_fraction"
    assert found["cells"][0]["target"] == "missed" and found["decision"] == {
        "passes": False,
        "best": None,
        "text": found["decision"]["text"],
    }
    varied = json.loads(sweep(CAMERAS, "--json", replications=2, vary={"device": [None, DEVICE]}).stdout)
    assert [cell["metrics"]["blind_fraction"]["mean"] > 0 for cell in varied["cells"]] == [False, True]


def test_met_stands_only_beside_the_targets_own_metric(page):
    printed = sweep(
        WAKING, metric="blind_fraction", vary={"hold": ["10s", "20s"]}, target={"metric": "gap_fraction", "below": 0.01}
    ).stdout
    blind, gaps = printed.split("share of time with no holder")
    assert "share of time blind" in blind and "met" not in blind and " met\n" in gaps
    assert "Warning: sweep.target.metric: gap_fraction leaves out" in printed
    assert {(row["target_metric"], row["target"]) for row in rows("s/cells.csv")} == {("gap_fraction", "met")}
    page.open("s", view="cell=0")
    assert "target met" not in page["#picked"].text and "leaves out" in page.texts(".warning")[-1]
    page.open("s", view="cell=0&metric=gap_fraction")
    assert "target met" in page["#picked"].text


@pytest.mark.parametrize("engine", ENGINES)
def test_a_battery_runs_out_and_its_node_goes_down(engine):
    # Node 0 keeps the token, and 1 J lasts 1 / 0.9 s.
    flat = {**CAMERAS, "duration": "3s", "device": {"power_awake": "900mW", "power_asleep": 0, "battery": "1J"}}
    result = json.loads(gapsim("run", write(flat), "--out", "o", "--json", "--engine", engine).stdout)
    assert [(row["at_s"], row["kind"], row["target"]) for row in rows("o/faults.csv")] == [
        ("1.111111112", "empty", "0")
    ]
    assert (result["battery_life_s"], result["blind_time_s"], result["verdict"]) == (
        1.111111112,
        1.888888888,
        "not-stabilized",
    )
    assert float(rows("o/nodes.csv")[0]["energy_j"]) == 1


def test_batteries_on_a_platform_and_on_a_tour():
    device = {
        "power_awake": "1W",
        "power_asleep": 0,
        "message_energy": "1mJ",
        "receive_energy": "1mJ",
        "battery": "0.5J",
    }
    for name, keys in (("wired-ring", []), ("campus", ["--set", "duration=20s"])):
        gapsim(
            "run",
            SCENARIOS / f"{name}.json",
            "--set",
            f"device={json.dumps(device)}",
            *keys,
            "--out",
            name,
            "--no-plot",
        )
        emptied = {row["target"]: float(row["at_s"]) for row in rows(f"{name}/faults.csv") if row["kind"] == "empty"}
        assert emptied and all(
            float(row["to_s"]) <= emptied.get(row["node"], 20) for row in rows(f"{name}/holdings.csv")
        )
        assert all(float(row["energy_j"]) <= 0.5 for row in rows(f"{name}/nodes.csv"))


def test_a_stall_drains_the_node_that_is_left_awake():
    stuck = {**CAMERAS, "device": DEVICE, "links": {"overrides": [{"between": [1, 2], "loss": 1}]}}
    words(stuck)
    result = json.loads(Path("o/summary.json").read_text())
    used = float(rows("o/nodes.csv")[result["first_empty_node"]]["energy_j"])
    assert result["battery_life_s"] == pytest.approx(3600 + (360_000 - used) / 0.9)


ONE_WAY = {"overrides": [{"from": 1, "to": 0, "loss": 1}]}


@pytest.mark.parametrize(
    "keys, verdict",
    [
        ({}, "held"),
        ({"faults": crash("1s", nodes=[3])}, "held"),
        ({"faults": crash()}, "recovered"),
        ({"faults": crash(None)}, "stalled"),
        ({"faults": crash(None, at="3599s")}, "not-stabilized"),
        ({"links": ONE_WAY}, "stalled"),
        (
            {"links": ONE_WAY, "faults": [{"mean_interval": "20s", "kind": "outage", "between": [3, 4], "for": "1s"}]},
            "stalled",
        ),
        ({"algorithm": "bfs-tree", "faults": [{"at": "1s", "kind": "outage", "between": [0, 1]}]}, "not-stabilized"),
        ({"algorithm": "independent-set", "faults": crash()}, "recovered"),
    ],
)
def test_held_means_that_it_never_failed(keys, verdict):
    done = gapsim(
        "run",
        write(CAMERAS, **keys),
        "--json",
        "--summary-only",
        "--strict",
        "--engine",
        "native",
        status=int(verdict != "held"),
    )
    assert json.loads(done.stdout)["verdict"] == verdict


def test_a_node_that_is_down_is_not_safe():
    result = summary(
        {**CAMERAS, "algorithm": "independent-set", "faults": crash("59min", nodes="all")}, "--engine", "native"
    )
    assert (result["unsafe_time_s"], result["model_gap_time_s"]) == (59 * 60, 0)


def test_strict_asks_for_a_setting_that_meets_the_target_or_for_every_run_to_hold():
    links = {"vary": {"links": [ONE_WAY, {}]}}
    sweep(CAMERAS, "--strict", replications=2)
    sweep(CAMERAS, "--strict", status=1, **links)
    found = json.loads(sweep(CAMERAS, "--strict", "--json", target={"below": 0.01}, **links).stdout)
    assert (
        found["decision"]["best"] == {"links": {}}
        and found["cells"][0]["verdicts"]["stalled"] == found["cells"][0]["runs"]
    )
    sweep({**CAMERAS, "links": ONE_WAY}, "--strict", status=1, target={"below": 0.01})


def test_a_log_loops_from_a_random_offset():
    Path("spells.csv").write_text("time_s,delay_ms,loss\n0,10,0.1\n9,10,1\n10,10,0.1\n15,10,0.1\n")
    ring = {"algorithm": "ssrmin", "nodes": 5, "duration": "2000s", "hold": "20ms"}
    short, spelt = (
        summary({**ring, "links": {"trace": trace}}, "--engine", "native")
        for trace in ("spells.csv", {"file": "spells.csv", "loop": True, "offset": "random"})
    )
    assert short == spelt and short["gap_count"] > 15 and short["warnings"] == []


def test_a_timer_that_outruns_its_link_is_a_warning_in_the_result(page):
    fast = {**CAMERAS, "duration": "2min", "timer": {"period": "4ms"}}
    words(fast)
    [warning] = json.loads(Path("o/summary.json").read_text())["warnings"]
    assert "faster than it can carry" in warning and warning in sweep(fast, replications=2).stdout
    assert summary({**fast, "duration": "1s", "links": {"capacity": 3}})["warnings"] == []
    page.open("o")
    assert warning in page[".summary h1 + .warning"].text


@pytest.mark.slow
def test_no_rate_from_a_run_that_cannot_show_it():
    def weekly(length, interval="7d"):
        return {**CAMERAS, "faults": [{"mean_interval": interval, "kind": "crash", "nodes": "random", "for": length}]}

    assert (
        "needs a duration of at least 10d" in sweep(weekly("1d"), status=2, replications=2).stderr
        and not Path("s").exists()
    )
    assert (
        " a year"
        in sweep(weekly("6min", "2 years"), replications=2000).stdout + sweep(CAMERAS, replications=2000).stdout
    )
    for scenario in (weekly(None, "10min"), {**CAMERAS, "faults": crash("1min")}, {**WAKING, "hold": "20min"}):
        printed = sweep(scenario, target={"below": 0.5, "max_replications": 20}).stdout + words(scenario)
        assert "fractions of a run" in printed and " a year" not in printed and " a day" not in printed


def test_a_target_is_not_met_by_runs_that_met_no_handover_or_hardly_a_fault():
    target = {"below": 0.01, "max_replications": 40}
    assert "use a duration of 20h" in sweep({**WAKING, "hold": "2h"}, "--strict", status=1, target=target).stdout
    rare = [{"mean_interval": "1 year", "kind": "corrupt", "nodes": "all"}]
    assert "too few faults" in sweep({**CAMERAS, "faults": rare}, "--strict", status=1, target=target).stdout


def test_a_files_own_node_numbers():
    def crashed(edges, node, status=0):
        Path("net.csv").write_text("source,target\n" + edges)
        scenario = {
            "algorithm": "bfs-tree",
            "topology": "net.csv",
            "duration": "1s",
            "faults": crash("1ms", at="1ms", nodes=[node]),
        }
        done = gapsim("run", write(scenario), "--out", "o", "--force", "--no-plot", status=status)
        return done.stderr if status else rows("o/network.csv")[int(rows("o/faults.csv")[0]["target"])]["name"]

    assert crashed("0,2\n1,2\n", 1) == "1" and rows("o/network.csv")[2]["neighbours"] == "0 1"
    assert 'write the name in quotes, as in "1"' in crashed("1,3\n2,3\n", 1, status=2)
    assert crashed("1,3\n2,3\n", "1") == "1" and crashed("a,c\nb,c\n", 1) == "c"


def test_every_table_has_whole_rows():
    words({**WAKING, "duration": "2min", "topology": "line", "faults": crash("1s")})
    gapsim("run", write(algorithm="colouring", start="random"), "--out", "states", "--no-plot")
    gapsim(
        "run",
        write({"algorithm": "ssrmin", "nodes": 3, "model": "state-reading", "start": "random"}),
        "--out",
        "steps",
        "--no-plot",
    )
    for order, folder in ((1, "s"), (-1, "reversed")):
        write(
            sweep={
                "replications": 2,
                "metric": "moves",
                "vary": {"algorithm": ["ssrmin", "colouring"][::order], "device": [None, DEVICE]},
            }
        )
        gapsim("sweep", "ring.json", "--out", folder, "--no-plot")
    tables = list(Path().glob("*/*.csv"))
    assert len({table.name for table in tables}) == 16
    for table in tables:
        assert len({len(row) for row in csv.reader(table.read_text().splitlines())}) == 1, table


@pytest.mark.parametrize(
    "keys, cause",
    [
        ({"faults": [{"at": "599s", "kind": "crash", "nodes": "all"}]}, "a fault occurs only once"),
        ({"device": {"power_awake": "1W", "power_asleep": "1W", "battery": "599J"}}, "a battery runs out"),
    ],
)
def test_a_ring_that_dies_at_the_end_of_its_runs_meets_no_target_per_day(keys, cause):
    scenario = {**CAMERAS, "duration": "10min", **keys}
    printed = sweep(scenario, "--strict", status=1, target={"below": "1h/day"}).stdout
    assert (
        rows("s/cells.csv")[0]["target"] == "undecided" and f"{cause}, so they show no time per day or year" in printed
    )
    sweep(scenario, target={"below": 0.05})
    assert rows("s/cells.csv")[0]["target"] == "met"


def test_a_target_per_year_says_what_it_assumes_of_batteries():
    device = {"power_awake": "1W", "power_asleep": "1W", "battery": "2Wh"}
    printed = sweep({**CAMERAS, "device": device}, "--strict", target={"below": "1h/day"}).stdout
    assert "batteries are charged or changed before they are empty, which takes as little as 2 h" in printed
