-- rota, gapsim's own algorithm, the same as the built-in. It keeps some nodes awake in every zone, and passes the
-- watch to the fullest battery. The manual's page on rota says why it holds.

local function turns(net) return (1 << 62) // net.n end -- Above every turn.
local function rank(node, net) return node.turn * net.n + node.id + 1 end

local function highest_turn(me, neighbours)
  local highest = me.turn
  for _, other in ipairs(neighbours) do
    if other.present then highest = math.max(highest, other.turn) end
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

-- The ranks of the nodes that it knows, by id.
local function known_ranks(me, neighbours, net)
  local ranks = { [me.id] = rank(me, net) }
  for _, other in ipairs(neighbours) do
    if other.present then ranks[other.id] = rank(other, net) end
  end
  return ranks
end

-- The rank of the last of the zone's watchers, or 0 if it knows too few there.
local function lowest_on_duty(zone, ranks, net)
  local lowest = math.maxinteger
  for _ = 1, math.min(net.watchers, #zone + 1) do
    local below = 0
    for _, id in ipairs(zone) do
      local other = ranks[id]
      if other and below < other and other < lowest then below = other end
    end
    lowest = below
  end
  return lowest
end

local function is_on_duty(me, neighbours, net)
  local ranks = known_ranks(me, neighbours, net)
  for _, zone in ipairs(net.zones[me.id]) do
    if ranks[me.id] >= lowest_on_duty(zone, ranks, net) then return true end
  end
  return false
end

-- Their ranks, by most charge and then by lowest rank.
local function candidates(me, neighbours, net)
  local ranks, is_off_duty = known_ranks(me, neighbours, net), {}
  for _, zone in ipairs(net.zones[me.id]) do
    local lowest = lowest_on_duty(zone, ranks, net)
    for _, id in ipairs(ranks[me.id] >= lowest and zone or {}) do
      if ranks[id] and ranks[id] < lowest then is_off_duty[id] = true end
    end
  end
  local line, charges = {}, {}
  for _, other in ipairs(neighbours) do
    if is_off_duty[other.id] and other.charge >= me.charge then
      local place, charge, own = #line + 1, other.charge, ranks[other.id]
      while place > 1 and (charges[place - 1] < charge or (charges[place - 1] == charge and line[place - 1] > own)) do
        place = place - 1
      end
      table.insert(line, place, own)
      table.insert(charges, place, charge)
    end
  end
  return line
end

local function place_in(line, wanted)
  for place, candidate in ipairs(line) do
    if candidate == wanted then return place end
  end
end

-- It goes round, so that a deaf node cannot keep its caller awake.
local function next_in_line(me, neighbours, net)
  local line = candidates(me, neighbours, net)
  return line[(place_in(line, me.called) or 0) + 1] or line[1] or 0
end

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
        return me.called ~= 0 and not place_in(candidates(me, neighbours, net), me.called)
      end,
      action = function(me, neighbours, net) return { called = candidates(me, neighbours, net)[1] or 0 } end,
    },
    {
      name = "call",
      releases = true,
      guard = function(me, neighbours, net) return next_in_line(me, neighbours, net) ~= me.called end,
      action = function(me, neighbours, net) return { called = next_in_line(me, neighbours, net) } end,
    },
  },
  tokens = { { name = "T", held = is_on_duty } },
  legitimate = function() return true end,
}
