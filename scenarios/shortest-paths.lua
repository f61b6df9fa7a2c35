-- Each node's distance from a root, over edges with weights.
-- The root may be given by its name.

-- A variable is a whole number, so lengths must be too.
local function length(weight, net)
  local scaled = weight * net.scale
  local whole = math.floor(scaled + 0.5)
  if whole < 1 or math.abs(scaled - whole) > 1e-6 then
    error("a weight times the parameter scale must be a whole number above 0, and " .. scaled .. " is not")
  end
  return whole
end

-- The least distance that a neighbour offers, and its port.
local function best(me, neighbours, net)
  if me.id == net.root then return 0, 0 end
  local distance, parent = nil, 0
  for port, other in ipairs(neighbours) do
    local offer = other.present and other.distance + length(other.weight, net)
    if offer and (not distance or offer < distance) then distance, parent = offer, port end
  end
  return distance or me.distance, parent
end

return {
  name = "shortest-paths",
  reads = "neighbours",
  silent = true,
  parameters = { root = 0, scale = 1 },
  variables = {
    { name = "distance", size = 4, grows = true },
    { name = "parent", size = function(id, net) return net.degree[id] + 1 end }, -- A port, or 0 for none.
  },
  rules = {
    {
      name = "take the best offer",
      guard = function(me, neighbours, net)
        local distance, parent = best(me, neighbours, net)
        return me.distance ~= distance or me.parent ~= parent
      end,
      action = function(me, neighbours, net)
        local distance, parent = best(me, neighbours, net)
        return { distance = distance, parent = parent }
      end,
    },
  },
  -- No edge offers a short cut, and each parent lies on a way of just that length.
  correct = function(states, net)
    for id, node in pairs(states) do
      for port, other in ipairs(net.neighbours[id]) do
        local offer = states[other] and states[other].distance + length(net.weights[id][port], net) or math.huge
        if offer < node.distance or (port == node.parent and offer ~= node.distance) then return false end
      end
      if id == net.root and node.distance ~= 0 or id ~= net.root and node.parent == 0 then return false end
    end
    return true
  end,
  measures = {
    {
      name = "farthest",
      value = function(states, net)
        local farthest = 0
        for _, node in pairs(states) do farthest = math.max(farthest, node.distance) end
        return farthest / net.scale
      end,
    },
  },
}
