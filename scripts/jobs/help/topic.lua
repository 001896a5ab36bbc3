--- One entry of the API as text for a terminal.

local api = require("jobs.help.api")
local check = require("engine.check")
local wrap = require("jobs.help.wrap")

---@param lines string[]
---@param list gmm.Typed[]
---@param indent string
local function add_typed(lines, list, indent)
  for _, item in ipairs(list) do
    local line = ("%s%s: %s"):format(indent, item.name, item.type)
    table.insert(lines, item.doc == "" and line or wrap(line .. " -- " .. item.doc, indent .. "    "))
  end
end

---@param lines string[]
---@param entry gmm.ApiEntry
---@param indent string
local function add_fields(lines, entry, indent)
  add_typed(lines, entry.fields, indent)
  local parent = api.by_name[entry.parent]
  return parent and add_fields(lines, parent, indent)
end

--- The entry with that name, or with that as its last part if there is one such.
---@param name string
---@return gmm.ApiEntry
local function find(name)
  local exact, matches = api.by_name[name] or api.by_name["gmm." .. name], {}
  for key in pairs(exact and {} or api.by_name) do
    matches[#matches + 1] = key:match("[%w_]+$") == name and key or nil
  end
  if #matches > 1 then
    check.fail('"%s" could be %s', name, table.concat(matches, " or "))
  end
  return exact or check.member(api.by_name, matches[1] or name, "topic")
end

---@param name string such as "gmm.pack", "Image" or "lathe"
---@return string
return function(name)
  local entry = find(name)
  local lines = { entry.signature or entry.name .. (entry.alias and " = " .. entry.alias or "") }
  lines[#lines + 1] = entry.doc ~= "" and wrap("  " .. entry.doc, "  ") or nil
  for _, param in ipairs(entry.params or {}) do
    add_typed(lines, { param }, "  ")
    local options = api.by_name[param.type]
    if options and options.name:find("Options$") then
      add_fields(lines, options, "    ")
    end
  end
  if entry.fields then
    add_fields(lines, entry, "  ")
  end
  for _, member in ipairs(entry.members or {}) do
    table.insert(lines, "  " .. member.signature)
  end
  local inner = {}
  for _, module in ipairs(api.modules) do
    inner[#inner + 1] = module.name:match("^(.*)%.") == entry.name and module.name or nil
  end
  lines[#lines + 1] = inner[1] and wrap("  See also " .. table.concat(inner, ", "), "  ") or nil
  return table.concat(lines, "\n")
end
