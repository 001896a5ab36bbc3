--- Reads the annotations of gmm's own Lua. The formatter keeps every definition's first line in one shape, so lines
--- are enough. A comment that starts with "Internal" keeps its subject out of the reference; within a class, the
--- fields after it.

local text = require("native.text")

---@class gmm.Typed
---@field name string with "?" if it may be left out
---@field type string
---@field doc string

--- A function, a table, or a name for something defined elsewhere.
---@class gmm.Definition
---@field doc string
---@field params gmm.Typed[]
---@field returns gmm.Typed[]
---@field hidden? boolean
---@field class? gmm.Class
---@field type? string as annotated
---@field expression? string what it was assigned
---@field source gmm.Source
---@field is_function? boolean
---@field is_method? boolean written with a colon
---@field call? gmm.Definition what calling the table runs

---@class gmm.Class
---@field name string
---@field doc string
---@field parent? string
---@field hidden? boolean
---@field fields gmm.Typed[]
---@field members table<string, gmm.Definition>
---@field alias? string the type that an alias stands for

---@class gmm.Source
---@field locals table<string, gmm.Definition>
---@field result? gmm.Definition

---@class gmm.help.annotations
local annotations = {}

local classes = {} ---@type table<string, gmm.Class>
local sources = {} ---@type table<string, gmm.Source>

--- Splits "table<a, b>|nil the rest" after the type.
---@param line string
---@return string type
---@return string rest
local function split_type(line)
  local depth, returning = 0, false
  for at, char in line:gmatch("()(.)") do
    depth = depth + (char:find("[<({%[]") and 1 or char:find("[>)}%]]") and -1 or 0)
    if char == " " and depth == 0 then
      local before = line:sub(at - 1, at - 1)
      returning = returning or before == ":"
      if before ~= ":" and not (returning and before == ",") then
        return line:sub(1, at - 1), line:sub(at + 1)
      end
    end
  end
  return line, ""
end

---@param line string "NAME TYPE DOC"
---@return gmm.Typed
local function typed(line)
  local name, rest = line:match("^(%S+) ?(.*)$")
  local kind, doc = split_type(rest)
  return { name = name, type = kind, doc = doc }
end

---@param name string
---@return gmm.Class
local function class_named(name)
  classes[name] = classes[name] or { name = name, doc = "", fields = {}, members = {} }
  return classes[name]
end

--- Adds one comment line to the definition that it stands above.
---@param block gmm.Definition
---@param comment string
local function annotate(block, comment)
  local tag, rest = comment:match("^@(%a+) ?(.*)$")
  if not tag then
    block.hidden = block.hidden or comment:find("^ Internal[.:]") ~= nil
    block.doc = block.doc .. (block.doc == "" and "" or " ") .. comment:gsub("^ ", "")
  elseif tag == "param" then
    table.insert(block.params, typed(rest))
  elseif tag == "return" then
    table.insert(block.returns, typed("- " .. rest))
  elseif tag == "type" then
    block.type = rest
  elseif tag == "private" then
    block.hidden = true
  elseif tag == "field" and block.class and not (block.hidden or rest:find("^private ") or rest:find("^package ")) then
    table.insert(block.class.fields, typed(rest))
  elseif tag == "class" or tag == "alias" then
    local class = class_named(rest:match("^[%w_.]+"))
    class.doc = block.doc ~= "" and block.doc or class.doc
    class.hidden = class.hidden or block.hidden
    class.parent = tag == "class" and rest:match("^[%w_.]+: ?([%w_.]+)") or class.parent
    class.alias = tag == "alias" and rest:match("^%S+ (.*)") or nil
    block.class, block.doc = tag == "class" and class or nil, ""
  end
end

---@param source gmm.Source
---@return gmm.Definition
local function new_block(source)
  return { doc = "", params = {}, returns = {}, source = source }
end

--- Records the definition that starts on this line.
---@param block gmm.Definition
---@param line string
---@return gmm.Class? open the class whose table the line opens and does not close
local function define(block, line)
  local source = block.source
  local owner, separator, name = line:match("^function ([%w_.]+)([.:])([%w_]+)%(")
  block.is_function = line:find("^%l* ?function[ (]") ~= nil
  if not owner then
    owner, name, block.expression = line:match("^([%w_.]+)%.([%w_]+) = (.*)")
  end
  if owner then
    local holder = source.locals[owner]
    local class = holder and holder.class or class_named("gmm." .. owner:match("[%w_]+$"))
    block.is_method, class.members[name] = separator == ":", block
  elseif line:find("^return ") then
    source.result, block.class = block, line:find("^return {") and { name = "gmm.module", members = {} } or nil
    block.expression = not (block.is_function or block.class) and line:sub(#"return " + 1) or nil
  elseif line:find("^local ") then
    source.locals[line:match("^local function ([%w_]+)") or line:match("^local ([%w_]+)")] = block
    block.expression = not block.class and line:match("^local [%w_]+ = (.*)") or nil
  end
  for key, value in (block.class and line:match("{ (.*) }$") or ""):gmatch("([%w_]+) = ([^,]+)") do
    block.class.members[key] = new_block(source)
    block.class.members[key].expression = value
  end
  return line:find("{$") and block.class or nil
end

---@param code string
---@return gmm.Source
local function parse(code)
  local source = { locals = {} } ---@type gmm.Source
  local block, open = new_block(source), nil
  for line in code:gmatch("([^\n]*)\n") do
    local comment = line:match(open and "^ *%-%-%-(.*)" or "^%-%-%-(.*)")
    if comment then
      annotate(block, comment)
    else
      local key, value = line:match("^  ([%w_]+) = (.-),?$")
      if open and key then
        block.expression, open.members[key] = value, block
      elseif line:find("^%S") then
        open = define(block, line)
      end
      block = new_block(source)
    end
  end
  return source
end

--- Follows names to the function or table that they stand for; the nearest comment on the way wins.
---@param definition? gmm.Definition
---@return gmm.Definition?
function annotations.resolve(definition)
  if not definition or not definition.expression then
    return definition
  end
  local expression = definition.expression:gsub("^step%.keep_line%(", ""):gsub("^setmetatable%(", "")
  expression = expression:gsub('^publish%("[%w_.]+", ', ""):gsub('^questions%.declare%("[%w_.]+", ', "")
  expression = expression:gsub("^questions%.main_only%(", "")
  local wrapped = definition.source.locals[expression:match("%(([%w_]+)%)$")]
  expression = wrapped and wrapped.is_function and expression:match("%(([%w_]+)%)$") or expression
  local module, fields = expression:match('^require%("([%w_.]+)"%)([%w_.]*)')
  local first, rest = expression:match("^([%a_][%w_]*)([%w_.]*)")
  local found = module and (sources[module] or {}).result or definition.source.locals[first] ---@type gmm.Definition?
  for name in (fields or rest or ""):gmatch("[^.]+") do
    local class = (annotations.resolve(found) or {}).class
    found = class and class.members[name]
  end
  found = found ~= definition and annotations.resolve(found) or nil
  if not found or expression:find("^[%w_.]+%(") and not module then -- made by a call: its own comment is all there is
    local maker = found and found.returns[1]
    local params = maker and (definition.type or maker.type):match("^fun(%b())")
    definition.is_function = params ~= nil or expression:find("^function%(") ~= nil
    for name, kind in (params and not definition.params[1] and params or ""):gmatch("([%w_?]+): ([^,)]+)") do
      table.insert(definition.params, { name = name, type = kind, doc = "" })
    end
    local result = maker and params and (definition.type or maker.type):match("^fun%b(): (.+)")
    definition.returns[1] = definition.returns[1] or result and { name = "-", type = result, doc = "" } or nil
    return definition
  end
  found.call = found.call or annotations.resolve(definition.source.locals[expression:match("__call = ([%w_]+)")])
  return definition.doc == "" and found or setmetatable({ doc = definition.doc }, { __index = found })
end

---@param name string such as "gmm.iso"
---@return gmm.Definition?
function annotations.module(name)
  return annotations.resolve((sources[name] or {}).result)
end

annotations.classes = classes

for _, file in ipairs(text.embedded_paths("{engine,gmm,ops,types}/**.lua")) do
  local name = file:gsub("^types/", "native/"):gsub("%.lua$", ""):gsub("/init$", ""):gsub("/", ".")
  sources[name] = parse(text.embedded(file))
end
parse(require("jobs.help.option_types")())

return annotations
