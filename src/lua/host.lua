-- Stands between gapsim and a script: lua_algorithm.cpp asks in whole numbers, and the script is asked in tables.
local modules = ...
local confine = modules["confine.lua"]()
local declare = modules["declaration.lua"](confine)
local format, quoted = string.format, confine.quoted

local host = {}

---@type Declaration
local declared
local ring, variables, topology

--- Where states that are too wide for one number keep their values, if this script's are.
local wide

--- In place of a state.
local absent <const> = -1

local parameters = {}

--- What is being asked, for a message if it goes wrong: the function, its part in the script, and the view.
local asked, role, item, node, own_state, lent

--- Whether to look for writes after each function rather than each question, to name the one that wrote.
local careful = false

---@param behind table
---@param names string
---@return table
local function argument(behind, names)
  setmetatable(behind, {
    __index = function(_, key) error(format("there is no field %s; expected %s", quoted(key), names), 0) end,
  })
  return confine.read_only({}, behind, function(_, key)
    error(format("writes %s of an argument; an action returns the new values instead", quoted(key)), 0)
  end)
end

---@param state integer
---@return table<string, integer>
local function values_of(state)
  local values = {}
  if wide then
    for place, value in ipairs { wide_values(wide, state) } do values[variables[place].name] = value end
    return values
  end
  for place = #variables, 1, -1 do
    local variable = variables[place]
    values[variable.name], state = state % variable.largest, state // variable.largest
  end
  return values
end

local field_names
local tables, table_count = {}, 0

--- A node as a script sees it. The same few come up again and again.
---@param id integer
---@param state integer
---@return table
local function table_of(id, state)
  local own = tables[id]
  local known = own and own[state]
  if known then return known end
  if table_count > 4000 then tables, table_count = {}, 0 end
  local values = values_of(state)
  values.id = id
  known, table_count = argument(values, field_names), table_count + 1
  tables[id] = tables[id] or {}
  tables[id][state] = known
  return known
end

--- The neighbours' variables that the present question has read: a bit for each, and the right one's 32 higher.
local reads = 0
local bits, watched, real = {}, {}, {}

--- Stands for the neighbour on one side, and notes what is read of it.
---@param shift integer
---@return table
local function watch(shift)
  local function whole(face)
    reads = reads | 0xffffffff << shift
    return real[face]
  end
  return setmetatable({}, {
    __index = function(face, key)
      reads = reads | (bits[key] or 0) << shift
      return real[face][key]
    end,
    __newindex = function(face, key) real[face][key] = nil end,
    __pairs = function(face) return confine.pairs(whole(face)) end,
    whole = whole,
  })
end
watched.left, watched.right = watch(0), watch(32)

---@param side string
---@param id integer
---@param state integer
---@return table
local function neighbour(side, id, state)
  if declared.reads[side] then
    real[watched[side]] = table_of(id, state)
    return watched[side]
  end
  local function refuse(_, key) error(format('reads %s.%s, but `reads` does not list "%s"', side, key, side), 0) end
  local function refuse_all() refuse(nil, variables[1].name) end
  return confine.read_only({}, setmetatable({ id = id }, { __index = refuse }), refuse, { __pairs = refuse_all })
end

local of_absent = {
  __index = function(neighbour_values, key)
    error(format("reads %s of node %d, which is absent; ask `present` first", quoted(key), neighbour_values.id), 0)
  end,
}

---@param id integer
---@return table
local function neighbours_of(id)
  local list = {}
  for port = 1, degree_of(topology, id) do
    local state = state_at(lent, port - 1)
    local values = state == absent and {} or values_of(state)
    values.id, values.back = neighbour_of(topology, id, port)
    if values.present == nil then values.present = state ~= absent end
    list[port] = argument(values, field_names .. ", back, present")
    if state == absent then setmetatable(values, of_absent) end
  end
  local function refuse() error("writes to neighbours; an action returns the new values instead", 0) end
  return confine.read_only({}, list, refuse, { __len = function() return #list end })
end

--- The arguments of a rule: me, left, right and ring; or me, neighbours and net.
---@param id integer
---@param own integer
---@param others lightuserdata
---@return table, table, table, table?
local function look(id, own, others)
  node, own_state, lent, reads = id, own, others, 0
  if declared.reads.neighbours then return table_of(id, own), neighbours_of(id), ring end
  local n, left, right = ring.n, state_at(lent, 0), state_at(lent, 1)
  return table_of(id, own), neighbour("left", (id - 1) % n, left), neighbour("right", (id + 1) % n, right), ring
end

local function check_writes()
  local name = confine.undo_writes()
  if name then
    error(format("assigns to the outer variable %s, so it could answer the same question in two ways", name), 0)
  end
end

---@param answer any
---@return boolean
local function truth(answer)
  if answer and answer ~= true then error(format("returned %s; expected true or false", quoted(answer)), 0) end
  if careful then check_writes() end
  return answer
end

---@param variable Variable
---@param id integer
---@return integer
local function size_of(variable, id)
  return variable.sizes_differ and math.tointeger(variable.size(id, ring)) or variable.largest
end

--- The state that results from giving these values to some of the variables.
---@param changes any
---@param id integer
---@param state integer
---@return integer
local function state_after(changes, id, state)
  check_writes()
  if type(changes) ~= "table" then
    error(format("returned %s; expected the new values, such as { %s = 0 }", quoted(changes), variables[1].name), 0)
  end
  if real[changes] then changes = getmetatable(changes).whole(changes) end
  local values, given = values_of(state), confine.behind(changes)
  for key in confine.pairs(changes) do
    if values[key] == nil and key ~= "id" then
      error(format("sets %s, which is no variable; expected %s", quoted(key), string.sub(field_names, 5)), 0)
    end
  end
  state = 0
  local list = wide and {}
  for place, variable in ipairs(variables) do
    local found, size = rawget(given, variable.name), size_of(variable, id)
    if found == nil then found = values[variable.name] end
    local value = type(found) == "number" and math.tointeger(found)
    if not value or value < 0 or value >= size then
      error(format("sets %s to %s; expected a whole number from 0 to %d", variable.name, quoted(found), size - 1), 0)
    end
    state = state * variable.largest + value
    if list then list[place] = value end
  end
  return list and wide_state(wide, table.unpack(list)) or state
end

---@param source string
function host.load(source)
  -- As Lua does for a file, this passes over a byte-order mark and a #! line.
  local code = string.gsub(string.gsub(source, "^\239\187\191", ""), "^#[^\n]*", "")
  local chunk, problem = load(code, "=script", "t", confine.globals)
  if not chunk then error(problem, 0) end
  local script = chunk()
  declared = declare(source, script)
  confine.freeze { script, confine.globals }
  variables, field_names = declared.variables, "id"
  declared.releases = 0
  declared.reach = declared.reads.neighbours and 2 or declared.reads.right and 1 or 0 -- As Reads, in C++.
  for _, key in ipairs { "legitimate", "legitimate_at", "safe", "start" } do
    declared["has_" .. key] = declared[key] and 1 or 0
  end
  declared.coins = 0
  for place, rule in ipairs(declared.rules) do
    declared.coins = declared.coins | (rule.outcomes and 1 << (place - 1) or 0)
    declared.releases = declared.releases | (rule.releases and 1 << (place - 1) or 0)
  end
  for place, variable in ipairs(variables) do
    field_names, bits[variable.name] = field_names .. ", " .. variable.name, 1 << (place - 1)
  end
end

---@param name string
---@param value number
function host.set_parameter(name, value) parameters[name] = math.tointeger(value) or value end

--- By id, the ids of that node's neighbours by port.
---@param pointer lightuserdata
---@param n integer
---@return table
local function neighbour_lists(pointer, n)
  local function refuse() error("writes to neighbours; a rule must be pure", 0) end
  local function list_of(lists, key)
    local id = math.type(key) and math.tointeger(key)
    if not id or id < 0 or id >= n then
      error(format("there is no neighbours[%s]; they go by id, from 0 to %d", quoted(key), n - 1), 0)
    end
    local ids = {}
    for port = 1, degree_of(pointer, id) do ids[port] = neighbour_of(pointer, id, port) end
    lists[id] = confine.read_only({}, ids, refuse, { __len = function() return #ids end })
    return lists[id]
  end
  return confine.read_only({}, setmetatable({}, { __index = list_of }), refuse)
end

---@param pointer lightuserdata
function host.set_table(pointer) wide = pointer end

---@param pointer lightuserdata
---@param n integer
---@param k integer
function host.set_up(pointer, n, k)
  local function degree(_, key)
    local id = math.type(key) and math.tointeger(key)
    if id and id >= 0 and id < n then return degree_of(pointer, id) end
    error(format("there is no degree[%s]; they go by id, from 0 to %d", quoted(key), n - 1), 0)
  end
  local names = "n, k, degree"
  for _, parameter in ipairs(declared.parameters) do names = names .. ", " .. parameter.name end
  parameters.n, parameters.k = n, k
  parameters.degree = confine.read_only({}, setmetatable({}, { __index = degree }), function()
    error("writes to degree; a rule must be pure", 0)
  end)
  if parameters.neighbours == nil then parameters.neighbours = neighbour_lists(pointer, n) end
  topology, ring = pointer, argument(parameters, names)
  if type(declared.min) == "string" then
    local least = math.tointeger(parameters[declared.min])
    if not least or least < 0 then error(format("holders: the parameter %s is no whole number", declared.min), 0) end
    declared.min, declared.max = least, math.max(least, declared.max)
  end
end

function host.default(place) return declared.parameters[place].default end
function host.reads() return reads end
function host.field(key) return declared[key] end
function host.count(list) return #declared[list] end
function host.name(list, place) return declared[list][place].name end

--- gapsim asks this of every variable and node before anything else.
---@param place integer
---@param id integer
---@return integer
function host.size(place, id)
  local variable = variables[place]
  asked, role, item, node, own_state = variable.size, "the size of variable", place, id, nil
  local found = asked
  if type(asked) == "function" then found = asked(id, ring) end
  check_writes()
  local size = type(found) == "number" and math.tointeger(found)
  if not size or size < 1 then error(format("found %s; expected a whole number, 1 or more", quoted(found)), 0) end
  variable.sizes_differ = variable.sizes_differ or size ~= (variable.largest or size)
  variable.largest = math.max(size, variable.largest or 1)
  return size
end

---@return integer answer The enabled rules in the low 32 bits, and the tokens above them.
function host.evaluation(id, ...)
  local me, second, third, fourth = look(id, ...)
  local rules, tokens, answer = declared.rules, declared.tokens, 0
  role = "the guard of rule"
  for place = 1, #rules do
    asked, item = rules[place].guard, place
    if truth(asked(me, second, third, fourth)) then answer = answer | 1 << (place - 1) end
  end
  role = "the condition of token"
  for place = 1, #tokens do
    asked, item = tokens[place].held, place
    if asked and truth(asked(me, second, third, fourth)) or not asked and answer ~= 0 then
      answer = answer | 1 << (place + 31)
    end
  end
  if careful or not confine.undo_writes() then return answer end
  careful = true
  return host.evaluation(id, ...)
end

---@return integer state
function host.action(id, own, others, rule)
  asked, role, item = declared.rules[rule].action, "the action of rule", rule
  return state_after(asked(look(id, own, others)), id, own)
end

--- Those of the last call of host.outcomes().
local chances, results = {}, {}

---@return integer count
function host.outcomes(id, own, others, rule)
  asked, role, item = assert(declared.rules[rule].outcomes), "the outcomes of rule", rule
  local list = asked(look(id, own, others))
  local form = "expected a list of chances and new values, such as { { 0.5, { x = 0 } }, { 0.5, { x = 1 } } }"
  if type(list) ~= "table" or #list == 0 then error(format("returned %s; %s", quoted(list), form), 0) end
  for place = 1, #list do
    local pair = list[place]
    if type(pair) ~= "table" or type(pair[1]) ~= "number" then error(format("outcome %d: %s", place, form), 0) end
    chances[place], results[place] = pair[1], state_after(pair[2], id, own)
  end
  return #list
end

function host.chance(place) return chances[place] end
function host.outcome(place) return results[place] end

---@param name string
---@return integer
local function condition(name, id, own, others)
  asked, role, item = assert(declared[name]), name, nil
  local answer = truth(asked(look(id, own, others)))
  check_writes()
  return answer and 1 or 0
end

function host.safe(...) return condition("safe", ...) end
function host.legitimate_at(...) return condition("legitimate_at", ...) end

---@param id integer
---@return integer state
function host.start(id)
  asked, role, item, node, own_state = assert(declared.start), "start", nil, id, nil
  return state_after(asked(id, ring), id, 0)
end

--- The ring that `states` shows at present.
local configuration

local states = confine.read_only({}, setmetatable({}, {
  __index = function(_, key)
    local id = math.type(key) and math.tointeger(key)
    if id and id >= 0 and id < ring.n then
      local state = state_at(configuration, id)
      return state ~= absent and table_of(id, state) or nil
    end
    error(format("there is no states[%s]; they go by id, from 0 to %d", quoted(key), ring.n - 1), 0)
  end,
}), function() error("writes to states; it must be pure", 0) end, {
  __len = function() return ring.n end,
  __pairs = function(self)
    return function(_, id)
      id = id and id + 1 or 0
      while id < ring.n and not self[id] do id = id + 1 end
      if id < ring.n then return id, self[id] end
    end
  end,
})

---@param pointer lightuserdata
---@return integer
function host.legitimate(pointer)
  configuration, asked, role, item, node = pointer, assert(declared.legitimate), "legitimate", nil, nil
  local answer = truth(asked(states, ring))
  check_writes()
  return answer and 1 or 0
end

---@param state integer
---@return string
local function describe(state)
  if state == absent then return "absent" end
  local values, parts = values_of(state), {}
  for place, variable in ipairs(variables) do parts[place] = format("%s = %d", variable.name, values[variable.name]) end
  return "{ " .. table.concat(parts, ", ") .. " }"
end

---@param message string
---@param line integer 0 if it is not known.
---@return string
function host.explain(message, line)
  local named, rest = string.match(message, "^script:(%d+): (.*)")
  line = named or line > 0 and line or type(asked) == "function" and debug.getinfo(asked, "S").linedefined
  local text = (line and format("line %s: ", line) or "") .. string.gsub(rest or message, "^gapsim:%d+: ", "")
  if not role then return text end
  local name = item and format(" %d (%s)", item, declared[string.match(role, "%a+$") .. "s"][item].name) or ""
  text = format("%s; in %s%s%s", text, role, name, node and format(", on node %d", node) or "")
  if not node or not own_state then return text end
  text = format("%s with me %s", text, describe(own_state))
  for port = 1, math.min(degree_of(topology, node), 8) do
    local side = declared.reads.neighbours and format("neighbours[%d]", port) or port == 1 and "left" or "right"
    if declared.reads.neighbours or declared.reads[side] then
      text = format("%s, %s %s", text, side, describe(state_at(lent, port - 1)))
    end
  end
  return text
end

return host
