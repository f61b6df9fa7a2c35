-- SSRmin with gapsim's repair, the same as the built-in ssrmin-fresh.
-- The repair is `behind`, in rules 2 and 4.
-- The rest is Algorithm 3 of H. Kakugawa, S. Kamei and Y. Katayama, IJNC 12(1), 2022.

local function primary(me, left) return (me.id == 0) == (me.x == left.x) end
local function idle(node) return node.rts == 0 and node.tra == 0 end
local function ready(node) return node.rts == 1 and node.tra == 0 end
local function acknowledged(node) return node.rts == 0 and node.tra == 1 end

-- The successor's cached x is last lap's, and so is any acknowledgement beside it.
-- The last node's successor is node 0, which is one count ahead when it is current.
local function behind(me, right, ring)
  if me.id == ring.n - 1 then return right.x == me.x end
  return (right.x + 1) % ring.k == me.x
end

local function send_primary(me, left, right, ring)
  return { x = me.id == 0 and (left.x + 1) % ring.k or left.x, rts = 0, tra = 0 }
end

return {
  name = "ssrmin-fresh",
  description = "x counts the laps of the primary token P. The holder offers the secondary token S with rts, "
    .. "and releases both once its successor has acknowledged with tra.",
  reads = { "left", "right" },
  holders = { min = 1, max = 2 },
  acknowledges = true,
  variables = {
    { name = "x", size = function(id, ring) return ring.k end },
    { name = "rts", size = 2 },
    { name = "tra", size = 2 },
  },
  -- The paper gives a lower number priority. Here the guards exclude each other, which a daemon needs.
  rules = {
    {
      name = "offer the secondary token",
      releases = true,
      guard = function(me, left) return primary(me, left) and not ready(me) end,
      action = function() return { rts = 1, tra = 0 } end,
    },
    {
      name = "send the primary token",
      guard = function(me, left, right, ring)
        return primary(me, left) and ready(me) and acknowledged(right) and not behind(me, right, ring)
      end,
      action = send_primary,
    },
    {
      name = "receive the secondary token",
      guard = function(me, left) return not primary(me, left) and ready(left) and not acknowledged(me) end,
      action = function() return { rts = 0, tra = 1 } end,
    },
    {
      name = "reset and send the primary token",
      guard = function(me, left, right, ring)
        if behind(me, right, ring) then return false end
        return primary(me, left) and ready(me) and not acknowledged(right) and not (idle(left) and idle(right))
      end,
      action = send_primary,
    },
    {
      name = "reset",
      guard = function(me, left) return not primary(me, left) and not ready(left) and not idle(me) end,
      action = function() return { rts = 0, tra = 0 } end,
    },
  },
  tokens = {
    { name = "P", held = primary },
    { name = "S", held = function(me, left, right) return me.tra == 1 or (me.rts == 1 and idle(right)) end },
  },
  -- The paper's Definition 1: one primary token, and at most its handover under way.
  legitimate = function(states, ring)
    local primaries, left = 0, states[ring.n - 1]
    for id = 0, ring.n - 1 do
      local me = states[id]
      if primary(me, left) then
        local in_step = id == 0 or left.x == (me.x + 1) % ring.k
        if not (in_step and (ready(me) or acknowledged(me))) then return false end
        primaries = primaries + 1
      elseif not (idle(me) or (acknowledged(me) and ready(left))) then
        return false
      end
      left = me
    end
    return primaries == 1
  end,
  start = function(id) return { tra = id == 0 and 1 or 0 } end,
}
