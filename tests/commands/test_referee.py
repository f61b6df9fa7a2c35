"""Queues, every start, progress, coins and single faults. Figures are from a separate implementation unless said."""

import json
import shlex
from pathlib import Path

import pytest
from helpers import SCENARIOS, SMALL, check, gapsim, replays, rows, summary, write

SYNCHRONOUS = ["--daemon", "synchronous"]


def test_reordering_blinds_ssrmin_fresh_and_sequence_numbers_mend_it():
    assert summary("reordering")["gap_count"] > 10
    mended = summary("reordering", "--set", "links.order=newest")
    assert (mended["verdict"], mended["messages_lost"]) == ("held", 0) and mended["messages_discarded"] > 0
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


@pytest.mark.parametrize(
    "algorithm, nodes, k, converges",
    [
        ("dijkstra-k", 3, 4, False),
        ("dijkstra-k", 3, 5, True),
        ("dijkstra-k", 4, 6, False),
        ("dijkstra-k", 4, 7, True),
        (SCENARIOS / "k-state.lua", 3, 4, False),
        ("dijkstra-3", 3, None, False),
        ("dijkstra-4", 3, None, False),
        ("dijkstra-4", 4, None, False),
    ],
)
@pytest.mark.slow
def test_every_start(algorithm, nodes, k, converges):
    found = check(
        algorithm, nodes, "message-passing", "--start", "any", "--out", "found", *(["--k", k] if k else []), status=1
    )
    assert (found["holds_once_settled"], found["failure"]) == (False, "gap")
    assert (found["probability_one"], found["convergence"]) == (True, converges)
    assert replays("found")["verdict"] == ("violated" if converges else "not-stabilized")


@pytest.mark.parametrize(
    "flags", [[], ["--with-hold"], ["--capacity", 2], ["--capacity", 2, "--order", "any"]], ids=str
)
def test_every_start_on_a_graph(flags):
    line = ["--topology", "line", "--start", "any", *flags]
    overtakes = "any" in flags
    assert (
        check("bfs-tree", 3, "message-passing", *line, "--out", "tree", status=int(overtakes))["convergence"]
        != overtakes
    )
    if overtakes:  # Only because an old message can stay on its link for ever, so the replay must have that.
        assert (
            replays("tree")["verdict"] == "not-stabilized" and "overtaken again" in Path("tree/check.txt").read_text()
        )
    assert check("independent-set", 3, "message-passing", *line, "--out", "found", status=1)["probability_one"]
    assert replays("found")["verdict"] == "not-stabilized"


def test_a_question_that_is_too_large_leaves_the_other():
    command = ["check", "ssrmin-fresh", "--nodes", 3, "--model", "message-passing", "--start", "any", "--max-memory"]
    found = json.loads(gapsim(*command, "200M", "--json", status=3).stdout)
    assert (found["probability_one"], found["convergence"], found["holds"]) == (True, None, None)
    assert "too large" in gapsim(*command, "200M", status=3).stdout
    assert "inconclusive" in gapsim(*command, "1M", status=3).stderr


def test_a_k_that_may_never_settle_is_warned_of():
    def warned(**keys):
        return "from ever settling" in gapsim("validate", write(SMALL, algorithm="dijkstra-k", **keys)).stderr

    assert [warned(start="random"), warned(start="random", k=5), warned()] == [True, False, False]
    assert warned(start="random", k=7, links={"capacity": 2})


def test_a_ring_that_freezes_with_its_token_makes_no_progress():
    rules = (SCENARIOS / "ssrmin.lua").read_text().replace("return {\n  name =", "local ssrmin = {\n  name =")
    Path("frozen.lua").write_text(
        rules + "for _, rule in ipairs({ 2, 4 }) do\n"
        "  ssrmin.rules[rule].guard = function() return false end\nend\nreturn ssrmin\n"
    )
    assert check("frozen.lua", 3, "message-passing", "--out", "found", status=1)["progress"] is False
    assert (replays("found")["moves"], replays("found")["gap_count"]) == (2, 0)
    assert check("ssrmin-fresh", 3, "message-passing")["progress"] is True
    assert check("bfs-tree", 3, "message-passing", "--topology", "line")["progress"] is None


@pytest.mark.parametrize(
    "nodes, bias, steps",
    [(3, 0.5, 4 / 3), (5, 0.5, 16 / 5), (7, 0.5, 48 / 7), (5, 0.3, 3.4758429), (11, 0.5, 4 * 3 * 4 * 4 / 11)],
)
def test_hermans_ring(nodes, bias, steps):
    """With a fair coin the worst case is 4abc/n, for three tokens at distances a, b and c (Bruna et al., 2016)."""
    found = check("herman", nodes, "state-reading", *SYNCHRONOUS, "--parameter", f"bias={bias}")
    assert found["convergence"] and found["worst_expected_steps"] == pytest.approx(steps, rel=1e-7)


def test_runs_from_the_worst_start_take_that_long_on_average():
    text = gapsim(
        "check", "herman", "--nodes", 5, "--model", "state-reading", *SYNCHRONOUS, "--parameter", "bias=0.3"
    ).stdout
    command = shlex.split(text.splitlines()[-1])
    gapsim(*command[1:])
    gapsim(
        "sweep",
        write(
            {
                "model": "state-reading",
                "algorithm": "herman",
                "nodes": 5,
                "daemon": "synchronous",
                "start": {"states": command[command.index("--start") + 1]},
                "sweep": {"replications": 4000, "vary": {"parameters.bias": [0.3]}},
            }
        ),
        "--out",
        "out",
    )
    steps = [int(row["steps"]) for row in rows("out/runs.csv")]
    assert sum(steps) / len(steps) == pytest.approx(3.4758429, abs=0.2)


def test_hermans_ring_needs_an_odd_number_and_its_daemon():
    assert "odd" in gapsim("trace", "herman", "--nodes", 4, status=2).stderr
    assert "bias" in gapsim("trace", "herman", "--nodes", 3, "--parameter", "bias=1.5", status=2).stderr
    assert not check("herman", 3, "state-reading", *SYNCHRONOUS, "--parameter", "bias=1", status=1)["convergence"]


def test_a_fair_coin_is_among_the_best():
    gapsim("sweep", SCENARIOS / "herman-bias-sweep.json", "--set", "sweep.replications=200", "--out", "out")
    total = {}
    for row in rows("out/runs.csv"):
        total[row["parameters.bias"]] = total.get(row["parameters.bias"], 0) + int(row["steps"])
    assert total["0.5"] < 0.8 * min(total["0.1"], total["0.9"])


HERMAN = """return { name = "h", reads = { "left" }, parameters = { bias = 0.5 }, variables = { { name = "x", size = 2 } },
  start = function(id) return { x = id % 2 } end,
  tokens = { { name = "T", held = function(me, left) return me.x == left.x end } },
  rules = { { name = "toss", releases = true, guard = function(me, left) return me.x == left.x end,
              outcomes = function(me, left, right, ring) return { { ring.bias, { x = 0 } }, { 1 - ring.bias, { x = 1 } } } end },
            { name = "copy", guard = function(me, left) return me.x ~= left.x end,
              action = function(me, left) return { x = left.x } end } } }"""


def test_a_script_tosses_the_coins_of_the_built_in():
    Path("h.lua").write_text(HERMAN)
    assert (
        len(
            {
                summary({**SMALL, "algorithm": name, "parameters": {"bias": 0.3}}, "--engine", engine)["fingerprint"]
                for name in ("herman", "h.lua")
                for engine in ("simgrid", "native")
            }
        )
        == 1
    )
    Path("h.lua").write_text(HERMAN.replace("1 - ring.bias", "0.4"))
    assert "[0.5, 0.4]" in gapsim("trace", "h.lua", "--nodes", 3, status=2).stderr


def test_a_failure_with_coins_replays():
    check("herman", 3, "message-passing", "--out", "found", status=1)
    assert replays("found")["verdict"] == "violated"


def test_beauquiers_ring_converges_under_any_daemon():
    for daemon in ("central", "distributed"):
        assert check(SCENARIOS / "beauquier.lua", 3, "state-reading", "--daemon", daemon)[
            "worst_expected_steps"
        ] == pytest.approx(2)


@pytest.mark.parametrize("nodes, steps", [(4, 12), (5, 17)])
def test_one_fault(nodes, steps):
    found = check("dijkstra-k", nodes, "state-reading", "--faults", 1)
    assert (found["worst_case_steps"], found["min_holders"], found["max_holders"]) == (steps, 1, 3)


def test_as_many_faults_as_nodes_is_any_start():
    for instance in (
        ["dijkstra-k", 4, "state-reading"],
        ["matching", 4, "state-reading", "--topology", "line", "--daemon", "central"],
    ):
        assert check(*instance, "--faults", 4)["worst_case_steps"] == check(*instance)["worst_case_steps"]


def test_one_fault_blinds_ssrmin_fresh_until_the_news_arrives():
    found = summary("one-fault")
    assert (found["worst_gap"]["from_s"], found["worst_gap"]["to_s"], found["gaps_by_cause"]) == (
        0.002,
        0.006,
        {"fault": 1},
    )
