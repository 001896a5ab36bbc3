--- Values as the REPL prints them.

local sprites = require("engine.set")
local step = require("native.step")
local waiting = require("engine.waiting")

local LINE, MAX_DEPTH, MAX_ITEMS, MAX_TEXT = 100, 3, 60, 2000

---@param handle any
---@return string
local function describe_handle(handle)
  if not step.is_image(handle) then
    return ("<%d bytes>"):format(step.size(handle))
  end
  local pivot = handle.pivot_x and (", pivot %g,%g"):format(handle.pivot_x, handle.pivot_y) or ""
  local layers = #handle.layers > 1 and ", layers " .. table.concat(handle.layers, " ") or ""
  return ("<image %dx%d%s%s>"):format(handle.width, handle.height, pivot, layers)
end

---@param set gmm.Set
---@return string
local function describe_set(set)
  local shown = table.concat(set.names, " ", 1, math.min(#set.names, 8))
  return ("<set of %d: %s%s>"):format(#set.names, shown, #set.names > 8 and " ..." or "")
end

---@param text string
---@return string
local function describe_text(text)
  if #text > MAX_TEXT or not utf8.len(text) then
    return ("<string of %d bytes>"):format(#text)
  end
  return (("%q"):format(text):gsub("\\\n", "\\n"))
end

---@param value any
---@param depth? integer
---@return string
local function describe(value, depth)
  depth = depth or 0
  local meta = getmetatable(value)
  if waiting.is(value) then
    return "<waiting for generated art>"
  elseif type(value) == "string" then
    return describe_text(value)
  elseif step.is_handle(value) then
    return describe_handle(value)
  elseif sprites.is_set(value) then
    return describe_set(value)
  elseif sprites.held_by(value) then
    return (describe_set(value.set):gsub("^<set", value.settings and "<atlas" or "<holder of a set"))
  elseif type(value) == "function" or type(value) == "thread" then
    return ("<%s>"):format(type(value))
  elseif type(value) ~= "table" or type(meta) == "table" and meta.__tostring then
    return tostring(value)
  elseif depth == MAX_DEPTH or not pcall(pairs, value) then
    return "{...}"
  end
  local items = {}
  for key, item in pairs(value) do
    if #items == MAX_ITEMS then
      table.insert(items, "...")
      break
    end
    local name = type(key) == "string" and key:match("^[%a_][%w_]*$") or "[" .. describe(key) .. "]"
    table.insert(items, (key == #items + 1 and "" or name .. " = ") .. describe(item, depth + 1))
  end
  local line, indent = table.concat(items, ", "), "\n" .. ("  "):rep(depth)
  if #line + 2 * depth <= LINE and not line:find("\n") then
    return #items == 0 and "{}" or "{ " .. line .. " }"
  end
  return "{" .. indent .. "  " .. table.concat(items, "," .. indent .. "  ") .. "," .. indent .. "}"
end

---@class gmm.repl.describe
---@overload fun(value: any): string
local module = {}

--- Names, filling lines.
---@param names string[]
---@return string
function module.words(names)
  return #names == 0 and "(none)" or require("jobs.help.wrap")(table.concat(names, " "), "")
end

return setmetatable(module --[[@as table]], {
  __call = function(_, value)
    return describe(value)
  end,
}) --[[@as gmm.repl.describe]]
