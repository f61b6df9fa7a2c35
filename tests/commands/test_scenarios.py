"""Each shipped scenario makes the point that its description claims."""

import json
import re

import jsonschema
import pytest
from helpers import ROOT, SCENARIOS, SMALL, gapsim, rows, summary, write

SCHEMA = json.loads((ROOT / "docs" / "scenario.schema.json").read_text())
SHIPPED = sorted(SCENARIOS.glob("*.json"))


def test_camera_ring_goes_blind_and_its_remedies_work():
    run = summary("camera-ring")
    assert run["verdict"] == "violated" and run["gap_fraction"] < 0.001
    assert list(run["gaps_by_cause"]) == ["stale acknowledgement"]
    for remedy in ("algorithm=ssrmin-fresh", "links.loss=0"):
        assert summary("camera-ring", "--set", remedy)["verdict"] == "held"


def test_figure_11_has_a_gap_at_every_handover():
    run = summary("paper-figure-11")
    assert run["gaps_by_cause"] == {"token in flight": run["moves"]}
    assert (run["longest_gap_s"], run["max_holders"], run["model_gap_tolerant"]) == (0.01, 1, False)


def test_figure_12_has_gaps_despite_two_tokens():
    run = summary("paper-figure-12")
    assert run["max_holders"] == 2 and 0 < run["gap_count"] < run["moves"] / 2


def test_figure_13_keeps_one_or_two_holders():
    run = summary("paper-figure-13")
    assert (run["verdict"], run["min_holders"], run["max_holders"], run["model_gap_tolerant"]) == ("held", 1, 2, True)


def test_the_same_weather_blinds_ssrmin_and_not_ssrmin_fresh():
    published, fresh = summary("stale-acknowledgement"), summary("same-weather-fresh")
    assert published["gap_count"] > 0 and list(published["gaps_by_cause"]) == ["stale acknowledgement"]
    assert fresh["verdict"] == "held"
    assert summary("stale-acknowledgement", "--set", "algorithm=ssrmin-fresh") == fresh


def test_a_random_start_recovers():
    run = summary("random-start")
    assert run["max_holders"] > 4 and run["verdict"] == "held" and 0 < run["stabilized_at_s"] < 1.5


def test_the_three_state_ring_falls_to_one_token_that_shuttles():
    gapsim("run", SCENARIOS / "three-state-ring.json", "--out", "o", "--no-plot")
    assert rows("o/timeline.csv")[0]["holders"] == "3"
    assert "1 2 3 2 1 0 1" in " ".join(row["node"] for row in rows("o/holdings.csv"))


def test_lingering_is_never_blind_and_wakes_the_most():
    gapsim("sweep", SCENARIOS / "linger-sweep.json", "--out", "s", "--no-plot")
    cells = rows("s/cells.csv")
    for plain, linger, fresh in zip(cells[:3], cells[3:6], cells[6:], strict=True):
        assert float(plain["gap_count_mean"]) > 0 and linger["gap_count_mean"] == fresh["gap_count_mean"] == "0"
        assert (
            float(plain["duty_cycle_mean"])
            < 0.2
            < float(fresh["duty_cycle_mean"])
            < 0.39
            < float(linger["duty_cycle_mean"])
        )


@pytest.mark.slow
def test_the_campus_is_covered_by_ssrmin_fresh_alone():
    fresh, published = summary("campus"), summary("campus", "--set", "algorithm=ssrmin")
    assert (fresh["verdict"], fresh["gap_count"], fresh["max_holders"]) == ("held", 0, 2) and fresh["moves"] > 1000
    assert published["verdict"] == "violated" and published["gap_count"] > 0


def test_a_grid_in_step_settles_only_with_jitter():
    assert summary("grid-in-step")["stabilized_at_s"] is None
    assert summary("grid-in-step", "--set", "timer.jitter=10ms")["verdict"] == "held"


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_init_offers_it_and_the_schema_accepts_it(path):
    assert gapsim("init", path.stem).stdout == path.read_text()
    assert path.stem in gapsim("init", "--list").stdout
    assert len(json.loads(path.read_text())["description"]) > 80
    jsonschema.validate(json.loads(path.read_text()), SCHEMA)
    resolved = gapsim("validate", path, "--json").stdout
    jsonschema.validate(json.loads(resolved), SCHEMA)
    if "input-" not in resolved:  # Copies of the files that it names exist only in a result.
        assert gapsim("validate", "-", "--json", input=resolved).stdout == resolved


UNKNOWN = {"zzzzzzzzzz": 1}
DEFINITIONS = SCHEMA["definitions"]
# For each object in the schema, scenarios that put an unknown key into it, in each of its forms.
PROBES = {
    "scenario": [UNKNOWN],
    "sweep": [{"sweep": UNKNOWN}],
    "target": [{"sweep": {"target": UNKNOWN}}],
    "columns": [{"links": {"trace": {"columns": UNKNOWN}}}],
    "network_columns": [{"topology": {"file": str(SCENARIOS / "campus.csv"), "range": 30, "columns": UNKNOWN}}],
    "units": [{"links": {"trace": {"units": UNKNOWN}}}],
    "range": [{"sweep": {"vary": {"hold": UNKNOWN}}}],
    "script": [{"script": UNKNOWN}],
    "send": [{"script": {"sends": [UNKNOWN]}}],
    "move": [{"script": {"moves": [UNKNOWN]}}],
    "expiry": [{"script": {"expiries": [UNKNOWN]}}],
    "coin": [{"script": {"coins": [UNKNOWN]}}],
    "message_on_link": [{"start": {"messages": [UNKNOWN]}}],
    "loss": [{"links": {"loss": UNKNOWN}}],
    "trace": [{"links": {"trace": UNKNOWN}}],
    "override": [{"links": {"overrides": [UNKNOWN]}}],
    "fault": [{"faults": [{"kind": kind, **UNKNOWN}]} for kind in ("corrupt", "crash", "outage")],
    "platform": [{"platform": UNKNOWN}],
    "device": [{"device": UNKNOWN}],
    "device_override": [{"device": {"overrides": [UNKNOWN]}}],
    "attribute": [{"device": {"battery": {"attribute": "size", **UNKNOWN}}}],
    "harvest_file": [{"device": {"harvest": UNKNOWN}}],
    "weather_columns": [{"device": {"harvest": {"columns": UNKNOWN}}}],
    "weather_units": [{"device": {"harvest": {"units": UNKNOWN}}}],
    "zone": [{"zones": [UNKNOWN]}],
    "zones": [{"zones": {"file": str(SCENARIOS / "campus.csv"), **UNKNOWN}}],
    "radio": [{"radio": UNKNOWN}],
    "harvest_step": [{"device": {"harvest": [UNKNOWN]}}],
    "topology": [
        {"topology": {**form, **UNKNOWN}}
        for form in ({"kind": "line"}, {"file": str(SCENARIOS / "campus.csv"), "range": 30})
    ],
    "timer": [{"timer": UNKNOWN}],
    "links": [{"links": UNKNOWN}],
    "start": [{"start": UNKNOWN}],
    "state_on_link": [{"start": {"caches": [UNKNOWN]}}],
    "delay": [
        {"links": {"delay": {"distribution": law, **UNKNOWN}}}
        for law in DEFINITIONS["delay"]["properties"]["distribution"]["enum"]
    ],
}


def test_the_schemas_keys_are_the_parsers():
    objects = {"scenario": SCHEMA, **{name: part for name, part in DEFINITIONS.items() if "properties" in part}}
    assert objects.keys() == PROBES.keys()
    for name, part in objects.items():
        known = set()
        for probe in PROBES[name]:
            message = gapsim("validate", write(SMALL, **probe), status=2).stderr
            known |= set(re.split(", | or ", re.search("unknown key; expected (.*)", message)[1]))
        assert known == set(part["properties"]), name


def test_algorithms_lists_what_the_schema_allows():
    listed = [line.split()[0] for line in gapsim("algorithms").stdout.splitlines()[1:]]
    assert listed == SCHEMA["properties"]["algorithm"]["anyOf"][0]["enum"]


def test_the_schema_describes_every_key():
    objects = [SCHEMA, *(part for part in DEFINITIONS.values() if "properties" in part)]
    for key, part in (item for each in objects for item in each["properties"].items()):
        is_borrowed = "/properties/" in part.get("$ref", "")
        assert is_borrowed or part["description"].endswith("."), key


def test_the_list_of_examples_has_one_line_for_each():
    lines = gapsim("init", "--list").stdout.splitlines()
    files = {path.stem if path.suffix == ".json" else path.name for path in SCENARIOS.glob("*")}
    assert {line.split()[0] for line in lines} - files == {"scenario.schema"}
    for script in SCENARIOS.glob("*.lua"):
        assert script.read_text().split("\n")[0].endswith("."), script.name
