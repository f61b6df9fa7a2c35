"""Ten bugs for random walks to find, each planted in the script of baton or rota."""

import json
from dataclasses import dataclass
from pathlib import Path

SCENARIOS = Path(__file__).resolve().parent.parent / "scenarios"

# A bug changes what the script returns, and so does not depend on how the script is written.
PLANTING = """
local function any(neighbours, test)
  for _, other in ipairs(neighbours) do
    if other.present and test(other) then return true end
  end
  return false
end

local function misses_one(neighbours)
  for _, other in ipairs(neighbours) do
    if not other.present then return true end
  end
  return false
end

local function lets_go_if(test)
  local held = algorithm.tokens[1].held
  algorithm.tokens[1].held = function(me, near, net) return held(me, near, net) and not test(me, near, net) end
end

local function after(name, change)
  for _, rule in ipairs(algorithm.rules) do
    local action = rule.action
    if rule.name == name then
      rule.action = function(me, near, net)
        local new = action(me, near, net)
        change(new, me, near, net)
        return new
      end
    end
  end
end
"""


@dataclass
class Bug:
    algorithm: str
    words: str
    lua: str
    flags: str

    def check(self, path: Path) -> list[str]:
        """Writes the script there, and gives the arguments of the walks that should find the bug."""
        script = (SCENARIOS / f"{self.algorithm}.lua").read_text()
        path.write_text(f"local algorithm = (function()\n{script}\nend)()\n{PLANTING}\n{self.lua}\nreturn algorithm\n")
        return ["check", str(path), "--model", "message-passing", "--with-hold", *self.flags.split(), "--random"]


LINE = "--topology line --nodes 12"
ZONES = [{"name": f"z{first}", "nodes": list(range(first, first + 4))} for first in (0, 2, 4)]
SITE = "--topology complete --nodes 8 --zones " + json.dumps(ZONES, separators=(",", ":"))

BUGS = [
    Bug(
        "baton",
        "the owner resets its turn at 40",
        """after("call", function(new, me, _, net)
          if me.stamp // net.n >= 40 then new.stamp, new.last = me.id, me.id end
        end)""",
        LINE,
    ),
    Bug(
        "baton",
        "the owner compares turns in 5 bits, and no cache expires",
        """lets_go_if(function(me, near, net)
          local function turn(node) return node.stamp // net.n % 32 end
          return any(near, function(other) return other.stamp < me.stamp and turn(other) > turn(me) end)
        end)""",
        f"{LINE} --timeouts none",
    ),
    Bug(
        "baton",
        "an owner that has called lets go if it times out on a neighbour",
        """lets_go_if(function(me, near) return me.hops == 0 and me.called < me.stamp and misses_one(near) end)""",
        LINE,
    ),
    Bug(
        "baton",
        "the second watcher forgets its turn if it follows during a time-out",
        """after("follow", function(new, me, near) if misses_one(near) then new.last = me.id end end)""",
        f"{LINE} --parameter watchers=2",
    ),
    Bug(
        "baton",
        "a node that loses its parent waits for its own claim before it holds",
        """lets_go_if(function(me, near) return me.hops > 0 and misses_one(near) end)""",
        f"{LINE} --parameter watchers=2 --timeouts accurate --crashes 1",
    ),
    Bug(
        "rota",
        "a turn is reset at 48",
        """after("claim", function(new) new.turn = new.turn % 48 end)""",
        SITE,
    ),
    Bug(
        "rota",
        "a caller takes 24 off a turn that has reached 60",
        """after("call", function(new, me) if me.turn >= 60 then new.turn = me.turn - 24 end end)""",
        SITE,
    ),
    Bug(
        "rota",
        "a caller whose candidate has timed out takes back its own last turn",
        """after("call again", function(new, me, near)
          if misses_one(near) then new.turn = math.max(0, me.turn - 1) end
        end)""",
        SITE,
    ),
    Bug(
        "rota",
        "two neighbours that claim one turn both give way",
        """lets_go_if(function(me, near)
          return me.turn > 0 and any(near, function(other) return other.turn == me.turn end)
        end)""",
        "--topology complete --nodes 6 --parameter watchers=1",
    ),
    Bug(
        "rota",
        "a caller takes a time-out for an answer",
        """lets_go_if(function(me, near) return me.called ~= 0 and misses_one(near) end)""",
        f"{SITE} --timeouts accurate --crashes 1",
    ),
]
