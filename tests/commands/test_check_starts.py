"""Checks from every start or after a few faults, and progress. Figures are from a separate implementation unless said."""

import json
from pathlib import Path

import pytest
from helpers import SCENARIOS, SMALL, check, gapsim, replays, summary, write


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
            replays("tree")["verdict"] == "not-stabilized"
            and "overtaken infinitely" in Path("tree/check.txt").read_text()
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
