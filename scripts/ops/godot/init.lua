--- Exports for Godot 4: folders that work wherever they are put in a project.

local Document = require("ops.godot.document")
local OPTIONS = require("ops.godot.options")
local Space = require("ops.godot.space")
local atlas = require("ops.godot.atlas")
local check = require("engine.check")
local day = require("ops.godot.day")
local overlay = require("engine.overlay")
local path = require("engine.path")
local pins = require("ops.pins")
local scene_of = require("ops.godot.scene")
local sprites = require("engine.set")
local text = require("native.text")
local together = require("ops.scene.together")

local MAX_SIDE = 256 -- every tile is placed by a script when the scene loads

---@class gmm.godot
local godot = {}

---@param files table<string, gmm.Content>
---@param base string
---@param wanted fun(name: string): boolean
local function add_code(files, base, wanted)
  for _, file in ipairs(text.embedded_paths("ops/godot/project/*")) do
    local name = path.base(file)
    files[base .. "/gmm/" .. name] = wanted(name) and pins.instead(text.embedded(file), { data = name }) or nil
  end
end

--- A sprite's or a scene's name as one file's.
---@param files table<string, gmm.Content>
---@param folder string
---@param name string
---@return string
local function scene_file(files, folder, name)
  return path.member(files, folder, name:gsub("[/\\%c]", "_"):gsub("^%.", "_") .. ".tscn")
end

--- The atlas, a scene for each model, and a stage to show them on.
---@param base string
---@param source gmm.godot.AtlasSource
---@param options gmm.GodotOptions
---@return table<string, gmm.Content>
local function sprite_files(base, source, options)
  local resource, models = atlas(source)
  local files, stage = { [base .. "/atlas.tres"] = resource }, Document.new()
  for name in pairs(models) do
    local model = Document.new("../")
    model:node(nil, name, "Node3D", { script = model:script("sprite"), atlas = model:atlas(), model = name })
    files[scene_file(files, base .. "/models", name)] = model:as_scene()
  end
  stage:node(nil, "Stage", "Node3D")
  stage:node(".", "Day", "Node3D", day(stage, source.space, {}, options))
  stage:node(".", "Camera", "Camera3D", { script = stage:script("camera"), atlas = stage:atlas() })
  files[base .. "/stage.tscn"] = stage:as_scene()
  add_code(files, base, function(name)
    return name ~= "rig.gd"
  end)
  return files
end

--- A folder of baked sprites as nodes that have depth and take Godot's lights and shadows.
---@param parts gmm.Set|table<any, any> a set, or whatever `gmm.sprites.merge` takes
---@param options? gmm.GodotOptions for the stage's day
---@return gmm.Bundle
function godot.sprites(parts, options)
  options = OPTIONS:read(options)
  local set = sprites.merge(parts)
  local space = Space.new(set.info.camera)
  return {
    files = function(_, base)
      return sprite_files(base, { set = set, space = space, kinds = {}, looks = {} }, options)
    end,
  }
end

---@param scenes table<any, gmm.Scene>
---@return gmm.godot.AtlasSource
local function source_of(scenes)
  local set, kinds, looks = together.sprites(scenes), {}, {}
  for _, scene in pairs(scenes) do
    kinds, looks = overlay(kinds, scene.kinds), overlay(looks, scene:data().looks)
  end
  return { set = set, space = Space.new(set.info.camera), kinds = kinds, looks = looks }
end

--- The same folder for all the sprites of the scenes' set, and each scene with its lights, collision and navigation.
---@param scenes gmm.Scene|table<string, gmm.Scene>
---@param options? gmm.GodotOptions
---@return gmm.Bundle
function godot.scenes(scenes, options)
  options = OPTIONS:read(options)
  if sprites.is_set(scenes) then
    check.fail("these are sprites, not scenes; gmm.godot.sprites exports them")
  end
  local all = together.scenes(scenes)
  for _, scene in pairs(all) do
    if math.max(table.unpack(scene.size)) > MAX_SIDE then
      local format = 'the scene "%s" is %dx%d tiles, and Godot\'s limit is %d a side'
      check.fail(format, scene.name, scene.size[1], scene.size[2], MAX_SIDE)
    end
  end
  return {
    files = function(_, base)
      local source, names = source_of(all), {}
      local files = sprite_files(base, source, { time = options.time }) -- the weather may be a scene's own
      for _, scene in pairs(all) do
        names[scene.name] = not names[scene.name]
          or check.fail('two scenes are named "%s"; gmm.scene.join names them', scene.name)
        files[scene_file(files, base .. "/scenes", scene.name)] = scene_of(scene, source.space, options)
      end
      return files
    end,
  }
end

--- A folder with a rig as a scene: a Skeleton2D, its parts, its skins and an AnimationPlayer.
---@param rig gmm.Rig
---@return gmm.Bundle
function godot.rig(rig)
  if type(rig) ~= "table" or (getmetatable(rig) or {}).__name ~= "a rig" then
    check.fail("the rig must be one from gmm.rig, not %s", check.kind(rig))
  end
  return {
    files = function(_, base)
      rig:pose() -- makes its model, or says why there is none
      local files = require("ops.godot.rig")(rig.made.model, base)
      add_code(files, base, function(name)
        return name == "rig.gd"
      end)
      return files
    end,
  }
end

return godot
