--- Lights scenes: sun, sky, lamps and weather over their G-buffers.

local check = require("engine.check")
local compose = require("ops.scene.compose")
local constants = require("ops.light.constants")
local lists = require("ops.scene.lists")
local moment_at = require("ops.light.moment")
local native = require("native.light")

---@class gmm.RenderOptions: gmm.ShotOptions
---@field time? number 0.25 is sunrise, 0.5 noon and 0.75 sunset
---@field weather? "clear"|"rain"|"fog"
---@field term? "sun"|"ambient"|"lamps"|"fill"|"shafts"|"emissive"|"specular" one part of the light, on white

---@class gmm.light
local light = { constants = constants }

local OPTIONS = table.move(compose.OPTIONS, 1, #compose.OPTIONS, 4, { "time", "weather", "term" })
local BLACK = { 0, 0, 0 }

---@param scene any
---@return gmm.SceneData
local function data_of(scene)
  if type(scene) ~= "table" or not scene.derive then
    check.fail("expected a scene from gmm.scene, not %s", type(scene))
  end
  return scene:data()
end

---@param scene gmm.Scene
---@param flag "casts"|"blocks"
---@return gmm.Image[] images
---@return number[] stamps
local function stamps_of(scene, flag)
  local stamps = {}
  local images, place_of = lists.images(function(name)
    return scene.looks.used[name].meta.stamp
  end)
  for _, piece in ipairs(scene:data().pieces) do
    if piece[flag] then
      lists.append(stamps, place_of(piece.look), table.unpack(piece.at))
    end
  end
  return images, stamps
end

--- The steps that no hour, view or cutaway changes.
---@param scene gmm.Scene
---@return { field: gmm.Image, volume: gmm.Image, lamp_maps: gmm.Image }
local function shadows_of(scene)
  local data, lamps = scene:data(), {}
  local images, stamps = stamps_of(scene, "casts")
  local field = native.field(data.size[1], data.size[2], images, stamps, data.name)
  local volume, room = field, data.volume
  if room then
    local grid = { density = constants.voxels, origin = room.origin, size = room.size }
    images, stamps = stamps_of(scene, "blocks")
    volume = native.volume(grid, lists.flatten(room.glass), lists.flatten(room.boxes), images, stamps, data.name)
  end
  for _, lamp in ipairs(data.lights) do
    lists.append(lamps, lamp.at[1], lamp.at[2], lamp.at[3], lamp.radius)
  end
  return { field = field, volume = volume, lamp_maps = native.lamp_maps(field, volume, lamps) }
end

---@param moment gmm.Moment
---@param data gmm.SceneData
---@param term string
local function isolate(moment, data, term)
  local kept = check.member(constants.terms, term, "term")
  for _, name in ipairs(constants.switches) do
    moment[name] = kept[name] and moment[name] or type(moment[name]) == "table" and BLACK or 0
  end
  for i, lamp in ipairs(data.lights) do
    moment.lights[i] = term == (lamp.facing and "fill" or "lamps") and moment.lights[i] or BLACK
  end
  moment.whiten, moment.saturation = 1, 1
end

--- The sun's direction and every colour of a moment, as plain data.
---@param scene gmm.Scene
---@param options? gmm.RenderOptions
---@return gmm.Moment
function light.moment(scene, options)
  options = check.options(options, OPTIONS)
  local data = data_of(scene)
  local moment = moment_at(data, options)
  if options.term then
    isolate(moment, data, options.term)
  end
  return moment
end

---@param scene gmm.Scene
---@param options? gmm.RenderOptions
---@return gmm.Image
local function render(scene, options)
  local moment, data, lamps = light.moment(scene, options), scene:data(), {}
  local shot, shadows = compose.shot(scene, options or {}), scene:derive("shadows", shadows_of)
  for i, lamp in ipairs(data.lights) do
    lists.append(lamps, lamp.at[1], lamp.at[2], lamp.at[3], lamp.radius, table.unpack(moment.lights[i]))
  end
  local inputs = { shadows.field, shadows.volume, shadows.lamp_maps, shot.solid, shot.ghosts }
  local room = { data.size[1], data.size[2], data.ceiling or 0 }
  return (native.frame(inputs, shot.view, moment, room, lamps, lists.flatten(shot.figures)))
end

--- The scene, lit, as an image.
light.render = require("ops.tweakable").render(render)
--- The same, for pictures that are not the pipeline's own: no tweak applies.
light.preview = render

--- Frames through the day, evenly spaced, for gmm.image.gif. The other options are render's.
---@param scene gmm.Scene
---@param options? gmm.RenderOptions|{ from?: number, to?: number, frames?: integer }
---@return gmm.Image[]
function light.timelapse(scene, options)
  local each, frames = {}, {}
  for name, value in
    pairs(check.options(options, { "from", "to", "frames", "weather", "term", table.unpack(compose.OPTIONS) }))
  do
    each[name] = value
  end
  local from, to = check.number(each.from or 0.21, "from", 0, 1), check.number(each.to or 0.89, "to", 0, 1)
  local count = check.integer(each.frames or 44, "frames", 2, 1000)
  each.from, each.to, each.frames = nil, nil, nil
  for i = 1, count do
    each.time = (from + (to < from and to + 1 - from or to - from) * (i - 1) / (count - 1)) % 1
    frames[i] = render(scene, each)
  end
  return frames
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
  local r, g, b, stop = native.trace(scene:derive("shadows", shadows_of).volume, from, direction)
  if stop < math.huge then
    return { 0, 0, 0 }, stop
  end
  return { r, g, b }
end

return light
