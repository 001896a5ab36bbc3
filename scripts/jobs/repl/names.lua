--- What a value holds, and what the API calls it.

local gmm = require("gmm")
local bytes = require("engine.bytes")
local image = require("ops.image")
local step = require("native.step")

---@class gmm.repl.names
local names = {}

--- The value's string keys, and those that it inherits. A table whose __index is a function lists its other keys in
--- its metatable's `__names`: as a table's keys, or as a list that a function returns.
---@param value any
---@param found? table<string, boolean>
---@param depth? integer
---@return table<string, boolean>
function names.held(value, found, depth)
  found, depth = found or {}, depth or 0
  if step.is_image(value) then
    names.held(image.Image, found, depth)
    value = require("native.image").info(value)
  elseif bytes.is(value) then
    value, found.size = bytes.Bytes, true
  end
  for _, key in ipairs(depth > 0 and type(value) == "function" and value() or {}) do
    found[key] = true
  end
  for key in pairs(type(value) == "table" and value or {}) do
    if type(key) == "string" and not key:find("^__") then
      found[key] = true
    end
  end
  local meta = getmetatable(value)
  local inherited = type(meta) == "table" and (meta.__names or type(meta.__index) == "table" and meta.__index)
  return inherited and depth < 8 and names.held(inherited, found, depth + 1) or found
end

--- The type with the most methods, of those whose methods the value all has.
---@param value any
---@return gmm.ApiEntry?
local function type_of(value)
  local held, best = names.held(value), nil
  for _, entry in ipairs(require("jobs.help.api").types) do
    local fits = #entry.members > (best and #best.members or 0)
    for _, method in ipairs(entry.members) do
      fits = fits and held[method.name:match("[%w_]+$")]
    end
    best = fits and entry or best
  end
  return best
end

--- The API's entry for a function, a module or an object. Methods are looked for on the holders.
---@param value any
---@param holders table<any, any>
---@return gmm.ApiEntry?
function names.entry(value, holders)
  local by_name = require("jobs.help.api").by_name
  for name, entry in pairs(by_name) do
    local found = (name == "gmm" or name:find("^gmm%.%l")) and { gmm = gmm }
    for part in name:gmatch("[^.]+") do
      found = found and found[part]
    end
    if found and rawequal(found, value) then
      return entry
    end
  end
  for _, holder in pairs(type(value) == "function" and holders or {}) do
    for _, method in ipairs((type_of(holder) or {}).members or {}) do
      if holder[method.name:match("[%w_]+$")] == value then
        return method
      end
    end
  end
  return type_of(value)
end

return names
