-- Neighbours never eat at once, even on stale caches.
-- Each edge has one fork, and a node eats only while it has all of its forks.
-- Each end keeps a bit for the fork, and passes it by flipping that. So a node gives it up before the other can know.
-- Forks are collected in the order of the ports. All nodes agree on that order of edges, so no ring of them waits.
-- A node that is never allowed to move starves, so check it with --fair.

local function holds(me, other, port) return (me.fork[port] == other.fork[other.back]) == (me.id < other.id) end

-- The first port whose fork is missing, or 0 if none is.
local function missing(me, neighbours)
  for port, other in ipairs(neighbours) do
    if not holds(me, other, port) then return port end
  end
  return 0
end

-- The bits after passing each fork that it has and that `gives` picks, and whether there is one.
local function passed(me, neighbours, gives)
  local bits, any = {}, false
  for port, other in ipairs(neighbours) do
    local passes = holds(me, other, port) and gives(other, port)
    bits[port], any = passes and 1 - me.fork[port] or me.fork[port], any or passes
  end
  return bits, any
end

local function lent(me, neighbours)
  local first = missing(me, neighbours)
  local function is_owed(other, port) return first > 0 and port > first and other.asks == other.back end
  return passed(me, neighbours, is_owed)
end

return {
  name = "local-mutex",
  reads = "neighbours",
  priority = true,
  variables = {
    { name = "status", values = { "hungry", "eating" } },
    { name = "fork", size = 2, per_port = true },
    { name = "asks", size = function(id, net) return net.degree[id] + 1 end }, -- The port that it waits for, or 0.
  },
  rules = {
    {
      name = "leave",
      releases = true,
      guard = function(me) return me.status == "eating" end,
      action = function(me, neighbours)
        return { status = "hungry", fork = passed(me, neighbours, function() return true end), asks = 1 }
      end,
    },
    {
      name = "eat",
      guard = function(me, neighbours) return missing(me, neighbours) == 0 end,
      action = function() return { status = "eating", asks = 0 } end,
    },
    {
      name = "ask and lend",
      guard = function(me, neighbours) return me.asks ~= missing(me, neighbours) or select(2, lent(me, neighbours)) end,
      action = function(me, neighbours) return { fork = lent(me, neighbours), asks = missing(me, neighbours) } end,
    },
  },
  safe = function(me, neighbours)
    for _, other in ipairs(neighbours) do
      if me.status == "eating" and other.status == "eating" then return false end
    end
    return true
  end,
  legitimate_at = function(me, neighbours) return me.status == "hungry" or missing(me, neighbours) == 0 end,
}
