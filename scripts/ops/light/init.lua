--- Lights scenes: sun, sky, lamps and weather over their G-buffers.

local OPTIONS = require("ops.light.options")
local boxes = require("ops.scene.boxes")
local burning = require("ops.light.burning")
local catalog = require("engine.catalog")
local check = require("engine.check")
local climate = require("ops.light.custom.climate")
local compose = require("ops.scene.compose")
local constants = require("ops.light.constants")
local controls = require("engine.controls")
local moment_at = require("ops.light.moment")
local native = require("native.light")
local numbered = require("ops.scene.numbered")
local option = require("engine.option")
local overlay = require("engine.overlay")
local schema = require("engine.schema")

---@class gmm.light
local light = { constants = constants }

local BLACK = { 0, 0, 0 }

---@param scene any
---@return gmm.SceneData
local function data_of(scene)
  if type(scene) ~= "table" or not (getmetatable(scene) or {}).derive then
    check.fail("expected a scene from gmm.scene, not %s", type(scene))
  end
  return scene:data()
end

---@param scene gmm.Scene
---@param flag "casts"|"blocks"
---@return gmm.Image[] images
---@return gmm.PlacedStamp[] stamps
local function stamps_of(scene, flag)
  local stamps = {}
  local images, place_of = numbered(function(name)
    return scene:stamp_of(scene.looks.used[name])
  end)
  for _, piece in ipairs(scene:data().pieces) do
    if piece[flag] then
      table.insert(stamps, { sprite = place_of(piece.look), at = piece.at })
    end
  end
  return images, stamps
end

--- The steps that no hour, view or cutaway changes.
---@param scene gmm.Scene
---@return { field: gmm.Image, volume: gmm.Image }
local function shadows_of(scene)
  local data = scene:data()
  local images, stamps = stamps_of(scene, "casts")
  local field = native.field(data.size[1], data.size[2], images, stamps, data.name, data.levels)
  local volume, room = field, data.volume
  if room then
    local grid, filled = { density = constants.voxels, origin = room.origin, size = room.size }, {}
    for i, box in ipairs(room.boxes) do
      filled[i] = { low = { table.unpack(box, 1, 3) }, high = { table.unpack(box, 4, 6) }, value = box[7] }
    end
    images, stamps = stamps_of(scene, "blocks")
    volume = native.volume(grid, room.glass, filled, images, stamps, data.name)
  end
  return { field = field, volume = volume }
end

---@param moment gmm.Moment
---@param lights gmm.Light[]
---@param term string
local function isolate(moment, lights, term)
  local kept = constants.terms[term]
  for _, name in ipairs(constants.switches) do
    moment[name] = kept[name] and moment[name] or type(moment[name]) == "table" and BLACK or 0
  end
  for i, lamp in ipairs(lights) do
    moment.lights[i] = term == (lamp.facing and "fill" or "lamps") and moment.lights[i] or BLACK
  end
  moment.whiten, moment.saturation = 1, 1
end

---@param data gmm.SceneData
---@param options gmm.RenderOptions
---@return gmm.Moment
---@return gmm.BurningLight[]
local function lighting(data, options)
  local lights = burning(data, options.seconds)
  local moment = moment_at(data, options, lights)
  if options.term then
    isolate(moment, lights, options.term)
  end
  return moment, lights
end

--- The sun's direction and every colour of a moment, as plain data.
---@param scene gmm.Scene
---@param options? gmm.RenderOptions
---@return gmm.Moment
function light.moment(scene, options)
  options = OPTIONS.render:read(options)
  return (lighting(data_of(scene), options))
end

---@param shadows { field: gmm.Image, volume: gmm.Image }
---@param data gmm.SceneData
---@param lamp gmm.BurningLight
---@return gmm.Image
local function map_of(shadows, data, lamp)
  local panes, at, radius = {}, lamp.at, lamp.radius
  local reach = { min = boxes.sum(at, { -radius, -radius, -radius }), max = boxes.sum(at, { radius, radius, radius }) }
  for _, pane in ipairs(data.panes or {}) do
    panes[#panes + 1] = boxes.overlap(pane, reach) > 0 and pane or nil
  end
  local traced = { at = at, radius = radius, fixture = lamp.carrier and 0 or constants.fixture, tinted = data.glazed }
  return native.lamp_map(shadows.field, shadows.volume, traced, panes, lamp.carrier ~= nil)
end

--- A render that is not the pipeline's own: no tweak applies.
---@param scene gmm.Scene
---@param options? gmm.RenderOptions
---@return gmm.Image
function light.preview(scene, options)
  options = OPTIONS.render:read(options)
  local data, lamps = data_of(scene), {}
  local moment, lights = lighting(data, options)
  local shadows, shot = scene:derive("shadows", shadows_of), compose.shot(scene, options)
  local inputs, figures = { shadows.field, shadows.volume, shot.solid, shot.ghosts or shot.solid }, {}
  for i, lamp in ipairs(lights) do
    local color = moment.lights[i]
    if color[1] ~= 0 or color[2] ~= 0 or color[3] ~= 0 then -- one that is out needs no map
      local lit = { at = lamp.at, radius = lamp.radius, color = color, beam = lamp.beam, carrier = lamp.carrier }
      lamps[#lamps + 1] = overlay(lit, { diffuse = lamp.facing ~= nil })
      inputs[#inputs + 1] = lamp.carrier and map_of(shadows, data, lamp)
        or scene:derive("lamp " .. i, function()
          return map_of(shadows, data, lamp)
        end)
    end
  end
  for i, figure in ipairs(shot.figures) do
    inputs[#inputs + 1] = shot.stamps[i]
    figures[i] = overlay(figure, { stamp = shot.stamps[i] and #inputs })
  end
  local room = { data.size[1], data.size[2], data.ceiling or 0 }
  return (native.frame(inputs, shot.view, moment, room, lamps, figures, data.panes or {}))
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
