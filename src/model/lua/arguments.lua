-- The arguments of a script's functions. Each is made once, and shows whatever gapsim has lent for the question.
local confine, declared, mentions = ...
local quoted, reject = confine.quoted, confine.reject

local arguments = {}

--- No more than so many tables of one kind are kept, however large the network is.
local most_kept <const> = 4000

---@param what string
---@return function
local function refusal(what) return function() reject("writes to %s; a rule must be pure", what) end end

---@param _ table
---@param key any
local function refuse_write(_, key)
  reject("writes %s of an argument; an action returns the new values instead", quoted(key))
end

---@param items table
---@param refuse function
---@return table
local function fixed_list(items, refuse)
  return confine.read_only({}, items, refuse, { __len = function() return #items end })
end

local refuse_item = function() reject("writes to a list of an argument; make a new list, and return that") end

--- A variable as a script reads it: a number, a word, or a list of either.
---@param slot integer
---@param variable Variable
---@return any
function arguments.read(slot, variable)
  local value, words = loan.value_at(slot, variable.place), variable.values
  if not variable.is_list then return words and words[value + 1] or value end
  if words then
    for place = 1, #value do value[place] = words[value[place] + 1] end
  end
  return fixed_list(value, refuse_item)
end

--- What a node of one kind has beside its variables.
---@param others string[]
---@return fun(slot: integer, is_plain: boolean?): table
local function kind_of_node(others)
  local names, quick, has = { "id" }, { id = loan.own_id }, {}
  for _, variable in ipairs(declared.variables) do names[#names + 1] = variable.name end
  for _, name in ipairs(others) do
    has[name] = not declared.by_name[name]
    if has[name] then names[#names + 1] = name end
  end
  quick.present = has.present and loan.presence or nil
  for _, variable in ipairs(declared.variables) do
    if not variable.is_list and not variable.values then quick[variable.name] = variable.place - 1 end
  end

  local function field(slot, key)
    if has[key] then return (select(key == "back" and 2 or 3, loan.edge_of(loan.id_at(0), slot))) end
    if not loan.is_present(slot) then
      if key == "present" then return false end
      reject("reads %s of node %d, which is absent; ask `present` first", quoted(key), loan.id_at(slot))
    end
    if declared.by_name[key] then return arguments.read(slot, declared.by_name[key]) end
    reject("there is no field %s; expected %s", quoted(key), table.concat(names, ", "))
  end

  --- A table that gapsim fills with the fields that the script may read, except for lists.
  local function copy_of(slot)
    local copy = {}
    for _, name in ipairs(names) do
      local variable = declared.by_name[name] or {}
      local kind = quick[name] or variable.place and variable.place - 1 or loan[name]
      if mentions(name) and not variable.is_list then loan.copy_field(slot, kind, copy, name, variable.values) end
    end
    return copy
  end

  return function(slot, is_plain)
    local index = loan.indexer(slot, quick, field)
    local function whole(face)
      local copy, is_present = {}, loan.is_present(slot)
      for _, name in ipairs(names) do
        if is_present or not declared.by_name[name] then copy[name] = face[name] end
      end
      return copy
    end
    return setmetatable({}, {
      __index = is_plain and setmetatable(copy_of(slot), { __index = index }) or index,
      __newindex = refuse_write,
      __pairs = function(face) return confine.pairs(whole(face)) end,
      whole = whole,
    })
  end
end

local bare_node, neighbour_node = kind_of_node {}, kind_of_node { "back", "present", "weight" }

---@param side string
---@param slot integer
---@param is_plain boolean
---@return table
local function ring_neighbour(side, slot, is_plain)
  if declared.reads[side] then return bare_node(slot, is_plain) end
  local function refuse(_, key) reject('reads %s.%s, but `reads` does not list "%s"', side, key, side) end
  local function refuse_all() refuse(nil, declared.variables[1].name) end
  return setmetatable({}, {
    __index = function(_, key) return key == "id" and loan.id_at(slot) or refuse(nil, key) end,
    __newindex = refuse,
    __pairs = refuse_all,
    whole = refuse_all,
  })
end

local function refuse_neighbours() reject("writes to neighbours; an action returns the new values instead") end

--- The arguments for a view, by degree: me, left, right and ring; or me, neighbours and net.
--- All nodes share one table for each port.
---@param ring table
---@param is_plain boolean Whether they show a PlainView, or the loan itself.
---@return table<integer, table[]>
function arguments.views(ring, is_plain)
  local me, ports, listed = bare_node(0, is_plain), {}, 0
  local function of_degree(degree)
    if not declared.reads.neighbours then
      return { me, ring_neighbour("left", 1, is_plain), ring_neighbour("right", 2, is_plain), ring }
    end
    for port = #ports + 1, degree do ports[port] = neighbour_node(port, is_plain) end
    return { me, fixed_list(table.move(ports, 1, degree, 1, {}), refuse_neighbours), ring }
  end
  return setmetatable({}, {
    __index = function(views, degree)
      if listed > 25 * most_kept then
        for known in next, views do views[known] = nil end
        listed = 0
      end
      views[degree], listed = of_degree(degree), listed + degree
      return views[degree]
    end,
  })
end

--- Gives what `make` makes of a node's id.
---@param name string
---@param n integer
---@param make fun(id: integer): any
---@return fun(face: table?, key: any): any
local function by_id(name, n, make)
  local kept, count = {}, 0
  return function(_, key)
    if kept[key] then return kept[key] end
    local id = math.type(key) and math.tointeger(key)
    if not id or id < 0 or id >= n then
      return reject("there is no %s[%s]; they go by id, from 0 to %d", name, quoted(key), n - 1)
    end
    if count == most_kept then kept, count = {}, 0 end
    kept[id], count = make(id), count + 1
    return kept[id]
  end
end

--- The last argument of every function, which scripts call ring or net.
---@param fields table Its parameters, n and k.
---@return table
function arguments.network(fields)
  local names = { "n", "k" }
  local function add(name, make)
    if fields[name] ~= nil then return end
    names[#names + 1] = name
    fields[name] = confine.read_only({}, setmetatable({}, { __index = by_id(name, fields.n, make) }), refusal(name))
  end
  local function add_by_port(name, part)
    add(name, function(id)
      local items = {}
      for port = 1, loan.degree_of(id) do items[port] = select(part, loan.edge_of(id, port)) end
      return fixed_list(items, refusal(name))
    end)
  end
  add("degree", loan.degree_of)
  for _, parameter in ipairs(declared.parameters) do names[#names + 1] = parameter.name end
  add_by_port("neighbours", 1)
  add_by_port("weights", 3)
  add("attributes", function(id) return confine.read_only({}, loan.attributes_of(id), refusal "attributes") end)
  local zone_at = by_id("zones", math.maxinteger, function(zone)
    return fixed_list(loan.ids_in_zone(zone), refusal "zones")
  end)
  add("zones", function(id)
    local zones = loan.zones_of(id)
    for place = 1, #zones do zones[place] = zone_at(nil, zones[place]) end
    return fixed_list(zones, refusal "zones")
  end)
  local function unknown(_, key)
    reject("there is no field %s; expected %s", quoted(key), table.concat(names, ", "))
  end
  return confine.read_only({}, setmetatable(fields, { __index = unknown }), refuse_write)
end

--- A whole configuration, in which a node that is down is nil.
---@param n integer
---@return table
function arguments.states(n)
  local node_at = by_id("states", n, function(id) return bare_node(id + 1) end)
  return setmetatable({}, {
    __index = function(face, key)
      local node = node_at(face, key)
      return loan.is_present(key + 1) and node or nil
    end,
    __newindex = function() reject("writes to states; it must be pure") end,
    __len = function() return n end,
    __pairs = function(self)
      return function(_, id)
        id = id and id + 1 or 0
        while id < n and not self[id] do id = id + 1 end
        if id < n then return id, self[id] end
      end
    end,
  })
end

return arguments
