"""A check covers what its name says, and its answer says how far it reaches."""

import json
import shutil
from pathlib import Path

import pytest
from helpers import ROOT, check, gapsim, replays, texts
from small_scripts import CATCH_UP, DOORWAY, SLEEPER, graph_script, saved

LINE = ["--topology", "line"]
ALL_OUT = "start = function() return { inside = 0 } end, legitimate_at = function(me) return me.inside == 0 end,"


def test_read_write_asks_what_holds_once_settled():
    found = check(saved(DOORWAY), 3, "read-write", "--out", "o", status=1)
    assert (found["convergence"], found["holds_once_settled"], found["failure"]) == (True, False, "unsafe")
    assert replays("o")["unsafe_time_s"] > 0 and "(found: unsafe)" in Path("o/report.html").read_text()
    assert check("herman", 3, "read-write", status=1)["holds_once_settled"] is False
    assert check("bfs-tree", 3, "read-write", *LINE)["holds_once_settled"] is True


def test_read_write_has_no_messages_that_arrive_late():
    # Node 0 counts to 2 and rests. Node 1 trips if it hears a 1 after a 2, which takes links that reorder.
    late = graph_script(
        "x = 4",
        "(me.id == 0 and me.x < 2) or (me.id == 1 and me.x < 3 and near[1].x ~= me.x and near[1].x < 3)",
        "x = me.id == 0 and me.x + 1 or near[1].x < me.x and 3 or near[1].x",
        "silent = true, start = function() return { x = 0 } end, safe = function(me) return me.x < 3 end,"
        "legitimate = function(states) return states[1].x <= states[0].x and states[0].x < 3 end,",
    )
    assert check(saved(late), 2, "read-write", *LINE, status=1)["holds_once_settled"] is True
    reordering = ["--capacity", 2, "--order", "any"]
    assert check(saved(late), 2, "message-passing", *LINE, *reordering, status=1)["failure"] == "unsafe"


def test_a_fault_on_a_tour_affects_every_stop_of_a_node():
    star = ["dijkstra-k", 4, "state-reading", "--topology", "star", "--daemon", "central"]
    assert check(*star, "--faults", 1)["worst_case_steps"] == 37
    assert check(*star, "--faults", 4)["worst_case_steps"] == check(*star)["worst_case_steps"]


@pytest.mark.parametrize("model", ["state-reading", "message-passing", "read-write"])
def test_an_answer_names_its_network(model):
    found = check("bfs-tree", 3, model, "--topology", '{"edges": [[0, 2], [1, 2]]}', "--out", "o")
    assert found["covered"]["network"] == "a listed network (3 nodes; edges 0-2, 1-2)"
    gapsim("report", "o")
    assert all(found["covered"]["network"] in Path("o", name).read_text() for name in ("check.txt", "report.html"))
    for form in ("text", "latex"):
        table = gapsim("check", "bfs-tree", "--nodes", 3, *LINE, "--model", model, "--format", form).stdout
        assert "covers a line (3 nodes; edges 0-1, 1-2), and no other" in table


def test_an_answer_names_the_cap_on_a_counters_starts():
    command = ["check", saved(CATCH_UP), "--nodes", 3]
    assert check(saved(CATCH_UP), 3, "state-reading", "--out", "o")["covered"]["starts_below"] == {"c": 2}
    gapsim("report", "o")
    for text in (
        Path("o/check.txt").read_text(),
        Path("o/report.html").read_text(),
        gapsim(*command, "--max-time", "1h", status=3).stdout,
        gapsim(*command, "--model", "state-reading", "--format", "latex").stdout,
        gapsim("trace", *command[1:], "--pick", "worst").stdout,
    ):
        assert "starts with c below 2" in text
    assert check(saved(CATCH_UP.replace("size = 2", "size = 3")), 3, "state-reading", status=1)["failures"]


def test_a_cap_that_goes_by_the_degree_is_given_over_every_graph():
    by_degree = CATCH_UP.replace("size = 2", "size = function(id, net) return net.degree[id] end")
    found = check(saved(by_degree), 4, "state-reading", "--topology", "all", status=1)
    assert found["covered"] == {"network": "every connected graph of 4 nodes", "starts_below": {"c": [1, 3]}}


@pytest.mark.parametrize("flags", [[], ["--with-hold"], ["--start", "any"]], ids=str)
def test_message_passing_says_whether_caches_expire(flags):
    assert check(saved(SLEEPER), 3, "message-passing", *flags, status=1)["covered"]["time_outs"] is True
    found = check("mine.lua", 3, "message-passing", *flags, "--timeouts", "none", "--out", "o")
    gapsim("report", "o")
    assert found["covered"]["time_outs"] is False and "no cache expires" in Path("o/report.html").read_text()


def test_the_word_present_in_a_comment_or_a_description_is_no_reading():
    mine = SLEEPER.replace("not near[1].present", "false").replace("silent", 'description = "a present", silent')
    assert check(saved("-- near[1].present\n" + mine), 3, "message-passing")["holds"]


@pytest.mark.parametrize("model", [["message-passing"], ["message-passing", "--start", "any"], ["read-write"]], ids=str)
def test_every_graph_with_caches_finds_the_one_that_fails(model):
    # Only the triangle, which comes last, has two nodes with two neighbours.
    wary = DOORWAY.replace("not is_busy(near)", "#near == 2 and not is_busy(near)", 1)
    mine = saved(wary.replace("safe =", f"silent = true, {ALL_OUT} safe ="))
    assert check(mine, 3, *model, *LINE)["holds"]
    found = check(mine, 3, *model, "--topology", "all", "--out", "o", status=1)
    assert (found["graphs"], found["worst_graph"], found["failure"]) == (4, [[0, 1], [0, 2], [1, 2]], "unsafe")
    assert found.get("probability_one") is None and found.get("convergence") is not True
    assert replays("o")["unsafe_time_s"] > 0 and "the first that fails" in Path("o/report.html").read_text()
    assert check("bfs-tree", 3, *model, "--topology", "all")["graphs"] == 4


def test_a_worst_trace_names_its_daemon():
    text = gapsim("trace", "dijkstra-k", "--nodes", 3, "--pick", "worst").stdout
    assert "after 2 steps" in text and "maximizes steps under the central daemon, over every start" in text


def test_no_trace_is_the_worst_where_another_gets_stuck():
    # It counts down to 0, but never from 3.
    more = "silent = true, legitimate_at = function(me) return me.x == 0 end,"
    trace = ["trace", saved(graph_script("x = 4", "me.x % 3 > 0", "x = me.x - 1", more)), "--nodes", 2, *LINE]
    for start in ([], ["--start", "2 2"]):
        text = gapsim(*trace, "--pick", "worst", *start).stdout
        assert "may never converge" in text and "maximizes" not in text
        assert ("Legitimate after" in text) == bool(start)
    assert "no bound" in gapsim(*trace, "--pick", "worst", "--maximize", "moves", status=2).stderr


def stored(name):
    return Path(shutil.copytree(ROOT / "tests" / "data" / name, "stored"))


def reported(folder):
    gapsim("report", folder)
    return (folder / "report.html").read_text()


@pytest.mark.parametrize(
    "name, outcome, unasked",
    [
        ("format-1/checks/coins", "outdated", "nodes that stop getting a token"),
        ("format-1/checks/loop", "fails", "other legitimate starts or of starvation"),
        ("format-2/checks/read-write", "fails", "what holds once it has settled"),
        ("format-2/checks/fair", "holds", None),
        ("format-2/checks/every-graph", "holds", None),
    ],
)
def test_a_saved_check_answers_only_what_its_release_asked(name, outcome, unasked):
    page = reported(stored(name))
    assert f'"outcome":"{outcome}"' in page and "keeps its promises" not in page and "?????" not in page
    assert f"did not check {unasked}" in page if unasked else "did not check" not in page
    assert ("no node starves" in page) == name.endswith("fair")


def test_a_read_write_check_that_held_in_an_earlier_release_is_outdated():
    folder = stored("format-2/checks/read-write")
    answer = {**json.loads((folder / "check.json").read_text()), "k": 5, "holds": True, "convergence": True}
    (folder / "check.json").write_text(json.dumps({**answer, "loop_events": None}))
    assert '"outcome":"outdated"' in reported(folder)


def test_a_check_that_held_before_time_outs_were_covered_is_outdated():
    gapsim("check", saved(SLEEPER), "--nodes", 3, "--model", "message-passing", "--timeouts", "none", "--out", "o")
    answer = json.loads(Path("o/check.json").read_text())
    newer = ("covered", "timeouts", "crashes", "search", "moves_covered")
    Path("o/check.json").write_text(json.dumps({key: answer[key] for key in answer if key not in newer}))
    assert '"outcome":"outdated"' in reported(Path("o")) and "did not check time-outs" in reported(Path("o"))


def test_a_check_whose_network_is_now_refused_is_drawn_from_its_story():
    folder = stored("format-1/refused-network/check")
    assert "stored story" in gapsim("plot", folder).stderr
    drawn = texts(folder / "sequence.svg")
    assert [text for text in drawn if text.startswith("node ")] == ["node Gate", "node hall", "node dock", "node gate"]
    assert (drawn.count("rule 2: 0"), drawn.count("rule 1: 1")) == (4, 4) and "unsafe" in drawn
    assert '0 4 17 ""' in (folder / "sequence.dat").read_text()  # From the fourth event to the seventeenth.


def test_bounds_are_not_said_to_be_kept_where_a_counter_was_cut_off():
    runaway = graph_script(
        "x = 2, grows = true",
        "true",
        "x = me.x + 1",
        'legitimate = function() return true end, tokens = { { name = "T", held = function(me) return me.id == 0 end } },',
    )
    command = ["check", saved(runaway), "--nodes", 2, *LINE, "--model", "state-reading", "--daemon", "synchronous"]
    text = gapsim(*command, "--faults", 1, "--max-memory", "10M", status=3).stdout
    assert "may keep its bounds" in text
