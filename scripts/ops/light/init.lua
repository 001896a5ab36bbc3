--- Lights scenes: sun, sky, lamps and weather over their G-buffers.

local OPTIONS = require("ops.light.options")
local burning = require("ops.light.burning")
local catalog = require("engine.catalog")
local check = require("engine.check")
local climate = require("ops.light.custom.climate")
local constants = require("ops.light.constants")
local controls = require("engine.controls")
local frame = require("ops.light.frame")
local is_scene = require("ops.scene.is_scene")
local moment_at = require("ops.light.moment")
local native = require("native.light")
local occluders = require("ops.light.occluders")
local option = require("engine.option")
local overlay = require("engine.overlay")
local schema = require("engine.schema")
local tiles = require("ops.light.tiles")
local views = require("ops.scene.view")

---@class gmm.light
local light = { constants = constants }

---@param scene any
---@return gmm.SceneData
local function data_of(scene)
  if not is_scene(scene) then
    check.fail("expected a scene from gmm.scene, not %s", type(scene))
  end
  return scene:data()
end

--- The sun's direction and every colour of a moment, as plain data.
---@param scene gmm.Scene
---@param options? gmm.RenderOptions
---@return gmm.Moment
function light.moment(scene, options)
  options = OPTIONS.render:read(options)
  local data = data_of(scene)
  return moment_at(data, options, burning(scene, { 0, 0, data.size[1], data.size[2] }, options.seconds))
end

--- A render that is not the pipeline's own: no tweak applies.
---@param scene gmm.Scene
---@param options? gmm.RenderOptions
---@return gmm.Image
function light.preview(scene, options)
  options = OPTIONS.render:read(options)
  data_of(scene)
  return frame(scene, views.of(scene, options), options, false)
end

--- The scene, lit, as an image.
---@param scene gmm.Scene
---@param options? gmm.RenderOptions
---@return gmm.Image
function light.render(scene, options)
  local read, name = OPTIONS.render:read(options), data_of(scene).name
  -- A scene is rendered at many hours, so the script's hour is part of the name: SCENE@TIME or SCENE@TIME-WEATHER.
  local item = { kind = "render", name = name .. "@" .. read.time .. (read.weather and "-" .. read.weather or "") }
  local names = climate.weathers(scene)
  local sky = schema.new({
    time = OPTIONS.sky.options.time,
    weather = option.choice(names[1], { choices = names, help = "what the sky does" }),
  })
  item.value = light.preview(scene, overlay(read, controls(item, sky, sky:pick(read))))
  catalog.add({ kind = "scene", name = name, value = scene, origin = scene.origin })
  return catalog.add(item).value
end

--- Frames through the day, evenly spaced, for gmm.image.gif.
---@param scene gmm.Scene
---@param options? gmm.TimelapseOptions
---@return gmm.Image[]
function light.timelapse(scene, options)
  local read, frames = OPTIONS.timelapse:read(options), {}
  local each, from, to = OPTIONS.render:pick(read), read.from, read.to
  for i = 1, read.frames do
    each.time = (from + (to < from and to + 1 - from or to - from) * (i - 1) / (read.frames - 1)) % 1
    frames[i] = light.preview(scene, each)
  end
  return frames
end

--- The whole scene, lit, as square pictures named COLUMN_ROW that join without seams. Those far from the scene are
--- left out. Each has the metadata x and y: the pixel of its top left corner, from the scene's corner.
---@param scene gmm.Scene
---@param options? gmm.TilesOptions
---@return gmm.Set
function light.tiles(scene, options)
  options = OPTIONS.tiles:read(options)
  climate.weather(data_of(scene), options.weather)
  if options.size % 4 ~= 0 then
    check.fail("size must be a multiple of 4, not %d", options.size)
  end
  return tiles(scene:frozen(), options)
end

--- Follows one ray through a room. Points are in tiles from the room's corner.
---@param scene gmm.Scene
---@param from number[]
---@param direction number[]
---@return number[] light the red, green and blue that get through
---@return number? distance to the solid that stops it
function light.trace(scene, from, direction)
  if not data_of(scene).volume then
    check.fail("only a scene with a ceiling has a volume to trace")
  end
  local inputs = occluders.over(scene, { 0, 0, 1, 1 }, 1)
  local r, g, b, stop = native.trace(inputs[2], from, direction, inputs[3])
  if stop < math.huge then
    return { 0, 0, 0 }, stop
  end
  return { r, g, b }
end

return light
