--- Aseprite files as sets: frames, tags and slices.

local OPTIONS = require("ops.import.options").aseprite
local add_tag = require("ops.import.timeline")
local check = require("engine.check")
local draw = require("ops.import.aseprite_draw")
local media = require("native.media")
local native = require("native.image")
local outputs = require("engine.outputs")
local parse = require("ops.import.aseprite_file")
local path = require("engine.path")
local picture = require("native.picture")
local slices = require("ops.import.slices")
local sources = require("engine.sources")
local sprites = require("engine.set")
local step = require("native.step")
local tree = require("ops.import.layered.tree")

---@param file gmm.AseFile
---@param index integer from 0
---@param image gmm.Image
---@return gmm.Image
---@return table
local function with_slices(file, index, image)
  local meta = { duration = file.frames[index + 1].duration }
  local pivot = slices.describe(meta, file.slices, index, file.width, file.height)
  return pivot and media.with_pivot(image, pivot[1], pivot[2]) or image, meta
end

---@param set gmm.Set
---@param file gmm.AseFile
---@param name string
---@param images gmm.Image[]
local function add_frames(set, file, name, images)
  local names, durations = {}, {}
  for i, frame in ipairs(file.frames) do
    names[i], durations[i] = file.frames[2] and ("%s/%d"):format(name, i - 1) or name, frame.duration
    set:add(names[i], with_slices(file, i - 1, images[i]))
  end
  for _, tag in ipairs(file.tags) do
    local reverse, pingpong = tag.direction & 1 ~= 0, tag.direction & 2 ~= 0
    local timing = { from = tag.from, to = tag.to, reverse = reverse, pingpong = pingpong, repeats = tag.repeats }
    add_tag(set, name .. "/" .. tag.name, timing, names, durations)
  end
  if names[2] and not file.tags[1] then
    set:animate(name, names, { durations = durations })
  end
end

---@param source string|gmm.Bytes
---@param options gmm.AsepriteOptionsRead
---@return gmm.Set
local function load(source, options)
  local file = parse(sources.read(source), sources.name(source))
  local set, name = sprites.new(), check.name(options.name or path.stem(sources.name(source)), "name")
  local images, shown = {}, tree.shown(file.layers, options)
  local profile = not options.data and file.profile
  local icc = profile and step.constant(profile.icc)
  for i, frame in ipairs(file.frames) do
    images[i] = draw.frame(file, frame, shown)
    images[i] = profile and icc and picture.convert(images[i], icc, profile.gamma) or images[i]
  end
  if file.pixel[1] ~= file.pixel[2] and file.pixel[1] * file.pixel[2] > 0 then
    outputs.warn(("%s: its pixels are %d:%d, and are read as square"):format(file.name, table.unpack(file.pixel)))
  end
  if not options.slices then
    add_frames(set, file, name, images)
  elseif not file.slices[1] then
    check.fail("%s has no slices", file.name)
  end
  for _, slice in ipairs(file.slices) do
    local key = slice.keys[1] and slices.key_at(slice, slice.keys[1].frame)
    if key and images[key.frame + 1] and (options.slices or slices.is_panel(key, file.width, file.height)) then
      local image = native.crop(images[key.frame + 1], key.x, key.y, key.width, key.height)
      if set:has(name .. "/" .. slice.name) then
        check.fail('%s: two sprites would be named "%s/%s"; rename the slice', file.name, name, slice.name)
      end
      image = key.pivot and media.with_pivot(image, key.pivot[1], key.pivot[2]) or image
      set:add(name .. "/" .. slice.name, image, { borders = key.borders })
    end
  end
  return set
end

---@param source gmm.FileSource
---@param options? gmm.AsepriteOptions
---@return gmm.Set
return function(source, options)
  source = sources.check(source, "the file")
  local shown = sources.name(source)
  local ok, result = pcall(load, source, OPTIONS:read(options))
  if ok then
    return result
  end
  local problem = tostring(result)
  return check.fail("%s", problem:find(shown, 1, true) and problem or shown .. ": " .. problem)
end
