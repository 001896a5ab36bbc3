--- Completes the name before the cursor. It follows fields, but calls nothing that was typed.

local image = require("gmm.image")
local step = require("gmm.native.step")

--- Adds the value's string keys, and those that it inherits.
---@param value any
---@param names table<string, boolean>
---@param depth integer
local function collect(value, names, depth)
  if step.is_handle(value) then
    collect(image.Image, names, depth)
    return collect(require("gmm.native.image").info(value), names, depth)
  end
  for key in pairs(type(value) == "table" and value or {}) do
    if type(key) == "string" and not key:find("^__") then
      names[key] = true
    end
  end
  local meta = getmetatable(value)
  if type(meta) == "table" and depth < 8 then
    collect(meta.__names or meta.__index, names, depth + 1)
  end
end

--- A table whose __index is a function can list its other keys in its metatable's `__names`.
---@param scope table
---@param typed string
---@return { insert: string?, list: string? }
return function(scope, typed)
  local holder_path, separator, start = typed:match("[%w_.:]*$"):gsub("^.*%.%.", ""):match("^(.-)([.:]?)([%w_]*)$")
  local holder, names, matches = scope, {}, {}
  if holder_path == "" and separator ~= "" then
    return {}
  end
  for name in holder_path:gmatch("[^.:]+") do
    holder = holder[name]
  end
  collect(holder, names, 0)
  for name in pairs(names) do
    if name:sub(1, #start) == start and (separator ~= ":" or type(holder[name]) == "function") then
      table.insert(matches, name)
    end
  end
  if #matches == 0 then
    return {}
  end
  local first, last, shared = matches[1], matches[#matches], #start
  while shared < #first and first:byte(shared + 1) == last:byte(shared + 1) do
    shared = shared + 1
  end
  return { insert = first:sub(#start + 1, shared), list = #matches > 1 and table.concat(matches, "  ") or nil }
end
