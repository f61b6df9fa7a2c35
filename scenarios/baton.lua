-- baton, gapsim's own algorithm, the same as the built-in. It keeps a node awake on any network, and mends itself.
-- A stamp is a turn times n, plus the id of the node that made it. The manual's page on baton says why it holds.

local function none(net) return (1 << 62) // net.n * net.n end -- Above every stamp.
local function turn(stamp, net) return stamp // net.n end
local function is_owner(me, net) return me.hops == 0 and me.stamp % net.n == me.id end

-- What a node with this stamp and these hops makes of its neighbours. Ties go to the lowest port.
local function outlook(stamp, hops, neighbours, net)
  local best, parent, below = nil, nil, none(net)
  for _, other in ipairs(neighbours) do
    if other.present then
      if not best or other.stamp > best.stamp or (other.stamp == best.stamp and other.hops < best.hops) then
        best = other
      end
      if other.stamp == stamp and other.hops < (parent and parent.hops or hops) then parent = other end
      if other.stamp == stamp and other.hops > hops then below = math.min(below, other.oldest) end
    end
  end
  return best, parent, below
end

local function reported(me, stamp, hops, neighbours, net)
  local _, parent, below = outlook(stamp, hops, neighbours, net)
  local called = parent and parent.called or none(net)
  return { stamp = stamp, hops = hops, oldest = math.min(me.last, below), called = called }
end

-- A lower rule has priority.
local function next_rule(me, neighbours, net)
  local best, parent, below = outlook(me.stamp, me.hops, neighbours, net)
  if best and (best.stamp > me.stamp or (best.stamp == me.stamp and best.hops + 1 < me.hops)) then return "follow" end
  if is_owner(me, net) then return me.called ~= below and "call" end
  local is_due = not parent or parent.called == me.last or me.last > me.stamp
  if is_due and turn(me.stamp, net) + 1 < turn(none(net), net) then return "claim" end
  return parent and (me.oldest ~= math.min(me.last, below) or me.called ~= parent.called) and "report"
end

local function when(name)
  return function(me, neighbours, net) return next_rule(me, neighbours, net) == name end
end

local function distance_from_node_0(id, net)
  local distances, queue, head = { [0] = 0 }, { 0 }, 1
  while not distances[id] do
    for _, other in ipairs(net.neighbours[queue[head]]) do
      if not distances[other] then
        distances[other] = distances[queue[head]] + 1
        queue[#queue + 1] = other
      end
    end
    head = head + 1
  end
  return distances[id]
end

return {
  name = "baton",
  description = "The greatest stamp spreads from the node that made it, and a node with no parent holds the token.",
  reads = "neighbours",
  parameters = { watchers = 1 },
  holders = { min = "watchers", max = math.huge },
  periods = { timeout = 10, hold = 20 },
  variables = {
    { name = "stamp", size = function(id, net) return none(net) end },
    { name = "hops", size = function(id, net) return net.n end },
    { name = "last", size = function(id, net) return none(net) end },
    { name = "oldest", size = function(id, net) return none(net) + 1 end },
    { name = "called", size = function(id, net) return none(net) + 1 end },
  },
  rules = {
    {
      name = "follow",
      guard = when "follow",
      action = function(me, neighbours, net)
        local best = outlook(me.stamp, me.hops, neighbours, net)
        return reported(me, best.stamp, math.min(best.hops + 1, net.n - 1), neighbours, net)
      end,
    },
    {
      name = "claim",
      guard = when "claim",
      action = function(me, neighbours, net)
        local own = (turn(me.stamp, net) + 1) * net.n + me.id
        return { stamp = own, hops = 0, last = own, oldest = none(net), called = none(net) }
      end,
    },
    {
      name = "report",
      guard = when "report",
      action = function(me, neighbours, net) return reported(me, me.stamp, me.hops, neighbours, net) end,
    },
    {
      name = "call",
      releases = true,
      guard = when "call",
      action = function(me, neighbours, net)
        local _, _, below = outlook(me.stamp, me.hops, neighbours, net)
        return { called = below }
      end,
    },
  },
  tokens = {
    {
      name = "T",
      held = function(me, neighbours, net)
        local _, parent = outlook(me.stamp, me.hops, neighbours, net)
        return not parent or (net.watchers == 2 and turn(me.stamp, net) <= turn(me.last, net) + 1)
      end,
    },
  },
  legitimate_at = function(me, neighbours, net)
    for _, other in ipairs(neighbours) do
      if other.present and other.stamp ~= me.stamp then return false end
    end
    local _, parent = outlook(me.stamp, me.hops, neighbours, net)
    return (parent ~= nil or (is_owner(me, net) and me.last == me.stamp)) and me.last <= me.stamp
  end,
  -- Node 1 made the stamp of turn 1, and node 0 that of turn 2.
  start = function(id, net)
    if net.watchers ~= 1 and net.watchers ~= 2 then error("baton takes 1 or 2 watchers") end
    local stamp = 2 * net.n
    if id == 0 then return { stamp = stamp, last = stamp, oldest = none(net), called = none(net) } end
    local last = id == 1 and net.n + 1 or id
    return { stamp = stamp, hops = distance_from_node_0(id, net), last = last, oldest = last, called = none(net) }
  end,
}
