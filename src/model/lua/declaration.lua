-- Checks the shape of the table that a script returns, and fills in its defaults.

---@class Variable
---@field name string
---@field place integer
---@field size? integer | function
---@field values? string[]
---@field numbers table<string, integer> Of those words.
---@field grows? boolean
---@field longest? integer | function
---@field per_port? boolean
---@field reads? "battery"
---@field is_list boolean

---@alias Rule {name: string, releases: boolean?, guard: function, action: function, outcomes: function?}
---@alias Token {name: string, held: function?}

---@class Declaration
---@field name string
---@field description string
---@field reads {left: boolean?, right: boolean?, neighbours: boolean?}
---@field parameters {name: string, default: number}[]
---@field safe? function
---@field min integer | string A parameter's name, until the script is set up.
---@field max integer
---@field variables Variable[]
---@field by_name table<string, Variable>
---@field measures {name: string, value: function}[]
---@field recurs {name: string, holds: function}[]
---@field correct? function
---@field rules Rule[]
---@field tokens Token[]
---@field legitimate? function
---@field legitimate_at? function
---@field timeout_periods integer
---@field hold_periods integer
---@field start? function

local confine = ...
local format, quoted, reject = string.format, confine.quoted, confine.reject

local words = {
  string = "text in quotes",
  ["function"] = "a function",
  boolean = "true or false",
  table = "a table in braces",
  number = "a whole number",
}

--- Each field, with the types that it may have. One that ends in ? may be left out.
local shapes = {
  script = {
    { "name", "string" }, { "description", "string?" }, { "reads", "table string?" },
    { "silent", "boolean?" },
    { "safe", "function?" },
    { "parameters", "table?" }, { "holders", "table?" },
    { "variables", "table" }, { "rules", "table" }, { "tokens", "table?" },
    { "legitimate", "function?" }, { "start", "function?" }, { "acknowledges", "boolean?" },
    { "legitimate_at", "function?" }, { "periods", "table?" },
    { "correct", "function?" }, { "measures", "table?" },
    { "priority", "boolean?" }, { "may_rest", "boolean?" }, { "recurs", "table?" },
    { "quiet_waking", "boolean?" }, { "restart_clears_caches", "boolean?" },
  },
  holders = { { "min", "number string?" }, { "max", "number?" } },
  periods = { { "timeout", "number?" }, { "hold", "number?" } },
  variables = {
    { "name", "string" }, { "size", "number function?" }, { "values", "table?" },
    { "grows", "boolean?" }, { "longest", "number function?" }, { "per_port", "boolean?" },
    { "reads", "string?" },
  },
  measures = { { "name", "string" }, { "value", "function" } },
  recurs = { { "name", "string" }, { "holds", "function" } },
  rules = {
    { "name", "string" },
    { "releases", "boolean?" },
    { "guard", "function" },
    { "action", "function?" },
    { "outcomes", "function?" },
  },
  tokens = { { "name", "string" }, { "held", "function" } },
}

--- A table does not know where it was written, so a field is looked for by its name.
---@param source string
---@param key any
---@return string prefix
local function position_of(source, key)
  local at = type(key) == "string" and string.find(key, "^[%w_]+$") and string.find(source, "%f[%w_]" .. key .. "%s*=")
  return at and format("script:%d: ", select(2, string.gsub(string.sub(source, 1, at), "\n", "")) + 1) or ""
end

---@param source string
---@param value any
---@param shape string[][]
---@param where string
local function check(source, value, shape, where)
  if type(value) ~= "table" then reject("%s: found %s; expected %s", where, quoted(value), words.table) end
  local names, known = {}, {}
  for place, field in ipairs(shape) do names[place], known[field[1]] = field[1], true end
  for key in confine.pairs(value) do
    if not known[key] then
      local expected = table.concat(names, ", ")
      reject("%s%s: unknown field %s; expected %s", position_of(source, key), where, quoted(key), expected)
    end
  end
  for _, field in ipairs(shape) do
    local found, types = value[field[1]], field[2]
    if not string.find(types, found == nil and "?" or type(found), 1, true) then
      local expected = string.gsub(string.gsub(types, " ", "|"), "(%a+)%??", words)
      local state = found == nil and "is missing" or "is " .. quoted(found)
      reject("%s: %s %s; expected %s", where, field[1], state, (string.gsub(expected, "|", " or ")))
    end
  end
end

---@param list table
---@param where string
local function check_list(list, where)
  for key in confine.pairs(list) do
    if math.type(key) ~= "integer" or key < 1 or key > #list then
      reject("%s: found the field %s; expected a list, such as { { ... }, { ... } }", where, quoted(key))
    end
  end
end

---@param holders table
---@param key string
---@param fallback integer
---@return integer
local function bound(holders, key, fallback)
  local value = holders[key] == math.huge and math.maxinteger or math.tointeger(holders[key] or fallback)
  if value and value >= 0 then return value end
  return reject("holders: %s is %s; expected 0 or more", key, holders[key])
end

---@param periods table
---@param key string
---@return integer
local function period_count(periods, key)
  local count = math.tointeger(periods[key] or 0)
  if count and count >= 0 and count <= 1000 then return count end
  return reject("periods: %s is %s; expected a whole number from 0 to 1000", key, periods[key])
end

---@param given table
---@return {name: string, default: number}[]
local function parameters_of(given)
  local list, taken = {}, { n = true, k = true, degree = true }
  for name, default in confine.pairs(given) do
    if type(name) ~= "string" or not string.find(name, "^%a[%w_]*$") or taken[name] then
      reject("parameters: found the name %s; expected a plain word other than n, k and degree", quoted(name))
    end
    if type(default) ~= "number" or default ~= default or math.abs(default) > 1e15 then
      reject("parameters: %s is %s; expected a number up to 1e15", name, quoted(default))
    end
    list[#list + 1] = { name = name, default = default }
  end
  return list
end

---@param declared Declaration
---@param place integer
---@param where string
local function complete_variable(declared, place, where)
  local variable = declared.variables[place]
  if variable.name == "id" then reject("variables: the name id is the node's number") end
  if variable.name == "back" and declared.reads.neighbours then
    reject("variables: the name back is a neighbour's port to this node")
  end
  if variable.reads then
    if variable.reads ~= "battery" then reject('%s: reads is %s; expected "battery"', where, quoted(variable.reads)) end
    if variable.size or variable.values or variable.grows or variable.longest or variable.per_port then
      reject("%s: reads the battery, so it takes only a name", where)
    end
  elseif (variable.size == nil) == (variable.values == nil) then
    local state = variable.size and "has both size and values" or "size is missing"
    reject("%s: %s; expected a whole number or a function, or else a list of words as values", where, state)
  end
  if variable.longest and variable.per_port then error(where .. ": has both longest and per_port; expected one", 0) end
  variable.place, variable.is_list = place, variable.longest ~= nil or variable.per_port == true
  declared.by_name[variable.name], variable.numbers = variable, {}
  if not variable.values then return end
  check_list(variable.values, where .. ": values")
  variable.values = table.move(variable.values, 1, math.max(1, #variable.values), 1, {})
  for number = 1, math.max(1, #variable.values) do
    local word = variable.values[number]
    if type(word) ~= "string" then
      reject('%s: found the value %s; expected words, such as { "idle", "busy" }', where, quoted(word))
    end
    variable.numbers[word] = number - 1
  end
end

---@param source string
---@param script any
---@return Declaration
return function(source, script)
  if script == nil then reject("returns nothing; expected it to end in return { name = ..., ... }") end
  check(source, script, shapes.script, "the returned table")
  local holders = script.holders or {}
  check(source, holders, shapes.holders, "holders")
  local periods = script.periods or {}
  check(source, periods, shapes.periods, "periods")
  if script.legitimate and script.legitimate_at then reject("has both legitimate and legitimate_at; expected one") end
  local least = type(holders.min) == "string" and 1 or bound(holders, "min", 1)
  local declared = {
    name = script.name,
    description = script.description or "",
    reads = {},
    min = type(holders.min) == "string" and holders.min or least,
    legitimate = script.legitimate,
    legitimate_at = script.legitimate_at,
    timeout_periods = period_count(periods, "timeout"),
    hold_periods = period_count(periods, "hold"),
    start = script.start,
    safe = script.safe,
    correct = script.correct,
    by_name = {},
    parameters = parameters_of(script.parameters or {}),
  }
  for _, flag in ipairs { "silent", "acknowledges", "priority", "may_rest", "quiet_waking", "restart_clears_caches" } do
    declared[flag] = script[flag] and 1 or 0
  end
  declared.max = bound(holders, "max", math.max(1, least))
  local reads = type(script.reads) == "string" and { script.reads } or script.reads or { "left", "right" }
  check_list(reads, "reads")
  for _, side in ipairs(reads) do
    if side ~= "left" and side ~= "right" and (side ~= "neighbours" or #reads > 1) then
      local expected = 'expected "left" or "right", or "neighbours" alone'
      reject("%sreads: found %s; %s", position_of(source, "reads"), quoted(side), expected)
    end
    declared.reads[side] = true
  end
  for _, list in ipairs { "variables", "rules", "tokens", "measures", "recurs" } do
    check_list(script[list] or {}, list)
    declared[list] = {}
    for place, item in ipairs(script[list] or {}) do
      local name = type(item) == "table" and type(item.name) == "string" and format(" (%s)", item.name) or ""
      local where = format("%s %d%s", string.sub(list, 1, -2), place, name)
      check(source, item, shapes[list], where)
      if list == "rules" and (item.action == nil) == (item.outcomes == nil) then
        local state = item.action and "has both action and outcomes" or "action is missing"
        reject("%s: %s; expected a function as one of action and outcomes", where, state)
      end
      declared[list][place] = {}
      for key, value in next, item do declared[list][place][key] = value end
      if list == "variables" then complete_variable(declared, place, where) end
    end
  end
  if not script.tokens and not declared.reads.neighbours then declared.tokens[1] = { name = "T" } end
  return declared
end
