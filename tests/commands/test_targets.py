"""Sweeps that go on until each cell is known to meet or miss a target."""

import json
import math
from pathlib import Path

import pytest
from helpers import gapsim, place_of, rows, tables, texts, write

SITE = {
    "algorithm": "ssrmin",
    "nodes": 3,
    "duration": "60s",
    "hold": "100ms",
    "links": {"loss": 0.3},
    "device": {"power_awake": "10mW", "power_asleep": 0, "message_energy": "2mJ", "battery": "1Wh"},
    "sweep": {
        "replications": 4,
        "against": "battery_life_s",
        "vary": {"timer.period": ["10ms", "20ms", "300ms"]},
        "target": {"metric": "gap_fraction", "below": "30s/day", "max_replications": 512},
    },
}


def sweep(*arguments, out="s", status=0):
    return gapsim("sweep", write(SITE), "--out", out, "--no-plot", *arguments, status=status)


def outcomes(folder="s"):
    return [(row["target"], int(row["runs"])) for row in rows(f"{folder}/cells.csv")]


def test_only_undecided_cells_get_more_runs_and_the_best_is_named():
    printed = sweep().stdout
    (fast, fast_runs), (middle, middle_runs), (slow, slow_runs) = outcomes()
    assert (fast, middle, slow) == ("met", "met", "missed")
    assert len({fast_runs, middle_runs, slow_runs}) > 1 and max(fast_runs, middle_runs, slow_runs) < 512
    assert len(rows("s/runs.csv")) == fast_runs + middle_runs + slow_runs
    assert "timer.period=20ms is best by battery_life_s" in printed.splitlines()[-1]
    assert "Assumed: a gap that did not occur in the runs lasts at most" in printed
    for row in rows("s/cells.csv"):
        assert (row["target"] == "met") == (float(row["gap_fraction_high"]) < 30 / 86400)
        assert (row["target"] == "missed") == (float(row["gap_fraction_low"]) > 30 / 86400)


def test_the_bound_without_a_gap_shares_its_five_percent_among_the_looks():
    sweep("--set", "sweep.target.longest_gap=200ms")
    cell = rows("s/cells.csv")[0]
    events = -math.log(0.025 / 8)  # The looks are at 4, 8, ... 512.
    assert float(cell["gap_count_high"]) == pytest.approx(events / int(cell["runs"]))
    assert float(cell["gap_fraction_high"]) == pytest.approx(events * 0.2 / (60 * int(cell["runs"])))


@pytest.mark.slow
def test_the_result_depends_on_neither_jobs_nor_shards_nor_earlier_sweeps():
    sweep("--jobs", 1)
    sweep("--jobs", 5, out="five")
    for number in (1, 2):
        sweep("--shard", f"{number}/2", out=f"part{number}")
    assert "all of shard 2/2" in gapsim("merge", "part1", "--out", "half", "--no-plot", status=3).stderr
    gapsim("merge", "part1", "part2", "--out", "merged", "--no-plot")
    sweep("--set", "sweep.target=null", "--set", "sweep.replications=50", out="resumed")
    sweep(out="resumed")
    assert tables("s") == tables("five") == tables("merged") == tables("resumed")
    assert " 0 to do" in sweep().stderr


def test_an_undecided_cell_says_what_would_decide_it():
    short_timers = ("--set", 'sweep.vary.timer.period=["10ms", "20ms"]')
    printed = sweep(*short_timers, "--set", "sweep.target.max_replications=8").stdout
    assert outcomes() == [("undecided", 8)] * 2
    assert printed.endswith("No setting is known to meet the target.\n")
    enough = printed.split("max_replications to about ")[1].split(".")[0]
    sweep(*short_timers, "--set", f"sweep.target.max_replications={enough}")
    assert outcomes()[1][0] == "met"


def test_a_target_above_a_value():
    printed = sweep(
        "--set", 'sweep.target={"metric": "battery_life_s", "above": "5h"}', "--set", "sweep.against=gap_fraction"
    ).stdout
    assert [outcome for outcome, _ in outcomes()] == ["missed", "missed", "met"]
    assert "timer.period=300ms is best by gap_fraction" in printed


def test_a_ring_that_stands_still_is_not_recommended():
    printed = sweep("--set", 'sweep.vary={"links.loss": [0, 1]}', "--set", "sweep.target.longest_gap=10ms").stdout
    assert "links.loss=1 meets it, but its token stalled" in printed and "links.loss=0 is best" in printed
    assert ["stalled" in row["caution"] for row in rows("s/cells.csv")] == [False, True]


def test_the_figures_mark_met_missed_and_undecided():
    gapsim(
        "sweep",
        write(SITE),
        "--out",
        "s",
        "--set",
        'sweep.vary.hold=["100ms", "200ms"]',
        "--set",
        "sweep.target.max_replications=128",
        "--set",
        'sweep.vary.timer.period=["10ms", "100ms", "300ms"]',
    )
    found = [outcome for outcome, _ in outcomes()]
    assert set(found) == {"met", "missed", "undecided"}
    assert [text for text in texts("s/target.svg") if text in found] == found
    assert [texts("s/heatmap.svg").count(sign) for sign in "✓✗?"] == [
        found.count(word) for word in ("met", "missed", "undecided")
    ]
    for figure in ("target", "heatmap", "curves", "trade-off"):
        assert any(text.endswith((" a day", " a year")) for text in texts(f"s/{figure}.svg"))


@pytest.mark.parametrize("axes", [("gap_fraction", "battery_life_s"), ("battery_life_s", "gap_fraction")])
@pytest.mark.parametrize("below", [1e-9, 0.9])
def test_the_trade_off_shows_a_far_target_and_names_each_of_a_few_settings(axes, below):
    periods = ["10ms", "11ms", "300ms", "400ms"]
    sweep(
        "--set",
        f"sweep.vary.timer.period={json.dumps(periods)}",
        "--set",
        f"sweep.target.below={below}",
        "--set",
        "sweep.target.max_replications=4",
    )
    gapsim("plot", "s", "--metric", axes[0], "--x", axes[1], "--out", "t.svg")
    assert set(periods) <= set(texts("t.svg"))
    x, y = place_of("target", "t.svg")
    assert 50 < x < 900 and 50 < y < 480


def test_days_are_not_headed_as_seconds():
    gapsim("sweep", write(SITE), "--out", "s", "--set", "sweep.target.max_replications=4")
    assert "battery life" in texts("s/target.svg") and "battery_life_s" not in texts("s/target.svg")


@pytest.mark.parametrize(
    "target, words",
    [
        ('{"below": "1min"}', 'a rate such as "1min/year"'),
        ('{"below": 0}', "above 0"),
        ('{"metric": "gap_count", "below": "1min/year"}', "a value of gap_count"),
        ('{"metric": "gap_count"}', 'either "below" or "above"'),
        ('{"metric": "steps", "below": 5}', "no cell reports steps"),
        ('{"below": 0.1, "max_replications": 2}', "sweep.replications: found 4"),
    ],
)
def test_a_bad_target_is_refused(target, words):
    assert words in sweep("--set", f"sweep.target={target}", status=2).stderr
    assert not Path("s").exists()
