"""The report of a sweep."""

import csv
import json
import re
import shlex
from itertools import combinations
from pathlib import Path

import pytest
from helpers import SCENARIOS, gapsim, rows, script, sweep
from pages import emulated, overlap, wait_for
from selenium.webdriver import Keys


def batteries(*arguments):
    gapsim(
        "sweep",
        SCENARIOS / "battery-sweep.json",
        "--set",
        "duration=20s",
        "--set",
        "sweep.replications=3",
        "--out",
        "s",
        "--no-plot",
        *arguments,
    )
    return rows("s/cells.csv")


def centres(page, figure):
    """Of each cell's point."""
    points = f"#{figure} .point[data-cell]"
    return {
        int(cell): (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        for cell, box in zip(page.each(points, "e.dataset.cell"), page.boxes(points))
    }


def test_a_sweep_shows_its_cells_and_replays_their_worst_runs(page):
    sweep()
    page.open("s")
    cells = rows("s/cells.csv")
    page.choose("metric", "gap_count")
    assert page.texts(".heat .square").count("none") == sum(cell["gap_count_mean"] == "0" for cell in cells)
    page.point_at("#cell-2").perform()
    shown = re.search(r"mean ([\d.]+) \(95%: ([\d.]+) to ([\d.]+)\)\n3 runs", page["#tip"].text).groups()
    assert list(map(float, shown)) == pytest.approx(
        [float(cells[2][f"gap_count_{end}"]) for end in ("mean", "low", "high")], rel=0.01
    )
    page["#cell-2"].send_keys(Keys.ENTER)
    replayed = json.loads(gapsim(*shlex.split(page["#picked .command"].text)[1:], "--json", "--summary-only").stdout)
    assert replayed["gap_count"] == max(int(row["gap_count"]) for row in rows("s/runs.csv")[6:9])
    page.choose("x", "algorithm")
    assert page.texts(".heat .column")[:2] == ["ssrmin", "ssrmin-fresh"]


def test_a_failed_run_shows_its_reason(page):
    script("guard = function(me, left)", "guard = function(me, left) assert(me.x ~= 11, 'eleven')")
    sweep(vary={"k": [5, 40]}, algorithm="mine.lua", status=3)
    page.open("s", view="cell=1")
    assert "3 runs failed" in page[".summary .omission"].text and "eleven" in page["#picked .omission"].text
    assert "eleven" in gapsim(*shlex.split(page["#picked .command"].text)[1:], status=2).stderr


def test_one_metric_against_another_with_the_target_and_cautions(page):
    gapsim(
        "sweep",
        SCENARIOS / "ping-site.json",
        "--set",
        "duration=1min",
        "--set",
        "sweep.replications=3",
        "--set",
        "sweep.target.max_replications=3",
        "--out",
        "s",
        "--no-plot",
    )
    cells = rows("s/cells.csv")
    page.open("s")
    places = centres(page, "trade-off")
    assert sorted(places, key=places.get) == sorted(places, key=lambda cell: float(cells[cell]["battery_life_s_mean"]))
    assert len(places) == 4 and len(page.texts("#trade-off .plot .target")) == 1
    assert (
        sum("!" in label for label in page.texts("#trade-off .label"))
        == sum(bool(cell["caution"]) for cell in cells)
        > 0
    )
    assert cells[0]["caution"].split("; ")[0] in page[".summary"].text
    assert any(tick.endswith(" days") for tick in page.texts("#trade-off .tick"))


@pytest.mark.parametrize("timers, crowded", [(5, False), (30, True)])
def test_every_verdict_is_drawn_or_counted_as_left_out(page, timers, crowded):
    periods = ["10ms", *(f"{100_000_000 + step}ns" for step in range(timers))]
    sweep(
        "--set",
        'sweep.target={"metric": "moves", "below": 5, "max_replications": 3}',
        vary={"links.loss": [0], "timer.period": periods},
    )
    page.open("s", view="metric=moves&against=messages_sent&x=timer.period")
    drawn = sum(bool(re.search("[✓✗?]", label)) for label in page.texts("#trade-off .label"))
    left_out = [int(re.search(r"\d+", text)[0]) for text in page.texts("#trade-off .left-out")]
    assert drawn + sum(left_out) == len(periods) and bool(left_out) == crowded


def test_a_long_battery_life_is_not_red(page):
    cells = batteries()
    page.open("s", view="metric=battery_life_s")
    best = max(range(len(cells)), key=lambda cell: float(cells[cell]["battery_life_s_mean"]))
    red, _, blue = map(int, re.findall(r"\d+", page[f"#cell-{best} rect"].get_attribute("fill")))
    assert blue > red and page.texts(f"#cell-{best}")[0].endswith(" days")


def test_axes_are_sorted_and_may_be_logarithmic(page):
    sweep(vary={"timer.period": ["1s", "10ms", "100ms"], "links.loss": [0.3, 0, 0.1]}, timer={"jitter": "5ms"})
    page.open("s", view="metric=messages_sent&x=timer.period&x-scale=linear")
    assert page.texts(".heat .column") == ["10ms", "100ms", "1s"] and page.texts(".heat .row") == ["0.3", "0.1", "0"]
    for scale, ratio in (("linear", 10), ("log", 1)):
        page.choose("x-scale", scale)
        slow, fast, middle = (centres(page, "curves")[cell][0] for cell in (0, 3, 6))
        assert (slow - middle) / (middle - fast) == pytest.approx(ratio, rel=0.02)
    page.choose("scale", "log")
    assert any(text.startswith("mean ") and text.endswith("(log scale)") for text in page.texts("#curves .plot text"))
    # These intervals are far narrower than a point, and their caps are wider.
    assert all(path.count("h14") == 6 for path in page.each("#curves .interval", "e.getAttribute('d')"))


def test_a_click_near_a_point_chooses_and_marks_it(page):
    sweep(vary={"links.loss": [0, 0.2, 0.4]})
    page.open("s", view="metric=moves")
    page.point_at("#curves .point[data-cell='1']", 15, 12).click().perform()
    assert page.each("[aria-pressed=true]", "e.dataset.cell") == ["1", "1"]
    assert page["#picked .hint"].text == f"Run it in {Path.cwd()}"
    page["#picked button"].click()
    assert page.js("return getSelection().toString()") == page["#picked .command"].text


def test_a_click_on_the_heat_map_chooses_that_cell_and_closing_goes_back_to_it(page):
    sweep(vary={"hold": ["1ms", "2ms"], "links.loss": [0.1, 0.4]})
    page.open("s")
    for cell, settings in ((3, "hold=2ms --set links.loss=0.4"), (0, "hold=1ms --set links.loss=0.1")):
        page.point_at(f".heat [data-cell='{cell}']").click().perform()
        assert settings in page["#picked .command"].text
    page["#close"].click()
    assert page.js("return document.activeElement.id") == "cell-0"


def test_the_trade_off_does_not_leave_out_the_batteries_that_last(page):
    device = {"power_awake": "1W", "power_asleep": "0.1W", "battery": "1Wh", "harvest": "0.1W"}
    sweep(vary={"device.battery": ["1J", "2J", "1Wh"]}, device=device)
    page.open("s")
    assert len(centres(page, "trade-off")) == 3
    page.choose("against", "battery_life_s")
    assert len(centres(page, "trade-off")) == 2 and "Only 2 of the 3 settings" in page["#trade-off"].text


def test_the_replay_command_is_a_few_keys_away(page):
    batteries()
    page.open("s")
    for _ in range(12):
        if not page.js("return document.activeElement.dataset.cell"):
            page.press(Keys.TAB)
    page.press(Keys.ARROW_RIGHT, Keys.ARROW_DOWN, Keys.ENTER)
    assert page.js("return document.activeElement.textContent") == "Copy"
    assert "--set hold=200ms --set timer.period=5s" in page["#picked .command"].text


@emulated
def test_no_labels_overlap_on_a_phone(page):
    batteries()
    page.open("s", width=360)
    assert page.js("return document.documentElement.scrollWidth") == 360
    for labels in ("#heat .heat text", "#curves .plot text", "#trade-off .plot text"):
        boxes = page.boxes(labels)
        assert len(boxes) > 5 and not [pair for pair in combinations(boxes, 2) if overlap(*pair)], labels


def test_the_trade_off_says_what_its_labels_are_and_marks_the_best(page):
    cells = batteries("--set", 'sweep.target={"below": 0.5, "max_replications": 3}')
    page.open("s")
    assert "A label gives hold, timer.period." in page.texts("#trade-off .legend span")
    names = [label.rstrip(" ✓✗?★!*") for label in page.texts("#trade-off .label") if "," in label]
    assert len(set(names)) == len(names) > 3
    scores = [(float(cell["blind_fraction_mean"]), -float(cell["battery_life_s_mean"])) for cell in cells]
    unbeaten = [
        own for own in scores if not any(other != own and other[0] <= own[0] and other[1] <= own[1] for other in scores)
    ]
    assert len(page.texts("#trade-off .plot .unbeaten")) == len(unbeaten) < len(cells)
    assert sum("★" in label for label in page.texts("#trade-off .label")) == 1
    others = page.boxes("#trade-off .plot text:not(.label)")
    assert not any(overlap(label, other) for label in page.boxes("#trade-off .label") for other in others)
    page.point_at("#trade-off .point[data-cell='3']").click().perform()
    assert "blind" in page["#picked p"].text and "battery" in page["#picked p"].text


def test_an_interval_that_leaves_a_log_axis_has_no_cap(page):
    sweep(vary={"links.loss": [0.15, 0.2]}, algorithm="ssrmin", nodes=3, hold="20ms", links={})
    assert all(0 < float(cell["gap_fraction_low"]) < 1e-10 for cell in rows("s/cells.csv"))
    page.open("s", view="metric=gap_fraction&scale=log")
    [path] = page.each("#curves .interval", "e.getAttribute('d')")
    assert (path.count("m-4 -6"), path.count("h14")) == (2, 2)


def test_two_sweeps_replay_into_different_folders(page):
    for folder, hold in (("s", "20ms"), ("t", "30ms")):
        sweep(vary={"links.loss": [0.3, 0.4]}, hold=hold, out=folder)
        page.open(folder, view="cell=0&metric=mean_delay_s")
        command = re.sub(r"-\d+$", "", re.sub(r"--seed \d+", "--seed 1", page["#picked .command"].text))
        gapsim(*shlex.split(command)[1:], "--no-plot")
    assert len(list(Path().glob("replay-*"))) == 2


def test_swept_objects_and_files_have_readable_labels(page):
    script()
    for name in ("円環.lua", "指輪.lua"):
        Path(name).write_text(Path("mine.lua").read_text() + f"--{name}")
    losses = [{"model": "burst", "mean": 0.1, "burst_length": length} for length in (2, 8)]
    sweep(vary={"algorithm": ["円環.lua", "指輪.lua"], "links.loss": losses})
    page.open("s")
    assert {"円環.lua", "指輪.lua", "burst_length 2", "burst_length 8"} <= set(page.texts(".heat text"))


@emulated
def test_the_panel_of_a_cell_leaves_room_and_closes(page):
    sweep()
    page.open("s", view="cell=2", width=360, height=640)
    assert page.boxes("#picked")[0]["height"] <= 640 / 3
    page["#close"].click()
    assert not page.texts("#picked .command")
    page.open("s", view="cell=2")
    page.press(Keys.ESCAPE)
    assert not page.texts("#picked .command")


@emulated
def test_a_tap_on_a_phone_shows_the_whole_command(page):
    batteries()
    page.open("s", width=360, height=640)
    page.js("document.getElementById('cell-8').scrollIntoView()")
    page.tap("#cell-8")
    wait_for(lambda: page.texts("#picked .command"))
    [panel], [command] = page.boxes("#picked"), page.boxes("#picked .command")
    assert panel["top"] < command["top"] and command["bottom"] <= min(panel["bottom"], 640)


def test_the_saved_table_counts_the_runs_that_failed_or_never_stabilized(page):
    script("guard = function(me, left)", "guard = function(me, left) assert(me.x ~= 11, 'eleven')")
    sweep(vary={"k": [5, 40], "links.loss": [0, 1]}, algorithm="mine.lua", start="random", status=3)
    page.open("s")
    saved = list(csv.DictReader(page.save("cells", "csv").decode().splitlines()))
    for column in ("failed", "never_stabilized"):
        counts = [cell[column] for cell in rows("s/cells.csv")]
        assert [cell[column] for cell in saved] == counts and set(counts) != {"0"}


def test_runs_that_never_stabilized_are_marked_and_leave_the_interval_open(page):
    keys = {"algorithm": "bfs-tree", "topology": "line", "start": "random", "duration": "250ms", "links": {"loss": 0.3}}
    sweep(vary={"nodes": [3, 8]}, replications=8, **keys)
    assert 0 < int(rows("s/cells.csv")[1]["never_stabilized"]) < 7
    page.open("s")
    assert "never stabilized" in page[".summary .omission"].text and "*" in page.texts("#curves .label")
    assert "m-4 6" in page.each("#curves .interval", "e.getAttribute('d')")[0]
