--- Spine 4.2 or 4.3 JSON. Spine's y is up and its angles run counterclockwise, so both change sign here.

local export = require("ops.rig.export")
local json = require("native.json")
local matrix = require("ops.rig.matrix")
local pose = require("ops.rig.pose")
local render = require("ops.rig.render")
local step = require("native.step")

local round = export.round

--- A runtime reads only its own version. These are the names that differ: of the list that holds IK, and of the mesh
--- that a linked one follows.
local WORDS = { ["4.2"] = { ik = "ik", link = "parent" }, ["4.3"] = { ik = "constraints", link = "source" } }
local FIELDS = { rotate = { "value" }, translate = { "x", "y" }, scale = { "x", "y" } }
local SIGNS = { rotate = { -1 }, translate = { 1, -1 }, scale = { 1, 1 } }

--- Runtimes keep times as 32-bit floats. Erring early makes a stepped key take effect on its own frame.
---@param frame number
---@param fps number
---@return number
local function seconds(frame, fps)
  return math.floor(frame / fps * 1e6) / 1e6
end

---@param bone gmm.Bone
---@param kind string
---@param track gmm.RigTrack
---@param fps number
---@return table[]
local function keys_of(bone, kind, track, fps)
  local keys = {}
  for i, key in ipairs(track) do
    keys[i] = { time = seconds(key.frame, fps) }
    for j, value in ipairs(export.values(bone, kind, key.values)) do
      keys[i][FIELDS[kind][j]] = round(value * SIGNS[kind][j])
    end
  end
  for i, key in ipairs(track) do
    local curve, from, to = key.curve, keys[i], keys[i + 1]
    local points = {}
    -- Control points are absolute, and each property has its own.
    for _, field in ipairs(type(curve) == "table" and FIELDS[kind] or {}) do
      for j, share in
        ipairs(curve --[[@as number[] ]])
      do
        local along = j % 2 == 1 and "time" or field
        table.insert(points, round(from[along] + share * (to[along] - from[along]), 1e6))
      end
    end
    from.curve = points[1] and points or curve
  end
  return keys
end

--- A weighted mesh is shifted once for each bone that pulls on a vertex, in that bone's axes.
---@param mesh gmm.RigMesh
---@param track gmm.RigTrack
---@param fps number
---@return table[]
local function deform_of(mesh, track, fps)
  local keys = {}
  for i, key in ipairs(track) do
    local shifts = {}
    for vertex, influences in ipairs(mesh.weights) do
      for _, influence in ipairs(influences) do
        local x, y = matrix.turn(influence.bone.unbind, key.values[2 * vertex - 1], key.values[2 * vertex])
        table.move({ round(x, 1000), round(-y, 1000) }, 1, 2, #shifts + 1, shifts)
      end
    end
    keys[i] = { time = seconds(key.frame, fps), vertices = shifts }
  end
  return keys
end

---@param model gmm.RigModel
---@param clip gmm.RigClip
---@return table
local function animation_of(model, clip)
  local bones, deforms, ik = {}, {}, {}
  for name, tracks in pairs(export.tracks(model, clip, {})) do
    local bone = model.skeleton.by_name[name]
    bones[bone.label] = {}
    for kind, track in pairs(tracks) do
      bones[bone.label][kind] = keys_of(bone, kind, track, model.fps)
    end
  end
  if not next(bones) then -- its last key is all that gives an animation a length
    bones[model.skeleton.bones[1].label] = { rotate = { { time = 0 }, { time = seconds(clip.frames, model.fps) } } }
  end
  for _, slot in ipairs(model.slots) do
    local track, label = clip.deforms[slot.bone.name], slot.bone.label
    deforms[label] = track and { [label] = { deform = deform_of(slot.mesh, track, model.fps) } }
  end
  local off = export.skews_ik(model, clip) and { { mix = 0 } }
  for _, constraint in ipairs(model.skeleton.constraints) do
    local clockwise = clip.bends[constraint.name]
    ik[constraint.name] = off or clockwise ~= nil and { { mix = constraint.mix, bendPositive = not clockwise } } or nil
  end
  return { bones = bones, ik = next(ik) and ik, attachments = next(deforms) and { default = deforms } }
end

---@param mesh gmm.RigMesh
---@return number[]
local function weighted(mesh)
  local list = {}
  for i, influences in ipairs(mesh.weights) do
    list[#list + 1] = #influences
    for _, influence in ipairs(influences) do
      local x, y = matrix.apply(influence.bone.unbind, mesh.vertices[2 * i - 1], mesh.vertices[2 * i])
      table.move({ influence.bone.index, round(x), round(-y), round(influence.weight, 1e7) }, 1, 4, #list + 1, list)
    end
  end
  return list
end

---@param slot gmm.RigSlot
---@param skin string
---@param version string
---@return table
local function attachment_of(slot, skin, version)
  local texture, mesh = slot.textures[skin], slot.mesh
  local made = { path = texture.region, width = texture.image.width, height = texture.image.height }
  if mesh and skin ~= "default" then
    made.type, made[WORDS[version].link], made.skin = "linkedmesh", slot.bone.label, "default"
  elseif mesh then
    made.type, made.uvs, made.triangles = "mesh", export.rounded(mesh.uvs, 1e7), mesh.triangles
    made.vertices, made.hull = weighted(mesh), mesh.rim
  else
    local at = export.region(slot, texture)
    made.x, made.y, made.rotation = round(at.x), round(-at.y), round(-at.rotation)
    made.scaleX, made.scaleY = round(at.scale_x, 1e7), round(at.scale_y, 1e7)
  end
  return made
end

---@param model gmm.RigModel
---@param version string
---@return table
local function skeleton_of(model, version)
  local data, constraints = { bones = {}, slots = json.array({}), skins = {}, animations = {} }, json.array({})
  data[WORDS[version].ik] = constraints
  for i, bone in ipairs(model.skeleton.bones) do
    local x, y = export.position(bone)
    -- stylua: ignore
    data.bones[i] = {
      name = bone.label, parent = bone.parent and bone.parent.label,
      x = round(x), y = round(-y), rotation = round(-bone.rotation), length = round(bone.length),
    }
  end
  for i, slot in ipairs(model.slots) do
    data.slots[i] = { name = slot.bone.label, bone = slot.bone.label, attachment = slot.bone.label }
  end
  for i, ik in ipairs(model.skeleton.constraints) do
    -- stylua: ignore
    constraints[i] = {
      name = ik.name, bones = { ik.upper.label, ik.lower.label }, target = ik.target.label,
      mix = ik.mix, bendPositive = not ik.clockwise,
      order = version == "4.2" and i - 1 or nil, type = version ~= "4.2" and "ik" or nil,
    }
  end
  for i, skin in ipairs(model.skins) do
    data.skins[i] = { name = skin, attachments = {} }
    for _, slot in ipairs(model.slots) do
      local label = slot.bone.label
      data.skins[i].attachments[label] = slot.textures[skin] and { [label] = attachment_of(slot, skin, version) }
    end
  end
  for _, clip in ipairs(model.clips) do
    data.animations[clip.name] = animation_of(model, clip)
  end
  local box, root = render.bounds(model, { pose.at(model, nil, 0) }, "default"), model.skeleton.bones[1]
  -- stylua: ignore
  data.skeleton = {
    spine = version .. ".0", hash = step.hash(step.constant(json.encode(data))):sub(1, 11), fps = model.fps,
    x = round(box.left - root.bind[5], 100), y = round(root.bind[6] - box.bottom, 100),
    width = round(box.right - box.left, 100), height = round(box.bottom - box.top, 100),
  }
  return json.ordered(data, { "skeleton", "bones", "slots", WORDS[version].ik, "skins", "animations" })
end

--- BASE.json, BASE.atlas and its pages.
---@param model gmm.RigModel
---@param base string
---@param version string
---@return table<string, gmm.Content>
return function(model, base, version)
  local files = export.atlas(model, "spine"):files(base)
  files[base .. ".json"] = skeleton_of(model, version)
  return files
end
