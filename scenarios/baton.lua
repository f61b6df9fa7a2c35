-- baton, which keeps a node awake on any network, the same as the built-in.
-- A stamp is a turn times n, plus the id of the node that made it. The manual's page on baton says why it holds.

local function none(net) return (1 << 62) // net.n * net.n end -- Above every stamp.
local function turn(stamp, net) return stamp // net.n end
local function is_owner(me, net) return me.hops == 0 and me.stamp % net.n == me.id end

-- The neighbour with the greatest stamp, and then the fewest hops.
local function best_of(neighbours)
  local best, stamp, hops = nil, -1, 0
  for _, other in ipairs(neighbours) do
    if other.present and (other.stamp > stamp or (other.hops < hops and other.stamp == stamp)) then
      best, stamp, hops = other, other.stamp, other.hops
    end
  end
  return best
end

-- The neighbour with the node's stamp that is nearest to its maker, if any is nearer. Ties go to the lowest port.
local function parent_of(node, neighbours)
  local stamp, fewest, parent = node.stamp, node.hops, nil
  for _, other in ipairs(neighbours) do
    if other.present and other.hops < fewest and other.stamp == stamp then parent, fewest = other, other.hops end
  end
  return parent
end

-- The oldest that is reported by the neighbours with the node's stamp and more hops.
local function oldest_below(node, neighbours, net)
  local stamp, hops, oldest = node.stamp, node.hops, none(net)
  for _, other in ipairs(neighbours) do
    if other.present and other.hops > hops and other.stamp == stamp and other.oldest < oldest then
      oldest = other.oldest
    end
  end
  return oldest
end

local function reported(node, neighbours, net)
  local parent = parent_of(node, neighbours)
  local oldest = math.min(node.last, oldest_below(node, neighbours, net))
  return { stamp = node.stamp, hops = node.hops, oldest = oldest, called = parent and parent.called or none(net) }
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
  priority = true,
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
      guard = function(me, neighbours)
        local best = best_of(neighbours)
        return best and (best.stamp > me.stamp or (best.stamp == me.stamp and best.hops + 1 < me.hops))
      end,
      action = function(me, neighbours, net)
        local best = best_of(neighbours)
        local hops = math.min(best.hops + 1, net.n - 1)
        return reported({ stamp = best.stamp, hops = hops, last = me.last }, neighbours, net)
      end,
    },
    {
      name = "claim",
      guard = function(me, neighbours, net)
        if is_owner(me, net) then return false end
        local parent = parent_of(me, neighbours)
        local is_due = not parent or parent.called == me.last or me.last > me.stamp
        return is_due and turn(me.stamp, net) + 1 < turn(none(net), net)
      end,
      action = function(me, neighbours, net)
        local own = (turn(me.stamp, net) + 1) * net.n + me.id
        return { stamp = own, hops = 0, last = own, oldest = none(net), called = none(net) }
      end,
    },
    {
      name = "report",
      guard = function(me, neighbours, net)
        local parent = not is_owner(me, net) and parent_of(me, neighbours)
        if not parent then return false end
        return me.called ~= parent.called or me.oldest ~= math.min(me.last, oldest_below(me, neighbours, net))
      end,
      action = reported,
    },
    {
      name = "call",
      releases = true,
      guard = function(me, neighbours, net)
        return is_owner(me, net) and me.called ~= oldest_below(me, neighbours, net)
      end,
      action = function(me, neighbours, net) return { called = oldest_below(me, neighbours, net) } end,
    },
  },
  tokens = {
    {
      name = "T",
      held = function(me, neighbours, net)
        local is_second_watcher = net.watchers == 2 and turn(me.stamp, net) <= turn(me.last, net) + 1
        return is_second_watcher or not parent_of(me, neighbours)
      end,
    },
  },
  legitimate_at = function(me, neighbours, net)
    for _, other in ipairs(neighbours) do
      if other.present and other.stamp ~= me.stamp then return false end
    end
    if is_owner(me, net) then return me.last == me.stamp end
    return me.last <= me.stamp and parent_of(me, neighbours) ~= nil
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
