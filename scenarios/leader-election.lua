-- Leader election for a network of unknown size.
-- It elects the least name. A node's name is its id + 1, so 0 is a name that a fault has made up.
-- Each node joins the tree of the least name that it sees. A tree with a false root is frozen by a wave that goes
-- down it and comes back, and is then taken apart from the top.

local function fits(child, parent)
  return child.leader >= parent.leader
    and child.leader <= child.id
    and (child.leader ~= parent.leader or child.level == parent.level + 1)
    and (child.status ~= "freezing" or parent.status == "freezing")
    and (child.status ~= "frozen" or parent.status ~= "clean")
    and (child.status ~= "clean" or parent.status ~= "frozen")
end

local function is_false_root(me, neighbours)
  if me.parent > 0 then return not fits(me, neighbours[me.parent]) end
  return me.level ~= 0 or me.leader ~= me.id + 1 or me.status ~= "clean"
end

local function must_freeze(me, neighbours)
  if me.status ~= "clean" then return false end
  return is_false_root(me, neighbours) or (me.parent > 0 and neighbours[me.parent].status == "freezing")
end

local function has_child(me, neighbours, test)
  for _, other in ipairs(neighbours) do
    if other.parent == other.back and test(other, fits(other, me)) then return true end
  end
  return false
end

local function is_unfrozen(child, fitting) return fitting and child.status ~= "frozen" end

-- It must freeze before its parent moves, or it could come to fit again.
local function is_stray(child, fitting) return not fitting and child.status == "clean" end

local function better_port(me, neighbours)
  local least, found = me.leader, nil
  for port, other in ipairs(neighbours) do
    if other.status == "clean" and other.leader < least then least, found = other.leader, port end
  end
  return found
end

return {
  name = "leader-election",
  reads = "neighbours",
  silent = true,
  priority = true,
  variables = {
    { name = "status", values = { "clean", "freezing", "frozen" } },
    { name = "leader", size = function(id, net) return net.n + 1 end },
    { name = "parent", size = function(id, net) return net.degree[id] + 1 end }, -- A port, or 0 for none.
    { name = "level", size = 2, grows = true },
  },
  rules = {
    { name = "freeze", guard = must_freeze, action = function() return { status = "freezing" } end },
    {
      name = "answer",
      guard = function(me, neighbours)
        return me.status == "freezing" and not has_child(me, neighbours, is_unfrozen)
      end,
      action = function() return { status = "frozen" } end,
    },
    {
      name = "start again",
      guard = function(me, neighbours)
        return me.status == "frozen" and is_false_root(me, neighbours) and not has_child(me, neighbours, is_stray)
      end,
      action = function(me) return { status = "clean", leader = me.id + 1, parent = 0, level = 0 } end,
    },
    {
      name = "join",
      guard = function(me, neighbours)
        return me.status == "clean" and better_port(me, neighbours) ~= nil and not has_child(me, neighbours, is_stray)
      end,
      action = function(me, neighbours)
        local port = better_port(me, neighbours)
        return { leader = neighbours[port].leader, parent = port, level = neighbours[port].level + 1 }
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
