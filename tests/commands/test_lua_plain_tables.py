"""Where views seldom come again, a script gets plain copies of them. Nothing but its speed may tell."""

from pathlib import Path

import pytest
from helpers import figures, gapsim, write

# Node 0 counts, and the others follow. Each call reads new counts, so noting them is soon in vain.
COUNTING = """%s
local function highest(me, neighbours, net)
  local found = me.count
  for _, other in ipairs(neighbours) do
    if other.present then found = math.max(found, other.count) end
  end
  %s
  return me.id == 0 and found + 1 or found
end
return {
  name = "counting", reads = "neighbours", tokens = {}, legitimate = function() return true end,
  variables = {
    { name = "count", size = 2, grows = true },
    { name = "parity", values = { "even", "odd" } },
    { name = "own", size = 99, longest = 1 },
  },
  rules = { {
    name = "follow",
    guard = function(me, neighbours, net) %s return highest(me, neighbours, net) ~= me.count end,
    action = function(me, neighbours, net)
      local count = highest(me, neighbours, net)
      return { count = count, parity = count %% 2 == 0 and "even" or "odd", own = { me.id } }
    end,
  } },
}"""
NETWORK = {
    "topology": {"kind": "random", "degree": 8},
    "nodes": 30,
    "duration": "3s",
    "hold": "1ms",
    "timer": {"period": "20ms"},
    "timeout": "50ms",
    "links": {"loss": 0.3, "delay": "2ms"},
    "faults": [{"at": "2s", "kind": "crash", "nodes": [1], "for": "200ms", "restart": "blank"}],
}
LATE = 400


def counting(before="", in_both="", in_guard=""):
    Path("counting.lua").write_text(COUNTING % (before, in_both, in_guard))
    return {**NETWORK, "algorithm": "counting.lua"}


def complaint(from_count, before, where, mistake):
    """Without the node and the states, which differ from early to late."""
    scenario = counting(before, **{where: f"if me.count >= {from_count} then {mistake} end"})
    message = gapsim("run", write(**scenario), "--engine", "native", "--summary-only", status=2).stderr
    words, states = message.split(", on node ")
    assert int(states.split("count = ")[1].split(",")[0]) >= from_count
    return words


@pytest.mark.parametrize(
    "before, where, mistake, words",
    [
        ("", "in_both", "me.count = me.count", 'writes "count" of an argument'),
        ("", "in_both", "neighbours[1].present = true", 'writes "present" of an argument'),
        ("", "in_both", "neighbours[1] = me", "writes to neighbours"),
        ("", "in_both", "local _, list = ipairs(neighbours) list[1] = me", "writes to neighbours"),
        ("", "in_both", "me.own[1] = 0", "writes to a list of an argument"),
        ("", "in_both", "found = me.present", 'there is no field "present"'),
        ("", "in_guard", "return 1", "returned 1; expected true or false"),
        ("", "in_guard", "while true do end", "did not finish within the limit"),
        ("local calls = 0", "in_guard", "calls = 1", "assigns to the outer variable calls"),
        ("local calls = 0.5", "in_guard", "(function() calls = 'x' end)()", "assigns to the outer variable calls"),
    ],
)
def test_a_late_mistake_gets_the_words_of_an_early_one(before, where, mistake, words):
    early, late = (complaint(count, before, where, mistake) for count in (2, LATE))
    assert words in late and late == early


def test_an_absent_neighbour_keeps_no_values():
    mistake = "for _, other in ipairs(neighbours) do local _ = other.count end"
    assert "which is absent" in complaint(LATE, "", "in_guard", mistake)


@pytest.mark.parametrize("before", ["", "local loaded; (function() loaded = true end)()"])
def test_every_field_stays_true(before):
    checks = """for port, other in ipairs(neighbours) do
      assert(other.id == net.neighbours[me.id][port] and net.neighbours[other.id][other.back] == me.id)
      assert(other.weight == net.weights[me.id][port])
      assert(math.type(other.weight) == math.type(net.weights[me.id][port]))
      if other.present and other.count > 2 then
        assert(other.parity == (other.count % 2 == 0 and "even" or "odd") and other.own[1] == other.id)
      end
    end"""
    edges = [(a, b) for a in range(12) for b in range(a) if (a + b) % 3]
    Path("edges.csv").write_text("from,to,weight\n" + "".join(f"{a},{b},{1 + a * b / 2}\n" for a, b in edges))
    network = {"topology": {"file": "edges.csv"}, "nodes": 12}
    checked = figures({**counting(before, checks), **network}, "--engine", "native")
    assert checked == figures({**counting(), **network}, "--engine", "native") and checked["moves"] > 12 * LATE
