-- The depth-first tree that takes the lowest port first.
-- Each node keeps the ports along its path from the root.
-- Of all paths to a node that repeat no node, that one comes first in the order of a dictionary.

local function comes_before(one, other)
  for place = 1, math.min(#one, #other) do
    if one[place] ~= other[place] then return one[place] < other[place] end
  end
  return #one < #other
end

local function same(one, other) return not comes_before(one, other) and not comes_before(other, one) end

-- Ports are kept from 0.
local function extended(path, port)
  local longer = { table.unpack(path) }
  longer[#longer + 1] = port - 1
  return longer
end

-- A path that a fault made up grows as it goes round, until it is too long to pass on.
local function best(me, neighbours, net)
  local path = {}
  if me.id == net.root then return path end
  for place = 1, net.n - 1 do path[place] = net.n - 2 end -- The last of all.
  for _, other in ipairs(neighbours) do
    local offer = other.present and #other.path < net.n - 1 and extended(other.path, other.back)
    if offer and comes_before(offer, path) then path = offer end
  end
  return path
end

local function search(id, path, paths, net)
  paths[id] = path
  for port, other in ipairs(net.neighbours[id]) do
    if not paths[other] then search(other, extended(path, port), paths, net) end
  end
  return paths
end

local function all_but_one(id, net) return net.n - 1 end

return {
  name = "depth-first",
  reads = "neighbours",
  silent = true,
  parameters = { root = 0 },
  variables = { { name = "path", size = all_but_one, longest = all_but_one } },
  rules = {
    {
      name = "take the first path",
      guard = function(me, neighbours, net) return not same(me.path, best(me, neighbours, net)) end,
      action = function(me, neighbours, net) return { path = best(me, neighbours, net) } end,
    },
  },
  correct = function(states, net)
    local paths = search(net.root, {}, {}, net)
    for id, node in pairs(states) do
      if not same(node.path, paths[id]) then return false end
    end
    return true
  end,
  measures = {
    {
      name = "depth",
      value = function(states)
        local depth = 0
        for _, node in pairs(states) do depth = math.max(depth, #node.path) end
        return depth
      end,
    },
  },
}
