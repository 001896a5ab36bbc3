--- Argument checks. Each raises an error that reaches the user with their own file and line.

local native = require("native.check")

---@class gmm.check
local check = {
  color = native.color,
  integer = native.integer,
  list = native.list,
  number = native.number,
  options = native.options,
  unknown = native.unknown,
}

---@param format string
---@param ... any
---@return any never
function check.fail(format, ...)
  error(format:format(...), 0)
end

--- The words of a text, as a table to look them up in.
---@param text string
---@return table<string, boolean>
function check.words(text)
  local words = {}
  for word in text:gmatch("%S+") do
    words[word] = true
  end
  return words
end

--- The string keys of the tables.
---@param ... table
---@return string[]
function check.keys(...)
  local keys = {}
  for _, holder in ipairs({ ... }) do
    for key in pairs(holder) do
      keys[#keys + 1] = type(key) == "string" and key or nil
    end
  end
  return keys
end

local HANDLES = { ["gmm.Image"] = "an image", ["gmm.Bytes"] = "bytes" }

--- What a message calls a value: its type, or a name such as "a sprite set". A value that waits cannot say.
---@param value any
---@return string
function check.kind(value)
  local meta = type(value) == "table" and getmetatable(value) or {}
  return meta.__kind and meta.__kind(value) or meta.__name or HANDLES[getmetatable(value)] or type(value)
end

---@generic T
---@param value T
---@param name string what the message calls the value
---@param kind type
---@return T
function check.type(value, name, kind)
  if type(value) ~= kind then
    check.fail("%s must be a %s, not %s", name, kind, check.kind(value))
  end
  return value
end

--- A method's first argument, which is something else when "." is typed for ":".
---@param value any
---@param class { __name: string }
function check.self(value, class)
  if getmetatable(value) ~= class then
    check.fail('expected %s, not %s; call a method with ":"', class.__name, check.kind(value))
  end
end

---@generic T
---@param value T
---@param name string
---@return T
function check.image(value, name)
  return check.kind(value) == "an image" and value
    or check.fail("%s must be an image, not %s", name, native.describe(value))
end

--- Of options that mean the same thing, no two may be given.
---@param options table
---@param name string
---@param other? string an alternative
---@param ... string more of them
function check.either(options, name, other, ...)
  if other and options[name] ~= nil then
    if options[other] ~= nil then
      check.fail("give %s or %s, not both", name, other)
    end
    check.either(options, name, ...)
  end
end

--- holder[key], or an error that suggests the nearest key.
---@generic T
---@param holder table<string, T>
---@param key any
---@param noun string
---@return T
function check.member(holder, key, noun)
  local value = holder[key]
  if value == nil then
    check.unknown(noun, key, check.keys(holder))
  end
  return value
end

--- A name that can stand in a manifest: text, with no control characters.
---@param value any
---@param name string
---@return string
function check.name(value, name)
  if not (check.type(value, name, "string"):find("^%C+$") and utf8.len(value)) then
    check.fail("%s must be UTF-8 text on one line, not %q", name, value)
  end
  return value
end

--- Makes a part of the library answer a misspelt function, or a call of the part itself, with what it does have.
---@generic T
---@param part T
---@param name string
---@return T part
function check.strict(part, name)
  local meta = getmetatable(part) or {}
  local function names()
    local public = {}
    for key, value in pairs(part) do
      public[#public + 1] = type(value) == "function" and key or nil
    end
    return public
  end
  meta.__index = meta.__index or function(_, key)
    check.unknown("function of " .. name, key, names())
  end
  meta.__call = meta.__call
    or function()
      check.fail("%s is not a function; it holds %s", name, table.concat(names(), ", "))
    end
  return setmetatable(part, meta)
end

return check
