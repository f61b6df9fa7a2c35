"""Links that hold several messages. Figures are from a separate implementation unless said."""

import json
from pathlib import Path

import pytest
from helpers import SCENARIOS, check, gapsim, replays, rows, summary, write


def test_reordering_blinds_ssrmin_fresh_and_sequence_numbers_repair_it():
    assert summary("reordering")["gap_count"] > 10
    repaired = summary("reordering", "--set", "links.order=newest")
    assert (repaired["verdict"], repaired["messages_lost"]) == ("held", 0) and repaired["messages_discarded"] > 0
    assert summary("reordering", "--set", "links.order=fifo")["verdict"] == "held"


@pytest.mark.parametrize(
    "order, arrivals, discarded",
    [
        ("fifo", ["0.010000000", "0.010000001"], None),
        ("any", ["0.004000000", "0.010000000"], None),
        ("newest", ["0.004000000"], 1),
    ],
)
def test_a_quick_message_behind_a_slow_one(order, arrivals, discarded):
    sends = [{"at": "3ms", "from": 0, "to": 1, "delay": "1ms"}]
    scenario = {
        "algorithm": "dijkstra-k",
        "nodes": 3,
        "duration": "20ms",
        "send": "scripted",
        "links": {"capacity": 2, "order": order},
        "script": {"sends": sends},
        "start": {
            "states": "1 0 0",
            "caches": [{"from": 0, "to": 1, "state": "0"}],
            "messages": [{"from": 0, "to": 1, "state": "2", "delay": "10ms"}],
        },
    }
    found = json.loads(gapsim("run", write(scenario), "--out", "out", "--json").stdout)
    assert (found["moves"], found.get("messages_discarded") or None) == (len(arrivals), discarded)
    if order != "newest":  # There the cache is right after the first.
        assert [row["time_s"] for row in rows("out/timeline.csv")][-1] == arrivals[-1]


def test_a_full_link_is_busy():
    ticking = {
        "algorithm": "dijkstra-k",
        "nodes": 3,
        "duration": "95ms",
        "timer": {"period": "10ms", "phase": "aligned"},
        "links": {"loss": 1, "delay": "1s", "capacity": 4},
    }
    assert summary(ticking)["messages_sent"] == 3 * 4


def test_a_platform_has_no_queues():
    assert (
        "one message at a time"
        in gapsim("run", SCENARIOS / "wired-ring.json", "--set", "links.capacity=2", status=2).stderr
    )


def test_two_messages_that_may_overtake_blind_three_nodes_after_8_events():
    found = check("ssrmin-fresh", 3, "message-passing", "--capacity", 2, "--order", "any", "--out", "found", status=1)
    assert len(found["story"]) > 8 and "gap after 8 events" in Path("found/check.txt").read_text()
    assert replays("found")["gap_count"] == 1
    assert "gap, where links reorder" in Path("found/sequence.svg").read_text()
    for order in ("fifo", "newest"):
        assert check("ssrmin-fresh", 3, "message-passing", "--k", 2, "--capacity", 2, "--order", order)["progress"]
