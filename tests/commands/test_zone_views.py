"""Zones in a run's figures and on its page."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import block, gapsim, nanoseconds, rows, texts, write
from selenium.webdriver import ActionChains

YARD = '=yard, "north" <b>'
ZONES = {"gate": ["a", "b", "c"], YARD: ["c", "d"]}
SITE = {
    "algorithm": "baton",
    "topology": {"file": "cameras.csv", "range": 50},
    "zones": [{"name": name, "nodes": nodes} for name, nodes in ZONES.items()],
    "hold": "2s",
    "duration": "30s",
}
# One zone of rota is blind for a microsecond, while others hold.
BLINK = {"algorithm": "rota", "faults": [{"at": "15s", "kind": "crash", "nodes": ZONES[YARD], "for": "1us"}]}
GRID = {
    "algorithm": "rota",
    "topology": "grid",
    "nodes": 225,
    "zones": "neighbourhoods",
    "duration": "10s",
    "timer": {"period": "1s"},
    "hold": "5s",
    "faults": [{"at": "4s", "kind": "crash", "nodes": list(range(150, 225)), "for": "1ms"}],
}


def run(scenario=SITE, **keys):
    Path("cameras.csv").write_text("name,x,y\na,0,0\nb,10,5\nc,20,0\nd,30,5\ne,40,0\n")
    return json.loads(gapsim("run", write(scenario, **keys), "--json", "--engine", "native", "--out", "o").stdout)


def saved_texts(page, figure):
    return [element.text for element in ElementTree.fromstring(page.save(figure, "svg")).iter() if element.text]


def lanes_among(labels):
    return [label.split(":")[0] for label in labels if label.split(":")[0] in (*"abcde", *ZONES, "in no zone")]


def test_the_figures_group_lanes_by_zone_and_give_each_blind_time():
    run(**BLINK)
    told = gapsim("run", "ring.json", "--summary-only", "--engine", "native").stdout
    headings = ["gate: never blind", re.search(f"{YARD}: blind for 1 µs .*", told)[0]]
    assert {*headings, "in no zone"} <= set(texts("o/timeline.svg"))
    assert "set ytics ('a' 1, 'b' 2, 'c' 3, 'c' 5, 'd' 6, 'e' 8)" in Path("o/timeline.gp").read_text()
    assert block("o/timeline.dat", "blind1") == [[15, 15.000001, 1, 4, 6]]
    assert {f"zone {heading}" for heading in headings} <= set(texts("o/network.svg"))
    assert Path("o/network.gp").read_text().count("fillstyle empty") == 5


def test_every_blind_interval_is_drawn_in_its_own_group():
    run(hold="20ms", duration="2min")
    blind, drawn = rows("o/blind.csv"), block("o/timeline.dat", "blind1")
    assert len(blind) > 500
    for row in blind:
        heading = 0 if row["zone"] == "gate" else 4
        assert any(start <= float(row["from_s"]) < end and lane == heading for start, end, _, lane, _ in drawn)
    assert any(text.startswith("Close-up of the longest time that a zone") for text in texts("o/timeline.svg"))


@pytest.mark.parametrize("table, words", [("zones.csv", "a row for each zone"), ("blind.csv", "expected a zone")])
def test_a_damaged_table_of_zones_is_refused(table, words):
    run()
    with open(f"o/{table}", "a") as file:
        file.write("1,2,1,3\n")
    assert words in gapsim("plot", "o", status=2).stderr


def test_the_page_groups_lanes_and_leads_to_the_briefest_blindness(page):
    run(**BLINK)
    page.open("o", view="at=0", height=720)
    assert lanes_among(saved_texts(page, "timeline")) == [*"abccde", "gate", YARD, "in no zone"]
    assert page.texts(".ring .zones") == ["every zone has a holder"] and not page.texts(".ring .alarm, .ring .unheld")
    gate_strip, yard_strip = 34, 34 + 21 + 3 * 26
    assert page.columns_painted(gate_strip, "gap") == []
    assert page.columns_painted(yard_strip, "gap") == [int(page.x_of(0.5)), int(page.x_of(0.5)) + 1]
    assert f"zone {YARD} is blind for 1 µs" in page.hover(0.503, yard_strip)
    ActionChains(page.driver).click().perform()
    assert page.clock() == "15.000000000" and page.holders() > 0
    assert page.texts(".ring .zones.alarm") == [f"no holder in zone {YARD}"] and len(page.texts(".ring .unheld")) == 2
    assert f"no holder in zone {YARD}" in saved_texts(page, "moment")
    assert page.texts("#gaps td:last-child") == [YARD]


@pytest.mark.parametrize("kept", [[], ["--from", "0s", "--to", "1ms"]], ids=["with messages", "without"])
def test_the_banner_and_the_list_agree_with_the_tables(page, kept):
    run()
    page.open("o", *kept)
    zones = sorted(rows("o/zones.csv"), key=lambda zone: -float(zone["blind_time_s"]))
    assert page.texts("#zones td:nth-child(2)") == [zone["blind_time_s"] for zone in zones]
    assert "holders elsewhere" in page.texts("#gaps dfn")
    for place, zone in enumerate(zones):
        page.point_at(f"#zone-{place}").click().perform()
        [blind] = [row for row in rows("o/blind.csv") if (row["from_s"], row["zone"]) == (page.clock(), zone["zone"])]
        assert blind["duration_s"] == zone["longest_blind_s"] and page.holders() > 0
        assert zone["zone"].lstrip("'") in page[".ring .zones.alarm"].text


def test_a_plain_ring_has_zones_too(page):
    run({"algorithm": "ssrmin", "nodes": 5, "duration": "1s", "zones": [{"name": "door", "nodes": [3]}]})
    page.open("o", view="from=0&to=100000000")
    page.point_at("#gap-0").click().perform()
    assert page.holders() > 0 and page.texts(".ring .zones.alarm") == ["no holder in zone door"]


def test_of_hundreds_of_zones_the_blindest_have_groups_and_the_rest_share_one(page):
    run(GRID)
    blind = [row["zone"] for row in rows("o/zones.csv") if float(row["blind_time_s"]) > 0]
    assert len(blind) > 12
    page.open("o")
    for labels in (texts("o/timeline.svg"), saved_texts(page, "timeline")):
        assert {label.split(":")[0] for label in labels if label.startswith("around ")} == set(blind[:6])
        assert any(label.startswith("219 other zones: the worst was blind for") for label in labels)
    assert len({row[3] for row in block("o/timeline.dat", "blind1")}) == 7
    assert "and 213 other zones, none blind for longer" in texts("o/network.svg")
    page.point_at("#zone-0").click().perform()
    assert page[".ring .zones"].text.endswith(f" and {len(blind) - 4} more")


def test_a_battery_reading_is_told_as_one(page):
    device = {"power_awake": "1W", "power_asleep": "1W", "battery": "100J", "read_every": "1s"}
    run(algorithm="rota", device=device, hold="1min")
    page.open("o", view=f"at={nanoseconds(0.999)}")
    page["#forward"].click()
    assert "takes a battery reading" in page.texts(".events li")[-1]
