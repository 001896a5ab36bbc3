--- A rig as a Skeleton2D. Every part is a skinned polygon, so that parts are drawn in their own order and not their
--- bones', and need no z_index.

local Document = require("ops.godot.document")
local clips = require("ops.godot.clips")
local export = require("ops.rig.export")
local godot_text = require("ops.export.godot_text")
local matrix = require("ops.rig.matrix")
local overlay = require("engine.overlay")
local path = require("engine.path")
local pose = require("ops.rig.pose")

local literal, made_of = godot_text.literal, godot_text.made_of

--- Internal: nodes' paths from the root, by their bones' names.
---@class gmm.godot.RigPaths
---@field bones table<string, string>
---@field parts table<string, string>

---@param document gmm.godot.Document
---@param skeleton gmm.Skeleton
---@return table<string, string> paths
local function add_bones(document, skeleton)
  local root, paths = document:node(".", "Skeleton", "Skeleton2D"), {}
  local changes, origin = select(2, pose.bones(skeleton, nil, 0)), skeleton.bones[1].bind
  for _, bone in ipairs(skeleton.bones) do
    local above = bone.parent and bone.parent.unbind or matrix.new(-origin[5], -origin[6])
    local properties = {
      rest = made_of("Transform2D", matrix.multiply(above, bone.bind)),
      auto_calculate_length_and_angle = false,
      length = bone.length + 0.0,
    }
    for property, numbers in pairs(clips.placing(bone, changes[bone.name])) do
      properties[property] = clips.typed(property, numbers)
    end
    properties.rotation, properties.rotation_degrees = math.rad(properties.rotation_degrees), nil -- as Godot stores it
    paths[bone.name] = document:node(bone.parent and paths[bone.parent.name] or root, bone.label, "Bone2D", properties)
  end
  return paths
end

--- What a skin gives a part: its texture, where that is on it, and its outline unless it is a mesh.
---@param model gmm.RigModel
---@param slot gmm.RigSlot
---@param texture gmm.RigTexture
---@param frame gmm.Frame
---@return table<string, any>
local function worn(model, slot, texture, frame)
  local uvs, outline, origin = {}, {}, model.skeleton.bones[1].bind
  local shares = slot.mesh and slot.mesh.uvs or { 0, 0, 1, 0, 1, 1, 0, 1 }
  for i = 1, #shares, 2 do
    local across, down = shares[i] * frame.width, shares[i + 1] * frame.height
    local x, y = matrix.apply(texture.matrix, frame.offset_x + across, frame.offset_y + down)
    uvs[i], uvs[i + 1], outline[i], outline[i + 1] = frame.x + across, frame.y + down, x - origin[5], y - origin[6]
  end
  return { uv = clips.typed("polygon", uvs), polygon = not slot.mesh and clips.typed("polygon", outline) or nil }
end

--- Each bone's path from the skeleton, and then its weight at every vertex.
---@param slot gmm.RigSlot
---@param bones table<string, string>
---@return table
local function weights_of(slot, bones)
  local whole, by_bone, list = { { bone = slot.bone, weight = 1 } }, {}, {}
  local weights = slot.mesh and slot.mesh.weights or { whole, whole, whole, whole }
  for i, influences in ipairs(weights) do
    for _, influence in ipairs(influences) do
      by_bone[influence.bone.name] = by_bone[influence.bone.name] or {}
      by_bone[influence.bone.name][i] = influence.weight
    end
  end
  for name, shares in pairs(by_bone) do
    for i = 1, #weights do
      shares[i] = shares[i] or 0
    end
    list[#list + 1] = bones[name]:match("/(.*)")
    list[#list + 1] = made_of("PackedFloat32Array", shares)
  end
  return list
end

---@param model gmm.RigModel
---@param mesh gmm.RigMesh
---@return table<string, any>
local function mesh_of(model, mesh)
  local triangles = {}
  for i = 1, #mesh.triangles, 3 do
    triangles[#triangles + 1] = made_of("PackedInt32Array", { table.unpack(mesh.triangles, i, i + 2) })
  end
  return {
    polygon = clips.typed("polygon", clips.vertices(model, mesh)),
    polygons = triangles,
    internal_vertex_count = #mesh.vertices // 2 - mesh.rim,
  }
end

--- BASE/NAME.tscn and its pages.
---@param model gmm.RigModel
---@param base string
---@return table<string, gmm.Content>
return function(model, base)
  local document, layout, files, skins = Document.new(), export.atlas(model, "json"):layout(), {}, {}
  local stem, dressed = path.portable(model.name), {}
  for i, slot in ipairs(model.slots) do
    dressed[i] = {}
    for _, skin in ipairs(model.skins) do
      local texture = slot.textures[skin] or slot.textures.default
      local frame = layout.by_name[texture.region]
      local page = layout:page_file(stem, frame.page)
      files[base .. "/" .. page] = layout.pages[frame.page].images.color
      dressed[i][skin] = overlay(worn(model, slot, texture, frame), { texture = document:external("Texture2D", page) })
    end
  end
  local root = { script = document:script("rig"), skins = skins }
  local names = Document.new() -- the root lists the parts by the names that they will get
  for i, slot in ipairs(model.slots) do
    local name = names:node(".", slot.bone.label, "Polygon2D")
    for _, skin in ipairs(model.skins) do
      skins[skin] = skins[skin] or {}
      skins[skin][name] = dressed[i][skin]
    end
  end
  local packing = layout.settings
  root.texture_filter = packing.filter == "nearest" and 1 or nil
  root.material = packing.premultiply and document:resource("CanvasItemMaterial", { blend_mode = 4 }) or nil
  document:node(nil, model.name, "Node2D", root)
  local paths = { bones = add_bones(document, model.skeleton), parts = {} }
  local folder = document:node(".", "Parts", "Node2D", { use_parent_material = true })
  for i, slot in ipairs(model.slots) do
    local properties = overlay(dressed[i].default, slot.mesh and mesh_of(model, slot.mesh), {
      skeleton = literal('NodePath("../../Skeleton")'),
      bones = weights_of(slot, paths.bones),
      use_parent_material = true,
    })
    paths.parts[slot.bone.name] = document:node(folder, slot.bone.label, "Polygon2D", properties)
  end
  document:node(
    ".",
    "AnimationPlayer",
    "AnimationPlayer",
    { libraries = { [""] = clips.library(document, model, paths) } }
  )
  files[("%s/%s.tscn"):format(base, stem)] = document:as_scene()
  return files
end
