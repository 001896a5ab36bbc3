--- The kinds of option. An option is stated once, and from that come its check, its flag, its control in the studio,
--- its annotation and its line in the reference.

local check = require("engine.check")
local native = require("native.check")
local overlay = require("engine.overlay")

--- What can be said of an option, beside its default.
---@class gmm.OptionDetails
---@field help? string one line on what it does
---@field min? number
---@field max? number
---@field unit? string such as "pixels"
---@field choices? string[] for a choice
---@field required? boolean
---@field auto? string what happens without it, where there is no default
---@field of? any the option for each item of a list or a map; the options that `either` takes; a record's options
---@field count? integer|integer[] a list's length, or its least and greatest
--- Internal.
---@field flag? string|false its spelling on the command line, if not its name; false for none
---@field value? string what --help calls its value
---@field parse? fun(text: string, flag: string, earlier: any): any reads its flag, where its kind cannot
---@field tweak? boolean false keeps it out of the studio
---@field was? gmm.Setting an earlier default, which stored tweaks may name
---@field words? string[] what the studio calls true and false, for a switch that has no default
---@field noun? string what a message calls a choice, if not its name
---@field type? string its annotation, where its kind does not say enough
---@field check? fun(value: any, name: string): any for `any`: returns the value to use, or raises

--- One option of a step, as the functions of `gmm.option` make it.
---@class gmm.Option: gmm.OptionDetails
--- Internal.
---@field kind string
---@field default any
---@field serial integer options are listed in the order that they were made
---@field sparse? boolean a record keeps only what was given
---@field lax? boolean false stands for its default
---@field takes table<string, true> the Lua types of its values
---@field check fun(value: any, name: string): any
local Option = { __name = "an option" }

---@class gmm.option
local option = {}

local DETAILS =
  { "help", "min", "max", "unit", "choices", "required", "auto", "of", "count", "flag", "value", "parse", "tweak" }
table.move({ "was", "words", "noun", "type", "check" }, 1, 5, #DETAILS + 1, DETAILS)

local made = 0

---@param value any
---@param name string
---@return gmm.Option
local function check_option(value, name)
  return getmetatable(value) == Option and value
    or check.fail("%s must come from gmm.option, as in gmm.option.number(1), not be %s", name, check.kind(value))
end

---@param kind string
---@param types string the Lua types that it takes
---@param checker fun(self: gmm.Option): fun(value: any, name: string): any
---@param default any
---@param details? gmm.OptionDetails|string
---@return gmm.Option
local function new(kind, types, checker, default, details)
  made = made + 1
  local self = setmetatable({ kind = kind, serial = made, takes = {} }, Option)
  details = check.options(type(details) == "string" and { help = details } or details --[[@as table]], DETAILS)
  for i = 1, #DETAILS do
    local value = details[DETAILS[i]]
    if value ~= nil then
      self[DETAILS[i]] = value
    end
  end
  for name in types:gmatch("%a+") do
    self.takes[name] = true
  end
  self.check = checker(self)
  if default ~= nil then
    self.default = self.check(default, "the default")
  end
  return self
end

---@param checker fun(value: any, name: string, min?: number, max?: number): number
---@return fun(self: gmm.Option): fun(value: any, name: string): any
local function ranged(checker)
  return function(self)
    local min, max = self.min and checker(self.min, "min"), self.max and checker(self.max, "max")
    return native.ranged(checker == check.integer, min, max)
  end
end

---@param checker fun(value: any, name: string): any
---@return fun(): fun(value: any, name: string): any
local function plain(checker)
  return function()
    return checker
  end
end

---@param kind type
---@return fun(): fun(value: any, name: string): any
local function typed(kind)
  return plain(function(value, name)
    return check.type(value, name, kind)
  end)
end

--- A number, within `min` and `max` if they are given.
---@param default? number
---@param details? gmm.OptionDetails|string or just its help
---@return gmm.Option
function option.number(default, details)
  return new("number", "number", ranged(check.number), default, details)
end

--- A whole number.
---@param default? integer
---@param details? gmm.OptionDetails|string
---@return gmm.Option
function option.integer(default, details)
  return new("integer", "number", ranged(check.integer), default, details)
end

---@param value any
---@param name string
---@return boolean
local function check_boolean(value, name)
  if type(value) ~= "boolean" then
    check.fail("%s must be true or false, not %s", name, native.describe(value))
  end
  return value
end

--- True or false.
---@param default? boolean
---@param details? gmm.OptionDetails|string
---@return gmm.Option
function option.boolean(default, details)
  return new("boolean", "boolean", plain(check_boolean), default, details)
end

--- Any string.
---@param default? string
---@param details? gmm.OptionDetails|string
---@return gmm.Option
function option.text(default, details)
  return new("text", "string", typed("string"), default, details)
end

--- A string of one line, fit to name something in a manifest.
---@param default? string
---@param details? gmm.OptionDetails|string
---@return gmm.Option
function option.name(default, details)
  return new("name", "string", plain(check.name), default, details)
end

--- A colour, in any of its forms. It is passed on as it was given.
---@param default? gmm.Color
---@param details? gmm.OptionDetails|string
---@return gmm.Option
function option.color(default, details)
  local function checker(value, name)
    return check.color(value, name) and value
  end
  return new("color", "string number table", plain(checker), default, details)
end

--- One of the strings in `choices`.
---@param default? string
---@param details gmm.OptionDetails
---@return gmm.Option
function option.choice(default, details)
  return new("choice", "string", function(self)
    local allowed = {}
    for _, word in ipairs(check.list(self.choices or {}, "choices", 1)) do
      allowed[check.name(word, "a choice")] = true
    end
    return function(value, name)
      return allowed[value] and value
        or type(value) == "number" and allowed[tostring(value)] and check.fail('%s is text; write "%s"', name, value)
        or check.unknown(self.noun or name:find("%.") and name or name:gsub("_", " "), value, self.choices)
    end
  end, default, details)
end

--- An image.
---@param default? gmm.Image
---@param details? gmm.OptionDetails|string
---@return gmm.Option
function option.image(default, details)
  return new("image", "userdata", plain(check.image), default, details)
end

--- A point or a direction: { x, y, z }.
---@param default? gmm.Vec3
---@param details? gmm.OptionDetails|string
---@return gmm.Option
function option.vector(default, details)
  return new("vector", "table", plain(native.vec3), default, details)
end

--- A list, each of whose items fits the option `of`.
---@param default? any[]
---@param details gmm.OptionDetails
---@return gmm.Option
function option.list(default, details)
  return new("list", "table", function(self)
    local item, count = check_option(self.of, "of").check, self.count --[[@as any]]
    local fewest, most = table.unpack(type(count) == "table" and count or { count, count })
    fewest, most = check.integer(fewest or 0, "count", 0), most and check.integer(most, "count", 0)
    return function(value, name)
      local items = {}
      for i = 1, #check.list(value, name, fewest, most) do
        items[i] = item(value[i], self.of.sparse and ("%s[%d]"):format(name, i) or name)
      end
      return items
    end
  end, default, details)
end

--- A table by name, each of whose values fits the option `of`.
---@param default? table<string, any>
---@param details gmm.OptionDetails
---@return gmm.Option
function option.map(default, details)
  return new("map", "table", function(self)
    local item = check_option(self.of, "of").check
    return function(value, name)
      local items = {}
      for key, inner in pairs(check.type(value, name, "table")) do
        items[check.name(key, "a key of " .. name)] = item(inner, name .. "." .. key)
      end
      return items
    end
  end, default, details)
end

--- A value that fits one of the options in the list `of`: the first that takes its Lua type.
---@param default? any
---@param details gmm.OptionDetails
---@return gmm.Option
function option.either(default, details)
  return new("either", "", function(self)
    local by_type = {}
    for _, inner in ipairs(check.list(self.of, "of", 2)) do
      for name in pairs(check_option(inner, "of").takes) do
        by_type[name], self.takes[name] = by_type[name] or inner.check, true
      end
    end
    return function(value, name)
      return (by_type[type(value)] or self.of[1].check)(value, name)
    end
  end, default, details)
end

--- Internal: a table of further options, which the schema `of` reads.
---@param default? table
---@param details gmm.OptionDetails
---@return gmm.Option
function option.record(default, details)
  return new("record", "table", function(self)
    return function(value, name)
      check.type(value, name, "table")
      return self.sparse and self.of:given(value, name) or self.of:read(value)
    end
  end, default, details)
end

--- Internal: a record that keeps only what was given, for one that is laid over another or hashed.
---@param fields gmm.Schema
---@param help? string
---@return gmm.Option
function option.sparse(fields, help)
  local self = option.record(nil, { of = fields, help = help })
  self.sparse = true
  return self
end

--- Internal: what the option takes, or `false` as a value of its own.
---@param inner gmm.Option
---@param details? gmm.OptionDetails|string
---@return gmm.Option
function option.or_false(inner, details)
  local function checker(value, name)
    return value ~= false and inner.check(value, name)
  end
  local self = new("either", "boolean", plain(checker), nil, details)
  self.of, self.takes = { inner, option.any(nil, { type = "false" }) }, overlay(inner.takes, self.takes)
  return self
end

--- Internal: a function; `type` is its annotation.
---@param default? function
---@param details gmm.OptionDetails
---@return gmm.Option
function option.callback(default, details)
  return new("callback", "function", typed("function"), default, details)
end

--- Internal: what no other kind describes. `type` is its annotation, and `check`, if given, checks it. It has
--- a flag if `of` is an option, whose form the flag takes.
---@param default? any
---@param details gmm.OptionDetails
---@return gmm.Option
function option.any(default, details)
  return new("any", "boolean number string table userdata function", function(self)
    return self.check or function(value)
      return value
    end
  end, default, details)
end

--- Internal: raises unless the value is an option.
option.verify = check_option

return option
