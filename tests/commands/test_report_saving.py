"""Taking figures and tables out of a report."""

import csv
import io
import re
import struct
from xml.etree import ElementTree

import pytest
from helpers import gapsim, nanoseconds, rows, sweep, write
from pages import emulated, run

SVG = "{http://www.w3.org/2000/svg}"
RESULTS = {
    "run": (lambda: run("faults"), ["timeline", "moment", "lengths", "shares"]),
    "sweep": (lambda: sweep(out="o"), ["heat", "curves", "trade-off"]),
    "check": (
        lambda: gapsim(
            "check", "dijkstra-k", "--nodes", 4, "--k", 3, "--model", "state-reading", "--out", "o", status=1
        ),
        ["moment"],
    ),
    "state-reading run": (
        lambda: gapsim(
            "run",
            write({"model": "state-reading", "algorithm": "ssrmin", "nodes": 9, "start": "random"}),
            "--out",
            "o",
            "--no-plot",
        ),
        ["enabled"],
    ),
}


def table(page, name):
    return list(csv.DictReader(io.StringIO(page.save(name, "csv").decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("kind", RESULTS)
def test_every_figure_saves_dark_on_white_whatever_the_theme(page, kind):
    make, figures = RESULTS[kind]
    make()
    page.open("o", view="theme=dark")
    assert page.each("[id^=save-][id$=-svg]", "e.id.slice(5, -4)") == figures
    for name in figures:
        text = page.save(name, "svg")
        drawing = ElementTree.fromstring(text)
        assert b"var(" not in text and drawing[0].get("fill") == "rgb(255, 255, 255)"
        title, *labels = drawing.iter(f"{SVG}text")
        assert labels and max(map(int, title.get("fill")[4:-1].split(","))) < 60
        picture = page.save(name, "png")
        assert picture.startswith(b"\x89PNG")
        assert struct.unpack(">II", picture[16:24]) == (3 * int(drawing.get("width")), 3 * int(drawing.get("height")))


def test_the_tables_of_a_run_have_every_row(page):
    run("bad-hop", "--set", "duration=2min"), run("faults", out="faulty")
    page.open("o")
    gaps = rows("o/gaps.csv")
    assert len(gaps) > 10 and sorted(row["from (s)"] for row in table(page, "gaps")) == sorted(
        row["from_s"] for row in gaps
    )
    page.open("faulty")
    assert [row["recovery time (s)"] for row in table(page, "faults")] == [
        row["recovery_time_s"] for row in rows("faulty/faults.csv")
    ]


def test_the_table_of_a_sweep_matches_its_cells(page):
    sweep()
    page.open("s")
    for saved, cell in zip(table(page, "cells"), rows("s/cells.csv"), strict=True):
        for key in ("gap_count_mean", "gap_fraction_high", "moves_low"):
            assert float(saved[key]) == pytest.approx(float(cell[key]), rel=1e-5)


def test_a_name_does_not_become_a_formula(page):
    name = '=1+1,"環"'
    run("stale-acknowledgement", out=name), run("bad-hop", "--set", "duration=30s", out="other")
    page.open(name, "other")
    assert f"'{name}: ssrmin on 3 nodes" in {row["run"] for row in table(page, "gaps")}


def test_a_saved_moment_has_its_exact_time(page):
    run("camera-ring")
    page.open("o")
    page["#gap-0"].click()
    title = next(ElementTree.fromstring(page.save("moment", "svg")).iter(f"{SVG}text")).text
    minutes, seconds = re.fullmatch(r".*, after (\d+) min ([\d.]+) s", title).groups()
    worst = max(rows("o/gaps.csv"), key=lambda gap: float(gap["duration_s"]))
    assert int(minutes) * 60 * 10**9 + nanoseconds(seconds) == nanoseconds(worst["from_s"])


def test_a_comparison_labels_its_rings_and_has_one_scale(page):
    run(out="few"), run("bad-hop", "--set", "duration=2min", out="many")
    page.open("few", "many")
    panels = [g for g in ElementTree.fromstring(page.save("moment", "svg")).iter(f"{SVG}g") if g.findall(f"{SVG}svg")]
    assert [panel.find(f"{SVG}text").text for panel in panels] == page.texts("#player h3")
    for name in ("lengths", "shares"):
        values = [float(text.rstrip("%")) for text in page.texts(f"#{name} .value")]
        widths = [box["width"] for box in page.boxes(f"#{name} .bars rect")]
        assert widths == pytest.approx([max(widths) * value / max(values) for value in values], abs=2)


@emulated
def test_the_whole_page_prints_with_its_headings_and_times(page):
    run("faults")
    page.open("o")
    page["#fault-sort-kind"].click()
    shown = page.each(".list", "e.innerText.split(/\\s+/)")
    page.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    try:
        assert page.each(".list", "e.innerText.split(/\\s+/)") == shown and not page["#play"].is_displayed()
    finally:
        page.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})
    assert rows("o/faults.csv")[0]["at_s"] in shown[0]
