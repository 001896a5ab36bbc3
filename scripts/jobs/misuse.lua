--- Words one of Lua's own errors inside the library as what was wrong with the call. The arguments are held against
--- their annotations only once something has failed, so right calls pay nothing.

local classes = require("jobs.help.annotations").classes
local text = require("native.text")

local MAX_DEPTH, MAX_ITEMS = 8, 2000
local PLAIN = {
  boolean = "true or false",
  ["function"] = "a function",
  integer = "a whole number",
  number = "a number",
  string = "a string",
  table = "a table",
}
--- Their annotations cannot say how long they are.
local TUPLES = {
  ["gmm.Vec3"] = { words = "{ x, y, z }", fields = { "number", "number", "number" } },
  ["gmm.Transform"] = { words = "a transform", fields = { "gmm.Vec3", "gmm.Vec3", "gmm.Vec3", "gmm.Vec3" } },
}
local OPAQUE = { ["function"] = PLAIN["function"], table = PLAIN.table, userdata = "an image" }

--- Splits where a sign stands outside all brackets.
---@param kind string
---@param sign string
---@return string[]
local function split(kind, sign)
  local parts, depth, start = {}, 0, 1
  for at, char in (kind .. sign):gmatch("()(.)") do
    depth = depth + (char:find("[<({%[]") and 1 or char:find("[>)}%]]") and -1 or 0)
    if char == sign and depth == 0 then
      parts[#parts + 1], start = kind:sub(start, at - 1):match("^ *(.-) *$"), at + 1
    end
  end
  return parts
end

---@param value any
---@return string
local function describe(value)
  local kind = type(value)
  if kind == "string" then
    return #value < 40 and utf8.len(value) and not value:find("%c") and '"' .. value .. '"' or "a string"
  end
  return value ~= value and "NaN" or OPAQUE[kind] or tostring(value)
end

--- Whether a value has most of a class's methods, as some are added on first use; nil if the class has none.
---@param value any
---@param class gmm.Class
---@return boolean?
local function has_methods(value, class)
  local balance
  for name, member in pairs(class.members) do
    if member.is_method then
      balance = (balance or 0) + (type(value) == "table" and value[name] and 1 or -1)
    end
  end
  return balance and (balance > 0 or type(value) == "userdata" and class.name:find("^gmm%.native") ~= nil)
end

--- One type for each of a table's first keys.
---@param value any
---@param kind string
---@return table<any, string>
local function each(value, kind)
  local fields, count = {}, 0
  for key in pairs(type(value) == "table" and value or {}) do
    count = count + 1
    fields[key] = count <= MAX_ITEMS and kind or nil
  end
  return fields
end

--- What a type is: the words for it, whether a value is one at a glance, and the types of what it holds.
---@param kind string with no "|"
---@param value any
---@return string wanted
---@return boolean fits
---@return table<any, string>? fields by key
local function inspect(kind, value)
  local class, is_table = classes[kind], type(value) == "table"
  if kind:find("^fun%(") then
    return PLAIN["function"], type(value) == "function"
  elseif kind:find("%[%]$") then
    return "a list", is_table and (next(value) == nil or #value > 0), each(value, kind:sub(1, -3))
  elseif kind:find("^table<") then
    return PLAIN.table, is_table, each(value, split(kind:sub(#"table<" + 1, -2), ",")[2])
  elseif kind == "integer" or kind == "number" then
    local is_number = type(value) == "number" and value == value
    return PLAIN[kind], is_number and (kind == "number" or math.tointeger(value) ~= nil)
  elseif PLAIN[kind] then
    return PLAIN[kind], type(value) == kind
  elseif kind:find('^"') or kind == "true" or kind == "false" or kind == "nil" then
    return kind, describe(value) == kind
  elseif kind == "gmm.Image" then
    return "an image", type(value) == "userdata"
  elseif class and has_methods(value, class) ~= nil then
    return "a " .. kind, has_methods(value, class) == true
  elseif TUPLES[kind] then
    return TUPLES[kind].words, is_table, TUPLES[kind].fields
  elseif not (class or kind:find("^{")) then
    return kind, true
  end
  local fields = {}
  for _, field in ipairs(class and {} or split(kind:sub(2, -2), ",")) do
    local name, optional, inner = field:match("^%[?([%w_]+)%]?(%??): (.*)")
    fields[math.tointeger(tonumber(name)) or name or ""] = name and name ~= "string" and inner .. optional or nil
  end
  while class do
    for _, field in ipairs(class.fields) do
      local name, optional = field.name:match("^%[?([%w_]+)%]?(%??)$")
      fields[math.tointeger(tonumber(name)) or name or ""] = name and name ~= "string" and field.type .. optional or nil
    end
    class = classes[class.parent or ""]
  end
  return PLAIN.table, is_table, fields
end

--- The first place where a value is not of its type.
---@param value any
---@param kind string
---@param name string
---@param depth integer
---@param complete boolean whether a missing field counts; the library fills many in
---@return string?
local function mismatch(value, kind, name, depth, complete)
  if depth > MAX_DEPTH or value == nil and (kind:find("%?$") or depth > 0 and not complete) then
    return nil
  end
  local wanted, deeper, choices = {}, nil, split(kind:gsub("%?$", ""), "|")
  for _, choice in ipairs(choices) do
    local within = not TUPLES[choice] and (classes[choice] or {}).alias or choice:find("^%b()$") and choice:sub(2, -2)
    if within then
      local more = split(within, "|")
      table.move(more, 1, #more, #choices + 1, choices)
    else
      local words, fits, fields = inspect(choice, value)
      local problem
      for key, inner in pairs(fits and fields or {}) do
        local label = (math.type(key) and "%s[%d]" or "%s.%s"):format(name, key)
        problem = problem or mismatch(value[key], inner, label, depth + 1, complete)
      end
      if fits and not problem then
        return nil
      end
      deeper, wanted[#wanted + 1] = deeper or problem, words
    end
  end
  return deeper or ("%s must be %s, not %s"):format(name, table.concat(wanted, " or "), describe(value))
end

--- The name and parameters of the function that starts on a line, if it is annotated.
---@param file string
---@param line integer
---@return string? name
---@return { [1]: string, [2]: string }[] parameters names and types
local function signature(file, line)
  local parameters, number = {}, 0
  for code in text.embedded(file):gmatch("([^\n]*)\n") do
    number = number + 1
    local name, optional, rest = code:match("^ *%-%-%-@param ([%w_]+)(%??) (.*)")
    if number == line then
      local owner = code:match("^function ([%w_]+):")
      if owner and classes["gmm." .. owner] then
        table.insert(parameters, 1, { "self", "gmm." .. owner })
      end
      return code:match("function ([%w_.:]+)%("), parameters
    elseif name then
      table.insert(parameters, { name, split(rest, " ")[1] .. optional })
    elseif not code:find("^ *%-%-%-") then
      parameters = {}
    end
  end
  return nil, {}
end

---@param message string
---@param calls { [1]: string, [2]: integer, [3]: table<string, any> }[] file, line and arguments, innermost first
---@return string
return function(message, calls)
  local outermost
  for _, complete in ipairs({ false, true }) do
    for i = #calls, 1, -1 do
      local name, parameters = signature(calls[i][1], calls[i][2])
      outermost = outermost or name
      for _, parameter in ipairs(name and parameters or {}) do
        local problem = mismatch(calls[i][3][parameter[1]], parameter[2], parameter[1], 0, complete)
        if problem then
          return ("in %s, %s%s"):format(name, problem, problem:find("^self ") and '; call it with ":"' or "")
        end
      end
    end
  end
  local wanted, given = message:match("bad argument .*%((%a+) expected, got (.*)%)$")
  if wanted then
    return ("expected a %s, not %s"):format(wanted, given == "gmm.Handle" and "an image" or given)
  elseif message:find("stack overflow") then
    return "a table holds itself, or a function calls itself without end"
  end
  return outermost and ("%s cannot work with what it was given (%s)"):format(outermost, message) or message
end
