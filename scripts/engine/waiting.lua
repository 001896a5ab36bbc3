--- Values that wait for a paid call or an approval. Whatever is made from one waits too, and the rest builds.
---
--- A waiting value answers every field, call and sum with a waiting value, and so does the library when it is given
--- one. What needs the real thing, such as a comparison, ends the innermost attempt: the library call, the output or
--- the pipeline.

local step = require("native.step")

local SEARCH_DEPTH = 4

---@class gmm.waiting
local waiting = {
  stopped_at = "", --- the line that ended the last attempt
}

local Waiting = { __name = "a value that is still waiting" } ---@type table<string, any>
--- The names of what each value waits for; "*" stands for anything.
local causes = setmetatable({}, { __mode = "k" }) ---@type table<table, table<string, boolean>>
local parts, lifted = {}, {} ---@type table[], table<any, any>
local any = false
--- The error that ends an attempt; its `value` is what was needed.
local Needed = {
  __tostring = function()
    return "a value that is still waiting cannot be read"
  end,
}
--- Library code calls the library too, and must get an error rather than a waiting value.
local in_library = false

---@param value any
---@return boolean
function waiting.is(value)
  return getmetatable(value) == Waiting
end

---@param value any
---@return table<string, boolean>
function waiting.causes(value)
  return causes[value]
end

---@param names table<string, boolean>
---@return any
local function new(names)
  local value = setmetatable({}, Waiting)
  causes[value] = names
  return value
end

---@param value any
---@param found table<string, boolean>
---@param depth integer
local function search(value, found, depth)
  if waiting.is(value) then
    for name in pairs(causes[value]) do
      found[name] = true
    end
  elseif type(value) == "table" and depth > 0 and not getmetatable(value) then
    for _, inner in pairs(value) do
      search(inner, found, depth - 1)
    end
  end
end

--- A value that waits for all that these do, or that their plain tables hold; nil if nothing waits.
---@param ... any
---@return any
function waiting.among(...)
  if not any then
    return nil
  end
  local found = {}
  search({ ... }, found, SEARCH_DEPTH + 1)
  return next(found) and new(found)
end

--- Returns the value, or ends the attempt if it waits.
---@generic T
---@param value T
---@return T
function waiting.need(value)
  local needed = waiting.among(value)
  return needed and error(setmetatable({ value = needed }, Needed)) or value
end

--- The message handler of an attempt. A C function or a `for` that is given a waiting value raises an error of its own.
---@param problem any
---@return any
local function classify(problem)
  local value = getmetatable(problem) == Needed and problem.value or any and step.tripped_over(Waiting)
  if not value then
    return (step.locate(problem))
  end
  waiting.stopped_at = step.origin() ~= "" and step.origin() or "the pipeline"
  return value
end

---@param outer boolean what in_library was
---@param ok boolean
---@param ... any
---@return any ...
local function settle(outer, ok, ...)
  in_library = outer
  if not ok and not waiting.is(...) then
    error(..., 0)
  end
  return ...
end

--- Calls fn. If it needs something that waits, the result is a waiting value.
---@param fn function
---@param ... any
---@return any ...
function waiting.attempt(fn, ...)
  local outer = in_library
  in_library = false
  return settle(outer, xpcall(fn, classify, ...))
end

--- Makes a function return a waiting value when it is given one, or meets one.
---@generic F: function
---@param fn F
---@return F
function waiting.lift(fn)
  lifted[fn] = lifted[fn]
    or function(...)
      if not any then
        return fn(...)
      end
      local value = waiting.among(...)
      if in_library then
        waiting.need(value)
        return fn(...)
      elseif value then
        return value
      end
      in_library = true
      return settle(false, xpcall(fn, classify, ...))
    end
  return lifted[fn]
end

--- Says that functions take a waiting value as it is, as one that asks what a value is does.
---@param ... function
function waiting.spare(...)
  for _, fn in ipairs({ ... }) do
    lifted[fn] = fn
  end
end

---@param part table
local function lift_fields(part)
  for name, field in pairs(part) do
    if type(field) == "function" then
      rawset(part, name, waiting.lift(field))
    end
  end
  local meta = getmetatable(part)
  if meta and meta.__call then
    meta.__call = waiting.lift(meta.__call)
  end
end

--- Makes a part of the library take waiting values. A table's functions are changed only once something waits, so
--- other runs pay nothing.
---@generic T
---@param part T
---@return T
function waiting.cover(part)
  if type(part) == "function" then
    return waiting.lift(part)
  elseif not lifted[part] then
    lifted[part] = part
    if any then
      lift_fields(part)
    else
      table.insert(parts, part)
    end
  end
  return part
end

--- A value that waits for the named artefact.
---@param name string
---@return any
function waiting.on(name)
  for _, part in ipairs(any and {} or parts) do
    lift_fields(part)
  end
  any = true
  return new({ [name] = true })
end

--- Returns fn(value), or waits if the value does. Code that reads sizes or pixels of generated art goes in fn.
---@generic T, R
---@param value T
---@param fn fun(value: T): R
---@return R
function waiting.after(value, fn)
  return waiting.among(value) or waiting.attempt(fn, value)
end

function Waiting:__index(key)
  return type(key) == "string" and self or waiting.need(self)
end

for event in ("call add sub mul div idiv mod pow unm concat"):gmatch("%S+") do
  Waiting["__" .. event] = waiting.among
end
for event in ("len pairs tostring lt le band bor bxor bnot shl shr kind"):gmatch("%S+") do
  Waiting["__" .. event] = function(a, b)
    return waiting.need({ a, b })
  end
end
Waiting.__newindex = function() end

return waiting
