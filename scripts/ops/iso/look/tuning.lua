--- Makes a bake's look a catalog item, so that the studio, the edits file and -D can change it.

local OPTIONS = require("ops.iso.look.options")
local catalog = require("engine.catalog")
local controls = require("engine.controls")
local option = require("engine.option")
local overlay = require("engine.overlay")
local schema = require("engine.schema")

local STYLE = schema.new(OPTIONS.style)
local LIGHT = schema.new(OPTIONS.light)
local OUTLINE = option.number(nil, { min = 0, max = 1, help = "how much darker the edges are" })
local FINISHES = {}
for _, style in ipairs(STYLE.options.style.choices) do
  FINISHES[style] = schema.new(overlay(OPTIONS[style], { outline = OUTLINE }))
end

--- What tells two looks apart, as far as controls can see.
---@param options gmm.LookOptions
---@return string
local function signature(options)
  local words = {}
  for _, group in ipairs({ LIGHT, FINISHES[options.style] }) do
    for _, name in ipairs(group.names) do
      local value = options[name]
      words[#words + 1] = type(value) ~= "table" and type(value) ~= "userdata" and tostring(value) or "?"
    end
  end
  return table.concat(words, " ")
end

--- Bakes of one style share their controls, as look.STYLE.OPTION. One whose script differs from the first's has its
--- own, as look.STYLE.MODEL.OPTION.
---@param options gmm.LookOptions whose outline is a number
---@param model string its first
---@param restyled boolean whether the style may be changed too
---@return gmm.LookOptions
---@return string name of the item
return function(options, model, restyled)
  local name, own = "look." .. options.style, signature(options)
  local first = catalog.peek("look", name)
  name = first and first.value ~= own and name .. "." .. model or name
  local item, tuned = { kind = "look", name = name, value = own }, overlay(options)
  local function offer(group, part)
    local before, read = #(item.controls or {}), controls(item, group, group:pick(options))
    for _, field in ipairs(group.names) do
      tuned[field] = read[field]
    end
    for i = before + 1, #item.controls do
      item.controls[i].part = part
    end
  end
  if restyled then
    offer(STYLE, "Look")
  end
  offer(FINISHES[tuned.style], "Look")
  offer(LIGHT, "Light")
  for style, finish in pairs(FINISHES) do -- so that a tweak outlasts a change of style
    if style ~= tuned.style then
      controls({ kind = "look", name = name }, finish, finish:pick(options))
    end
  end
  catalog.add(item)
  return tuned, name
end
