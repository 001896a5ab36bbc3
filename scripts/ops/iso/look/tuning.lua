--- Makes a bake's look a catalog item, so that the studio, the edits file and -D can change it.

local OPTIONS = require("ops.iso.look.options")
local catalog = require("engine.catalog")
local controls = require("engine.controls")
local option = require("engine.option")
local outputs = require("engine.outputs")
local overlay = require("engine.overlay")
local schema = require("engine.schema")

local STYLE = schema.new(OPTIONS.style)
local LIGHT = schema.new(OPTIONS.light)
local OUTLINE = option.number(nil, { min = 0, max = 1, help = "how much darker the edges are" })
local OWN, FINISHES = { hd = schema.new(OPTIONS.hd), pixel = schema.new(OPTIONS.pixel) }, {}
for _, style in ipairs(STYLE.options.style.choices) do
  FINISHES[style] = schema.new(overlay(OPTIONS[style], { outline = OUTLINE }))
end

--- What `outline = true` is in each style.
local OUTLINES = { plain = 0.3, hd = 0.7, pixel = 1 }

local tuning = {}

---@param outline boolean|number|nil
---@param style string
---@return number?
function tuning.outline(outline, style)
  return outline == true and OUTLINES[style] or outline == false and 0 or outline --[[@as number?]]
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
--- own, named after its model and any rig. One that was put off is never the first, since --only may pass over it.
---@param options gmm.LookOptions
---@param model string
---@param own string its signature
---@return string
local function name_of(options, model, own)
  local name = "look." .. options.style
  local first = catalog.peek("look", name)
  if first and first.value == own or not (first or outputs.all_declared) then
    return name
  end
  return name .. "." .. model .. (options.light == LIGHT.options.light.default and "" or "." .. options.light)
end

---@param options gmm.LookOptions
---@param model string its first
---@param restyled boolean whether the style may be changed too
---@return gmm.LookOptions
---@return string name of the item
function tuning.apply(options, model, restyled)
  local own = signature(options)
  local name = name_of(options, model, own)
  local item, tuned = { kind = "look", name = name, value = own }, overlay(options)
  local function offer(group, part)
    local before, read = #(item.controls or {}), controls(item, group, group:pick(tuned))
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
  for style, others in pairs(OWN) do -- so that a tweak outlasts a change of style
    if style ~= tuned.style then
      controls({ kind = "look", name = name }, others, others:pick(options))
    end
  end
  tuned.outline = tuning.outline(options.outline, tuned.style)
  offer(FINISHES[tuned.style], "Look")
  offer(LIGHT, "Light")
  catalog.add(item)
  return tuned, name
end

return tuning
