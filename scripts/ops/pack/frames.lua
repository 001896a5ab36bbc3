--- Frames: what is known of each sprite before it has a place on a page.

local check = require("engine.check")
local grid = require("ops.pack.grid")
local native = require("native.pack")
local scales = require("engine.scales")
local step = require("native.step")
local text = require("native.text")

--- A sprite in an atlas. Its stored pixels lie at (offset_x, offset_y) in a box of the source's size.
---@class gmm.Frame
---@field name string
---@field page integer from 1
---@field x integer
---@field y integer
---@field width integer before any rotation
---@field height integer
---@field rotated boolean
---@field offset_x integer
---@field offset_y integer
---@field source_width integer
---@field source_height integer
---@field pivot_x? number in pixels from the corner of the source box
---@field pivot_y? number
---@field sort_x? integer a strip's sort origin, in pixels from the pivot
---@field sort_y? integer
---@field z0? number the height layer's range
---@field z1? number
---@field borders? integer[] left, top, right, bottom
---@field meta table<string, any>
---@field stamp? gmm.Frame its place among the layout's stamps
---@field image gmm.Image the stored pixels
---@field hash string of those
---@field layer_count integer
---@field origin string

---@class gmm.pack.frames
local frames = {}

--- A sprite, trimmed. `frames.measure` fills in its sizes.
---@param name string
---@param image gmm.Image
---@param meta table<string, any>
---@param origin string
---@param trim boolean
---@return gmm.Frame
function frames.new(name, image, meta, origin, trim)
  local trimmed = native.trim(image, trim)
  -- Naming every field now saves growing thousands of tables.
  -- stylua: ignore
  return {
    name = name, image = trimmed, meta = meta, origin = meta.origin or origin, hash = "", layer_count = 0,
    page = 0, x = 0, y = 0, rotated = false,
    width = 0, height = 0, offset_x = 0, offset_y = 0, source_width = 0, source_height = 0,
  }
end

---@param list gmm.Frame[]
---@param first integer
local function start_from(list, first)
  for i = first, #list do
    step.start(list[i].image)
  end
end

---@param list gmm.Frame[]
---@param started? integer how many of them have been set going
function frames.measure(list, started)
  start_from(list, (started or 0) + 1)
  for _, f in ipairs(list) do
    local hash, width, height, x, y, source_width, source_height, layers, pivot_x, pivot_y, z0, z1 =
      native.measure(f.image)
    f.hash, f.layer_count, f.width, f.height = hash, layers, width, height
    f.offset_x, f.offset_y, f.source_width, f.source_height = x, y, source_width, source_height
    if pivot_x or z0 then
      f.pivot_x, f.pivot_y, f.z0, f.z1 = pivot_x, pivot_y, z0, z1
    end
  end
end

--- Where a frame's stored pixels start, from the pixel that holds its pivot (or from its corner, without one).
---@param frame gmm.Frame
---@return integer x
---@return integer y
function frames.from_pivot(frame)
  return frame.offset_x - math.floor(frame.pivot_x or 0), frame.offset_y - math.floor(frame.pivot_y or 0)
end

--- The smallest box that holds the source boxes of all the frames, with their pivots at (0, 0).
---@param list gmm.Frame[]
---@return integer left
---@return integer top
---@return integer width
---@return integer height
function frames.common_box(list)
  local left, top, right, bottom = math.maxinteger, math.maxinteger, math.mininteger, math.mininteger
  for _, frame in ipairs(list) do
    local x, y = -math.floor(frame.pivot_x or 0), -math.floor(frame.pivot_y or 0)
    left, top = math.min(left, x), math.min(top, y)
    right, bottom = math.max(right, x + frame.source_width), math.max(bottom, y + frame.source_height)
  end
  return left, top, right - left, bottom - top
end

--- Gives frames with the same `meta.box` one source box and anchor: engines keep one anchor through an animation.
---@param list gmm.Frame[]
local function share_boxes(list)
  local boxes = {}
  for _, frame in ipairs(list) do
    local box = frame.pivot_x and frame.meta.box
    if box then
      boxes[box] = boxes[box] or {}
      table.insert(boxes[box], frame)
    end
  end
  for _, members in pairs(boxes) do
    local left, top, width, height = frames.common_box(members)
    for _, frame in ipairs(members) do
      local x, y = frames.from_pivot(frame)
      frame.offset_x, frame.offset_y, frame.source_width, frame.source_height = x - left, y - top, width, height
      frame.pivot_x, frame.pivot_y = frame.pivot_x % 1 - left, frame.pivot_y % 1 - top
    end
  end
end

---@param name string
---@param meta table<string, any>
---@param rules { glob: string, borders: integer[] }[]
---@param scale number
---@return integer[]?
local function borders_of(name, meta, rules, scale)
  local own = meta.borders
  local found = own and { own.left or own[1], own.top or own[2], own.right or own[3], own.bottom or own[4] }
  for _, rule in ipairs(rules) do
    found = text.matches(rule.glob, name) and { table.unpack(rule.borders) } or found
  end
  for i = 1, found and 4 or 0 do
    found[i] = math.floor(found[i] * scale + (scale < 1 and 0 or 0.5))
  end
  return found
end

--- Fails at the line that made the frame.
---@param frame gmm.Frame
---@param format string
---@param ... any
function frames.refuse(frame, format, ...)
  step.within(frame.origin, check.fail, 'the sprite "%s" ' .. format, frame.name, ...)
end

---@param frame gmm.Frame
---@param width integer of the largest page
---@param height integer
function frames.refuse_size(frame, width, height)
  local message = "is %dx%d, larger than a page of %dx%d; raise the maximum size"
  frames.refuse(frame, message, frame.width, frame.height, width, height)
end

--- A sprite at a scale: baked afresh if it can be, unless its pixels are to be repeated.
---@param image gmm.Image
---@param meta table<string, any>
---@param camera gmm.Camera?
---@param resize gmm.ResizeOptions
---@return gmm.Image
local function scaled(image, meta, camera, resize)
  local scale = resize.scale --[[@as number]]
  local remade = not (resize.filter == "nearest" and scale % 1 == 0) and scales.at(image, scale)
  if remade then
    return remade
  elseif camera or meta.model or meta.shadow_of then
    return require("ops.image.resample")(image, resize, camera, meta.diamond)
  end
  return image:resize(resize)
end

---@param list gmm.Frame[]
---@param camera gmm.Camera
---@param scale number
local function warn_of_seams(list, camera, scale)
  for _, frame in ipairs(require("ops.level.lattice")(camera, scale) and {} or list) do
    if frame.meta.diamond then
      local format =
        "at the scale %g, ground tiles are %gx%g pixels and cannot meet exactly; pick one that makes both even"
      return require("engine.outputs").warn(format:format(scale, camera.tile[1] * scale, camera.tile[2] * scale))
    end
  end
end

--- The measured frames of a set, in its order.
---@param set gmm.Set
---@param settings gmm.PackSettings
---@param scale number
---@return gmm.Frame[]
function frames.of(set, settings, scale)
  local list, rules, started = {}, {}, 0
  for glob, borders in pairs(settings.borders) do
    table.insert(rules, { glob = glob, borders = borders })
  end
  local resize = scale ~= 1 and { scale = scale, filter = settings.filter == "nearest" and "nearest" or "auto" }
  local camera = grid.camera(set.info, settings)
  if set.stages and resize then
    set:prepare() -- what is baked afresh needs its model, but not its sprite
  elseif set.stages then
    set:start()
  end
  for i, name in ipairs(set.names) do
    local image, meta = set:get(name)
    local borders = (rules[1] or meta.borders) and borders_of(name, meta, rules, scale) or nil
    -- Engines cannot stretch a trimmed frame by its borders, and meshes ask not to be trimmed.
    local trim = settings.trim == true and not borders and meta.trim ~= false
    image = settings.tile and camera and grid.stand(image, camera, settings.pivot) or image
    image = resize and (borders and image:resize(resize) or scaled(image, meta, camera, resize)) or image
    list[i] = frames.new(name, image, meta, set.entries[name].origin, trim)
    -- The first start at once, since models are slow to make. Thousands of drawings would each have to wake a thread.
    if i - started > i // 64 then
      start_from(list, started + 1)
      started = i
    end
    if borders then
      list[i].borders = borders
    elseif meta.strip_of then
      local plan = require("ops.level.plan")
      local x, y = plan.project(plan.camera_of(set), meta.points.sort_origin)
      list[i].sort_x, list[i].sort_y = math.floor(x * scale + 0.5), math.floor(y * scale + 0.5)
    end
  end
  frames.measure(list, started)
  share_boxes(list)
  if resize and camera then
    warn_of_seams(list, camera, scale)
  end
  for _, frame in ipairs(list) do
    local borders = frame.borders
    if borders and (borders[1] + borders[3] > frame.width or borders[2] + borders[4] > frame.height) then
      frames.refuse(
        frame,
        "is %dx%d, too small for borders of %s",
        frame.width,
        frame.height,
        table.concat(borders, ",")
      )
    elseif settings.pivot and not frame.pivot_x then
      frame.pivot_x, frame.pivot_y = settings.pivot[1] * frame.source_width, settings.pivot[2] * frame.source_height
    end
  end
  return list
end

return frames
