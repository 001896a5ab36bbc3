--- Which parameters bear on a picture, as the page shows them: in titled groups.

local MATERIAL = require("ops.iso.materials.options").material
local catalog = require("engine.catalog")
local edits = require("engine.edits")
local json = require("native.json")
local overlay = require("engine.overlay")
local params = require("engine.params")
local sprites = require("engine.set")
local step = require("native.step")

---@class gmm.ControlGroup
---@field title string
---@field origin? string
---@field controls gmm.Control[]

---@class gmm.studio.controls
local controls = {}

--- A script's 3 is taken for a count, but its 0 or 1 may as well be a share. A count's slider starts at 1.
---@param name string
---@param label string
---@return gmm.Control
local function plain(name, label)
  local default = params.default(name)
  local whole = math.type(default) == "integer" and math.abs(default --[[@as integer]]) > 1
  local control = { name = name, label = label, default = default, whole = whole, least = whole and default > 0 and 1 }
  local declared = MATERIAL.options[name:match("^material%..*%.(.*)$") or ""]
  if declared then
    control.min, control.max, control.whole, control.least = declared.min, declared.max, false, false
  end
  local leader = params.leader(name)
  while leader do
    control.follows = control.follows or {}
    table.insert(control.follows, { name = leader.name, default = params.default(leader.name) })
    leader = params.leader(leader.name)
  end
  return control
end

---@param value any
---@return boolean
local function is_setting(value)
  return type(value) == "number" or type(value) == "string" or type(value) == "boolean"
end

--- Its parameters, where a variant's own value hides the model's, and then the colours of its materials.
---@param model gmm.Model
---@param variant? string|integer
---@return gmm.Control[]
local function of_model(model, variant)
  local list, own = {}, type(model.variants) == "table" and model.variants[variant] or {}
  for key, value in pairs(model.params) do
    if own[key] ~= nil and is_setting(own[key]) then
      table.insert(list, plain(("%s_%s.%s"):format(model.name, variant, key), key))
    elseif own[key] == nil and is_setting(value) then
      table.insert(list, plain(model.name .. "." .. key, key))
    end
  end
  for material in pairs(model.drawn_with[variant or 1] or {}) do
    local name = ("material.%s.color"):format(material)
    if pcall(params.default, name) then -- a bare colour has no name
      table.insert(list, plain(name, material))
      list[#list].part = "Colours, for all models"
    end
  end
  return list
end

--- What went into the item, if the image is one that it made.
---@param item gmm.CatalogItem
---@param image gmm.Image
---@return boolean made
---@return gmm.Image? source
local function made_by(item, image)
  local source = item.source --[[@as any]]
  if item.value == image then
    return true, source
  end
  for name, entry in next, sprites.is_set(item.value) and item.value.entries or {} do
    if entry.image == image then
      return true, sprites.is_set(source) and source:get(name) or step.is_image(source) and source or nil
    end
  end
  return false
end

--- Those of the item, of what made its picture, and of the picture's model.
---@param item gmm.CatalogItem
---@param image? gmm.Image
---@param meta table<string, any>
---@return gmm.ControlGroup[]
function controls.of(item, image, meta)
  local groups, listed, items, formers = json.array({}), {}, catalog.tweakable(), {}
  for _, other in ipairs(items) do
    formers[other.former ~= other.name and other.former or ""] = true
  end
  local function add(owner, list)
    if list and list[1] and not listed[owner.name] and #groups < 32 then
      listed[owner.name] = true
      for i, control in ipairs(list) do
        if i == 1 or control.part ~= list[i - 1].part then
          local title = control.part or owner.name
          table.insert(groups, { title = title, origin = i == 1 and owner.origin or nil, controls = {} })
        end
        table.insert(groups[#groups].controls, overlay(control, { alone = formers[owner.name] }))
      end
    end
  end
  add(item, item.controls)
  for i = #items, 1, -1 do
    -- A scene's view may be the very picture of a render, whose tweaks it does not take.
    if image and item.kind ~= "scene" then
      local made, source = made_by(items[i], image)
      if made then
        add(items[i], items[i].controls)
        image = source
      end
    end
  end
  for _, part in ipairs(item.parts or {}) do
    add(part, part.controls)
  end
  local model = meta.model and catalog.peek("model", meta.model)
  if model then
    add(model, of_model(model.model, meta.variant))
  end
  local look = meta.look and catalog.peek("look", meta.look)
  if look then
    add(look, look.controls)
  end
  return groups
end

--- The stored tweaks that go by an earlier name, each with the parameters that it reaches.
---@return table<string, { names: string[], in_use: boolean }>
function controls.renamed()
  local renamed, tweaks = {}, edits.section("tweaks")
  for _, item in ipairs(catalog.tweakable()) do
    for _, control in ipairs(item.controls) do
      local former = control.former
      if former and tweaks[former] and params.peek(former, control, true) ~= nil then
        local in_use = select(2, pcall(params.default, former)) == control.default
        renamed[former] = renamed[former] or { names = {}, in_use = in_use }
        table.insert(renamed[former].names, control.name)
      end
    end
  end
  return renamed
end

--- The parameters that belong to no item: the pipeline's own, and the materials'.
---@return gmm.Control[] own
---@return gmm.Control[] materials
function controls.loose()
  local owned, own, materials = {}, json.array({}), json.array({})
  for _, item in ipairs(catalog.list()) do
    owned[item.name] = item.kind ~= "output" and item.kind ~= "scene" or owned[item.name]
    for _, control in ipairs(item.controls or {}) do
      owned[control.name] = true
    end
    local variants = item.model and item.model.variants --[[@as any]]
    for variant in pairs(type(variants) == "table" and variants or {}) do
      owned[item.name .. "_" .. variant] = true
    end
  end
  for _, name in ipairs(params.names()) do
    local material = name:match("^material%.(.*)$")
    if material then
      table.insert(materials, plain(name, material))
    elseif not owned[name:find(".", 1, true) and name or ""] and not owned[name:match("^(.*)%.") or ""] then
      table.insert(own, plain(name, name))
    end
  end
  return own, materials
end

return controls
