-- Leader election for a network of known size.
-- It elects the least name. A node's name is its id + 1, so 0 is a name that a fault has made up.
-- Such a name has no node at level 0, so its levels rise until they reach n, and it is dropped.

local function best(me, neighbours, net)
  local leader, level = me.id + 1, 0
  for _, other in ipairs(neighbours) do
    local offered, above = other.leader, other.level + 1
    if above < net.n and (offered < leader or (offered == leader and above < level)) then
      leader, level = offered, above
    end
  end
  return leader, level
end

return {
  name = "bounded-election",
  reads = "neighbours",
  silent = true,
  variables = {
    { name = "leader", size = function(id, net) return net.n + 1 end },
    { name = "level", size = function(id, net) return net.n end },
  },
  rules = {
    {
      name = "take the best offer",
      guard = function(me, neighbours, net)
        local leader, level = best(me, neighbours, net)
        return me.leader ~= leader or me.level ~= level
      end,
      action = function(me, neighbours, net)
        local leader, level = best(me, neighbours, net)
        return { leader = leader, level = level }
      end,
    },
  },
  correct = function(states)
    for _, node in pairs(states) do
      if node.leader ~= 1 then return false end
    end
    return true
  end,
  measures = {
    {
      name = "height",
      value = function(states)
        local height = 0
        for _, node in pairs(states) do height = math.max(height, node.level) end
        return height
      end,
    },
  },
}
