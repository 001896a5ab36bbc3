--- Scenes for LÖVE: the love format, with the scenes beside their sprites.

local IMAGE_FORMATS = require("ops.pack.image_formats")
local OPTIONS = require("ops.pack.options")
local check = require("engine.check")
local files_of = require("ops.export.love.files")
local overlay = require("engine.overlay")
local pack = require("ops.pack")
local sprites = require("engine.set")
local together = require("ops.scene.together")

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
  scenes = together.scenes(scenes)
  for name, scene in pairs(scenes) do
    if scene.ceiling then
      check.fail('"%s" has a ceiling, and the LÖVE module draws only outdoor scenes', name)
    end
    check.name(name, "a scene's name")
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
  return pack(together.sprites(scenes), overlay(options, { formats = formats }))
end
