-- Two nodes watch, and the others stand by.
-- All hear each other, and a node sleeps while it knows two to be awake.
-- It has a flaw on purpose. The manual's page "Finding a flaw" catches it, and repairs it.

local function may_sleep(me, neighbours)
  local awake = 0
  for _, other in ipairs(neighbours) do
    if other.present and other.mode == "awake" then awake = awake + 1 end
  end
  return awake >= 2
end

return {
  name = "standby",
  reads = "neighbours",
  silent = true,
  periods = { timeout = 10 },
  variables = { { name = "mode", values = { "awake", "asleep" } } },
  start = function(id) return { mode = id < 2 and "awake" or "asleep" } end,
  rules = {
    {
      name = "sleep",
      guard = function(me, neighbours) return me.mode == "awake" and may_sleep(me, neighbours) end,
      action = function() return { mode = "asleep" } end,
    },
    {
      name = "wake",
      guard = function(me, neighbours) return me.mode == "asleep" and not may_sleep(me, neighbours) end,
      action = function() return { mode = "awake" } end,
    },
  },
  tokens = { { name = "T", held = function(me) return me.mode == "awake" end } },
  holders = { min = 2, max = math.huge },
}
