--- Poses as images.

local check = require("engine.check")
local image = require("ops.image")
local matrix = require("ops.rig.matrix")
local native = require("native.draw")
local pose = require("ops.rig.pose")
local shapes = require("ops.rig.shapes")
local sprites = require("engine.set")

---@class gmm.rig.render
local render = {}

--- From a texture to its bone.
---@param slot gmm.RigSlot
---@param texture gmm.RigTexture
---@return gmm.Matrix
function render.attachment(slot, texture)
  return matrix.multiply(slot.bone.unbind, texture.matrix)
end

--- The box round all that shows in the poses.
---@param model gmm.RigModel
---@param poses gmm.RigPose[]
---@param skin string
---@return gmm.RigBox
function render.bounds(model, poses, skin)
  local root = model.skeleton.bones[1]
  local box = shapes.enclose(nil, { root.bind[5], root.bind[6] })
  for _, slot in ipairs(model.slots) do
    local texture, name = slot.textures[skin] or slot.textures.default, slot.bone.name
    local hull, attachment = native.hull(texture.image, 1), render.attachment(slot, texture)
    for _, posed in ipairs(poses) do
      shapes.enclose(
        box,
        posed.meshes[name] or hull,
        not slot.mesh and matrix.multiply(posed.bones[name], attachment) or nil
      )
    end
  end
  return box
end

---@param model gmm.RigModel
---@param posed gmm.RigPose
---@param skin string
---@param view gmm.Matrix
---@return gmm.DrawItem[]
local function items_of(model, posed, skin, view)
  local items = {}
  for i, slot in ipairs(model.slots) do
    local texture, name = slot.textures[skin] or slot.textures.default, slot.bone.name
    if slot.mesh then
      local vertices, from = {}, posed.meshes[name]
      for j = 1, #from, 2 do
        vertices[j], vertices[j + 1] = matrix.apply(view, from[j], from[j + 1])
      end
      items[i] = { image = texture.image, vertices = vertices, uvs = slot.mesh.uvs, triangles = slot.mesh.triangles }
    else
      local placed = matrix.multiply(posed.bones[name], render.attachment(slot, texture))
      items[i] = { image = texture.image, matrix = matrix.multiply(view, placed) }
    end
  end
  return items
end

--- Images of one size that holds all the poses, with their pivots on the rig's origin.
---@param model gmm.RigModel
---@param poses gmm.RigPose[]
---@param options gmm.RigImageOptions
---@return gmm.Image[]
function render.images(model, poses, options)
  check.either(options, "scale", "height")
  local skins, skin, whole = {}, assert(options.skin), shapes.bounds(model.skeleton.shapes)
  for _, name in ipairs(model.skins) do
    skins[name] = true
  end
  check.member(skins, skin, "skin")
  local scale = options.height and options.height / (whole.bottom - whole.top) or options.scale or 1
  local box, root = render.bounds(model, poses, skin), model.skeleton.bones[1]
  local x, y, margin = root.bind[5], root.bind[6], math.ceil(scale)
  local left, top = math.ceil((x - box.left) * scale) + margin, math.ceil((y - box.top) * scale) + margin
  local right, bottom = math.ceil((box.right - x) * scale) + margin, math.ceil((box.bottom - y) * scale) + margin
  local canvas = image.new(left + right, top + bottom):with_pivot(left, top)
  local view, images = matrix.new(left - x * scale, top - y * scale, 0, scale), {}
  for i, posed in ipairs(poses) do
    images[i] = native.draw(canvas, items_of(model, posed, skin, view))
  end
  return images
end

---@param model gmm.RigModel
---@param clips gmm.RigClip[]
---@param options gmm.RigFramesOptions
---@return gmm.Set
function render.frames(model, clips, options)
  local fps, set = options.fps, sprites.new()
  local poses, films = {}, {}
  for i, clip in ipairs(clips) do
    local steps = math.max(math.floor(clip.frames / model.fps * fps + 0.5), 1)
    films[i] = { fps = steps * model.fps / clip.frames, names = {} }
    for step = 0, clip.loop and steps - 1 or steps do
      poses[#poses + 1] = pose.at(model, clip, step * clip.frames / steps)
      films[i].names[step + 1] = ("%s_%d"):format(clip.name, step + 1)
    end
  end
  local images = render.images(model, poses, options)
  for i, film in ipairs(films) do
    for _, name in ipairs(film.names) do
      set:add(name, images[#set.names + 1])
    end
    set:animate(clips[i].name, film.names, { fps = film.fps, loop = clips[i].loop })
  end
  return set
end

return render
