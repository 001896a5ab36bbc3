--- What several exporters need.

local dress_lists = require("ops.iso.dress.lists")
local frames = require("ops.pack.frames")
local path = require("engine.path")
local reshape = require("ops.image.reshape")

local CARRIED = { "bounds", "category", "floors", "footprint", "front", "lights", "marks", "points", "role" }

---@class gmm.export.common
local common = {}

--- A file in a folder, named after a sprite.
---@param files table<string, any> the bundle's so far
---@param folder string
---@param frame gmm.Frame
---@param ending string
---@return string
function common.file_for(files, folder, frame, ending)
  if not path.is_plain("in/" .. frame.name) then
    frames.refuse(frame, 'cannot name a file: no part of it may be empty, start with a dot or hold a "\\"')
  end
  return path.member(files, folder, frame.name .. "." .. ending)
end

--- What manifests take from a frame's metadata as it is. Nothing if it has none of that.
---@param frame gmm.Frame
---@return table<string, any>?
function common.carried(frame)
  local meta, fields = frame.meta, nil
  for i = 1, #CARRIED do
    local value = meta[CARRIED[i]]
    if value and (type(value) ~= "table" or next(value)) then
      fields = fields or {}
      fields[CARRIED[i]] = value
    end
  end
  return fields
end

--- The camera at the layout's scale.
---@param layout gmm.Layout
---@return gmm.Camera?
function common.camera(layout)
  return reshape.scaled_info(layout.info, layout.scale).camera
end

--- The file of each layer of a page; nothing if there is only one.
---@param layout gmm.Layout
---@param name string of the atlas's files
---@param page integer
---@return table<string, string>?
function common.layer_files(layout, name, page)
  local files = {}
  for _, layer in ipairs(layout.layers) do
    files[layer] = layout:page_file(name, page, layer)
  end
  return layout.layers[2] and files
end

--- A baked frame's named points, in pixels from the corner of its source box.
---@param layout gmm.Layout
---@param frame gmm.Frame
---@return table<string, { x: number, y: number, inFront: boolean }>?
function common.point_pixels(layout, frame)
  local camera, points = layout.info.camera, frame.meta.points
  if not (type(points) == "table" and next(points) and camera and frame.pivot_x) then
    return nil
  end
  local pixels, right, down = {}, camera.right, camera.down
  for name, at in pairs(points) do
    local x = frame.pivot_x + (right[1] * at[1] + right[2] * at[2]) * layout.scale
    local y = frame.pivot_y + (down[1] * at[1] + down[2] * at[2] - camera.rise * at[3]) * layout.scale
    local nearer = right[1] * at[2] - right[2] * at[1] >= 0
    pixels[name] = { x = (x * 100 + 0.5) // 1 / 100, y = (y * 100 + 0.5) // 1 / 100, inFront = nearer }
  end
  return pixels
end

--- What to draw for a dressed body's frame, and its slots. Nothing for any other frame.
---@param layout gmm.Layout
---@param frame gmm.Frame
---@return { draw: gmm.DrawStep[], shadows: gmm.DrawStep[], slots: table }?
function common.dress(layout, frame)
  return dress_lists(frame.name, frame.meta, layout.by_name, layout.info.camera, layout.scale)
end

--- The slots of each dressed model; nothing if there is none.
---@param layout gmm.Layout
---@return table<string, table<string, { options: string[], turns?: integer }>>?
function common.slots(layout)
  local slots = {}
  for _, frame in ipairs(layout.frames) do
    if frame.meta.dress then
      slots[frame.meta.model] = frame.meta.dress.slots
    end
  end
  return next(slots) and slots
end

--- How long each frame shows.
---@param animation gmm.Animation
---@return number[] milliseconds
function common.durations(animation)
  local durations = {}
  for i in ipairs(animation.frames) do
    durations[i] = animation.durations and animation.durations[i] or 1000 / animation.fps
  end
  return durations
end

--- An animation's events and travel, as manifests hold them. Nothing if it has neither.
---@param layout gmm.Layout
---@param animation gmm.Animation
---@return { events?: table, travel?: number[], moves?: number[][], speed?: number, travelPixels?: table }?
function common.motion(layout, animation)
  local travel, camera, motion = animation.travel, layout.info.camera, { events = animation.events }
  if not travel then
    return animation.events and motion
  end
  local function rounded(number)
    return (number * 1e4 + 0.5) // 1 / 1e4
  end
  local x, y, milliseconds = travel[1], travel[2], 0
  for _, duration in ipairs(common.durations(animation)) do
    milliseconds = milliseconds + duration
  end
  motion.travel, motion.speed = { rounded(x), rounded(y) }, rounded(1000 * math.sqrt(x * x + y * y) / milliseconds)
  motion.travelPixels = camera
    and {
      x = rounded((camera.right[1] * x + camera.right[2] * y) * layout.scale),
      y = rounded((camera.down[1] * x + camera.down[2] * y) * layout.scale),
    }
  motion.moves = animation.moves and {}
  for i, move in ipairs(animation.moves or {}) do
    motion.moves[i] = { rounded(move[1]), rounded(move[2]) }
  end
  return motion
end

--- The animations that play on a map, by their first frames. Tiles that are only numbered, such as "grass_1", are
--- variants more often than frames, so they stay still.
---@param layout gmm.Layout
---@return table<string, gmm.Animation>
function common.tile_animations(layout)
  local animations = {}
  for _, animation in pairs(layout.animations) do
    if not animation.guessed then
      animations[animation.frames[1]] = animation
    end
  end
  return animations
end

---@param value number
---@return integer
function common.round(value)
  return math.floor(value + 0.5)
end

--- The sprite at its source size.
---@param frame gmm.Frame
---@return gmm.Image
function common.untrimmed(frame)
  return frame.image:crop(-frame.offset_x, -frame.offset_y, frame.source_width, frame.source_height)
end

--- The frames that are in no animation.
---@param layout gmm.Layout
---@return gmm.Frame[]
function common.stills(layout)
  local animated, stills = {}, {}
  for _, animation in pairs(layout.animations) do
    for _, name in ipairs(animation.frames) do
      animated[name] = true
    end
  end
  for _, frame in ipairs(layout.frames) do
    stills[#stills + 1] = not animated[frame.name] and frame or nil
  end
  return stills
end

--- A list of lines, and a function that formats one more.
---@return string[]
---@return fun(format: string, ...: any)
function common.lines()
  local lines = {}
  return lines, function(format, ...)
    lines[#lines + 1] = format:format(...) .. "\n"
  end
end

return common
