--- A model file's materials as gmm's.

local OPTIONS = require("ops.iso.materials.options")
local assimp_material = require("ops.iso.import.assimp_material")
local check = require("engine.check")
local file = require("ops.iso.import.file")
local materials = require("ops.iso.materials")
local native = require("native.material")
local outputs = require("engine.outputs")
local overlay = require("engine.overlay")

--- Internal.
---@class gmm.FileMap: gmm.Map
---@field file? string as `File:texture` takes it
---@field needs? string in place of that, the extension that holds it

--- Internal: a material in glTF's terms, whatever the file. Colours are linear.
---@class gmm.FileMaterial
---@field name? string
---@field color number[] with alpha
---@field glow number[]
---@field glow_strength? number
---@field metal number
---@field roughness number
---@field reflectance? number beside that of most things
---@field transmission? number
---@field absorption? number[]
---@field cutoff? number
---@field blended? boolean
---@field fades? boolean its vertex colours have alpha
---@field one_sided? boolean
---@field unlit? boolean
---@field maps table<string, gmm.FileMap>

--- A sprite holds one surface at each pixel, so what is blended is either there or not.
local HALF = 0.5

---@param value any
---@param fallback number
---@return number
local function share(value, fallback)
  return math.max(0, math.min(tonumber(value) or fallback, 1))
end

---@param linear number[]
---@return number[]
local function srgb(linear)
  local color = {}
  for i = 1, 3 do
    local value = share(linear[i], 0)
    color[i] = (255 * (value <= 0.0031308 and 12.92 * value or 1.055 * value ^ (1 / 2.4) - 0.055) + 0.5) // 1
  end
  return color
end

---@param own table a MATL chunk's entries, and the palette's colour
---@return gmm.Material
local function of_voxels(own)
  local shiny = own._type == "_metal" or own._type == "_glass" or own._type == "_blend"
  local emissive = own._type == "_emit" and share(own._emit or own._weight, 0) or nil
  local roughness = shiny and share(own._rough, 0.1) or nil
  local material = { color = own.color, emissive = emissive, roughness = roughness }
  material.specular, material.metal =
    roughness and native.specular(roughness), own._type == "_metal" and share(own._metal or own._weight, 1) or nil
  material.transmission = own._type == "_glass" and share(own._trans or own._alpha or own._weight, 0.5) or nil
  return material
end

---@class gmm.iso.import.surfaces
local surfaces = {}

--- All that the file says of a material. Its pictures are not read yet.
---@param source gmm.ModelFile
---@param index integer
---@return gmm.FileMaterial
function surfaces.describe(source, index)
  local own = source.about.materials[index]
  source.materials[index] = source.materials[index] or source.format:find("^gl") and own or assimp_material(own)
  return source.materials[index]
end

--- A voxel's material is called by its number in the palette.
---@param source gmm.ModelFile
---@param index integer
---@return string
function surfaces.name(source, index)
  return source.format == "vox" and tostring(index - 1)
    or file.clean_name(surfaces.describe(source, index).name, "material" .. index)
end

--- The share of light that gets through glass. Its colour holds some back, and metal all.
---@param own gmm.FileMaterial
---@return number
local function passing(own)
  local brightness = 0.2126 * share(own.color[1], 1) + 0.7152 * share(own.color[2], 1) + 0.0722 * share(own.color[3], 1)
  return share(own.transmission, 0) * brightness * (own.maps.metal_roughness and 1 or 1 - share(own.metal, 0))
end

---@param own gmm.FileMaterial
---@return number opacity before any texture
---@return number? cutout nothing if no alpha counts
local function transparency(own)
  local cutout = own.cutoff and math.max(own.cutoff, 0) or own.blended and HALF or nil
  return cutout and share(own.color[4], 1) or 1, cutout
end

--- Whether a material is more clear than not, as glass is.
---@param source gmm.ModelFile
---@param index integer
---@return boolean
function surfaces.is_clear(source, index)
  local own = surfaces.describe(source, index)
  local opacity, cutout = transparency(own)
  return opacity < (cutout or 0) or not own.maps.transmission and passing(own) > HALF
end

--- Internal: the materials of one import.
---@class gmm.Surfaces
---@field source gmm.ModelFile
---@field options gmm.ImportOptions
---@field made table<integer, gmm.Material> by index, or its negative for HD
local Surfaces = {}
Surfaces.__index = Surfaces

---@param source gmm.ModelFile
---@param options gmm.ImportOptions
---@return gmm.Surfaces
function surfaces.new(source, options)
  return setmetatable({ source = source, options = options, made = {} }, Surfaces)
end

---@param source gmm.ModelFile
---@param map gmm.FileMap?
---@param data? boolean
---@return gmm.Image?
local function picture_of(source, map, data)
  if map and map.needs then
    local extension = file.clean_name(map.needs, "?")
    local message = ("%s: a texture needs %s, which gmm does not read"):format(source.name, extension)
    if not source.allow_missing then
      check.fail("%s; export it with PNG, JPEG or WebP, or go without it by allow_missing (--allow-missing)", message)
    end
    outputs.warn(message)
  end
  return source:texture(map and map.file, data)
end

---@param source gmm.ModelFile
---@param map gmm.FileMap?
---@param strength number
---@param data? boolean
---@return gmm.Map?
local function map_of(source, map, strength, data)
  local picture = strength ~= 0 and picture_of(source, map, data)
  strength = math.max(-1e6, math.min(strength * (map and map.strength or 1), 1e6))
  return picture and overlay(OPTIONS.map:pick(map or {}), { texture = picture, strength = strength }) or nil
end

---@param material gmm.Material
---@param source gmm.ModelFile
---@param own gmm.FileMaterial
local function add_glow(material, source, own)
  local red, green, blue = share(own.glow[1], 0), share(own.glow[2], 0), share(own.glow[3], 0)
  local brightest = math.max(red, green, blue)
  local strength = math.min(brightest * (own.glow_strength or 1), 1e6)
  if strength > 0 then
    material.glow = map_of(source, own.maps.glow, strength) or not own.maps.glow and { strength = strength } or nil
    material.glow_color = srgb({ red / brightest, green / brightest, blue / brightest })
  end
end

--- One surface at each pixel, so alpha and glass become holes.
---@param material gmm.Material
---@param source gmm.ModelFile
---@param own gmm.FileMaterial
---@param textured boolean
local function cut_holes(material, source, own, textured)
  local opacity, cutout = transparency(own)
  material.clear_map = map_of(source, own.maps.transmission, passing(own), true)
  if cutout and (textured or own.fades) or material.clear_map then
    material.cutout = cutout and (opacity >= cutout and share(cutout / opacity, 0) or share(cutout, 0)) or HALF
  end
end

---@param material gmm.Material
---@param source gmm.ModelFile
---@param own gmm.FileMaterial
---@param textured boolean
local function let_light_through(material, source, own, textured)
  if own.cutoff then
    cut_holes(material, source, own, textured)
  elseif own.blended then
    material.opacity, material.blend = share(own.color[4], 1), textured or own.fades
    material.cutout = material.blend and 1 / 255 or nil
  end
  material.transmission, material.absorption = share(own.transmission, 0), own.absorption
  material.thickness_map = map_of(source, own.maps.thickness, material.transmission > 0 and 1 or 0, true)
  material.clear_map = map_of(source, own.maps.transmission, material.transmission > 0 and 1 or 0, true)
  material.metal_map = map_of(source, own.maps.metal_roughness, material.metal, true)
    or map_of(source, own.maps.metal, 1, true)
end

---@param index integer
---@param hd? boolean
---@param retextured? boolean whether the file's texture is being replaced, and so need not exist
---@return gmm.Material
function Surfaces:material(index, hd, retextured)
  local source = self.source
  if source.format == "vox" then
    return of_voxels(source.about.materials[index])
  end
  local own = surfaces.describe(source, index)
  local maps, _, cutout = own.maps, transparency(own)
  local texture = not retextured and picture_of(source, maps.color) or nil
  local material = OPTIONS.material:pick(maps.color or {}) ---@type gmm.Material
  -- Only in glTF does the colour multiply the texture. Elsewhere it is what the texture replaced.
  local replaced = (texture or retextured) and not source.format:find("^gl")
  material.color, material.multiply = srgb(replaced and { 1, 1, 1 } or own.color), true
  material.specular = math.min(native.specular(share(own.roughness, 1)) * math.min(own.reflectance or 1, 2), 1)
  material.one_sided, material.unlit = own.one_sided, own.unlit and not self.options.lit
  material.metal, material.roughness = share(own.metal, 0), share(own.roughness, 1)
  material.reflectance = math.max(0, math.min(own.reflectance or 1, 25))
  local clear = hd and let_light_through or cut_holes
  clear(material, source, own, (texture or retextured) ~= nil)
  if texture then
    local mask = maps.opacity and maps.opacity.file ~= maps.color.file and picture_of(source, maps.opacity)
    material.texture = native.texture(texture, cutout and "clear" or "opaque", mask or nil)
  end
  if not own.unlit then
    add_glow(material, source, own)
  end
  if self.options.maps or hd then
    material.normal_map = map_of(source, maps.normal, 1, true)
    material.occlusion_map = self.options.maps and map_of(source, maps.occlusion, 1, true) or nil -- HD finds its own
    material.roughness_map = map_of(source, maps.metal_roughness, share(own.roughness, 1), true)
      or map_of(source, maps.roughness, 1, true)
  end
  return material
end

--- The file's material, as the user changes or replaces it.
---@param index integer
---@param change gmm.MaterialLike?
---@param hd? boolean
---@return gmm.Material
function Surfaces:changed(index, change, hd)
  change = materials.is_color(change) and { color = change }
    or type(change) == "string" and { from = change }
    or change
    or {}
  local material = overlay(check.type(change --[[@as table]], "a material", "table"))
  if material.texture then
    material.from = material.from or self:material(index, hd, true)
    local cut = material.cutout or type(material.from) == "table" and material.from.cutout
    material.texture =
      native.texture(materials.image(material.texture, "texture") --[[@as gmm.Image]], cut and "clear" or "opaque")
  elseif not material.from then
    local key = hd and -index or index
    self.made[key] = self.made[key] or self:material(index, hd)
    material.from = self.made[key]
  end
  for _, name in ipairs({ "metal", "roughness" }) do -- a number takes the place of the file's map
    if material[name] and material[name .. "_map"] == nil then
      material[name .. "_map"] = false
    end
  end
  local glow = type(material.from) == "table" and material.from.glow
  if material.emissive and not material.glow and type(glow) == "table" and not glow.texture then
    material.glow = false -- the user's even glow takes the place of the file's
  end
  return material
end

return surfaces
