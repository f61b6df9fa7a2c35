"""The report of a check, and of a run in the state-reading model."""

import json
import shlex
from itertools import combinations
from pathlib import Path

from helpers import SCENARIOS, gapsim, rows, wait_for, write
from pages import emulated, overlap


def test_a_check_opens_as_its_counterexample(page):
    gapsim("check", "ssrmin", "--nodes", 3, "--model", "message-passing", "--out", "found", status=1)
    page.open("found")
    assert len(page.texts("#story li")) == 17 and page.holders() == 1
    page.press("." * 16)
    assert page["#event-16"].get_attribute("aria-current") == "true"
    assert page.holders() == 0 and "Node 2 believes that node 0 is 0.0.1" in page[".why"].text
    page.press(",")
    assert page["#story [aria-current=true]"].text == "Node 1 sends 1.0.0 to node 2."

    gapsim("check", "dijkstra-k", "--nodes", 4, "--k", 3, "--model", "state-reading", "--out", "loop", status=1)
    loop = json.loads(Path("loop/check.json").read_text())["failures"]["convergence"]
    page.open("loop")
    states = [page.texts(".state")]
    for _ in loop["schedule"].split(","):
        assert "The end of the loop." not in page["#loop"].text
        page["#forward"].click()
        states.append(page.texts(".state"))
    assert states[0] == states[-1] == loop["start"].split() != states[1]
    assert page["#loop"].text.startswith("The end of the loop.")


def test_a_counterexample_shows_its_crash_its_expiry_and_its_restart(page):
    flags = "--nodes 3 --model message-passing --with-hold --timeouts accurate --crashes 1 --restart kept --out found"
    gapsim("check", SCENARIOS / "standby.lua", *flags.split(), status=1)
    page.open("found")
    holders = {}
    for _ in page.texts("#story li"):
        line = page["#story [aria-current=true]"].text
        holders |= {word: page.holders() for word in ("crashes", "times out", "restarts") if word in line}
        page.press(".")
    assert (holders["crashes"], holders["times out"], page.holders()) == (1, 1, 0) and holders["restarts"] > 1


def test_a_state_reading_run_and_a_check_that_holds(page):
    gapsim(
        "run",
        write({"model": "state-reading", "algorithm": "ssrmin", "nodes": 9, "start": "random"}),
        "--out",
        "o",
        "--no-plot",
    )
    page.open("o")
    assert len(page.texts("#enabled .plot .point")) == len(rows("o/convergence.csv"))
    gapsim("check", "ssrmin-fresh", "--nodes", 3, "--model", "message-passing", "--out", "fine")
    page.open("fine")
    assert page.texts(".badge") == ["holds"] and "324,064" in page["pre"].text


@emulated
def test_a_counterexample_fits_a_phone(page):
    gapsim("check", "ssrmin", "--nodes", 3, "--model", "message-passing", "--out", "found", status=1)
    page.open("found", width=360)
    page["#event-16"].click()
    assert page.js("return document.documentElement.scrollWidth") == 360
    assert page.holders() == 0 and not any(
        overlap(*pair) for pair in combinations(page.boxes(".card .name, .ring .middle"), 2)
    )


@emulated
def test_a_verdict_wraps_on_a_phone(page):
    gapsim("check", "ssrmin", "--nodes", 3, "--model", "message-passing", "--out", "found", status=1)
    page.open("found", width=360)
    page.tap(".summary > pre dfn")
    wait_for(lambda: page["#tip"].is_displayed())
    assert page.each(".summary > pre", "e.scrollWidth - e.clientWidth") == [0]


def test_playing_a_loop_stops_where_its_story_does(page):
    gapsim("check", "dijkstra-k", "--nodes", 3, "--model", "message-passing", "--start", "any", "--out", "o", status=1)
    page.open("o", view="speed=100000000", height=720)
    page.press(" ")
    wait_for(lambda: page["#play"].text == "Play")
    last = len(page.texts("#story li")) - 1
    assert page.clock() == f"{last / 1000:.9f}" and page["#loop"].text.startswith("The end of the loop.")
    [line], [story] = page.boxes("#story [aria-current]"), page.boxes("#story ol")
    assert story["top"] <= line["top"] and line["bottom"] <= story["bottom"] + 1 and story["height"] < 720


def test_a_loop_is_numbered_as_its_trace_is(page):
    text = gapsim(
        "check", "dijkstra-k", "--nodes", 4, "--k", 3, "--model", "state-reading", "--out", "o", status=1
    ).stdout
    command = next(line for line in text.splitlines() if line.startswith("  gapsim trace"))
    numbers = [line.split()[0] for line in gapsim(*shlex.split(command)[1:]).stdout.splitlines()[1:]]
    page.open("o")
    assert page["#story ol"].get_attribute("start") == numbers[0] == "1"
    assert f"At line {numbers[-1]} all is as it was at line 1," in page["#loop"].text
