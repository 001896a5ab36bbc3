--- A tool's options as JSON Schema.

local json = require("native.json")
local schema = require("engine.schema")

local TYPES = { boolean = "boolean", integer = "integer", number = "number" }
for _, kind in ipairs({ "choice", "color", "name", "text" }) do
  TYPES[kind] = "string"
end

---@param declared gmm.Option
---@return table
local function shape_of(declared)
  local kind, count = declared.kind, declared.count --[[@as any]]
  if kind == "list" then
    local fewest, most = table.unpack(type(count) == "table" and count or { count, count })
    return { type = "array", items = shape_of(declared.of), minItems = fewest, maxItems = most }
  elseif kind == "vector" then
    return { type = "array", items = { type = "number" }, minItems = 3, maxItems = 3 }
  elseif kind == "either" then
    local shapes = {}
    for i, inner in ipairs(declared.of) do
      shapes[i] = shape_of(inner)
    end
    return { anyOf = shapes }
  elseif kind == "any" and declared.of then
    return shape_of(declared.of)
  end
  return { type = TYPES[kind], enum = declared.choices, minimum = declared.min, maximum = declared.max }
end

---@param options gmm.Schema
---@return table
return function(options)
  local properties, required = {}, json.array({})
  for i, declared in ipairs(options.list) do
    local name = options.names[i]
    properties[name] = shape_of(declared)
    properties[name].description = schema.describe(declared, function(value)
      return (json.encode(value):gsub("%s+$", ""))
    end)
    required[#required + 1] = declared.required and name or nil
  end
  return { type = "object", properties = properties, required = required, additionalProperties = false }
end
