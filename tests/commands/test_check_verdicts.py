"""A check says `holds` only of what holds."""

from pathlib import Path

import pytest
from helpers import check, gapsim, replays

# Neighbours take turns to work. The one with the higher number wins a tie, which stale caches can hide.
WORKERS = """
local function busy(me, near)
  for _, other in ipairs(near) do
    if other.s == 2 or (other.s == 1 and other.id > me.id) then return true end
  end
  return false
end
return { name = "workers", reads = "neighbours", variables = { { name = "s", size = 3 } },
  rules = {
    { name = "ask", guard = function(me) return me.s == 0 and ASKS end, action = function() return { s = 1 } end },
    { name = "work", guard = function(me, near) return me.s == 1 and not busy(me, near) end, action = function() return { s = 2 } end },
    { name = "rest", guard = function(me) return me.s == 2 end, action = function() return { s = 0 } end } },
  safe = function(me, near) return me.s ~= 2 or near[1].s ~= 2 end }
"""
PAIR = ["--topology", "line"]


def script(text):
    Path("mine.lua").write_text(text)
    return "mine.lua"


def counter(guard, action, size=3, more=""):
    return script(
        f"""return {{ name = "counter", reads = "neighbours", variables = {{ {{ name = "x", size = {size} }} }}, {more}
      rules = {{ {{ name = "step", guard = function(me) return {guard} end, {action} }} }} }}"""
    )


def test_any_start_includes_the_check_from_the_legitimate_ones():
    found = check(
        script(WORKERS.replace("ASKS", "true")),
        2,
        "message-passing",
        *PAIR,
        "--start",
        "any",
        "--out",
        "found",
        status=1,
    )
    assert (found["probability_one"], found["convergence"], found["failure"]) == (True, True, "unsafe")
    assert replays("found")["unsafe_time_s"] > 0
    gapsim("report", "found")
    assert "is not safe" in Path("found/report.html").read_text()


@pytest.mark.parametrize("flags", [[], ["--with-hold"], ["--capacity", 2, "--order", "any"]], ids=str)
def test_a_node_that_can_never_move_again_starves(flags):
    # Node 1 moves once, and node 0 for ever.
    mine = counter(
        "me.id == 0 or me.x == 0",
        "action = function(me) return { x = 1 - me.x } end",
        2,
        "safe = function() return true end,",
    )
    found = check(mine, 2, "message-passing", *PAIR, *flags, "--out", "found", status=1)
    assert (found["failure"], found["starving_node"], found["progress"], found["starvation_free"]) == (
        "starvation",
        1,
        True,
        False,
    )
    gapsim("report", "found")
    assert "node 1 never moves" in Path("found/report.html").read_text()


def test_a_legitimate_configuration_off_the_usual_run_is_a_start_too():
    mine = counter(
        "me.x < 2", "action = function(me) return { x = 1 - me.x } end", more="safe = function() return true end,"
    )
    found = check(mine, 2, "message-passing", *PAIR, "--out", "found", status=1)
    assert (found["failure"], found["starts"], found["story"][0].strip()) == (
        "no progress",
        9,
        "At the start the states are 2 2. All are safe.",
    )
    assert replays("found")["moves"] == 0
    gapsim("report", "found")
    assert "the states are 2 2" in Path("found/report.html").read_text()


def test_it_says_how_many_starts_it_covered():
    found = check("ssrmin-fresh", 3, "message-passing")
    assert (found["starts"], found["states"], found["starvation_free"]) == (36, 324064, True) and found[
        "states_from_all"
    ] > 324064
    assert (
        "that one start only" in gapsim("check", "bfs-tree", "--nodes", 9, *PAIR, "--model", "message-passing").stdout
    )


@pytest.mark.parametrize("model", ["state-reading", "message-passing"])
def test_rules_that_are_never_enabled(model):
    command = ["--nodes", 2, *PAIR, "--model", model]
    idle = counter("me.x > 5", "action = function() return { x = 0 } end", more="silent = true,")
    assert "no rule is enabled in any configuration" in gapsim("check", idle, *command, status=2).stderr
    assert (
        "Rule 1 (ask) is never enabled"
        in gapsim("check", script(WORKERS.replace("ASKS", "false")), *command, status=1).stdout
    )


def test_without_a_specification_only_termination_is_shown():
    def printed(algorithm):
        return gapsim("check", algorithm, "--nodes", 3, "--model", "state-reading", "--daemon", "central").stdout

    assert "Only termination was shown" in printed("bfs-tree") and "termination" not in printed("colouring")


@pytest.mark.parametrize(
    "chance, daemon, movers",
    [(1e-9, "central", 1), (1e-30, "central", 1), (1e-9, "central", 3), (1e-15, "distributed", 3)],
)
def test_a_rare_coin(chance, daemon, movers):
    outcomes = (
        f"outcomes = function(me) return {{ {{ 1 - {chance}, {{ x = 1 - me.x }} }}, {{ {chance}, {{ x = 2 }} }} }} end"
    )
    mine = counter(
        f"me.id < {movers} and me.x < 2", outcomes, more="silent = true, start = function() return { x = 2 } end,"
    )
    assert check(mine, 3, "state-reading", "--daemon", daemon)["worst_expected_steps"] == pytest.approx(
        movers / chance, rel=1e-7
    )


def test_hermans_ring_with_a_rare_coin():
    # Three tokens stay three only if all coins agree, so they last 1 / (3p(1 - p)) steps.
    found = check("herman", 3, "state-reading", "--daemon", "synchronous", "--parameter", "bias=1e-9")
    assert found["worst_expected_steps"] == pytest.approx(1 / (3e-9 * (1 - 1e-9)), rel=1e-7)


def test_a_limit_with_no_room_for_the_diagrams_is_inconclusive():
    done = gapsim(
        "check",
        "dijkstra-3",
        "--nodes",
        8,
        "--capacity",
        8,
        "--model",
        "message-passing",
        "--start",
        "any",
        "--max-memory",
        "100K",
        status=3,
    )
    assert done.stdout == "" and done.stderr.startswith("gapsim: inconclusive")
