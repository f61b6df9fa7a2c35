-- Hsu and Huang's maximal matching, with the built-in's exact results.
-- It always takes the first port that will do. Other choices need not converge under the same daemons.
-- A pointer is a port, or 0 for none. Two nodes that point at each other are a pair.

local function next_pointer(me, neighbours)
  if me.pointer ~= 0 then
    local partner = neighbours[me.pointer]
    local taken = partner.pointer ~= 0 and partner.pointer ~= partner.back
    return taken and 0 or me.pointer
  end
  for port, other in ipairs(neighbours) do
    if other.pointer == other.back then return port end
  end
  for port, other in ipairs(neighbours) do
    if other.pointer == 0 then return port end
  end
  return 0
end

return {
  name = "matching",
  reads = "neighbours",
  silent = true,
  variables = { { name = "pointer", size = function(id, net) return net.degree[id] + 1 end } },
  rules = {
    {
      name = "accept, propose or withdraw",
      guard = function(me, neighbours) return next_pointer(me, neighbours) ~= me.pointer end,
      action = function(me, neighbours) return { pointer = next_pointer(me, neighbours) } end,
    },
  },
}
