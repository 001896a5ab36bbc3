--- Errors for a game's mistakes, at the game's own line.

local FOLDER = debug.getinfo(1, "S").source:match("^.*/")
local SHOWN = 8

---@class GmmLove.check
local check = {}

---@param format string
---@param ... any
---@return any
function check.fail(format, ...)
  local level = 1
  while debug.getinfo(level + 1, "S") and debug.getinfo(level, "S").source:sub(1, #FOLDER) == FOLDER do
    level = level + 1
  end
  error("gmm: " .. format:format(...), level)
end

---@param value any
---@param what string
---@param least? number
---@param most? number
---@return number
function check.number(value, what, least, most)
  if type(value) ~= "number" or value - value ~= 0 then
    check.fail("%s must be a number, not %s", what, type(value) == "number" and tostring(value) or type(value))
  elseif least and value < least or most and value > most then
    check.fail(
      "%s must be %s, not %g",
      what,
      most and "from " .. least .. " to " .. most or "at least " .. least,
      value
    )
  end
  return value
end

---@param object any
---@param class table
function check.self(object, class)
  if getmetatable(object) ~= class then
    check.fail("call the methods of %s with a colon, not a dot", class.noun)
  end
end

--- Fails with the names that are most like the one that is missing.
---@param known table<string, any>
---@param name any
---@param noun string
---@return any
function check.member(known, name, noun)
  if type(name) ~= "string" then
    check.fail("the %s must be a name, not %s", noun, type(name))
  elseif known[name] == nil then
    local names, alike = {}, {}
    for other in pairs(known) do
      names[#names + 1], alike[other] = other, 0
      for i = 1, #name - 1 do
        alike[other] = alike[other] + (other:find(name:sub(i, i + 1), 1, true) and 1 or 0)
      end
    end
    table.sort(names, function(a, b)
      return alike[a] > alike[b] or alike[a] == alike[b] and a < b
    end)
    local some = table.concat(names, ", ", 1, math.min(#names, SHOWN)) .. (#names > SHOWN and " and more" or "")
    check.fail('there is no %s "%s"; there are %s', noun, name, names[1] and some or "none")
  end
  return known[name]
end

---@param given any
---@param types table<string, string> the type of each option
---@return table<string, any>
function check.options(given, types)
  if given ~= nil and type(given) ~= "table" then
    check.fail("the options must be a table, not %s", type(given))
  end
  for name, value in pairs(given or {}) do
    if type(value) ~= check.member(types, name, "option") then
      check.fail("%s must be a %s, not %s", name, types[name], type(value))
    end
  end
  return given or {}
end

return check
