--- Checks a tool's arguments against the part of JSON Schema that the tools use.

local check = require("engine.check")
local rpc = require("host.mcp.rpc")

---@param schema table
---@param value any
---@param name string
local function validate(schema, value, name)
  local kind = schema.type
  if kind == "object" then
    if not rpc.is_object(value) then
      check.fail("%s must be an object", name)
    end
    for key, inner in pairs(schema.properties and value or {}) do
      validate(check.member(schema.properties, key, "argument"), inner, key)
    end
    for _, key in ipairs(schema.required or {}) do
      if value[key] == nil then
        check.fail('the argument "%s" is missing', key)
      end
    end
  elseif kind == "array" then
    for _, item in
      pairs(rpc.is_list(value) and value[1] and value or check.fail("%s must be a list of one or more", name))
    do
      validate(schema.items, item, "each of " .. name)
    end
  elseif kind == "integer" then
    check.integer(value, name, schema.minimum, schema.maximum)
  elseif schema.enum then
    local allowed = {}
    for _, word in ipairs(schema.enum) do
      allowed[word] = true
    end
    check.member(allowed, check.type(value, name, "string"), name)
  elseif kind then
    check.type(value, name, kind)
  end
end

return validate
