"""Zones: how they are given, and what a run says of each."""

import json
from pathlib import Path

import pytest
from helpers import figures, gapsim, rows, summary, write

CAMERAS = "name,x,y,sees\na,0,0,gate\nb,10,0,gate; yard\nc,20,0,yard;Gate\nd,30,0,yard\n"
PLACES = "name,x,y\ngate,10,0\nyard,20,0\n"
LISTED = [{"name": "gate", "nodes": ["c", "a", "b"]}, {"name": "yard", "nodes": ["b", "c", "d"]}]
SITE = {"algorithm": "baton", "topology": {"file": "cameras.csv", "range": 30}, "duration": "20s"}
NATIVE = ("--engine", "native")


@pytest.fixture(autouse=True)
def files():
    Path("cameras.csv").write_text(CAMERAS)
    Path("places.csv").write_text(PLACES)


def run(**keys):
    write(SITE, **keys)
    return json.loads(gapsim("run", "ring.json", "--json", "--no-plot", "--force", "--out", "o").stdout)


def said(status=0, **keys):
    return gapsim("validate", write(SITE, **keys), status=status).stderr


def test_every_form_gives_the_same_zones_and_a_result_replays_alone():
    results = []
    for zones in (LISTED, {"attribute": "sees"}, {"file": "places.csv", "range": 10}):
        results.append((run(zones=zones)["blind_time_s"], Path("o/zones.csv").read_text()))
    assert results[0] == results[1] == results[2]
    Path("places.csv").unlink()
    again = json.loads(gapsim("run", "o/scenario.json", "--json", "--summary-only").stdout)
    assert again["blind_time_s"] == results[0][0] > 5


def test_a_zone_is_blind_while_the_only_watcher_is_elsewhere():
    assert run()["verdict"] == "held" and not Path("o/zones.csv").exists()
    found = run(zones=LISTED)
    assert found["verdict"] == "violated" and found["min_holders"] == 1
    zones = {row["zone"]: row for row in rows("o/zones.csv")}
    assert list(rows("o/zones.csv")[0]) == ["zone", "gap_time_s", "blind_time_s", "longest_blind_s"]
    holdings = rows("o/holdings.csv")
    for name, alone in (("gate", "3"), ("yard", "0")):
        held_elsewhere = sum(float(row["to_s"]) - float(row["from_s"]) for row in holdings if row["node"] == alone)
        assert 0.9 * held_elsewhere < float(zones[name]["blind_time_s"]) < held_elsewhere
        own = [float(row["duration_s"]) for row in rows("o/blind.csv") if row["zone"] == name]
        assert (sum(own), max(own)) == pytest.approx(
            (float(zones[name]["blind_time_s"]), float(zones[name]["longest_blind_s"]))
        )
    worst = max(zones.values(), key=lambda row: float(row["blind_time_s"]))
    assert found["worst_zone"] == worst["zone"]
    assert found["worst_zone_blind_fraction"] == pytest.approx(float(worst["blind_time_s"]) / 20)
    assert {(row["zones"], row["cause"]) for row in rows("o/gaps.csv")} == {
        ("gate", "holders elsewhere"),
        ("yard", "holders elsewhere"),
    }
    text = gapsim("run", "ring.json", "--summary-only").stdout
    assert "Some zone went blind" in text and "gate: blind for" in text and "yard: blind for" in text


@pytest.mark.parametrize("algorithm", ["ssrmin", "baton", "rota"])
def test_one_zone_of_all_nodes_changes_nothing(algorithm):
    faults = [{"kind": "crash", "mean_interval": "3s", "nodes": "random", "for": "1s"}]
    device = {"wake_up": "40ms", "power_awake": "1W", "power_asleep": "50mW", "battery": "1Wh"}
    scenario = {**SITE, "algorithm": algorithm, "links": {"loss": 0.3}, "faults": faults, "device": device}
    zoned = figures({**scenario, "zones": [{"name": "all", "nodes": ["a", "b", "c", "d"]}]}, *NATIVE)
    assert zoned.pop("worst_zone_blind_fraction") == zoned["blind_fraction"]
    assert zoned.pop("worst_zone") == ("all" if zoned["blind_fraction"] else None)
    assert zoned == figures(scenario, *NATIVE)


def test_neighbourhoods_are_each_node_with_its_neighbours():
    line = {"algorithm": "rota", "topology": "line", "nodes": 4, "duration": "20s", "parameters": {"watchers": 1}}
    listed = [{"name": str(nodes), "nodes": nodes} for nodes in ([0, 1], [0, 1, 2], [1, 2, 3], [2, 3])]
    found = figures({**line, "zones": "neighbourhoods"})
    assert found == figures({**line, "zones": listed})
    assert (found["verdict"], found["blind_time_s"], found["worst_zone"]) == ("held", 0, None)


def test_a_zone_of_one_node_asks_for_no_more_holders_than_that():
    zones = [{"name": "shed", "nodes": ["a"]}]
    found = summary({**SITE, "algorithm": "rota", "zones": zones})
    assert (found["verdict"], found["max_holders"], found["fewer_holders_time_s"]) == ("held", 1, 0)


def test_names_of_zones_stay_text():
    names = ['=SUM(1), "north"', "x" * 5000]
    run(zones=[{"name": name, "nodes": [node]} for name, node in zip(names, "ab")])
    assert [row["zone"] for row in rows("o/zones.csv")] == ["'" + names[0], names[1]]
    assert any(row["zones"].endswith(names[1]) for row in rows("o/gaps.csv"))


def test_places_on_the_globe_go_by_metres_and_heights_count_only_if_both_files_have_them():
    Path("cameras.csv").write_text("name,lon,lat,alt\na,8,50,300\nb,8,50.0002,300\nc,8,50.0004,300\n")
    Path("places.csv").write_text("name,lon,lat\ngate,8,50.0001\n")
    write(SITE, zones={"file": "places.csv", "range": 12})
    assert json.loads(gapsim("validate", "ring.json", "--json").stdout)["zones"][0]["nodes"] == ["a", "b"]


@pytest.mark.parametrize(
    "zones, problem",
    [
        ([{"name": "gate", "nodes": []}], 'the zone "gate" has no node'),
        ([{"name": "gate"}], 'the zone "gate" has no node'),
        ([{"name": "gate", "nodes": ["e"]}], 'zones.0.nodes.0: found "e"'),
        ([{"name": "gate", "nodes": ["a", "a"]}], "node a is listed twice"),
        ([{"name": "gate", "nodes": ["a"]}] * 2, 'there is a zone "gate" already'),
        ([{"name": "a;b", "nodes": ["a"]}], "without a semicolon"),
        ([], "expected a list such as"),
        ("neighbours", "expected a list such as"),
        ({"range": 3}, "expected a list such as"),
        (
            {"attribute": "seen"},
            'no node has a value for "seen"; add that column to the network\'s file, or leave this key out. The file has only sees',
        ),
        ({"file": "places.csv"}, "zones.range: is missing"),
        ({"file": "far.csv", "range": 5}, 'the zone "dock" has no node within the range of 5; the nearest is 70 away'),
        ({"file": "globe.csv", "range": 5}, "both have x and y, or both longitude and latitude"),
    ],
)
def test_bad_zones_are_refused_by_name(zones, problem):
    Path("far.csv").write_text(PLACES + "dock,100,0\n")
    Path("globe.csv").write_text("name,lon,lat\ngate,8,50\n")
    assert problem in said(status=2, zones=zones)


@pytest.mark.parametrize(
    "keys, warning",
    [
        ({"algorithm": "baton"}, "baton ignores zones"),
        ({"parameters": {"watchers": 3}}, 'the zone "gate" has 3 nodes for 3 watchers, so no node there can sleep'),
        ({"topology": {"file": "cameras.csv", "range": 10}}, "not neighbours, such as a and c"),
        ({"zones": LISTED[:1]}, "node d sees no zone"),
    ],
)
def test_the_user_is_told_of_zones_that_cannot_be_served_well(keys, warning):
    sound = {"algorithm": "rota", "zones": LISTED}
    assert "warning" not in said(**sound)
    assert warning in said(**{**sound, **keys})


def test_a_column_of_zones_is_not_passed_over_in_silence():
    assert 'add "zones": {"attribute": "sees"}' in said()
    assert said(algorithm="rota", zones={"attribute": "sees"}) == ""


def test_false_time_outs_are_no_caution_for_turns_within_zones():
    keys = {"timeout": "100ms", "hold": "5s", "links": {"loss": 0.3}, "sweep": {"replications": 2}}
    for algorithm, is_cautioned in (("baton", True), ("rota", False)):
        said = gapsim("sweep", write(SITE, algorithm=algorithm, **keys), "--out", algorithm, "--no-plot").stdout
        assert ("turns are unequal" in said) == is_cautioned


def test_inspect_names_the_columns_that_could_give_zones():
    Path("cameras.csv").write_text(CAMERAS)
    assert "devices and scripts: sees" in gapsim("inspect", "cameras.csv", "--set", "range=15").stdout
