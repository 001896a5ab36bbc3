--- DragonBones 5.5 JSON. Its y is down and its angles run clockwise, as gmm's do.

local export = require("ops.rig.export")
local json = require("native.json")
local path = require("engine.path")
local pose = require("ops.rig.pose")

local round, rounded = export.round, export.rounded

local FIELDS = { rotate = { "rotate" }, translate = { "x", "y" }, scale = { "x", "y" } }

--- The runtime turns the short way between keys, so a longer turn gets a key on every frame.
---@param track gmm.RigTrack
---@return gmm.RigTrack
local function split_turns(track)
  local keys = {}
  for i, key in ipairs(track) do
    local to = track[i + 1]
    if to and key.curve ~= "stepped" and math.abs(to.values[1] - key.values[1]) >= 179 then
      for frame = key.frame, to.frame - 1 do
        keys[#keys + 1] = { frame = frame, values = pose.sample(track, frame) }
      end
    else
      keys[#keys + 1] = key
    end
  end
  return keys
end

---@param track gmm.RigTrack
---@param fill fun(frame: table, values: number[])
---@return table[]
local function frames_of(track, fill)
  local frames = {}
  for i, key in ipairs(track) do
    local to = track[i + 1]
    frames[i] = {
      duration = to and to.frame - key.frame or 0,
      curve = type(key.curve) == "table" and key.curve or nil,
      tweenEasing = to and not key.curve and 0 or nil,
    }
    fill(frames[i], key.values)
  end
  return frames
end

--- The runtime blends a partial IK differently from Spine and gmm, so its result is written as turns instead.
---@param model gmm.RigModel
---@return table<string, number> what it adds to each of its bones in the setup pose
local function baked_setup(model)
  local angles, changes = {}, select(2, pose.bones(model.skeleton, nil, 0))
  for _, ik in ipairs(model.skeleton.constraints) do
    for _, bone in ipairs(ik.mix < 1 and { ik.upper, ik.lower } or {}) do
      angles[bone.name] = changes[bone.name].angle
    end
  end
  return angles
end

---@param model gmm.RigModel
---@param clip gmm.RigClip
---@return table
local function animation_of(model, clip)
  local made = { name = clip.name, duration = clip.frames, playTimes = clip.loop and 0 or 1 }
  made.bone, made.ffd, made.ik = json.array({}), json.array({}), json.array({})
  for name, tracks in pairs(export.tracks(model, clip, baked_setup(model))) do
    local bone = model.skeleton.by_name[name]
    local timeline = { name = bone.label } ---@type table<string, any>
    for kind, track in pairs(tracks) do
      timeline[kind .. "Frame"] = frames_of(kind == "rotate" and split_turns(track) or track, function(frame, values)
        for i, value in ipairs(export.values(bone, kind, values)) do
          frame[FIELDS[kind][i]] = round(value)
        end
      end)
    end
    table.insert(made.bone, timeline)
  end
  for _, slot in ipairs(model.slots) do
    local track, label = clip.deforms[slot.bone.name], slot.bone.label
    local frames = track
      and frames_of(track, function(frame, values)
        frame.vertices = rounded(values, 1000)
      end)
    for skin in pairs(frames and slot.textures or {}) do
      table.insert(made.ffd, { name = label, skin = skin, slot = label, frame = frames })
    end
  end
  local weight = export.skews_ik(model, clip) and 0 or nil
  for _, ik in ipairs(model.skeleton.constraints) do
    if (weight or clip.bends[ik.name] ~= nil) and ik.mix == 1 then
      local frame = { duration = 0, bendPositive = clip.bends[ik.name], weight = weight }
      table.insert(made.ik, { name = ik.name, frame = { frame } })
    end
  end
  return made
end

---@param mesh gmm.RigMesh
---@param display table filled in
local function add_mesh(mesh, display)
  display.vertices, display.uvs, display.triangles = rounded(mesh.vertices), rounded(mesh.uvs, 1e7), mesh.triangles
  -- The bind poses and the vertices need only share a space: here, the reference's.
  display.weights, display.slotPose, display.bonePose = {}, { 1, 0, 0, 1, 0, 0 }, {}
  local bound = {}
  for _, influences in ipairs(mesh.weights) do
    table.insert(display.weights, #influences)
    for _, influence in ipairs(influences) do
      local bone = influence.bone
      table.move({ bone.index, round(influence.weight, 1e7) }, 1, 2, #display.weights + 1, display.weights)
      if not bound[bone] then
        bound[bone] = true
        table.move({ bone.index, table.unpack(rounded(bone.bind, 1e8)) }, 1, 7, #display.bonePose + 1, display.bonePose)
      end
    end
  end
end

---@param slot gmm.RigSlot
---@param skin string
---@return table
local function display_of(slot, skin)
  local texture = slot.textures[skin]
  local display = { name = slot.bone.label, path = texture.region, type = slot.mesh and "mesh" or "image" }
  if slot.mesh then -- whole in every skin: the 5.6 runtime cannot find a shared mesh
    display.width, display.height = texture.image.width, texture.image.height
    add_mesh(slot.mesh, display)
  else
    local at = export.region(slot, texture)
    -- stylua: ignore
    display.transform = {
      x = round(at.x), y = round(at.y), skX = round(at.rotation), skY = round(at.rotation),
      scX = round(at.scale_x, 1e7), scY = round(at.scale_y, 1e7),
    }
  end
  return display
end

---@param model gmm.RigModel
---@return table
local function armature_of(model)
  local made = { type = "Armature", name = model.name, frameRate = model.fps, bone = {}, skin = {} }
  made.slot, made.ik, made.animation = json.array({}), json.array({}), json.array({})
  local baked = baked_setup(model)
  for i, bone in ipairs(model.skeleton.bones) do
    local rotation, x, y = round(bone.rotation + (baked[bone.name] or 0)), export.position(bone)
    local transform = { x = round(x), y = round(y), skX = rotation, skY = rotation }
    made.bone[i] = { name = bone.label, parent = bone.parent and bone.parent.label, transform = transform }
    made.bone[i].length = round(bone.length)
  end
  for i, slot in ipairs(model.slots) do
    made.slot[i] = { name = slot.bone.label, parent = slot.bone.label }
  end
  for _, ik in ipairs(model.skeleton.constraints) do
    made.ik[#made.ik + 1] = ik.mix == 1
        and { name = ik.name, bone = ik.lower.label, target = ik.target.label, chain = 1, bendPositive = ik.clockwise }
      or nil
  end
  for i, skin in ipairs(model.skins) do
    local slots = json.array({})
    for _, slot in ipairs(model.slots) do
      slots[#slots + 1] = slot.textures[skin] and { name = slot.bone.label, display = { display_of(slot, skin) } }
    end
    made.skin[i] = { name = skin, slot = slots }
  end
  for i, clip in ipairs(model.clips) do
    made.animation[i] = animation_of(model, clip)
  end
  return made
end

--- Every page carries the skeleton's name, by which the runtime finds it.
---@param name string
---@return gmm.Exporter
local function textures(name)
  local function files(layout, base)
    local pages = {}
    for i, page in ipairs(layout.pages) do
      local regions = {}
      for j, frame in ipairs(page.frames) do
        -- stylua: ignore
        regions[j] = {
          name = frame.name, x = frame.x, y = frame.y, width = frame.width, height = frame.height,
          frameX = -frame.offset_x, frameY = -frame.offset_y,
          frameWidth = frame.source_width, frameHeight = frame.source_height,
        }
      end
      -- stylua: ignore
      pages[layout.page_name(base, i) .. ".json"] = {
        name = name, imagePath = path.base(layout:page_file(base, i)), width = page.width, height = page.height,
        SubTexture = regions,
      }
    end
    return pages
  end
  return { name = "dragonbones", files = files }
end

--- BASE_ske.json, and BASE_tex.json with its page for each page.
---@param model gmm.RigModel
---@param base string
---@return table<string, gmm.Content>
return function(model, base)
  local files = export.atlas(model, textures(model.name)):files(base .. "_tex")
  local data = { name = model.name, version = "5.5", compatibleVersion = "5.5", frameRate = model.fps }
  data.armature = { armature_of(model) }
  files[base .. "_ske.json"] = json.encode(data, 4)
  return files
end
