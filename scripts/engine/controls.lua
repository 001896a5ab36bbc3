--- Makes an operation's options into controls of a catalog item, which the studio, the edits file and -D can set.

local catalog = require("engine.catalog")
local check = require("engine.check")
local overlay = require("engine.overlay")

--- How a kind of option is held in a tweak: the value that stands for leaving it out, and the control's limits.
---@type table<string, fun(declared: gmm.Option): gmm.Setting, table?>
local SETTINGS = {}

function SETTINGS.number(declared)
  local absent = declared.default == nil and declared.min and declared.min - 1 or nil
  local max = declared.max and declared.max < 1e5 and declared.max or nil -- a limit against nonsense makes no slider
  local limits = { min = absent or declared.min, max = max, whole = declared.kind == "integer" or nil }
  return absent or declared.default, limits
end
SETTINGS.integer = SETTINGS.number

function SETTINGS.boolean(declared)
  if declared.default ~= nil then
    return declared.default
  end
  return "auto", { choices = { "auto", table.unpack(declared.words or { "yes", "no" }) } }
end

function SETTINGS.choice(declared)
  return declared.default or "auto",
    { choices = declared.default and declared.choices or { "auto", table.unpack(declared.choices) } }
end

function SETTINGS.color(declared)
  return declared.default or "auto", { color = true }
end

function SETTINGS.text(declared)
  return declared.default or ""
end
SETTINGS.name = SETTINGS.text

function SETTINGS.image()
  return "", { file = true }
end

---@param item gmm.CatalogItem
---@param name string
---@param declared gmm.Option
---@param given any
---@param load fun(file: string): gmm.Image
---@return any
local function offer(item, name, declared, given, load)
  local usual, limits = SETTINGS[declared.kind](declared)
  local words = declared.kind == "boolean" and limits and limits.choices
  local default = words and words[given and 2 or 3] or given
  if given == nil then
    default = usual
  end
  if type(default) ~= type(usual) or type(usual) == "table" or usual == nil then
    return given
  end
  local automatic = declared.default == nil and not (limits and (limits.file or limits.choices)) and usual or nil
  local more = { automatic = automatic, help = declared.help, was = given == nil and declared.was or nil }
  local value = catalog.control(item, name, default, overlay(limits, more))
  local tweak = ("the tweak %s.%s"):format(item.name, name)
  if value == default then
    return given
  elseif declared.default == nil and value == usual then
    return nil
  elseif words then
    return check.member({ [words[2]] = true, [words[3]] = false }, value, "choice for " .. name)
  end
  return declared.check(declared.kind == "image" and load(value) or value, tweak)
end

--- Reads what a script gave, with the tweaks laid over it. Parameters are called ITEM.OPTION.
---@param item gmm.CatalogItem
---@param options gmm.Schema
---@param given? table
---@param load? fun(file: string): gmm.Image for options that are images
---@return any
return function(item, options, given, load)
  local read = options:read(given)
  for i, declared in ipairs(options.list) do
    if SETTINGS[declared.kind] and declared.tweak ~= false and (load or declared.kind ~= "image") then
      local name = options.names[i]
      read[name] = offer(item, name, declared, read[name], load --[[@as function]])
    end
  end
  return read
end
