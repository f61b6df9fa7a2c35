-- The built-in bfs-tree as a user would write it, for the benchmarks.

local function distance(me, neighbours, net)
  if me.id == 0 then return 0 end
  local least = net.n
  for _, other in ipairs(neighbours) do
    if other.d < least then least = other.d end
  end
  return math.min(least + 1, net.n - 1)
end

return {
  name = "bfs-tree",
  reads = "neighbours",
  silent = true,
  variables = { { name = "d", size = function(_, net) return net.n end } },
  rules = {
    {
      name = "adjust",
      guard = function(me, neighbours, net) return me.d ~= distance(me, neighbours, net) end,
      action = function(me, neighbours, net) return { d = distance(me, neighbours, net) } end,
    },
  },
}
