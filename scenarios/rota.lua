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

local function is_higher(one, other) return one > other end

-- Whether the node is on duty in any zone, and the ranks and the charges of its candidates.
local function outlook(me, neighbours, net)
  local ranks, nodes = { [me.id] = rank(me, net) }, {}
  for _, other in ipairs(neighbours) do
    if other.present then ranks[other.id], nodes[rank(other, net)] = rank(other, net), other end
  end
  local is_on_duty, charges = false, {}
  for _, zone in ipairs(net.zones[me.id]) do
    local known = {}
    for _, id in ipairs(zone) do known[#known + 1] = ranks[id] end
    table.sort(known, is_higher)
    if ranks[me.id] >= (known[net.watchers] or 0) then
      is_on_duty = true
      for place = net.watchers + 1, #known do
        local charge = nodes[known[place]].charge
        if charge >= me.charge then charges[known[place]] = charge end
      end
    end
  end
  return is_on_duty, charges
end

-- Their ranks, by most charge and then by lowest rank.
local function candidates(me, neighbours, net)
  local _, charges = outlook(me, neighbours, net)
  local line = {}
  for candidate in pairs(charges) do line[#line + 1] = candidate end
  table.sort(line, function(one, other)
    return charges[one] > charges[other] or (charges[one] == charges[other] and one < other)
  end)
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
  tokens = { { name = "T", held = function(me, neighbours, net) return (outlook(me, neighbours, net)) end } },
  legitimate = function() return true end,
}
