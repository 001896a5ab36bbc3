--- Completes the name before the cursor. It follows fields, and calls nothing that was typed: what a call returns, and
--- the options that it takes, come from the API's annotations.

local names = require("jobs.repl.names")

---@param scope table
---@param dotted string such as "gmm.iso"
---@return any value
---@return any holder
local function follow(scope, dotted)
  local value, holder = scope, nil
  for name in dotted:gmatch("[^.:]+") do
    value, holder = value[name], value
  end
  return value, holder
end

--- The API's entry for the function that the text ends in, which may be a method of what an earlier call returns.
---@param scope table
---@param code string
---@return gmm.ApiEntry?
local function callee(scope, code)
  local api = require("jobs.help.api")
  local earlier, method = code:match("^(.*[%w_])%b():([%w_]+)$")
  if earlier then
    local result = (callee(scope, earlier) or { returns = {} }).returns[1]
    local class = result and api.types_in(result.type)[1]
    return class and api.by_name[class.name:sub(#"gmm." + 1) .. ":" .. method]
  end
  local dotted = code:match("[%w_.:]*$")
  if dotted:find("^m:") and scope.m == nil then
    return api.by_name["Builder" .. dotted:sub(2)]
  end
  local value, holder = follow(scope, dotted)
  return names.entry(value, { holder })
end

---@param entry gmm.ApiEntry?
---@param found table<string, boolean>
---@param methods? boolean its methods, and not its fields
local function add_members(entry, found, methods)
  for _, member in ipairs(entry and (methods and entry.members or entry.fields) or {}) do
    found[member.name:match("([%w_]+)%??$") or ""] = true
  end
  found[""] = nil
  return entry and entry.parent and add_members(require("jobs.help.api").by_name[entry.parent], found, methods)
end

--- The options of the call whose table is open at the end of the code, if one is.
---@param scope table
---@param code string
---@return table<string, boolean>?
local function options_at(scope, code)
  local open = {}
  for at, char in code:gmatch("()([(){}])") do
    if char == "(" or char == "{" then
      table.insert(open, { at = at, char = char })
    else
      table.remove(open)
    end
  end
  local call, found = open[#open - 1], {}
  if not call or call.char .. open[#open].char ~= "({" or not code:find("[{,]%s*$") then
    return nil
  end
  local params = (callee(scope, code:sub(1, call.at - 1)) or {}).params or {}
  local _, earlier = code:sub(call.at + 1, open[#open].at - 1):gsub("%b()", ""):gsub("%b{}", ""):gsub(",", "")
  local kind = params[earlier + 1] and params[earlier + 1].type or ""
  for _, class in ipairs(require("jobs.help.api").types_in(kind)) do
    add_members(#class.members == 0 and class or nil, found)
  end
  for name in kind:gmatch("[{,] ([%w_]+)%??:") do
    found[name] = true
  end
  return next(found) and found
end

---@param scope table
---@param before string the code before the word
---@return table<string, boolean>
local function candidates(scope, before)
  local call, separator = before:match("^(.*[%w_])%b()([.:])$")
  local dotted, found = before:match("[%w_.:]*$"):gsub("^.*%.%.", ""), {}
  if call then
    local result = (callee(scope, call) or { returns = {} }).returns[1]
    add_members(result and require("jobs.help.api").types_in(result.type)[1], found, separator == ":")
  elseif dotted == "m:" and scope.m == nil then
    add_members(require("jobs.help.api").by_name["gmm.Builder"], found, true)
  elseif dotted == "" then
    return options_at(scope, before) or names.held(scope)
  elseif not dotted:find("^[.:]") then
    local holder = follow(scope, dotted)
    for name in pairs(names.held(holder)) do
      found[name] = not dotted:find(":$") or type(holder[name]) == "function" or nil
    end
  end
  return found
end

---@param scope table
---@param typed string
---@return { insert: string?, list: string? }
return function(scope, typed)
  local shelf, start = typed:match('([%w_]+)%["([^"]*)$')
  start = start or typed:match("[%w_]*$")
  local matches = {}
  for name in pairs(shelf and names.held(scope[shelf]) or candidates(scope, typed:sub(1, #typed - #start))) do
    matches[#matches + 1] = name:sub(1, #start) == start and (shelf or name:find("^[%a_][%w_]*$")) and name or nil
  end
  if #matches == 0 then
    return {}
  end
  local first, last, shared = matches[1], matches[#matches], #start
  while shared < #first and first:byte(shared + 1) == last:byte(shared + 1) do
    shared = shared + 1
  end
  shared = shared < #first and utf8.offset(first, 0, shared + 1) - 1 or shared -- whole characters only
  return { insert = first:sub(#start + 1, shared), list = #matches > 1 and table.concat(matches, "  ") or nil }
end
