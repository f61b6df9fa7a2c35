"""Faults that affect a whole zone, or every link."""

import json
import math
from pathlib import Path

import pytest
from helpers import gapsim, rows, summary, write

ZONES = {"gate": [0, 1, 2], "=yard, north": [1, 2, 3], "dock": [4, 5]}
SITE = {
    "algorithm": "baton",
    "topology": "complete",
    "nodes": 6,
    "zones": [{"name": name, "nodes": nodes} for name, nodes in ZONES.items()],
    "duration": "20s",
}
POWER_CUT = {"mean_interval": "1s", "kind": "crash", "nodes": {"zone": "random"}, "for": "100ms"}
JAM = {"mean_interval": "3s", "kind": "outage", "between": "all", "for": "400ms"}
RADIO = {"radio": {"airtime": "1ms"}}


def test_a_named_zone_is_its_list_of_nodes():
    by_name, by_list = (
        summary({**SITE, "faults": [{**POWER_CUT, "nodes": nodes}]}) for nodes in ({"zone": "dock"}, [4, 5])
    )
    assert by_name["fingerprint"] == by_list["fingerprint"] and by_name["fault_count"] > 5


def test_a_jam_is_an_outage_of_each_link():
    once = {"at": "2s", "kind": "outage", "for": "1s"}
    each = [{**once, "between": [one, other]} for one in range(6) for other in range(one)]
    jammed, cut = (summary({**SITE, "faults": faults}) for faults in ([{**once, "between": "all"}], each))
    assert (jammed["fault_count"], cut["fault_count"]) == (1, 15)
    for key in ("messages_lost_to_outages", "holder_time_s", "moves", "stabilized_time_s"):
        assert jammed[key] == cut[key]
    assert jammed["max_holders"] == 6


@pytest.mark.parametrize("algorithm", ["rota", "ssrmin"])
@pytest.mark.parametrize("radio", [{}, RADIO])
def test_both_engines_agree_and_the_table_names_each_zone(algorithm, radio):
    write({**SITE, **radio}, algorithm=algorithm, faults=[POWER_CUT, JAM])
    for engine in ("native", "simgrid"):
        gapsim("run", "ring.json", "--engine", engine, "--out", engine, "--no-plot")
    assert len({json.loads(Path(out, "summary.json").read_text())["fingerprint"] for out in ("native", "simgrid")}) == 1
    assert rows("native/faults.csv") == rows("simgrid/faults.csv")
    assert {(row["kind"], row["target"], row["zone"]) for row in rows("native/faults.csv")} == {
        ("crash", "0 1 2", "gate"),
        ("crash", "1 2 3", "'=yard, north"),
        ("crash", "4 5", "dock"),
        ("outage", "all", ""),
    }


def test_a_jam_also_stops_the_frames_that_cross_edges_off_the_tour():
    result = summary(
        {**SITE, **RADIO, "algorithm": "ssrmin", "faults": [{"at": 0, "kind": "outage", "between": "all"}]}
    )
    assert result["messages_received"] == 0 < result["messages_lost_to_outages"]


@pytest.mark.parametrize(
    "keys, zone, words",
    [
        ({}, "gat", 'found "gat"; expected "random", or the name of a zone, such as "gate"'),
        ({}, None, "faults.0.nodes.zone: is missing"),
        ({"zones": None}, "gate", 'found "gate", but the scenario has no `zones`'),
        ({"zones": None}, "random", "has no `zones`"),
        ({"zones": [{"name": "random", "nodes": [0]}]}, "random", "means any zone"),
    ],
)
def test_a_zone_that_is_not_there_is_named(keys, zone, words):
    write({**SITE, **keys}, faults=[{**POWER_CUT, "nodes": {"zone": zone}}])
    assert words in gapsim("validate", "ring.json", status=2).stderr


def test_a_year_of_daily_jams_of_a_large_site_is_not_refused():
    site = {"nodes": 400, "topology": {"kind": "geometric", "degree": 30}, "zones": "neighbourhoods", "duration": "1y"}
    write({**SITE, **site}, faults=[{**fault, "mean_interval": "1d"} for fault in (POWER_CUT, JAM)])
    gapsim("validate", "ring.json")


def test_the_page_tells_of_them(page):
    gapsim("run", write(SITE, faults=[POWER_CUT, JAM]), "--out", "o", "--no-plot")
    page.open("o")
    assert "all nodes of a random zone about every 1 s, for 100 ms; an outage of every link" in page[".summary"].text
    assert {"zone gate", "zone dock", "all"} <= set(page.texts("#faults td"))


def test_power_cuts_alone_miss_a_target_that_no_run_would():
    cut = {**POWER_CUT, "mean_interval": "1y", "for": "10min"}
    site = {**SITE, "duration": "2h", "timer": {"period": "1min"}, "hold": "10min", "faults": [cut]}
    write(site, sweep={"replications": 2, "target": {"below": "5min/year"}})
    found = json.loads(gapsim("sweep", "ring.json", "--out", "s", "--json", "--no-plot").stdout)
    assert found["cells"][0]["all_down_fraction"] == pytest.approx(-math.expm1(-10 / 525960))
    assert found["cells"][0]["target"] == "missed" and "together for 10 min a year" in found["decision"]["text"]


def test_a_sweep_stops_where_no_number_of_runs_could_meet_the_target():
    cut = {**POWER_CUT, "mean_interval": "1d", "for": "500ms"}
    site = {**SITE, "algorithm": "rota", "duration": "10d", "timer": {"period": "10min"}, "faults": [cut]}
    write(site, sweep={"replications": 5, "target": {"below": "5min/year"}})
    found = json.loads(gapsim("sweep", "ring.json", "--out", "s", "--json", "--no-plot").stdout)
    assert (found["cells"][0]["target"], found["cells"][0]["runs"]) == ("undecided", 5)
    assert "more runs cannot help" in found["decision"]["text"] and "seldom met" not in str(found["cells"])


def test_a_year_says_that_it_is_no_guide_to_a_rarer_fault():
    def warnings(interval):
        site = {**SITE, "algorithm": "rota", "parameters": {"watchers": 1}, "duration": "1y", "timer": {"period": "1h"}}
        return summary({**site, "faults": [{**POWER_CUT, "mean_interval": interval}]})["warnings"]

    assert "one run is no guide" in warnings("10y")[0] and warnings("60d") == []


def test_an_outage_of_nodes_is_told_to_be_a_crash():
    assert '"kind": "crash"' in gapsim("run", write(SITE, faults=[{**POWER_CUT, "kind": "outage"}]), status=2).stderr


def test_an_unseen_gap_may_fill_the_run_if_the_algorithm_ignores_zones():
    def assumed(nodes):
        zones = [{"name": "gate", "nodes": nodes}]
        write(SITE, zones=zones, sweep={"replications": 2, "target": {"below": 0.5, "max_replications": 2}})
        return gapsim("sweep", "ring.json", "--out", "s", "--force", "--no-plot").stdout

    assert "did not occur in the runs lasts at most 20 s." in assumed([0, 1, 2, 3, 4])
    assert "the longest silence to expect" in assumed([0, 1, 2, 3, 4, 5])
