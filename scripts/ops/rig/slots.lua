--- Slots: what is drawn on each bone, in each skin.

local CHOICES = require("ops.rig.choices.options")
local check = require("engine.check")
local image = require("ops.image")
local matrix = require("ops.rig.matrix")
local mesh = require("ops.rig.mesh")
local native = require("native.draw")
local shapes = require("ops.rig.shapes")

local MESH_MARGIN = 2 -- clear pixels, so that a mesh's rim cuts nothing

---@class gmm.RigTexture
---@field image gmm.Image
---@field matrix gmm.Matrix from the image to the layout
---@field region string its name in the atlas
---@field variant string

---@class gmm.RigSlot
---@field bone gmm.Bone
---@field textures table<string, gmm.RigTexture> by skin; a skin that has none shows the default's
---@field mesh? gmm.RigMesh

--- The entry for a part: by its name, else its role, else its side, else "*".
---@generic T
---@param targets table<string, T>
---@param shape gmm.RigShape
---@return T?
local function entry_for(targets, shape)
  for _, key in ipairs({ shape.name, shape.role, shape.side or "*", "*" }) do
    if targets[key] ~= nil then
      return targets[key]
    end
  end
end

--- A part's image in a variant; nil where it is the original.
---@param variants table<string, gmm.RigVariant|false>
---@param name string?
---@param shape gmm.RigShape
---@param depth integer
---@return gmm.Image?
local function varied(variants, name, shape, depth)
  local variant = variants[name]
  if not variant then
    return nil
  elseif depth > 100 then
    check.fail('the variant "%s" is made from itself, or from over 100 others', name)
  end
  local change = entry_for(variant.parts or {}, shape) or {}
  local base = change.file and image.load(change.file)
    or change.image
    or varied(variants, variant.from, shape, depth + 1)
  return change.recolor and native.recolor(base or shape.image, CHOICES.RECOLOR:read(change.recolor)) or base
end

--- A picture of the part's proportions fills its box, whatever its size. Any other is centred at the part's scale.
---@param picture gmm.Image
---@param shape gmm.RigShape
---@return gmm.Matrix from the picture to the part's image
local function fit(picture, shape)
  local across, down = shape.image.width / picture.width, shape.image.height / picture.height
  if math.abs(across / down - 1) < 0.02 then
    return matrix.new(0, 0, 0, across, down)
  end
  return matrix.new((shape.image.width - picture.width) / 2, (shape.image.height - picture.height) / 2)
end

--- A mesh's textures share its uvs, so each is redrawn into one box that holds them all.
---@param textures table<string, gmm.RigTexture> with matrices to the part's image
local function share_box(textures)
  local box
  for _, texture in pairs(textures) do
    box = shapes.enclose(box, native.hull(texture.image, 1), texture.matrix)
  end
  shapes.enclose(box, box.left > box.right and { 0, 0 } or {})
  local left, top = math.floor(box.left) - MESH_MARGIN, math.floor(box.top) - MESH_MARGIN
  local canvas = image.new(math.ceil(box.right) + MESH_MARGIN - left, math.ceil(box.bottom) + MESH_MARGIN - top)
  for _, texture in pairs(textures) do
    local onto = matrix.multiply(matrix.new(-left, -top), texture.matrix)
    texture.image = native.draw(canvas, { { image = texture.image, matrix = onto } })
    texture.matrix = matrix.new(left, top)
  end
end

---@param skeleton gmm.Skeleton
---@param shape gmm.RigShape
---@param settings gmm.RigSettings
---@return gmm.RigSlot
local function slot_of(skeleton, shape, settings)
  local textures, bone, meshed = {}, skeleton.by_name[shape.name], settings.meshes[shape.name]
  local function add(skin, variant, picture)
    local region = (shape.label .. (skin == "default" and "" or "@" .. skin)):gsub(":", "_"):match("^%s*(.-)%s*$")
    textures[skin] = picture and { image = picture, matrix = fit(picture, shape), region = region, variant = variant }
  end
  local active = entry_for(settings.textures, shape)
  local worn = varied(settings.variants, active, shape, 0)
  add("default", worn and active or "original", worn or shape.image)
  for name in pairs(settings.variants) do
    add(name, name, name ~= active and varied(settings.variants, name, shape, 0) or nil)
  end
  if meshed then
    share_box(textures)
  end
  for _, texture in pairs(textures) do
    texture.matrix = matrix.multiply(shape.matrix, texture.matrix)
  end
  local made = meshed
    and mesh.new(skeleton, bone, textures.default, CHOICES.MESH:read(meshed ~= true and meshed or nil))
  return { bone = bone, textures = textures, mesh = made or nil }
end

---@param skeleton gmm.Skeleton
---@param settings gmm.RigSettings
---@return gmm.RigSlot[] slots from the back
---@return string[] skins "default" first
return function(skeleton, settings)
  local slots, skins = {}, { "default" }
  for _, shape in ipairs(skeleton.shapes) do
    slots[#slots + 1] = not settings.hidden[shape.name] and slot_of(skeleton, shape, settings) or nil
  end
  for name, variant in pairs(settings.variants) do
    skins[#skins + 1] = variant and name or nil
  end
  return slots, skins
end
