import json
import re
import shutil
from pathlib import Path

import pytest
from helpers import K_STATE, SCENARIOS, SMALL, check, figures, gapsim, rows, script, summary, sweep, tables, write

GUARD = "return (me.id == 0) == (me.x == left.x)"  # On line 10.
ACTION = "return { x = me.id == 0 and (left.x + 1) % ring.k or left.x }"  # On line 11.
TWINS = [("k-state.lua", "dijkstra-k"), ("algorithm.lua", "dijkstra-k"), ("ssrmin.lua", "ssrmin")]
FAULTS = [
    {"mean_interval": "1s", "kind": "corrupt", "nodes": "random", "what": "all"},
    {"at": "1s", "kind": "crash", "nodes": [1], "for": "200ms", "restart": "initial"},
]


def complaint(path="mine.lua", *arguments):
    message = gapsim("run", write(algorithm=path), *arguments, status=2).stderr
    assert message.count("\n") == 1 and path in message and not list(Path().glob("results/*"))
    return message


@pytest.mark.parametrize("lua, built_in", TWINS)
@pytest.mark.parametrize("engine", ["simgrid", "native"])
@pytest.mark.parametrize(
    "keys", [{}, {"start": "random", "hold": "7ms", "nodes": 6}, {"faults": FAULTS, "send": "on-receipt"}]
)
def test_a_script_gives_the_built_ins_summary(lua, built_in, engine, keys):
    own, expected = (
        figures({**SMALL, "duration": "10s", **keys, "algorithm": name}, "--engine", engine)
        for name in (str(SCENARIOS / lua), built_in)
    )
    assert own == expected and own["moves"] > 50


@pytest.mark.parametrize("lua, built_in", TWINS)
@pytest.mark.parametrize("model, status", [("state-reading", 0), ("message-passing", 1)])
def test_a_script_gives_the_built_ins_check(lua, built_in, model, status):
    own, expected = (check(name, 4, model, status=status) for name in (SCENARIOS / lua, built_in))
    for words in ("algorithm", "legitimacy"):
        own.pop(words, None), expected.pop(words, None)
    assert own == expected


@pytest.mark.parametrize("lua, built_in", TWINS)
def test_a_script_gives_the_built_ins_trace(lua, built_in):
    own, expected = (
        gapsim("trace", name, "--nodes", 5, "--start", "random").stdout for name in (SCENARIOS / lua, built_in)
    )
    assert own == expected


def test_more_views_than_are_remembered():
    large = {**SMALL, "nodes": 9000, "duration": "250ms", "start": "random"}
    assert figures({**large, "algorithm": script()}, "--engine", "native") == figures(
        {**large, "algorithm": "dijkstra-k"}, "--engine", "native"
    )


def test_three_bits_stabilize_and_still_go_blind():
    result = check(SCENARIOS / "three-bit.lua", 5, "state-reading")
    assert result["holds"] and result["configurations"] == 8**5
    assert check(SCENARIOS / "three-bit.lua", 4, "message-passing", status=1)["failure"] == "gap"


def test_too_few_holders_is_a_violation():
    tokens = 'tokens = { { name = "T", held = function(me) return me.id == 0 end } }, holders = { min = 2, max = 3 }'
    run = summary({**SMALL, "algorithm": script("holders = { min = 1, max = 1 }", tokens)})
    assert (run["verdict"], run["gap_count"], run["shortfall_time_stabilized_s"]) == ("violated", 0, 2)
    assert check("mine.lua", 3, "message-passing", status=1)["failure"] == "too few holders"


def test_sizes_may_differ_from_node_to_node():
    script("return ring.k end }", "return ring.k end }, { name = 'spare', size = function(id) return id + 1 end }")
    assert check("mine.lua", 3, "state-reading")["configurations"] == 4**3 * 1 * 2 * 3


@pytest.mark.parametrize(
    "old, new, words",
    [
        ("rules = {", "rules = = {", "line 7: unexpected symbol"),
        ("releases", "relases", 'line 9: rule 1 (pass the token): unknown field "relases"; expected name, releases'),
        ("holders", "holder", 'line 5: the returned table: unknown field "holder"'),
        ('"left"', '"Left"', 'line 4: reads: found "Left"'),
        ("return {\n", "local _ = {\n", "returns nothing"),
        (
            "return ring.k",
            "return 0",
            "line 6: found 0; expected a whole number, 1 or more; in the size of variable 1 (x), on node 0",
        ),
        ("min = 1", "min = 2", "max must be at least 1, and at least min"),
        (
            GUARD,
            "return me.y == 0",
            'line 10: there is no field "y"; expected id, x; in the guard of rule 1 (pass the token), '
            "on node 0 with me { x = 0 }, left { x = 0 }",
        ),
        (GUARD, "return privileged(me)", "line 10: privileged is not defined"),
        (GUARD, "return me.x", "line 10: returned 0; expected true or false"),
        (ACTION, "return { x = right.x }", 'line 11: reads right.x, but `reads` does not list "right"'),
        (GUARD, "while true do end", "line 10: did not finish within the limit of 1000000 instructions"),
        (GUARD, "count = 1", "line 10: writes the global count"),
        (ACTION, "me.x = 1", 'line 11: writes "x" of an argument'),
        (ACTION, "ring.k = 1", 'line 11: writes "k" of an argument'),
        (
            ACTION,
            "return { x = ring.k }",
            "line 11: sets x to 4; expected a whole number from 0 to 3; in the action of rule 1",
        ),
        (ACTION, "return { x = 0.5 }", "sets x to 0.5"),
        (ACTION, "return { z = 0 }", 'sets "z", which is no variable; expected x'),
        (ACTION, "return 1", "returned 1; expected the new values"),
    ],
)
def test_a_mistake_is_located(old, new, words):
    assert words in complaint(script(old, new))


@pytest.mark.parametrize(
    "before, guard, words",
    [
        ("local calls = 0", "calls = calls + 1 return calls % 2 == 0", "assigns to the outer variable calls"),
        ("local seen = {}", "seen[me.x] = true", "in a table that outlives the call"),
        ("local seen = { { 1 } }", "table.insert(seen[1], 1)", "in a table that outlives the call"),
        ("count = 0", "count = count + 1", "writes the global count"),
        ("", "math.huge = 1", "in a table that outlives the call"),
    ],
)
def test_a_rule_cannot_keep_a_memory(before, guard, words):
    assert words in complaint(script(GUARD, guard, before))


@pytest.mark.parametrize(
    "code",
    [
        'io.open("made", "w")',
        'os.execute("touch made")',
        "os.time()",
        "os.clock()",
        'require("os")',
        'dofile("ring.json")',
        'load("return 1")',
        "string.dump(type)",
        "math.random()",
        "debug.sethook()",
        "collectgarbage()",
        'print("x")',
        "pcall(error)",
        "xpcall(error, error)",
        "coroutine.wrap(type)",
        "setmetatable({}, {})",
        'getmetatable("")',
        "rawset({}, 1, 1)",
        '("x"):rep(1e9)',
        '("x"):find(".*.*y")',
        "package.loaded.x()",
        "state_at(1, 1)",
    ],
)
def test_the_outside_is_closed(code):
    assert re.search("line 1: .* not open to scripts", complaint(script(before=code + ";")))
    assert not Path("made").exists()


@pytest.mark.parametrize(
    "code, words",
    [
        ("while true do end", "did not finish"),
        ("local function deep() return 1 + deep() end deep()", "ran out of memory"),
        ('local text = "x" while true do text = text .. text end', "ran out of memory"),
        (
            'local text, all = "x", {} for _ = 1, 18 do text = text .. text end for i = 1, 1e9 do all[i] = text .. i end',
            "ran out of memory",
        ),
        ('local text = "x" for _ = 1, 19 do text = text .. text end while true do text:upper() end', "did not finish"),
        ("table.unpack({}, 1, 1e8)", "too many results"),
        ("error({})", "not text"),
    ],
)
def test_limits_cannot_be_dodged(code, words):
    assert words in complaint(script(GUARD, code))


def test_bytecode_is_refused():
    Path("mine.lua").write_bytes(b"\x1bLuaT\x00\x19\x93\r\n\x1a\n")
    assert "binary chunk" in complaint()


def test_pairs_keeps_one_order():
    before = 'local order = "" for key in pairs { d = 1, b = 1, a = 1, c = 1, 1 } do order = order .. key end'
    assert gapsim("validate", write(algorithm=script('"k-state"', "order", before))).stdout.startswith(
        "valid: 1abcd on"
    )


@pytest.mark.parametrize("arguments", [["--engine", "native"], [], ["--cfg", "network/crosstraffic:0"]])
def test_a_mistake_that_shows_late_is_located_too(arguments):
    script(ACTION, "if me.id == 1 and left.x == 2 then return {} + 1 end " + ACTION)
    gapsim("validate", write(algorithm="mine.lua"))
    message = complaint("mine.lua", *arguments)
    assert (
        message.startswith("gapsim: mine.lua: line 11: ") and "on node 1 with me { x = 1 }, left { x = 2 }" in message
    )
    assert "line 11" in gapsim("check", "mine.lua", "--nodes", 3, "--model", "state-reading", status=2).stderr


def test_a_script_as_people_save_it():
    Path("mes règles").mkdir()
    Path("mes règles/My Ring.LUA").write_bytes(("\ufeff-- café 環\n" + K_STATE).replace("\n", "\r\n").encode())
    assert summary({**SMALL, "algorithm": "mes règles/My Ring.LUA"}) == summary({**SMALL, "algorithm": "dijkstra-k"})


def test_results_replay_without_the_script():
    first = json.loads(gapsim("run", write(algorithm=script()), "--out", "run", "--json").stdout)
    gapsim("check", "mine.lua", "--nodes", 3, "--model", "message-passing", "--out", "found", status=1)
    Path("mine.lua").unlink()
    shutil.move("run", "moved")
    assert json.loads(gapsim("run", "moved/scenario.json", "--json", "--summary-only").stdout) == first
    assert json.loads(gapsim("run", "found/counterexample.json", "--json", "--summary-only").stdout)["gap_count"] == 1
    for folder in ("moved", "found"):
        gapsim("report", folder)


def test_an_edited_script_never_reuses_rows_and_shards_carry_it():
    grid = {"vary": {"algorithm": ["dijkstra-k", script()], "hold": ["1ms", "9ms"]}, "replications": 2}
    sweep(**grid)
    fingerprints = [row["fingerprint"] for row in rows("s/runs.csv")]
    assert fingerprints[:4] == fingerprints[4:]
    for number in (1, 2):
        sweep("--shard", f"{number}/2", out=f"part{number}", **grid)
    script("releases = true", "releases = false")
    gapsim("merge", "part1", "part2", "--out", "merged")
    assert tables("merged") == tables("s")
    assert " 4 to do" in sweep(**grid).stderr
    assert not {row["fingerprint"] for row in rows("s/runs.csv")[4:]} & set(fingerprints)


@pytest.mark.parametrize("values", [[5, 40], [40, 5]])
def test_a_rare_mistake_fails_only_its_own_rows(values):
    script(GUARD, f"assert(me.x ~= 11) {GUARD}")
    sweep(vary={"k": values}, algorithm="mine.lua", status=3)
    assert {(row["k"], row["status"]) for row in rows("s/runs.csv")} == {("5", "ok"), ("40", "failed")}


def test_a_start_that_is_not_legitimate_is_pointed_out():
    script("holders =", "start = function(id) return { x = id % 2 } end, holders =")
    assert "`start` (by default all 0) is not legitimate" in gapsim("trace", "mine.lua", "--nodes", 4).stderr


def test_a_script_that_is_not_beside_the_scenario_gets_a_hint():
    arguments = ["run", SCENARIOS / "camera-ring.json", "--set", f"algorithm={script()}"]
    assert "starts from the scenario's folder" in gapsim(*arguments, status=2).stderr


def test_pairs_walks_a_node_in_order():
    script(GUARD, f'local seen = "" for key in pairs(me) do seen = seen .. key end assert(seen == "idx") {GUARD}')
    assert summary({**SMALL, "algorithm": "mine.lua"}) == summary({**SMALL, "algorithm": "dijkstra-k"})


@pytest.mark.parametrize(
    "old, new, before, words",
    [
        (GUARD, f"seen = 0.0 {GUARD}", "local seen = 0", "assigns to the outer variable seen"),
        (GUARD, f"seen = -0.0 {GUARD}", "local seen = 0.0", "assigns to the outer variable seen"),
        (ACTION, "return right", "", 'does not list "right"'),
    ],
)
def test_subtle_impurity_is_caught(old, new, before, words):
    assert words in complaint(script(old, new, before))


def test_a_large_constant_and_a_first_line_for_the_shell_are_fine():
    script(GUARD, f"assert(T[7][1] == 7) {GUARD}", "#!/usr/bin/lua\nlocal T = {} for i = 1, 20000 do T[i] = { i } end")
    ring = {**SMALL, "nodes": 200, "start": "random", "duration": "3s"}
    own, expected = (figures({**ring, "algorithm": name}, "--engine", "native") for name in ("mine.lua", "dijkstra-k"))
    assert own == expected


@pytest.mark.parametrize(
    "action", ["return left", "local new = {} for key, value in pairs(left) do new[key] = value end return new"]
)
def test_an_answer_is_not_reused_for_a_neighbour_that_was_read_whole(action):
    Path("copy.lua").write_text(
        """return { name = "copy", reads = { "left" }, variables = { { name = "x", size = 9 }, { name = "y", size = 9 } },
      rules = { { name = "copy", guard = function() return true end, action = function(me, left) %s end } } }"""
        % action
    )
    rows = gapsim(
        "trace",
        "copy.lua",
        "--nodes",
        3,
        "--start",
        "1.2 1.3 1.4",
        "--daemon",
        "synchronous",
        "--steps",
        5,
        "--format",
        "csv",
    ).stdout
    assert [row.split(",")[1][:3] for row in rows.splitlines()[1:]] == ["1.2", "1.4", "1.3", "1.2", "1.4"]


def test_the_runs_of_a_sweep_share_a_script_only_in_the_same_setting():
    vary = {"topology": ["line", {"kind": "random", "degree": 3}], "nodes": [5, 6]}
    found = []
    for name in ("matching", str(SCENARIOS / "matching.lua")):
        gapsim(
            "sweep",
            write(algorithm=name, start="random", sweep={"replications": 4, "vary": vary}),
            "--out",
            f"out{len(found)}",
            "--no-plot",
        )
        found.append(Path(f"out{len(found)}/runs.csv").read_text())
    assert found[0] == found[1]
