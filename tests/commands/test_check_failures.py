"""Checks with time-outs and crashes: by moves, and by random walks."""

import json
import random
import shlex
from pathlib import Path

import pytest
from helpers import SCENARIOS, check, gapsim, replays, summary, texts, write
from planted_bugs import BUGS
from small_scripts import SLEEPER, graph_script, saved

MESSAGES = ["--model", "message-passing"]
STANDBY = SCENARIOS / "standby.lua"
OUTAGE = ["--with-hold", "--timeouts", "accurate", "--crashes", 1]
TIME_OF = {
    "gap": "gap_time_s",
    "unsafe": "unsafe_time_s",
    "model gap": "model_gap_time_s",
    "too few holders": "fewer_holders_time_s",
}


def answer(*arguments, status):
    return json.loads(gapsim("check", *arguments, "--json", status=status).stdout)


def repaired():
    return saved(STANDBY.read_text().replace("other.present and", "other.present and other.id < me.id and"))


@pytest.mark.parametrize(
    "algorithm, topology, watchers, moves, timeouts, crashes, restart, holds",
    [
        ("baton", "line", 1, 4, "any", 0, "never", True),
        ("baton", "line", 1, 6, "accurate", 1, "never", False),
        ("baton", "line", 2, 3, "any", 1, "blank", True),
        ("baton", "ring", 2, 4, "accurate", 1, "kept", True),
        ("baton", "line", 2, 6, "accurate", 2, "never", False),
        ("rota", "ring", 1, 3, "any", 0, "never", True),
        ("rota", "ring", 1, 4, "accurate", 1, "never", False),
        ("rota", "ring", 2, 2, "any", 1, "blank", True),
        ("rota", "ring", 2, 6, "accurate", 2, "never", False),
    ],
)
def test_watchers_outlast_one_crash_fewer(algorithm, topology, watchers, moves, timeouts, crashes, restart, holds):
    flags = f"--topology {topology} --parameter watchers={watchers} --with-hold --moves {moves} --timeouts {timeouts}"
    flags = [*flags.split(), "--crashes", crashes, "--restart", restart]
    found = check(algorithm, 3, "message-passing", *flags, "--out", "o", status=0 if holds else 1)
    assert (found["holds"], found["moves_covered"]) == (holds, moves)
    assert f"at most {moves} moves" in Path("o/check.txt").read_text() if holds else replays("o")["gap_time_s"] > 0
    script = check(SCENARIOS / f"{algorithm}.lua", 3, "message-passing", *flags, status=0 if holds else 1)
    assert script["stored_states"] == found["stored_states"]


def test_a_search_that_ends_covers_every_run():
    found = check("rota", 3, "message-passing", "--parameter", "watchers=3", "--crashes", 2, "--moves", 6)
    assert (found["holds"], found["moves_covered"], found["timeouts"], found["restart"]) == (True, None, "any", "blank")
    found = check(repaired(), 3, "message-passing", "--with-hold", "--crashes", 1)
    assert (found["holds"], found["moves_covered"], found["every_legitimate_start"]) == (True, None, True)


def test_a_search_that_cannot_end_says_how_far_it_came():
    command = ["baton", 3, "message-passing", "--with-hold"]
    shallow, deep = (check(*command, "--max-memory", size, "--out", size, status=3) for size in ("1M", "8M"))
    assert shallow["holds"] is deep["holds"] is None and shallow["moves_covered"] < deep["moves_covered"]
    assert check(*command, "--moves", deep["moves_covered"], "--max-memory", "8M")["holds"]
    assert check(*command, "--moves", 50, "--max-memory", "8M", status=3)["moves_covered"] == deep["moves_covered"]
    gapsim("report", "8M")
    page = Path("8M/report.html").read_text()
    assert '"outcome":"undecided"' in page and f"at most {deep['moves_covered']} moves" in page


def test_a_bound_on_moves_hides_only_longer_runs():
    assert check("dijkstra-k", 3, "message-passing", "--with-hold", "--moves", 0)["moves_covered"] == 0
    assert check("dijkstra-k", 3, "message-passing", "--with-hold", "--moves", 1, status=1)["failure"] == "gap"


def test_a_script_that_reads_present_gets_time_outs():
    found = check(saved(SLEEPER), 3, "message-passing", "--out", "o", status=1)
    assert (found["failure"], found["counterexample_events"], found["covered"]["time_outs"]) == ("unsafe", 1, True)
    assert "times out on node" in found["story"][1] and replays("o")["unsafe_time_s"] > 0
    assert check("mine.lua", 3, "message-passing", "--start", "any", status=1)["holds_once_settled"] is False
    assert check("mine.lua", 3, "message-passing", "--timeouts", "none")["holds"]
    assert check("mine.lua", 3, "message-passing", "--timeouts", "accurate")["holds"]
    assert check("mine.lua", 3, "message-passing", *OUTAGE, status=1)["counterexample_events"] == 3


def test_a_counterexample_has_its_crash_its_expiry_and_its_restart():
    assert check(STANDBY, 3, "message-passing", *OUTAGE, "--restart", "never")["holds"]
    found = check(STANDBY, 3, "message-passing", *OUTAGE, "--restart", "kept", "--out", "o", status=1)
    assert found["failure"] == "gap" and replays("o")["gap_time_s"] > 0
    for word in ("crashes", "times out on", "restarts"):
        assert word in " ".join(found["story"]) and any(word in text for text in texts("o/sequence.svg"))
    assert all(json.dumps(line.split(". ", 1)[1]) in Path("o/report.html").read_text() for line in found["story"][1:9])


def test_a_crash_on_a_tour_takes_every_stop_of_its_node():
    found = check("ssrmin-fresh", 3, "message-passing", "--topology", "line", "--crashes", 1, "--out", "o", status=1)
    assert found["counterexample_events"] == 1 and replays("o")["gap_time_s"] > 0


def test_starvation_is_still_asked_of_the_runs_with_no_fault():
    more = 'periods = { timeout = 10 }, tokens = { { name = "T", held = function(me) return me.id == 0 end } },'
    mine = saved(graph_script("x = 2", "true", "x = 1 - me.x", more + "legitimate = function() return true end,"))
    for bound in ([], ["--moves", 2]):
        found = check(mine, 2, "message-passing", "--topology", "line", *bound, status=1)
        assert (found["timeouts"], found["failure"], found["starving_node"]) == ("any", "starvation", 1)


def test_a_counter_that_grows_is_followed_to_its_flaw():
    more = "may_rest = true, safe = function(me) return me.c < 40 end,"
    mine = saved(graph_script("c = 1, grows = true", "me.id == 0", "c = me.c + 1", more))
    flags = ["message-passing", "--topology", "line", "--with-hold"]
    assert check(mine, 2, *flags, "--moves", 39)["holds"]
    assert check(mine, 2, *flags, status=1)["counterexample_events"] == 40


@pytest.mark.parametrize(
    "flags, complaint",
    [
        ("ssrmin --nodes 3 --model message-passing --timeouts any", "ring algorithm"),
        ("baton --nodes 17 --model message-passing", "--random"),
        ("baton --nodes 3 --model message-passing --start any", "wider than 62 bits"),
        ("baton --nodes 3 --model message-passing --start any --moves 2", "not for --start any"),
        ("baton --nodes 3 --model message-passing --restart random", "never, kept or blank"),
        ("baton --nodes 3 --model message-passing --random 0", "from 1"),
        ("baton --nodes 3 --model message-passing --seed 2", "--seed is for --random"),
        ("baton --nodes 3 --model message-passing --topology all --random", "one network"),
        ("baton --nodes 3 --crashes 1", "--crashes is for --model message-passing"),
    ],
)
def test_a_question_that_makes_no_sense_is_refused(flags, complaint):
    assert complaint in gapsim("check", *flags.split(), status=2).stderr


def test_walks_that_find_nothing_are_undecided_whatever_the_jobs():
    command = [SCENARIOS / "rota.lua", "--nodes", 20, *MESSAGES, "--with-hold", "--crashes", 1, "--random", 12]
    one, three = (answer(*command, "--jobs", jobs, status=3) for jobs in (1, 3))
    assert one == three and (one["holds"], one["walks"], one["moves_covered"]) == (None, 12, 0)
    assert answer(*command, "--seed", 2, "--out", "o", status=3)["events"] != one["events"] > 0
    gapsim("report", "o")
    assert all("That is no proof" in Path("o", name).read_text() for name in ("check.txt", "report.html"))


def test_walks_find_the_same_failure_whatever_the_jobs():
    command = [STANDBY, "--nodes", 20, "--topology", "complete", *MESSAGES, *OUTAGE, "--random"]
    one, three = (answer(*command, "--jobs", jobs, "--out", jobs, status=1) for jobs in (1, 3))
    assert one == three and replays("3")["gap_time_s"] > 0


@pytest.mark.slow
@pytest.mark.parametrize("bug", BUGS, ids=lambda bug: bug.words)
def test_walks_find_each_planted_bug(bug):
    found = json.loads(gapsim(*bug.check(Path("planted.lua")), "--json", "--out", "o", status=1).stdout)
    assert replays("o")[TIME_OF[found["failure"]]] > 0


def drawn_script(dice):
    """Its guard, action, token and safety are drawn for each view, but all is well at the start."""
    return f"""
    local function drawn(me, near, topic)
      local number, is_start = me.id * 5 + me.x, me.x == 1
      for _, other in ipairs(near) do
        number, is_start = number * 5 + (other.present and other.x or 4), is_start and other.present and other.x == 1
      end
      return is_start and 1 or (number * 4 + topic + {dice.randrange(10**6)}) * 0x9e3779b97f4a7c15 >> 40
    end
    return {{ name = "drawn", reads = "neighbours", may_rest = true, variables = {{ {{ name = "x", size = 4 }} }},
      start = function() return {{ x = 1 }} end, legitimate = function(states) return states[0] ~= nil end,
      restart_clears_caches = {dice.choice(["true", "false"])}, periods = {{ timeout = 10, hold = 20 }},
      holders = {{ min = {dice.choice([0, 1, 1])}, max = math.huge }},
      tokens = {{ {{ name = "T", held = function(me, near) return me.x == 1 or drawn(me, near, 0) % 4 > 0 end }} }},
      safe = function(me, near) return me.x ~= 3 or drawn(me, near, 1) % {dice.choice([3, 5, 9])} > 0 end,
      rules = {{ {{ name = "step", guard = function(me, near) return drawn(me, near, 2) % 3 > 0 end,
        outcomes = function(me, near) return {{ {{ 0.5, {{ x = drawn(me, near, 3) % 4 }} }}, {{ 0.5, {{ x = 2 }} }} }} end }} }} }}"""


@pytest.mark.parametrize("seed", range(24))
def test_a_counterexample_replays_to_its_failure_and_needs_all_of_its_events(seed):
    dice = random.Random(seed)
    flags = ["--topology", dice.choice(["line", "ring"]), "--timeouts", dice.choice(["accurate", "any"])]
    flags += ["--crashes", dice.choice([0, 1, 1, 2]), "--restart", dice.choice(["never", "kept", "blank"])]
    flags += dice.choice([[], ["--with-hold"]]) + dice.choice([[], [], ["--capacity", 2, "--order", "any"]])
    flags += ["--random", 1000] if seed % 2 else []
    failure = check(saved(drawn_script(dice)), 3, "message-passing", *flags, "--out", "o", status=1)["failure"]
    assert replays("o")[TIME_OF[failure]] > 0

    scenario = {**json.loads(Path("o/counterexample.json").read_text()), "algorithm": "mine.lua"}
    if "--with-hold" not in flags or failure == "model gap":
        return  # Without a hold, other events may come to toss coins. And a run counts more as a model gap.
    for kind in ("sends", "moves", "expiries"):
        entries = scenario["script"].get(kind, [])
        for place in range(len(entries)):
            script = {**scenario["script"], kind: entries[:place] + entries[place + 1 :]}
            assert summary({**scenario, "script": script}, "--engine", "native")[TIME_OF[failure]] == 0


def test_an_event_list_may_let_a_cache_expire():
    scenario = {"algorithm": saved(SLEEPER), "nodes": 3, "topology": "line", "duration": "9ms", "send": "scripted"}
    scenario["script"] = {"expiries": [{"at": "4ms", "from": 1, "to": 0}]}
    assert summary({**scenario, "timeout": "1s"})["unsafe_time_s"] == pytest.approx(0.005)
    assert "only if there is a `timeout`" in gapsim("run", write(scenario), status=2).stderr


ROTA = {"algorithm": "rota", "nodes": 4, "topology": "complete", "duration": "1s"}
ZONES = [{"name": "gate", "nodes": [0, 1, 2]}, {"name": "the dock", "nodes": [3]}]


@pytest.mark.parametrize("how", [["--moves", 1], ["--random", 20]], ids=str)
def test_a_scenarios_zones_are_checked_saved_and_printed(how):
    command = [*MESSAGES, *OUTAGE, *how]
    assert answer(write(ROTA), *command, status=3 if "--random" in how else 0)["failure"] is None
    found = answer(write(ROTA, zones=ZONES), *command, "--out", "o", status=1)
    assert found["zones"] == ZONES and 'in the zone "the dock"' in " ".join(found["story"])
    assert replays("o")["worst_zone"] == "the dock" and "--zones" in Path("o/report.html").read_text()
    [row] = answer("ring.json", *command, "--format", "text", status=1)
    assert answer(*shlex.split(row["command"])[2:], status=1)["story"] == found["story"]
    assert "a different result" in gapsim("check", write(ROTA), *command, "--out", "o", status=2).stderr


@pytest.mark.parametrize("model", ["state-reading", "message-passing", "read-write"])
def test_every_model_checks_a_scenarios_zones(model):
    more = 'silent = true, tokens = { { name = "T", held = function(me) return me.id == 0 end } },'
    Path("site").mkdir()
    Path(saved(graph_script("x = 2", "me.x == 1", "x = 0", more))).rename("site/mine.lua")
    scenario = {"algorithm": "mine.lua", "nodes": 3}
    assert answer(write(scenario, "site/a.json", zones=ZONES[:1]), "--model", model, status=0)["holds"]
    unwatched = write(scenario, "site/a.json", zones=[{"name": "dock", "nodes": [1, 2]}])
    [row] = answer(unwatched, "--model", model, "--format", "text", status=1)
    assert answer(*shlex.split(row["command"])[2:], "--out", "o", status=1)["zones"] == row["zones"]
    gapsim("report", "o")
    assert "zone" in gapsim("check", write(scenario, "site/a.json", zone=ZONES), "--model", model, status=2).stderr


def test_the_flags_go_over_a_scenario():
    found = answer(write(ROTA), "--nodes", 3, "--parameter", "watchers=n", *MESSAGES, status=0)
    assert (found["nodes"], found["parameters"]) == (3, {"watchers": 3})


@pytest.mark.parametrize(
    "keys, covered", [({}, "hold 0"), ({"hold": "1ms"}, "any hold"), ({"backoff": "1ms"}, "any hold")]
)
def test_a_scenario_that_delays_its_rules_is_checked_with_any_hold(keys, covered):
    scenario = write({"algorithm": "ssrmin-fresh", "nodes": 3, "duration": "1s", **keys})
    assert f"message-passing model with {covered}" in gapsim("check", scenario, "--model", "message-passing").stdout
