--- Materials and patterns, by name or written in place.

local check = require("engine.check")
local image = require("ops.image")
local native = require("native.bake")
local params = require("engine.params")
local step = require("native.step")
local stock = require("ops.iso.stock")

--- Sizes are in tiles, as one number or { along, up }.
---@class gmm.Pattern
---@field from? string a pattern to start from
---@field kind? "plain"|"cells"|"stones"|"ridges"|"tile"
---@field size? number|number[] of a cell, ridge or tile; cells of no width are endless courses
---@field upright? boolean turns the pattern a quarter
---@field stagger? number each course's shift, in cells
---@field joint? number how much darker joints are
---@field variation? number of tone between cells
---@field overlap? number the shading of courses that overlap
---@field grain? number the strength of noise over it all
---@field grain_size? number|number[]
---@field paint? fun(u: number, v: number): number, number? tone (about 1) and height (0 to 1), over one tile
---@field resolution? integer the texels along each side of a painted tile; 32 by default

---@class gmm.Material
---@field from? gmm.MaterialLike a material to start from
---@field color? gmm.Color
---@field tone? number multiplies the colour
---@field pattern? string|gmm.Pattern
---@field seed? integer gives the pattern another arrangement; by default each variant has its own
---@field texture? string|gmm.Image drawn over the colour
---@field texture_size? number|number[] in tiles
---@field cutout? number texels with less alpha than this, from 0 to 1, are holes
---@field multiply? boolean the texture is filtered and multiplies the colour
---@field wrap_u? "repeat"|"clamp"|"mirror"
---@field wrap_v? "repeat"|"clamp"|"mirror"
---@field glow? string|gmm.Image a texture of what shines by itself
---@field glow_color? gmm.Color multiplies it
---@field one_sided? boolean unseen from behind
---@field shadowless? boolean it shades nothing
---@field mask? integer 1, 2 or 3: the channel of the mask layer that marks it
---@field specular? number
---@field emissive? number
---@field bump? number
---@field translucency? number for foliage
---@field grime? number how much darker it is at the ground

--- A name, a colour such as "#a57a45", or the material itself.
---@alias gmm.MaterialLike string|gmm.Color|gmm.Material

---@class gmm.ResolvedMaterial
---@field fields gmm.Material
---@field pattern gmm.Pattern
---@field texture? gmm.Image
---@field tile? gmm.Image
---@field glow? gmm.Image

local MATERIAL_FIELDS = {
  "from",
  "color",
  "tone",
  "pattern",
  "seed",
  "texture",
  "texture_size",
  "cutout",
  "multiply",
  "wrap_u",
  "wrap_v",
  "glow",
  "glow_color",
  "one_sided",
  "shadowless",
  "mask",
  "specular",
  "emissive",
  "bump",
  "translucency",
  "grime",
}
local PATTERN_FIELDS = {
  "from",
  "kind",
  "size",
  "upright",
  "stagger",
  "joint",
  "variation",
  "overlap",
  "grain",
  "grain_size",
  "paint",
  "resolution",
}
local TWEAKABLE = { "color", "tone", "specular", "emissive", "bump", "translucency", "grime" }
local MAX_ANCESTORS = 32

--- Every stock colour comes in these too, as NAME_dark and NAME_light.
local KIN = { dark = 0.76, light = 1.2 }

---@class gmm.iso.materials
local materials = {}

local named = { material = {}, pattern = {} } ---@type table<string, table<string, table>>
local defined_at = {} ---@type table<string, string>
local replaced = {} ---@type table<string, table[]> the stock definition, if there was one
local resolved = {} ---@type table<any, gmm.ResolvedMaterial>
local ancestors = { material = {}, pattern = {} } ---@type table<string, table<string, table>> flattened, by name
local tiles = {} ---@type table<function, table<integer, gmm.Image>> by painter and resolution

for name, pattern in pairs(stock.patterns) do
  named.pattern[name] = pattern
end
for name, material in pairs(stock.materials) do
  named.material[name] = material
  for kin, tone in pairs(KIN) do
    named.material[name .. "_" .. kin] = { from = name, tone = tone }
  end
end

--- A named material's values are parameters: material.NAME.FIELD.
---@param name string
---@param fields table
local function apply_tweaks(name, fields)
  for _, field in ipairs(TWEAKABLE) do
    if fields[field] ~= nil and type(fields[field]) ~= "table" then
      fields[field] = params.declare(("material.%s.%s"):format(name, field), fields[field])
    end
  end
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
  elseif shared and ancestors[noun][given] then
    return ancestors[noun][given]
  elseif noun == "material" and materials.is_color(given) then
    return { color = given }
  elseif step.is_handle(given) then
    check.fail("an image is not a %s; give the material { texture = image }", noun)
  end
  local names = noun == "material" and MATERIAL_FIELDS or PATTERN_FIELDS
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
    fields.tone = tone * check.number(own.tone or 1, "tone", 0, 4)
    if type(given) == "string" then
      apply_tweaks(given, fields)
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
  local size = check.integer(pattern.resolution or 32, "resolution", 1, 1024)
  local painted = tiles[check.type(pattern.paint, "paint", "function")] or {}
  tiles[pattern.paint] = painted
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
  if given and type(given) ~= "string" and not step.is_handle(given) then
    check.fail("%s must be a file name or an image, not %s", name, type(given))
  end
  return type(given) == "string" and image.load(given) or given or nil
end

---@param given gmm.MaterialLike
---@return gmm.ResolvedMaterial
function materials.resolve(given)
  if resolved[given] then
    return resolved[given]
  end
  local fields = flatten("material", given, 0)
  local pattern = flatten("pattern", fields.pattern or "plain", 0)
  local r, g, b, alpha = check.color(fields.color or "#ffffff")
  if alpha < 255 then
    check.fail("a material's colour must be opaque: a sprite holds one surface at each pixel")
  end
  local tone = fields.tone or 1
  fields.color = { math.min(r * tone, 255), math.min(g * tone, 255), math.min(b * tone, 255) }
  if pattern.paint then
    pattern.kind = "tile"
  elseif pattern.kind == "tile" then
    check.fail('a pattern of the kind "tile" needs a paint function')
  end
  native.material(fields, pattern, fields.seed or 0, -1, -1, -1) -- so that a wrong value is blamed on this line
  local material = {
    fields = fields,
    pattern = pattern,
    texture = materials.image(fields.texture, "texture"),
    glow = materials.image(fields.glow, "glow"),
    tile = pattern.paint and paint_tile(pattern),
  }
  resolved[given] = type(given) == "string" and material or nil -- a table may be changed and used again
  return material
end

--- Names materials or patterns for every model. A project may replace a stock one, once.
---@param noun "material"|"pattern"
---@param definitions table<string, table>
function materials.define(noun, definitions)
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
