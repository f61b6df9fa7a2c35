-- The randomized token ring of Beauquier, Gradinariu and Johnen.
-- J. Beauquier, M. Gradinariu and C. Johnen, "Memory space requirements for self-stabilizing leader election
-- protocols", PODC 1999. It needs an odd number of nodes, all alike, and works under any daemon.
--
-- Equal values of d mark a permit, of which an odd ring always has one or more. They keep going round, so no daemon
-- can starve a node. Equal values of p mark a token. A permit that passes a token takes it along on the toss of a
-- coin, and tokens that meet vanish in pairs.
local function has_token(me, left) return me.p == left.p end

return {
  name = "beauquier",
  reads = { "left" },
  holders = { min = 1, max = 1 },
  variables = { { name = "d", size = 2 }, { name = "p", size = 2 } },
  start = function(id) return { d = id % 2, p = id % 2 } end,
  tokens = { { name = "T", held = has_token } },
  legitimate = function(states, ring)
    local tokens = 0
    for id = 0, ring.n - 1 do
      if has_token(states[id], states[(id - 1) % ring.n]) then tokens = tokens + 1 end
    end
    return tokens == 1
  end,
  rules = { {
    name = "pass the permit",
    guard = function(me, left) return me.d == left.d end,
    outcomes = function(me, left)
      if not has_token(me, left) then return { { 1, { d = 1 - me.d } } } end
      return { { 0.5, { d = 1 - me.d } }, { 0.5, { d = 1 - me.d, p = 1 - me.p } } }
    end,
  } },
}
