--- Scenes for LÖVE: the love format, with the scenes beside their sprites.

local IMAGE_FORMATS = require("ops.pack.image_formats")
local OPTIONS = require("ops.pack.options")
local check = require("engine.check")
local files_of = require("ops.export.love.files")
local is_scene = require("ops.scene.is_scene")
local overlay = require("engine.overlay")
local pack = require("ops.pack")
local sprites = require("engine.set")

--- Each scene's set gains the cliffs that it needs, so those of scenes with the same sprites may differ.
---@param scenes table<string, gmm.Scene>
---@return gmm.Set
local function sprites_of(scenes)
  local parts, owners = {}, {}
  for name, scene in pairs(scenes) do
    scene:data()
    parts[#parts + 1] = scene.set:filter(function(sprite)
      local owner = owners[sprite]
      if owner and scenes[owner].set:get(sprite):hash() ~= scene.set:get(sprite):hash() then
        check.fail('the scenes "%s" and "%s" have different sprites named "%s"; export them apart', owner, name, sprite)
      end
      owners[sprite] = owner or name
      return not owner
    end)
  end
  local set = sprites.merge(parts)
  return set.info.camera and set or check.fail("the scenes' sprites must be baked with one camera; export them apart")
end

--- Outdoor scenes and all of their sets' sprites, as an atlas in the format `love`.
---@param scenes gmm.Scene|table<string, gmm.Scene>
---@param options? gmm.PackOptions
---@return gmm.Atlas
return function(scenes, options)
  if sprites.is_set(scenes) then
    check.fail('gmm.love takes scenes; for a set, call gmm.pack(set, { formats = { "love" } })')
  elseif type(options) == "table" and options.formats then
    check.fail("gmm.love writes only the format love; for others, also call gmm.pack(scene.set)")
  end
  options = OPTIONS:read(options)
  scenes = is_scene(scenes) and { [scenes.name] = scenes } or check.type(scenes, "the scenes", "table")
  for name, scene in pairs(scenes) do
    if not is_scene(scene) then
      check.fail('"%s" must be a scene from gmm.scene, not %s', name, type(scene))
    elseif scene.ceiling then
      check.fail('"%s" has a ceiling, and the LÖVE module draws only outdoor scenes', name)
    end
    check.name(name, "a scene's name")
  end
  if not next(scenes) then
    check.fail("there are no scenes")
  end
  local function files(layout, base)
    return files_of(layout, base, scenes)
  end
  local function adapt(settings)
    if IMAGE_FORMATS[settings.image_format].block then
      check.fail("a lit world copies its pages into one array, which LÖVE cannot do with %s", settings.image_format)
    end
  end
  local formats = { overlay(require("ops.export.formats.love"), { files = files, adapt = adapt }) }
  return pack(sprites_of(scenes), overlay(options, { formats = formats }))
end
