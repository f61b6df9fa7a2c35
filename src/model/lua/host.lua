-- Stands between gapsim and a script: lua_algorithm.cpp asks in whole numbers, and the script is asked in tables.
local modules = ...
local confine = modules["confine.lua"]()
local declare = modules["declaration.lua"](confine)
local format, quoted, reject, undo_writes = string.format, confine.quoted, confine.reject, confine.undo_writes

local host = {}

---@type Declaration
local declared
local bytecode, arguments, ring, states, noted_views, plain_views
local parameters, mentioned = {}, {}

--- What is being asked, for a message if it goes wrong: the function, its part in the script, and the node.
--- `ports` is nil unless the node's view has been lent.
local asked, role, item, node, ports

local function check_writes()
  local name = undo_writes()
  if name then reject("assigns to the outer variable %s, so it could answer the same question in two ways", name) end
end

--- Calls the function on the view that has been lent.
---@param is_plain 0 | 1
---@return any
local function answer_on_view(is_plain)
  local given = (is_plain == 1 and plain_views or noted_views)[ports]
  if declared.reads.neighbours then return (asked(given[1], given[2], given[3])) end
  return (asked(given[1], given[2], given[3], given[4]))
end

---@param answer any
---@return 0 | 1
local function truth(answer)
  if answer and answer ~= true then reject("returned %s; expected true or false", quoted(answer)) end
  check_writes()
  return answer and 1 or 0
end

---@param variable Variable
---@param found any
---@param size integer
---@param where string
---@return integer
local function number_of(variable, found, size, where)
  if variable.values then
    if variable.numbers[found] then return variable.numbers[found] end
    reject('sets %s to %s; expected one of "%s"', where, quoted(found), table.concat(variable.values, '", "'))
  end
  local value = type(found) == "number" and math.tointeger(found)
  if value and value >= 0 and value < size then return value end
  local range = variable.grows and "of 0 or more" or format("from 0 to %d", size - 1)
  return reject("sets %s to %s; expected a whole number %s", where, quoted(found), range)
end

--- Gives a list its length among the values, and its items after them.
---@param values integer[]
---@param variable Variable
---@param found any
local function add_list(values, variable, found)
  local size, shortest, longest = loan.domain_of(variable.place)
  local length = type(found) == "table" and #found
  if not length or length < shortest or length > longest then
    local expected = shortest == longest and format("%d, one for each port", longest) or format("up to %d", longest)
    local words = length and format("a list of %d", length) or quoted(found)
    return reject("sets %s to %s; expected a list of %s", variable.name, words, expected)
  end
  for key in next, confine.behind(found) do
    if math.type(key) ~= "integer" or key < 1 or key > length then
      reject("sets %s to a table that is no list; expected its items at 1, 2 and so on", variable.name)
    end
  end
  values[variable.place] = length
  local where = "an item of " .. variable.name
  for place = 1, length do values[#values + 1] = number_of(variable, found[place], size, where) end
end

---@param given table
local function refuse_unknown(given)
  local names = {}
  for place, variable in ipairs(declared.variables) do names[place] = variable.name end
  for key in confine.pairs(given) do
    if not declared.by_name[key] and key ~= "id" then
      reject("sets %s, which is no variable; expected %s", quoted(key), table.concat(names, ", "))
    end
  end
end

--- The state that results from giving these values to some of the node's variables.
---@param changes any
---@return integer
local function state_after(changes)
  check_writes()
  local variables = declared.variables
  if type(changes) ~= "table" then
    reject("returned %s; expected the new values, such as { %s = 0 }", quoted(changes), variables[1].name)
  end
  local meta = getmetatable(changes)
  local given = meta and (meta.whole and meta.whole(changes) or meta.behind) or changes
  for key in next, given do
    if not declared.by_name[key] and key ~= "id" then refuse_unknown(given) end
  end
  local values = {}
  for place = 1, #variables do values[place] = 0 end
  for place = 1, #variables do
    local variable = variables[place]
    local found = rawget(given, variable.name)
    if found == nil then found = arguments.read(0, variable) end
    if variable.is_list then
      add_list(values, variable, found)
    else
      values[place] = number_of(variable, found, loan.domain_of(place), variable.name)
    end
  end
  return loan.state_of(values)
end

--- No search need reach the line that reads the field, so this looks among the constants of the compiled script.
--- Comments and the names of locals are not there, and a longer text has printable bytes beside the word.
---@param field string
---@return boolean
local function mentions(field)
  if mentioned[field] == nil then mentioned[field] = string.find(bytecode, "[^ -~]" .. field .. "[^ -~]") ~= nil end
  return mentioned[field]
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
  bytecode = string.dump(chunk, true)
  arguments = modules["arguments.lua"](confine, declared, mentions)
  declared.reach = declared.reads.neighbours and 2 or declared.reads.right and 1 or 0 -- As Reads, in C++.
  for _, key in ipairs { "legitimate", "legitimate_at", "safe", "start", "correct" } do
    declared["has_" .. key] = declared[key] and 1 or 0
  end
  local has_present = declared.reads.neighbours and not declared.by_name.present
  declared.reads_present = has_present and mentions "present" and 1 or 0
  declared.reads_zones = mentions "zones" and 1 or 0
  declared.releases, declared.coins = 0, 0
  for place, rule in ipairs(declared.rules) do
    declared.coins = declared.coins | (rule.outcomes and 1 << (place - 1) or 0)
    declared.releases = declared.releases | (rule.releases and 1 << (place - 1) or 0)
  end
end

---@param name string
---@param value number
function host.set_parameter(name, value) parameters[name] = math.tointeger(value) or value end

---@param n integer
---@param k integer
function host.set_up(n, k)
  parameters.n, parameters.k = n, k
  if type(declared.min) == "string" then
    local least = math.tointeger(parameters[declared.min])
    if not least or least < 0 then return reject("holders: the parameter %s is no whole number", declared.min) end
    declared.min, declared.max = least, math.max(least, declared.max)
  end
  ring, states = arguments.network(parameters), arguments.states(n)
  noted_views = arguments.views(ring, false)
end

function host.bytecode() return bytecode end
host.trust_outer_locals = confine.trust_outer_locals

function host.plain_arguments(degree)
  plain_views = plain_views or arguments.views(ring, true)
  return plain_views[degree]
end

function host.default(place) return declared.parameters[place].default end
function host.field(key) return declared[key] end
function host.count(list) return #declared[list] end
function host.name(list, place) return declared[list][place].name end
function host.has(list, place, key) return declared[list][place][key] and 1 or 0 end
function host.word_count(place) return #(declared.variables[place].values or {}) end
function host.word(place, number) return declared.variables[place].values[number] end

--- gapsim asks this of every variable and node before anything else.
---@param key "size" | "longest"
---@param place integer
---@param id integer
---@return integer
function host.bound(key, place, id)
  asked, role, item, node, ports = declared.variables[place][key], format("the %s of variable", key), place, id, nil
  local found, least = asked, key == "size" and 1 or 0
  if type(asked) == "function" then found = asked(id, ring) end
  check_writes()
  local bound = type(found) == "number" and math.tointeger(found)
  if bound and bound >= least then return bound end
  return reject("found %s; expected a whole number, %d or more", quoted(found), least)
end

--- The conditions on a view, by kind. Each gives the function, its part in the script, and its place there.
local conditions = {
  guard = function(rule) return declared.rules[rule].guard, "the guard of rule", rule end,
  held = function(token) return declared.tokens[token].held, "the condition of token", token end,
  recurring = function(place) return declared.recurs[place].holds, "the condition of recur", place end,
  safe = function() return declared.safe, "safe" end,
  legitimate_at = function() return declared.legitimate_at, "legitimate_at" end,
}

function host.condition(kind, place) return (conditions[kind](place)) end

function host.holds(id, degree, is_plain, kind, place)
  node, ports, asked, role, item = id, degree, conditions[kind](place)
  return truth(answer_on_view(is_plain))
end

function host.action(id, degree, is_plain, rule)
  asked, role, item, node, ports = declared.rules[rule].action, "the action of rule", rule, id, degree
  return state_after(answer_on_view(is_plain))
end

--- Those of the last call of host.outcomes().
local chances, results = {}, {}

---@return integer count
function host.outcomes(id, degree, is_plain, rule)
  asked, role, item, node, ports = declared.rules[rule].outcomes, "the outcomes of rule", rule, id, degree
  local list = answer_on_view(is_plain)
  local form = "expected a list of chances and new values, such as { { 0.5, { x = 0 } }, { 0.5, { x = 1 } } }"
  if type(list) ~= "table" or #list == 0 then reject("returned %s; %s", quoted(list), form) end
  for place = 1, #list do
    local pair = list[place]
    if type(pair) ~= "table" or type(pair[1]) ~= "number" then reject("outcome %d: %s", place, form) end
    chances[place], results[place] = pair[1], state_after(pair[2])
  end
  return #list
end

function host.chance(place) return chances[place] end
function host.outcome(place) return results[place] end

--- The node's blank state has been lent.
function host.start(id)
  asked, role, item, node, ports = assert(declared.start), "start", nil, id, nil
  return state_after(asked(id, ring))
end

--- `name` is legitimate or correct.
function host.of_states(name)
  asked, role, item, node, ports = declared[name], name, nil, nil, nil
  return truth(asked(states, ring))
end

---@return number value Not a finite one if there is none.
function host.measure(place)
  asked, role, item, node, ports = declared.measures[place].value, "the value of measure", place, nil, nil
  local value = asked(states, ring)
  check_writes()
  if value ~= nil and type(value) ~= "number" then reject("returned %s; expected a number", quoted(value)) end
  return value or math.huge
end

---@param message string
---@param line integer 0 if it is not known.
---@return string
function host.explain(message, line)
  undo_writes()
  local named, rest = string.match(message, "^script:(%d+): (.*)")
  line = named or line > 0 and line or type(asked) == "function" and debug.getinfo(asked, "S").linedefined
  local text = (line and format("line %s: ", line) or "") .. string.gsub(rest or message, "^gapsim:%d+: ", "")
  if not role then return text end
  local name = item and format(" %d (%s)", item, declared[string.match(role, "%a+$") .. "s"][item].name) or ""
  text = format("%s; in %s%s%s", text, role, name, node and format(", on node %d", node) or "")
  if not ports then return text end
  text = format("%s with me %s", text, loan.describe_at(0))
  for port = 1, math.min(ports, 8) do
    local side = declared.reads.neighbours and format("neighbours[%d]", port) or port == 1 and "left" or "right"
    if declared.reads.neighbours or declared.reads[side] then
      text = format("%s, %s %s", text, side, loan.describe_at(port))
    end
  end
  return text
end

return host
