--- Plain data as Lua source that 5.1, LuaJIT and 5.4 all load, with no globals.

--- LuaJIT allows a function 65,536 constants, and each table and key is one. So long tables are filled in by several.
local A_FUNCTION = 200

local KEYWORDS = " and break do else elseif end false for function goto if in local nil not or repeat return then true "
  .. "until while "

---@class gmm.export.lua_text
local lua_text = {}

--- A table of these entries, one a line.
---@param entries string[] each "[KEY] = VALUE"
---@param indent string of the line on which it starts
---@return string
function lua_text.lines(entries, indent)
  local inner, parts = "\n  " .. indent, {}
  if #entries <= A_FUNCTION then
    return entries[1] and ("{%s%s,\n%s}"):format(inner, table.concat(entries, "," .. inner), indent) or "{}"
  end
  for first = 1, #entries, A_FUNCTION do
    local lines = table.concat(entries, inner .. "t", first, math.min(first + A_FUNCTION - 1, #entries))
    parts[#parts + 1] = ("do (function()%st%s%send)() end"):format(inner, lines, inner)
  end
  return ("(function(t) %s return t end)({})"):format(table.concat(parts, " "))
end

---@param key any
---@return boolean
local function is_name(key)
  return type(key) == "string" and key:find("^[%a_][%w_]*$") ~= nil and not KEYWORDS:find(" " .. key .. " ", 1, true)
end

---@param value any text, a number, a boolean, or a list or a record of these
---@return string
function lua_text.literal(value)
  if type(value) ~= "table" then
    return (math.type(value) == "float" and "%.10g" or "%q"):format(value)
  end
  local items, listed, tables = {}, #value, 0
  for _, item in pairs(value) do
    tables = tables + (type(item) == "table" and 1 or 0)
  end
  local long = tables > A_FUNCTION
  for key, item in pairs(value) do
    local short = not long and (key == #items + 1 and key <= listed and "" or is_name(key) and key .. " = ")
    items[#items + 1] = (short or ("[%q] = "):format(key)) .. lua_text.literal(item)
  end
  return long and lua_text.lines(items, "") or items[1] and ("{ %s }"):format(table.concat(items, ", ")) or "{}"
end

return lua_text
