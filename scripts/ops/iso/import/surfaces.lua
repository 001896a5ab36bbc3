--- A model file's materials as gmm's.

local file = require("ops.iso.import.file")
local native = require("native.material")

--- Assimp's numbers for the kinds of texture, and for what lies past a texture's edge.
local DIFFUSE, EMISSIVE, OPACITY, BASE_COLOR = 1, 4, 8, 12
local WRAPS = { [0] = "repeat", "clamp", "mirror", "clamp" }

--- A sprite holds one surface at each pixel, so what is blended is either there or not.
local HALF = 0.5

---@param linear number[]
---@return number[]
local function srgb(linear)
  local color = {}
  for i = 1, 3 do
    local value = math.max(0, math.min(linear[i] or 0, 1))
    color[i] = (255 * (value <= 0.0031308 and 12.92 * value or 1.055 * value ^ (1 / 2.4) - 0.055) + 0.5) // 1
  end
  return color
end

---@param value any
---@param fallback number
---@return number
local function share(value, fallback)
  return math.max(0, math.min(tonumber(type(value) == "table" and value[1] or value) or fallback, 1))
end

---@param roughness number
---@return number
local function specular(roughness)
  return math.max(0.02, 0.6 * (1 - roughness) * (1 - roughness))
end

---@param own table a MATL chunk's entries, and the palette's colour
---@return gmm.Material
local function of_voxels(own)
  local shiny = own._type == "_metal" or own._type == "_glass" or own._type == "_blend"
  local emissive = own._type == "_emit" and share(own._emit or own._weight, 0) or nil
  return { color = own.color, emissive = emissive, specular = shiny and specular(share(own._rough, 0.1)) or nil }
end

---@class gmm.iso.import.surfaces
local surfaces = {}

--- A voxel's material is called by its number in the palette.
---@param source gmm.ModelFile
---@param index integer
---@return string
function surfaces.name(source, index)
  local own = source.about.materials[index]
  return source.format == "vox" and tostring(index - 1) or file.clean_name(own["?mat.name"], "material" .. index)
end

---@param source gmm.ModelFile
---@param own table
---@return number opacity
---@return number? cutout nothing if the texture's alpha does not count
local function transparency(source, own)
  local mode, opacity = own["$mat.gltf.alphaMode"], share(own["$mat.opacity"], 1)
  if source.format == "fbx" or source.format == "obj" then
    -- Exporters disagree on whether 0 is clear or opaque, and nobody models what is wholly clear.
    return opacity == 0 and 1 or opacity, HALF
  elseif mode == "MASK" or mode == "BLEND" then
    return opacity, mode == "MASK" and share(own["$mat.gltf.alphaCutoff"], HALF) or HALF
  end
  return 1, nil
end

--- Whether a material is more clear than not, as glass is.
---@param source gmm.ModelFile
---@param index integer
---@return boolean
function surfaces.is_clear(source, index)
  local opacity, cutout = transparency(source, source.about.materials[index])
  return opacity < (cutout or 0)
end

---@param own table
---@param kind integer
---@return string?
local function texture_name(own, kind)
  local name = own["$tex.file:" .. kind]
  return name ~= "" and name or nil
end

---@param material gmm.Material
---@param source gmm.ModelFile
---@param own table
local function add_glow(material, source, own)
  local light, glow = srgb(own["$clr.emissive"] or {}), source:texture(texture_name(own, EMISSIVE))
  local strength = math.max(table.unpack(light)) / 255
  if glow and (strength > 0 or source.format == "fbx" or source.format == "obj") then
    material.glow, material.glow_color = native.texture(glow, true), strength > 0 and light or nil
  elseif strength > 0 and not texture_name(own, EMISSIVE) then
    material.emissive = strength
    for i = 1, material.texture and 0 or 3 do
      material.color[i] = math.max(material.color[i], light[i])
    end
  end
end

---@param source gmm.ModelFile
---@param index integer
---@param retextured? boolean whether the file's texture is being replaced, and so need not exist
---@return gmm.Material
function surfaces.material(source, index, retextured)
  local own, is_gltf = source.about.materials[index], source.format:find("^gl") ~= nil
  if source.format == "vox" then
    return of_voxels(own)
  end
  local kind = not texture_name(own, DIFFUSE) and texture_name(own, BASE_COLOR) and BASE_COLOR or DIFFUSE
  local texture = not retextured and source:texture(texture_name(own, kind)) or nil
  local opacity, cutout = transparency(source, own)
  -- Only in glTF does the colour multiply the texture. Elsewhere it is what the texture replaced.
  local white = (texture or retextured) and not is_gltf or own.painted and own["?mat.name"] == "DefaultMaterial"
  local shininess = own["$mat.shininess"] and own["$mat.shininess"][1] or 0
  ---@type gmm.Material
  local material = {
    color = srgb(not white and own["$clr.diffuse"] or { 1, 1, 1 }),
    specular = specular(share(own["$mat.roughnessFactor"], 1 - math.sqrt(share(shininess / 1000, 0)))),
    one_sided = is_gltf and share(own["$mat.twosided"], 1) == 0,
    multiply = true,
    wrap_u = WRAPS[(own["$tex.mapmodeu:" .. kind] or {})[1]],
    wrap_v = WRAPS[(own["$tex.mapmodev:" .. kind] or {})[1]],
    cutout = cutout and (opacity >= cutout and share(cutout / opacity, 0) or cutout),
  }
  if texture then
    local mask = texture_name(own, OPACITY) ~= texture_name(own, kind) and source:texture(texture_name(own, OPACITY))
    material.texture = native.texture(texture, not cutout, mask or nil)
  end
  add_glow(material, source, own)
  return material
end

return surfaces
