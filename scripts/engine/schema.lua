--- The options of one operation, by name. Built-in operations keep theirs in a file called options.lua, which uses no
--- native module of the sandbox, so that the command line and the reference can load it.

local check = require("engine.check")
local native = require("native.check")
local option = require("engine.option")

--- Internal.
---@class gmm.Schema
---@field options table<string, gmm.Option>
---@field names string[] in the order that they were declared
---@field list gmm.Option[] in that order
---@field defaults table<string, any>
---@field default_count integer
---@field required string[]
---@field class? string the name of its annotation, such as "gmm.KeyOptions"
---@field about? string a line on that class
---@field parent? gmm.Schema the one that it adds to
local Schema = {}
Schema.__index = Schema

---@class gmm.schema
local schema = {}

---@param self gmm.Schema
---@param name string
---@param declared gmm.Option
local function add(self, name, declared)
  self.options[name], self.names[#self.list + 1], self.list[#self.list + 1] = declared, name, declared
  self.defaults[name], self.required[#self.required + 1] = declared.default, declared.required and name or nil
  self.default_count = self.default_count + (declared.default ~= nil and 1 or 0)
end

---@param options table<string, gmm.Option>
---@param class? string
---@param about? string
---@return gmm.Schema
function schema.new(options, class, about)
  local self, names = { options = {}, names = {}, list = {}, defaults = {}, default_count = 0, required = {} }, {}
  self.class, self.about = class, about
  for name, declared in pairs(check.type(options, "options", "table")) do
    option.verify(declared, 'the option "' .. check.name(name, "an option's name") .. '"')
    table.insert(names, name)
  end
  table.sort(names, function(a, b)
    return options[a].serial < options[b].serial
  end)
  for _, name in ipairs(names) do
    add(self, name, options[name])
  end
  return setmetatable(self, Schema)
end

---@param value any
---@return boolean
function schema.is(value)
  return getmetatable(value) == Schema
end

--- These options and more. One with the same name takes the other's place.
---@param more table<string, gmm.Option>
---@param class? string
---@param about? string
---@return gmm.Schema
function Schema:with(more, class, about)
  local child = schema.new(more, class, about)
  for i, name in ipairs(self.names) do
    if not child.options[name] then
      add(child, name, self.list[i])
    end
  end
  child.parent = self
  return child
end

--- Some of these options, for an operation that shares them.
---@param ... string
---@return gmm.Schema
function Schema:only(...)
  local options = {}
  for _, name in ipairs({ ... }) do
    options[name] = check.member(self.options, name, "option")
  end
  return schema.new(options)
end

--- Lets `false` stand for the defaults of these options, or of all, so that `lift = raised and 1` works.
---@param ... string
---@return gmm.Schema self
function Schema:lax(...)
  for _, name in ipairs(... and { ... } or self.names) do
    self.options[name].lax = true
  end
  return self
end

--- Where there is no default, `false` stands for leaving the option out, so that `colors = small and 16` works.
---@param declared gmm.Option
---@param value any
---@return boolean
local function is_given(declared, value)
  return value or value == false and (declared.takes.boolean or declared.default ~= nil and not declared.lax)
end

--- A checked copy of what was given, with the defaults filled in.
---@param given? table
---@return any
function Schema:read(given)
  local names, read = self.names, native.defaults(given, self)
  for i = 1, given and #names or 0 do
    local value = given[names[i]] ---@diagnostic disable-line: need-check-nil
    if value ~= nil and is_given(self.list[i], value) then
      read[names[i]] = self.list[i].check(value, names[i])
    end
  end
  for i = 1, #self.required do
    if read[self.required[i]] == nil then
      check.fail('the option "%s" is missing', self.required[i])
    end
  end
  return read
end

--- The same without the defaults, for options that are laid over others or hashed.
---@param given? table
---@param at? string where they are in a larger table, for messages
---@return any
function Schema:given(given, at)
  local read = {}
  for name in pairs(at and check.type(given, at, "table") or {}) do
    check.member(self.options, name, "field of " .. at)
  end
  given = check.options(given, self.names)
  for i, name in ipairs(self.names) do
    if is_given(self.list[i], given[name]) then
      read[name] = self.list[i].check(given[name], at and at .. "." .. name or name)
    elseif self.list[i].required then
      check.fail("%s needs a %s", at or "the call", name)
    end
  end
  return read
end

--- Those of an operation's options that are this schema's, to pass on.
---@param options table
---@return any
function Schema:pick(options)
  local picked = {}
  for _, name in ipairs(self.names) do
    picked[name] = options[name]
  end
  return picked
end

--- An option's line of help, with its unit, range and default.
---@param declared gmm.Option
---@param shown fun(value: any): string how the reader would type a value
---@return string
function schema.describe(declared, shown)
  local facts, default = {}, declared.default
  local limits = declared.min and declared
    or type(declared.of) == "table" and (declared.of[1] or declared.of)
    or declared
  local range = limits.min and limits.max and limits.max < 1e5 and ("%g to %g"):format(limits.min, limits.max)
  range = range and range:gsub("^[%d.]+e%-%d+ to", "above 0, up to")
  facts[1] = range and declared.unit and range .. " " .. declared.unit or range or declared.unit
  local usual = declared.auto or default ~= nil and default ~= false and shown(default)
  facts[#facts + 1] = usual and usual ~= "" and "default: " .. usual or nil
  local help = declared.help or ""
  return facts[1] and ("%s%s(%s)"):format(help, help == "" and "" or " ", table.concat(facts, "; ")) or help
end

return schema
