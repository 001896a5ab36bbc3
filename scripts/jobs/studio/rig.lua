--- The rig bench's calls. They only read: the page makes its changes in the edits file.

local catalog = require("engine.catalog")
local check = require("engine.check")
local compose = require("ops.rig.compose")
local inline = require("ops.web.inline")
local json = require("native.json")
local key = require("ops.key")
local presets = require("ops.rig.presets")
local roles = require("ops.rig.roles")
local waiting = require("engine.waiting")

---@class gmm.studio.bench
local bench = {}

---@param name string
---@return gmm.Rig
local function rig_of(name)
  return catalog.find("rig", name).value
end

---@param bones table[]
---@return boolean
local function has_wings(bones)
  for _, bone in ipairs(bones) do
    if bone.role == "wing" and bone.parent ~= bones[1].name then
      return true
    end
  end
  return false
end

--- What is there with no edits, and so takes `false` to remove. A part is in `placements` if it needs no solver, and an
--- IK gives the name of its bone.
---@param rig gmm.Rig
---@param stock string[] the presets that this body gets unasked
---@return table<string, table<string, boolean|string>>
local function scripted(rig, stock)
  local choices, found, own_names =
    rig.choices, --[[@as table]]
    { placements = {}, waves = {} },
    {}
  for name, label in pairs(choices.names or {}) do
    own_names[label] = not rig:parts():has(label) and name or nil
  end
  for _, field in ipairs({ "hints", "names", "hidden", "ik", "meshes", "animations", "variants", "textures" }) do
    local by_part = field ~= "ik" and field ~= "animations" and field ~= "variants"
    found[field] = {}
    for name, value in pairs(choices[field] or {}) do
      found[field][by_part and own_names[name] or name] = value and true or nil
    end
  end
  for name, ik in pairs(choices.ik or {}) do
    found.ik[name] = ik and (own_names[ik.bone] or ik.bone) or nil
  end
  for name, mesh in pairs(choices.meshes or {}) do
    found.waves[own_names[name] or name] = type(mesh) == "table" and mesh.wave and true or nil
  end
  for _, name in ipairs(stock) do
    found.animations[name] = true
  end
  for _, name in ipairs(rig:parts().names) do
    local own = (choices.placements or {})[name]
    local whole = type(own) == "table" and own.cx and own.cy and own.scale
    found.placements[name] = (own == false or whole or rig.source.layout and own ~= "auto") and true or nil
  end
  return found
end

---@param rig gmm.Rig
---@param args { animation?: string, known?: string[] }
---@return table
local function describe(rig, args)
  local state, settings, known = rig:state(), rig:settings(), {}
  for _, hash in ipairs(check.list(args.known or {}, "known")) do
    known[hash] = true
  end
  local function unless_known(picture)
    return known[picture:hash()] and { hash = picture:hash() } or picture
  end
  local stock = {}
  for _, name in ipairs(presets.NAMES) do
    stock[#stock + 1] = (name ~= "fly" or has_wings(state.bones)) and name or nil
  end
  local reply = { state = state, scripted = scripted(rig, stock), parts = {}, textures = {}, origin = rig.origin }
  reply.roles, reply.presets, reply.shaders = roles.NAMES, stock, inline.embedded("shaders/rig/*")
  reply.written = { animations = settings.animations, meshes = settings.meshes }
  reply.reference = rig.source.reference and unless_known(key(rig.source.reference, rig.source.key))
  for _, part in ipairs(state.parts) do
    reply.parts[part.name] = unless_known((rig:parts():get(part.name)))
  end
  if not state.bones[1] then
    return reply
  end
  for region, picture in pairs(rig:textures()) do
    reply.textures[region] = unless_known(picture)
  end
  reply.setup = rig:playback()
  for _, animation in ipairs(state.animations) do
    if animation.name == args.animation then
      reply.clip = rig:playback(animation.name)
      reply.clip.name, reply.clip.samples = animation.name, rig:samples(animation.name)
    end
  end
  return reply
end

--- The names of the rigs, and all about one of them. A picture whose hash is among `known` comes as that hash alone.
---@param args { rig?: string, animation?: string, known?: string[], thorough?: boolean } thorough lists every rig
---@return table
function bench.look(args)
  catalog.discover(function()
    return not args.thorough and (args.rig and catalog.peek("rig", args.rig) or not args.rig and catalog.list("rig")[1])
  end)
  local items, names = catalog.list("rig"), json.array({})
  for i, item in ipairs(items) do
    names[i] = item.name
  end
  local item = args.rig and catalog.peek("rig", args.rig) or items[1]
  local look = item and waiting.attempt(describe, item.value, args)
  return { rigs = names, look = not waiting.is(look) and look or nil }
end

--- The pixels that a build gives: of the layout, or of one pose.
---@param args { rig: string, layout?: boolean, animation?: string, time?: number, skin?: string }
---@return table
function bench.still(args)
  local rig = rig_of(args.rig)
  if not args.layout then
    return { picture = rig:image(args.animation, args.time, { skin = args.skin }) }
  end
  local shown = rig:parts():filter(function(name)
    return not rig:settings().hidden[name]
  end)
  return { picture = compose(shown, rig:layout()) }
end

--- A pose with one track held, for a drag that is not yet an edit.
---@param args { rig: string, animation?: string, time?: number, held: gmm.RigHold }
---@return gmm.RigPose
function bench.pose(args)
  return rig_of(args.rig):pose(args.animation, args.time, check.type(args.held, "held", "table"))
end

return bench
