-- rota, which keeps nodes awake in every zone, the same as the built-in.
-- It passes the watch to the fullest battery. The manual's page on rota says why it holds.

local function turns(net) return (1 << 62) // net.n end -- Above every turn.
local function rank(node, net) return node.turn * net.n + node.id + 1 end

local function highest_turn(me, neighbours)
  local highest = me.turn
  for _, other in ipairs(neighbours) do
    if other.present and other.turn > highest then highest = other.turn end
  end
  return highest
end

local function is_called(me, neighbours, net)
  local own = rank(me, net)
  for _, other in ipairs(neighbours) do
    if other.present and other.called == own then return true end
  end
  return false
end

-- The neighbours that are present and see the zone. Both lists go by rising id.
local function known_in(zone, neighbours)
  local known, port, other = {}, 1, neighbours[1]
  for _, id in ipairs(zone) do
    while other and other.id < id do port, other = port + 1, neighbours[port + 1] end
    if other and other.id == id and other.present then known[#known + 1] = other end
  end
  return known
end

-- Whether it is among the zone's watchers, who are those of the highest ranks.
local function is_watcher(me, known, net)
  local own, above = rank(me, net), 0
  for place = 1, #known do
    if rank(known[place], net) > own then above = above + 1 end
  end
  return above < net.watchers
end

local function is_on_duty(me, neighbours, net)
  for _, zone in ipairs(net.zones[me.id]) do
    if is_watcher(me, known_in(zone, neighbours), net) then return true end
  end
  return false
end

-- The rank of the last of the zone's watchers, or 0 if it knows too few there.
local function lowest_on_duty(me, known, net)
  local own, lowest = rank(me, net), math.maxinteger
  for _ = 1, math.min(net.watchers, #known + 2) do
    local below = own < lowest and own or 0
    for place = 1, #known do
      local other = rank(known[place], net)
      if below < other and other < lowest then below = other end
    end
    lowest = below
  end
  return lowest
end

-- The neighbours that are off duty in a zone that it watches, and have no less charge.
local function candidates(me, neighbours, net)
  local found = {}
  for _, zone in ipairs(net.zones[me.id]) do
    local known = known_in(zone, neighbours)
    if is_watcher(me, known, net) then
      local lowest = lowest_on_duty(me, known, net)
      for _, other in ipairs(known) do
        if other.charge >= me.charge and rank(other, net) < lowest then found[#found + 1] = other end
      end
    end
  end
  return found
end

local function with_rank(nodes, wanted, net)
  for _, node in ipairs(nodes) do
    if rank(node, net) == wanted then return node end
  end
end

-- Candidates go by most charge, and then by lowest rank.
local function precedes(one, other, net)
  return one.charge > other.charge or (one.charge == other.charge and rank(one, net) < rank(other, net))
end

-- The first of those after `previous`, or of all if that is nil.
local function first_after(nodes, previous, net)
  local first
  for _, node in ipairs(nodes) do
    local is_later = not previous or precedes(previous, node, net)
    if is_later and (not first or precedes(node, first, net)) then first = node end
  end
  return first
end

-- The rank to call. It goes round, so that a deaf node cannot keep its caller awake.
local function next_in_line(me, neighbours, net)
  local line = candidates(me, neighbours, net)
  local node = first_after(line, with_rank(line, me.called, net), net) or first_after(line, nil, net)
  return node and rank(node, net) or 0
end

local function call_next(me, neighbours, net) return { called = next_in_line(me, neighbours, net) } end

return {
  name = "rota",
  description = "In each zone, the nodes of the highest ranks hold the token, and call on the fullest battery.",
  reads = "neighbours",
  parameters = { watchers = 2 },
  holders = { min = "watchers", max = math.huge },
  periods = { timeout = 10, hold = 20 },
  priority = true,
  may_rest = true,
  quiet_waking = true,
  restart_clears_caches = true,
  variables = {
    { name = "turn", size = function(id, net) return turns(net) end },
    { name = "called", size = function(id, net) return turns(net) * net.n + 1 end },
    { name = "charge", reads = "battery" },
  },
  rules = {
    {
      name = "claim",
      guard = function(me, neighbours, net)
        return is_called(me, neighbours, net) and highest_turn(me, neighbours) + 1 < turns(net)
      end,
      action = function(me, neighbours) return { turn = highest_turn(me, neighbours) + 1, called = 0 } end,
    },
    {
      name = "call again",
      guard = function(me, neighbours, net)
        return me.called ~= 0 and not with_rank(candidates(me, neighbours, net), me.called, net)
      end,
      action = call_next,
    },
    {
      name = "call",
      releases = true,
      guard = function(me, neighbours, net) return next_in_line(me, neighbours, net) ~= me.called end,
      action = call_next,
    },
  },
  tokens = { { name = "T", held = is_on_duty } },
  legitimate = function() return true end,
}
