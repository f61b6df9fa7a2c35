"""The figures and the page of a run that lasts for days or for a year."""

import csv
import io
import math
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import SCENARIOS, block, gapsim, nanoseconds, rows, texts, wait_for, write
from pages import run

DAY = 86400
SOLAR = {
    "algorithm": "rota",
    "topology": "complete",
    "nodes": 8,
    "hold": "6h",
    "timer": {"period": "5min"},
    "timeout": "12min",
    "links": {"loss": "10%"},
    "device": {
        "power_awake": "1W",
        "power_asleep": "50mW",
        "battery": "100Wh",
        "harvest": [{"from": "9h", "power": "2W"}, {"from": "15h", "power": 0}],
        "overrides": [{"nodes": [2], "battery": "mains"}, {"nodes": [5], "harvest_share": "10%"}],
    },
}


def run_solar(days):
    gapsim("run", write(SOLAR, duration=f"{days}d"), "--engine", "native", "--out", "o")


def changes_of_holders():
    return sorted({nanoseconds(row[end]) for row in rows("o/holdings.csv") for end in ("from_s", "to_s")})


def assert_true_holders(page, holdings):
    now = nanoseconds(page.clock())
    assert set(page.each(".card.holding", "e.dataset.node")) == {node for node, a, b in holdings if a <= now < b}


@pytest.mark.parametrize("days", [31, pytest.param(365, marks=pytest.mark.slow)])
def test_batteries_are_drawn_by_day_with_the_lowest_named(page, days):
    run_solar(days)
    samples = [row for row in rows("o/charge.csv") if row["node"] == "5"]
    assert {day * DAY for day in range(days + 1)} <= {float(row["time_s"]) for row in samples}
    lowest = [
        min(float(row["lowest"]) for row in samples if math.ceil(float(row["time_s"]) / DAY) == day + 1)
        for day in range(days)
    ]
    assert block("o/batteries.dat", "node5") == [[(day + 1) * DAY, share] for day, share in enumerate(lowest)]
    page.open("o")
    saved = csv.DictReader(io.StringIO(page.save("batteries", "csv").decode()))
    assert [float(row["charge_percent"]) / 100 for row in saved if row["node"] == "5"] == pytest.approx(
        lowest, abs=1e-4
    )
    for words in (" ".join(texts("o/batteries.svg")), page["#batteries"].text):
        for part in ("lowest charge in each day", "time (days)", "on mains, and not drawn: 2", "grey: 1 more"):
            assert part in words
        assert f"{100 * min(lowest):.3g}%" in words


def test_the_notes_above_a_close_up_each_have_a_line():
    down = [{"at": "10d", "kind": "crash", "nodes": "all", "for": "12d"}]
    gapsim("run", write(SOLAR, duration="90d", hold="20min", faults=down), "--engine", "native", "--out", "o")
    notes = re.findall(r"set label .(too brief|darker lanes).* screen down\((\d+)\)", Path("o/timeline.gp").read_text())
    heights = sorted(int(height) for _, height in notes)
    assert len(notes) == 4 and all(lower - upper >= 16 for upper, lower in zip(heights, heights[1:]))


def test_brief_time_outs_do_not_paint_the_lanes_until_they_can_be_seen(page):
    run_solar(31)
    missed = [row for row in rows("o/spells.csv") if row["kind"] == "misses a neighbour"]
    assert f'too brief to draw: {len(missed):,} intervals of "misses a neighbour"' in texts("o/timeline.svg")
    assert "$intervals2_1" not in Path("o/timeline.dat").read_text()
    start = float(missed[100]["from_s"])
    gapsim("plot", "o", "--from", f"{start:.0f}s", "--to", f"{start + 3600:.0f}s", "--out", "close.svg")
    assert "misses a neighbour" in texts("close.svg")

    def marks():
        drawing = ElementTree.fromstring(page.save("timeline", "svg"))
        return sum(path.get("fill") == "rgb(0, 158, 115)" for path in drawing.findall(".//{*}path"))

    page.open("o", view=f"at={nanoseconds(start)}")
    assert marks() == 0
    for _ in range(6):
        page["#zoom-in"].click()
    assert marks() > 0


@pytest.mark.slow
def test_the_yard_shows_every_fault_and_its_join_beside_the_site(page):
    gapsim("run", SCENARIOS / "yard.json", "--out", "o", "--engine", "native")
    gapsim("plot", "o", "--to", "7h", "--out", "start.svg")
    assert "join" in texts("start.svg")
    page.open("o", height=720)
    assert page.save("timeline", "svg").count(b"h10l-5 9z") == len(rows("o/faults.csv")) == 14

    kinds = page.texts("#faults td:nth-child(2)")
    assert page.texts("#faults th")[0] == "at (h)"
    page.point_at(f"#fault-{kinds.index('join')}").click().perform()
    assert page[f"#fault-{kinds.index('join')}"].text == "6.0000" and page.clock() == "21600.000000000"
    assert any("Node mast joins." in line for line in page.texts(".events li"))
    [canvas], [site] = page.boxes("canvas"), page.boxes("svg.network")
    assert all(-1 <= box["top"] and box["bottom"] <= 721 for box in (canvas, site))


@pytest.mark.slow
def test_a_run_with_too_many_holdings_shows_only_true_holders_and_steps_by_handover(page):
    run("camera-ring", "--set", "duration=10h", "--set", "links.loss=0")
    holdings = [(row["node"], nanoseconds(row["from_s"]), nanoseconds(row["to_s"])) for row in rows("o/holdings.csv")]
    assert len(holdings) > 300_000
    changes = changes_of_holders()
    page.open("o", view=f"at={18_030 * 10**9}")
    assert page.texts(".ring .middle") == ["holders not kept here"] and not page.texts(".card.holding")
    page["#forward"].click()
    place = changes.index(nanoseconds(page.clock()))
    for button, step in [("#forward", 1)] * 4 + [("#back", -1)] * 2:
        page[button].click()
        place += step
        assert nanoseconds(page.clock()) == changes[place]
        assert_true_holders(page, holdings)


@pytest.mark.slow
def test_a_year_plays_in_a_minute(page):
    run_solar(365)
    page.open("o", view="at=0")
    assert page.texts("#speed option")[-1] == "all in a minute"
    page.choose("speed", str(365 * DAY * 10**9 // 60))
    page["#play"].click()
    wait_for(lambda: float(page.clock()) > 10 * DAY)
    page["#play"].click()
    assert page.holders() >= 2


@pytest.mark.slow
def test_lanes_split_where_no_message_was_kept(page):
    run("camera-ring", "--set", "nodes=100", "--set", "duration=5min")
    page.open("o", view=f"at={250 * 10**9}")
    assert not page.texts(".events li")
    for _ in range(7):
        page["#zoom-in"].click()
    labels = [text.text for text in ElementTree.fromstring(page.save("timeline", "svg")).findall(".//{*}text")]
    assert {f"node {node}" for node in page.each(".card.holding", "e.dataset.node")} < set(labels)
    assert page.holders() > 0 and not any("+" in label for label in labels)
