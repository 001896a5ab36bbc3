--- Materials and patterns, by name or written in place.

local OPTIONS = require("ops.iso.materials.options")
local check = require("engine.check")
local image = require("ops.image")
local native = require("native.material")
local native_worker = require("native.worker")
local overlay = require("engine.overlay")
local params = require("engine.params")
local questions = require("engine.questions")
local step = require("native.step")
local stock = require("ops.iso.materials.stock")

--- A name, a colour such as "#a57a45", or the material itself.
---@alias gmm.MaterialLike string|gmm.Color|gmm.Material

---@class gmm.ResolvedMaterial
---@field fields gmm.Material
---@field pattern gmm.Pattern
---@field texture? gmm.Image
---@field tile? gmm.Image
---@field maps? table<string, gmm.Map> by their fields' names, with images for textures

local TWEAKABLE =
  { "color", "tone", "specular", "emissive", "bump", "translucency", "grime", "metal", "roughness", "transmission" }
local MAPS = { "glow", "clear_map", "normal_map", "occlusion_map", "roughness_map", "metal_map", "thickness_map" }
local MAX_ANCESTORS = 32

--- Every stock colour comes in these too, as NAME_dark and NAME_light.
local KIN = { dark = 0.76, light = 1.2 }

---@class gmm.iso.materials
local materials = {}

local named = { material = {}, pattern = overlay(stock.patterns) } ---@type table<string, table<string, table>>
local defined_at = {} ---@type table<string, string>
local replaced = {} ---@type table<string, table[]> the stock definition, if there was one
local resolved = {} ---@type table<any, gmm.ResolvedMaterial>
local ancestors = { material = {}, pattern = {} } ---@type table<string, table<string, table>> flattened, by name
---@type table<function, table<integer, gmm.Image>> by painter and resolution
local tiles = setmetatable({}, { __mode = "k" })
local ask_ancestor, ask_material = {}, nil ---@type table<string, function>, any

for name, material in pairs(stock.materials) do
  named.material[name] = material
  for kin, tone in pairs(KIN) do
    named.material[name .. "_" .. kin] = { from = name, tone = tone }
  end
end

--- For flattened fields: each one's value with no tweak at all, and the nearest parameter that bears on it.
---@type table<table, table<string, { default: gmm.Setting, name: string }>>
local lineages = setmetatable({}, { __mode = "k" })

--- A named material's values are parameters: material.NAME.FIELD. One that is inherited follows its ancestor's tweak
--- until it has its own, which that tweak must then not cancel.
---@param name string?
---@param fields table
---@param own table what it does not inherit
---@param inherited table
local function apply_tweaks(name, fields, own, inherited)
  local lineage, before = {}, lineages[inherited] or {}
  for _, field in ipairs(TWEAKABLE) do
    local value, leader = fields[field], own[field == "tone" and "color" or field] == nil and before[field] or nil
    local default = leader and (field == "tone" and leader.default * (own.tone or 1) or leader.default) or value
    if name and value ~= nil and type(value) ~= "table" then
      lineage[field] = { default = default, name = ("material.%s.%s"):format(name, field) }
      params.follow(lineage[field].name, leader and { name = leader.name, value = value })
      fields[field] = params.declare(lineage[field].name, default)
    elseif leader then
      lineage[field] = { default = default, name = leader.name }
    end
  end
  lineages[fields] = lineage
end

---@param given any
---@return boolean
function materials.is_color(given)
  local kind = type(given)
  return kind == "number" or kind == "string" and given:sub(1, 1) == "#" or kind == "table" and given[1] ~= nil
end

--- A material or pattern with what it inherits filled in.
---@param noun "material"|"pattern"
---@param given any
---@param depth integer
---@return table
local function flatten(noun, given, depth)
  local shared = type(given) == "string" and (depth > 0 or noun == "pattern") -- resolve changes the material itself
  if depth > MAX_ANCESTORS then
    check.fail("a %s is made from itself", noun)
  elseif shared and questions.must_ask() and not materials.is_color(given) then
    local fields, painter, painted = ask_ancestor[noun](given)
    if painter then
      tiles[painter] = painted
    end
    return fields
  elseif shared and ancestors[noun][given] then
    return ancestors[noun][given]
  elseif noun == "material" and materials.is_color(given) then
    return { color = given }
  elseif step.is_image(given) then
    check.fail("an image is not a %s; give the material { texture = image }", noun)
  end
  local names = OPTIONS[noun].names
  local own = check.options(type(given) == "table" and given or check.member(named[noun], given, noun), names)
  local fields, inherited = {}, own.from and flatten(noun, own.from, depth + 1) or {}
  local tone = own.color and 1 or inherited.tone or 1
  for i = 1, #names do
    local name = names[i]
    local value = own[name]
    if value == nil or name == "from" then
      value = inherited[name]
    end
    if value ~= nil then
      fields[name] = value
    end
  end
  if noun == "material" then
    fields.ramp = own.ramp or not (own.color or own.tone) and fields.ramp or nil -- another colour needs its own
    fields.tone = tone * OPTIONS.material.options.tone.check(own.tone or 1, "tone")
    if (type(given) == "string" or depth > 0) and not native_worker.is_worker then
      apply_tweaks(type(given) == "string" and given or nil, fields, own, inherited)
    end
  end
  if shared then
    ancestors[noun][given] = fields
  end
  return fields
end

---@param pattern gmm.Pattern
---@return gmm.Image
local function paint_tile(pattern)
  local size = pattern.resolution --[[@as integer]]
  local painted = tiles[pattern.paint] or {}
  tiles[pattern.paint] = painted
  if native_worker.is_worker and not painted[size] then
    native_worker.decline("it is the first to use a painted pattern") -- which is painted once, for all models
  end
  painted[size] = painted[size]
    or image.new(size, size, function(x, y)
      local tone, height = pattern.paint((x + 0.5) / size, 1 - (y + 0.5) / size)
      tone = check.number(tone, "a pattern's tone", 0, 2)
      return tone * 127, check.number(height or tone / 2, "a pattern's height", 0, 1) * 255, 0
    end)
  return painted[size]
end

---@param given any
---@param name string
---@return gmm.Image?
function materials.image(given, name)
  if given and type(given) ~= "string" and not step.is_image(given) then
    check.fail("%s must be a file name or an image, not %s", name, type(given))
  end
  return type(given) == "string" and image.load(given) or given or nil
end

---@param fields gmm.Material
---@return table<string, gmm.Map>?
local function maps_of(fields)
  local maps, data = nil, {}
  for i = 1, #MAPS do
    local name = MAPS[i]
    local given = fields[name]
    if given then
      local plain = type(given) ~= "table"
      local map = OPTIONS.map:read(plain and overlay(OPTIONS.map:pick(fields), { texture = given }) or given)
      local picture = materials.image(map.texture, name)
      if picture and name ~= "glow" then -- metal and roughness are read at once if they share a picture
        data[picture] = data[picture] or native.texture(picture, "data")
      end
      map.texture = picture and (name == "glow" and native.texture(picture, "opaque") or data[picture])
      maps = maps or {}
      maps[name] = map
    end
  end
  return maps
end

local settled = setmetatable({}, { __mode = "k" }) ---@type table<table, gmm.Pattern>

--- A flattened pattern, checked and with its defaults. A named one is shared, so this is done once.
---@param flat table
---@return gmm.Pattern
local function settle(flat)
  if settled[flat] then
    return settled[flat]
  end
  local pattern = OPTIONS.pattern:read(flat)
  if pattern.paint then
    pattern.kind = "tile"
  elseif pattern.kind == "tile" then
    check.fail('a pattern of the kind "tile" needs a paint function')
  end
  local along, up = table.unpack(type(pattern.size) == "table" and pattern.size or { pattern.size, pattern.size })
  if up < 0.001 or along < 0.001 and not (along == 0 and (pattern.kind == "cells" or pattern.kind == "ridges")) then
    check.fail("a pattern's size must be at least 0.001")
  end
  settled[flat] = pattern
  return pattern
end

---@param given gmm.MaterialLike
---@return gmm.ResolvedMaterial
function materials.resolve(given)
  local asks = questions.must_ask()
  if asks and type(given) == "string" and not materials.is_color(given) then
    return (ask_material(given))
  end
  local known = resolved[given] -- a worker keeps colours from job to job, but a project may replace their pattern
  if known and (not asks or known.pattern == settle(flatten("pattern", "plain", 0))) then
    return known
  end
  local fields = flatten("material", given, 0)
  local tone = fields.tone or 1 -- the product of its ancestors', which may pass the limit on each
  fields.tone = nil
  fields = OPTIONS.material:read(fields)
  local pattern = settle(flatten("pattern", fields.pattern or "plain", 0))
  local r, g, b, alpha = check.color(fields.color)
  if alpha < 255 then
    check.fail(
      "a material's colour must be opaque: a sprite holds one surface at each pixel. In HD, give it an opacity"
    )
  end
  fields.roughness = fields.roughness or (0.9 - 0.75 * math.sqrt(fields.specular))
  fields.color = { math.min(r * tone, 255), math.min(g * tone, 255), math.min(b * tone, 255) }
  local material = {
    fields = fields,
    pattern = pattern,
    texture = materials.image(fields.texture, "texture"),
    maps = maps_of(fields),
    tile = pattern.paint and paint_tile(pattern),
  }
  resolved[given] = type(given) == "string" and material or nil -- a table may be changed and used again
  return material
end

--- A material as the bytes that a mesh holds.
---@param material gmm.ResolvedMaterial
---@param seed integer unless it has its own
---@param number_of fun(image: gmm.Image?): integer among the model's images
---@return string
function materials.pack(material, seed, number_of)
  local texture, tile, maps = number_of(material.texture), number_of(material.tile), {}
  for name, map in pairs(material.maps or maps) do
    maps[name] = overlay(map, {
      texture = number_of(map.texture --[[@as gmm.Image?]]),
    })
  end
  return native.pack(material.fields, material.pattern, material.fields.seed or seed, texture, tile, maps)
end

-- A worker knows only the stock, untweaked. It goes on with clay for the rest, to find all the names in one run.
ask_material = questions.declare("material", materials.resolve, {
  guess = function()
    return materials.resolve("clay")
  end,
})
for noun in pairs(named) do
  ask_ancestor[noun] = questions.declare("ancestor " .. noun, function(name)
    local fields = flatten(noun, name, 1)
    local painter = fields.paint or type(fields.pattern) == "table" and fields.pattern.paint
    if painter then
      return fields, painter, tiles[painter]
    end
    return fields
  end, {
    guess = function()
      return {}
    end,
  })
end

--- Names materials or patterns for every model. A project may replace a stock one, once.
---@param noun "material"|"pattern"
---@param definitions table<string, table>
function materials.define(noun, definitions)
  if native_worker.is_worker then
    native_worker.decline("it names a " .. noun)
  end
  local origin = step.origin()
  for name, definition in pairs(check.type(definitions, "the " .. noun .. "s", "table")) do
    local key = noun .. " " .. check.name(name, "a name")
    replaced[key] = replaced[key] or { named[noun][name] }
    local earlier = replaced[key][1]
    if defined_at[key] and defined_at[key] ~= origin then
      check.fail('the %s "%s" is already defined at %s', noun, name, defined_at[key])
    end
    defined_at[key], named[noun][name] = origin, check.type(definition, key, "table")
    if definition.from == name and earlier then
      definition.from = earlier
    end
  end
  materials.refresh()
  for name in pairs(definitions) do
    materials.resolve(noun == "material" and name or { pattern = name })
  end
end

---@return string[]
function materials.names()
  return check.keys(named.material)
end

--- Makes named materials take their tweaks afresh, for the REPL.
function materials.refresh()
  resolved, ancestors = {}, { material = {}, pattern = {} }
end

return materials
