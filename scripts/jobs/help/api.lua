--- The public API as a list of entries: all that can be reached from `gmm`, and the types that those name.

local annotations = require("jobs.help.annotations")
local text = require("native.text")

---@class gmm.ApiEntry
---@field name string as it is typed, such as "gmm.iso.bake" or "Image:crop"
---@field doc string
---@field signature? string for a function
---@field params? gmm.Typed[]
---@field returns? gmm.Typed[]
---@field fields? gmm.Typed[] for a type
---@field parent? string
---@field alias? string
---@field members? gmm.ApiEntry[] for a module or a type

---@class gmm.help.api
local api = {
  modules = {}, ---@type gmm.ApiEntry[]
  types = {}, ---@type gmm.ApiEntry[]
  internal = {}, ---@type table<string, boolean> the names that are left out on purpose
  by_name = {}, ---@type table<string, gmm.ApiEntry> a type is under its own name, such as "gmm.Image"
}

local describe_class ---@type fun(class: gmm.Class)

--- The types of gmm that a type expression names.
---@param expression string
---@return gmm.ApiEntry[]
function api.types_in(expression)
  local found = {}
  for name in expression:gmatch("gmm%.%u[%w_]*") do
    if annotations.classes[name] and not annotations.classes[name].hidden and not api.by_name[name] then
      describe_class(annotations.classes[name])
    end
    found[#found + 1] = api.by_name[name]
  end
  return found
end

---@param name string
---@param definition gmm.Definition
---@param drops_first? boolean whether its first parameter is the value that it is called on
---@return gmm.ApiEntry
local function describe_function(name, definition, drops_first)
  local params, names, results =
    table.move(definition.params, drops_first and 2 or 1, #definition.params, 1, {}), {}, {}
  for i, param in ipairs(params) do
    names[i] = param.name
    api.types_in(param.type)
  end
  for i, result in ipairs(definition.returns) do
    results[i] = result.type == "Self" and (drops_first and "gmm." .. name:match("^%w+") or "gmm.Image|gmm.Set")
      or result.type
    api.types_in(result.type)
  end
  local signature = ("%s(%s)"):format(name, table.concat(names, ", "))
  api.by_name[name] = {
    name = name,
    doc = definition.doc,
    params = params,
    returns = definition.returns,
    signature = signature .. (results[1] and " -> " .. table.concat(results, ", ") or ""),
  }
  return api.by_name[name]
end

function describe_class(class)
  local entry = { name = class.name, doc = class.doc, fields = {}, members = {} }
  entry.parent, entry.alias, api.by_name[class.name] = class.parent, class.alias, entry
  table.insert(api.types, entry)
  api.types_in((class.parent or "") .. " " .. (class.alias or ""))
  for _, field in ipairs(class.fields) do
    local inner = annotations.classes[field.type:match("gmm%.%u[%w_]*")] or {}
    entry.fields[#entry.fields + 1] = not (class.members[field.name] or inner.hidden) and field or nil
    api.types_in(field.type)
  end
  for name, member in pairs(class.members) do
    local found = annotations.resolve(member)
    api.internal[class.name:sub(#"gmm." + 1) .. ":" .. name] = member.hidden or found and found.hidden
    if
      found
      and found.is_function
      and not found.hidden
      and not member.hidden
      and not name:find("^__")
      and name ~= "new"
    then
      local method = class.name:sub(#"gmm." + 1) .. ":" .. name
      table.insert(entry.members, describe_function(method, found, not found.is_method))
    end
  end
end

---@param name string
---@param definition gmm.Definition
---@param holder gmm.ApiEntry
local function describe(name, definition, holder)
  if definition.is_function then
    table.insert(holder.members, describe_function(name, definition))
  elseif definition.class and definition.class.name:find("^gmm%.%l") and not definition.class.hidden then
    local module = { name = name, doc = definition.class.doc or definition.doc, members = {} }
    table.insert(api.modules, module)
    if definition.call then
      module.members[1] = describe_function(name, definition.call, (definition.call.params[1] or {}).name == "_")
    else
      api.by_name[name] = module
    end
    for key, member in pairs(definition.class.members) do
      local found = annotations.resolve(member)
      if found and not found.hidden and not member.hidden then
        describe(name .. "." .. key, found, module)
      end
      api.internal[name .. "." .. key] = member.hidden or found and found.hidden
    end
  end
end

local root = { name = "gmm", doc = "", members = {} } ---@type gmm.ApiEntry
local parts = {} ---@type table<string, gmm.Definition>
api.modules[1], api.by_name.gmm = root, root
for name, member in pairs(annotations.classes.gmm.members) do
  parts[name] = annotations.resolve(member)
end
for _, file in ipairs(text.embedded_paths("gmm/**.lua")) do
  local name = file:sub(#"gmm/" + 1, -#".lua" - 1):gsub("/", ".")
  parts[name] = name ~= "init" and annotations.module("gmm." .. name) or nil
end
for name, definition in pairs(parts) do
  if not api.by_name["gmm." .. name] and definition.hidden ~= true then
    describe("gmm." .. name, definition, root)
  end
end
api.types_in("gmm.Builder")
table.sort(api.types, function(a, b)
  return a.name < b.name
end)

return api
