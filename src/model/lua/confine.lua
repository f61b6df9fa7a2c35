-- What a script may use, and what keeps its functions pure once it has loaded.
local confine = {}

local format, getinfo, getupvalue = string.format, debug.getinfo, debug.getupvalue

--- Fails with a message that has no position in these modules.
---@param template string
---@return any
local function reject(template, ...) error(format(template, ...), 0) end
confine.reject = reject

--- The table that stands behind one that cannot be written, or else the table itself.
---@param face table
---@return table
local function contents(face) return (getmetatable(face) or {}).behind or face end
confine.behind = contents

--- Without the address of a table or a function, which differs from run to run.
---@param value any
---@return string
local function text(value)
  local kind = type(value)
  return (kind == "table" or kind == "function") and "a " .. kind or tostring(value)
end

---@param value any
---@return string
function confine.quoted(value) return type(value) == "string" and format('"%.60s"', value) or text(value) end

--- pairs(), in the order of the keys. Lua's own order differs from run to run.
---@param container table
local function sorted_pairs(container)
  if type(container) ~= "table" then reject("pairs() needs a table, not %s", text(container)) end
  if (getmetatable(container) or {}).__pairs then return pairs(container) end
  local own, keys, after = contents(container), {}, {}
  for key in next, own do keys[#keys + 1] = key end
  table.sort(keys, function(a, b)
    if type(a) ~= type(b) then return type(a) < type(b) end
    return (type(a) == "boolean" and b and not a) or (type(a) ~= "boolean" and a < b)
  end)
  for place, key in ipairs(keys) do after[key] = keys[place + 1] end
  return function(_, key)
    if key == nil then key = keys[1] else key = after[key] end
    while key ~= nil and rawget(own, key) == nil do key = after[key] end
    return key, rawget(own, key)
  end
end
confine.pairs = sorted_pairs

--- Makes `face` show what `behind` holds, and refuse to be written.
---@param face table
---@param behind table
---@param refuse fun(face: table, key: any)
---@param extra? table More for its metatable.
---@return table face
function confine.read_only(face, behind, refuse, extra)
  local meta = extra or {}
  meta.behind, meta.__index, meta.__newindex = behind, behind, refuse
  return setmetatable(face, meta)
end

---@param library table
---@param prefix string
---@param names string
---@return table
local function choose(library, prefix, names)
  local chosen = {}
  for name in string.gmatch(names, "%S+") do chosen[name] = library[name] end
  return setmetatable(chosen, {
    __index = function(_, key) reject("%s%s is not defined, or not open to scripts", prefix, text(key)) end,
  })
end

--- Left out is whatever reaches outside, catches an error, or can loop in C for as long as it likes.
local safe = choose(_G, "", "assert error ipairs select tonumber type _VERSION")
safe.pairs, safe.tostring = sorted_pairs, text
safe.math = choose(math, "math.", "abs ceil floor fmod huge log max maxinteger min mininteger modf sqrt tointeger type")
safe.string = choose(string, "string.", "byte char len lower reverse sub upper")
safe.table = choose(table, "table.", "concat pack unpack")

function safe.string.format(pattern, ...)
  local values = table.pack(...)
  for place = 1, values.n do
    if type(values[place]) ~= "number" then values[place] = text(values[place]) end
  end
  for conversion in string.gmatch(pattern, "%%[^%a%%]*(.?)") do
    if conversion == "p" then error("%p is not open to scripts", 0) end
  end
  return format(pattern, table.unpack(values, 1, values.n))
end

---@param name string
---@param place any
---@param last integer
---@return integer
local function position(name, place, last)
  local whole = math.tointeger(tonumber(place))
  if whole and whole >= 1 and whole <= last then return whole end
  return reject("bad argument #2 to '%s' (position out of bounds)", name)
end

function safe.table.insert(list, ...)
  local count, place, value = select("#", ...), #list + 1, ...
  if count ~= 1 and count ~= 2 then reject("wrong number of arguments to 'insert'") end
  if count == 2 then place, value = position("insert", value, place), select(2, ...) end
  for index = #list, place, -1 do list[index + 1] = list[index] end
  list[place] = value
end

function safe.table.remove(list, place)
  local last = #list
  place = (place == nil or place == last) and last or position("remove", place, last + 1)
  local value = list[place]
  for index = place, last - 1 do list[index] = list[index + 1] end
  list[math.max(place, last)] = nil
  return value
end

getmetatable("").__index = safe.string
confine.globals = safe

--- gapsim's own functions, whose insides are no part of the script.
local ours = {}
for _, library in ipairs { safe, safe.string, safe.table } do
  for _, value in next, library do ours[value] = type(value) == "function" or nil end
end

--- Each local of the script that a function could assign to, with the value that it had after loading.
---@type {owner: function, place: integer, name: string, value: any, is_number: boolean}[]
local outer = {}

local function refuse(face, key)
  local what = face == safe and "the global %s" or "%s in a table that outlives the call"
  reject("writes " .. what .. "; a rule must be pure", text(key))
end

local function length(face) return #contents(face) end

--- Makes every table that can be reached from `root` read-only, and notes every outer local.
---@param root table
function confine.freeze(root)
  local seen, waiting = { [root] = true }, { root }
  local function reach(value)
    if seen[value] or ours[value] or (type(value) ~= "table" and type(value) ~= "function") then return end
    seen[value], waiting[#waiting + 1] = true, value
  end
  while #waiting > 0 do
    local value = table.remove(waiting)
    if type(value) == "table" then
      local copy = setmetatable({}, getmetatable(value))
      for key, item in next, value do
        copy[key], value[key] = item, nil
        reach(key)
        reach(item)
      end
      confine.read_only(value, copy, refuse, { __len = length })
    elseif getinfo(value, "S").what ~= "C" then
      for place = 1, getinfo(value, "u").nups do
        local id, name, held = debug.upvalueid(value, place), getupvalue(value, place)
        if not seen[id] then
          local is_number = type(held) == "number"
          outer[#outer + 1] = { owner = value, place = place, name = name, value = held, is_number = is_number }
        end
        seen[id] = true
        reach(held)
      end
    end
  end
end

--- For a script that has no instruction that assigns to one.
function confine.trust_outer_locals() outer = {} end

--- A script can tell 0 from 0.0 and -0.0, which Lua calls equal.
---@return boolean
local function same(a, b)
  if a ~= a then return b ~= b end
  return a == b and math.type(a) == math.type(b) and (a ~= 0 or 1 / a == 1 / b)
end

--- Puts back every outer local that a call has assigned to.
---@return string? name Of one of them.
function confine.undo_writes()
  local written
  for index = 1, #outer do
    local entry = outer[index]
    local _, value = getupvalue(entry.owner, entry.place)
    if (value ~= entry.value or entry.is_number) and not same(value, entry.value) then
      debug.setupvalue(entry.owner, entry.place, entry.value)
      written = entry.name
    end
  end
  return written
end

return confine
