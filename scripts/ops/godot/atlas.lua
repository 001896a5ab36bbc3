--- The resource that project/atlas.gd reads: pages, frames, models, and a table for the shaders.
---
--- The table is rows of four floats. Each frame has three: its corner on the page and from its pivot; its range of
--- heights, its first patch's row and how many it has; its first box's row and how many. Patches and boxes follow.

local Document = require("ops.godot.document")
local check = require("engine.check")
local common = require("ops.export.common")
local frames = require("ops.pack.frames")
local godot_text = require("ops.export.godot_text")
local image = require("native.image")
local kinds = require("ops.light.custom.kinds")
local models = require("ops.godot.models")
local overlay = require("engine.overlay")
local pack = require("ops.pack")
local pins = require("ops.pins")
local proxy = require("native.proxy")
local step = require("native.step")
local web = require("native.web")

local NEEDED, OPTIONAL = { "albedo", "normal", "height", "material" }, { "mask", "orm", "ramp" }
local ROW, PATCH_ROWS, BOX_ROWS = 16, 3, 2
local WIDTH, MOST_LINES = 1024, 4096 -- of the table's texture
local PATCHES_A_TILE, ORIGIN = 16, { 0, 0, 0 }

--- An engine that has depth and casts shadows needs none of the sprites that stand in for those.
---@param set gmm.Set
---@return gmm.Layout
local function layout_of(set)
  local drawn, seen =
    set:filter(function(name)
      local ending = name:match("%.(%a+)%d*$")
      local stands_in = ending == "shadow" or ending == "front" or ending == "shade"
      return not stands_in or select(2, set:get(name)).turns ~= nil
    end), {}
  for _, name in ipairs(drawn:start().names) do
    local has = {}
    for _, layer in ipairs(drawn:get(name).layers) do
      has[layer], seen[layer] = true, true
    end
    for _, layer in ipairs(NEEDED) do
      if not has[layer] then
        check.fail('"%s" has no %s layer, so Godot cannot light it; only baked sprites have one', name, layer)
      end
    end
  end
  local layers = overlay(NEEDED)
  for _, layer in ipairs(OPTIONAL) do
    layers[#layers + 1] = seen[layer] and layer or nil
  end
  local options = { layers = layers, max_size = 4096, padding = 0, bleed = false, animations = false, stamps = false }
  return pack(drawn, options):layout()
end

---@param layout gmm.Layout
---@param space gmm.godot.Space
---@return string bytes
---@return { patches: integer, boxes: integer }[] counts by frame
local function table_of(layout, space)
  local least = math.ceil((math.abs(space.right[1]) + math.abs(space.right[2])) / PATCHES_A_TILE)
  local made = {}
  for i, frame in ipairs(layout.frames) do
    local stamp = frame.meta.opaque_stamp or frame.meta.stamp
    made[i] = { proxy.patches(frame.image, math.min(least, 4096)), stamp and proxy.boxes(stamp) }
    for _, bytes in ipairs(made[i]) do
      step.start(bytes)
    end
  end
  local heads, bodies, firsts, counts, rows = {}, {}, {}, {}, 3 * #made
  local function place(bytes, rows_each)
    bytes = bytes and step.bytes(bytes) or ""
    if not firsts[bytes] then
      firsts[bytes], bodies[#bodies + 1], rows = rows, bytes, rows + #bytes // ROW
    end
    return firsts[bytes], #bytes // ROW // rows_each
  end
  for i, frame in ipairs(layout.frames) do
    local first_patch, patches = place(made[i][1], PATCH_ROWS)
    local first_box, boxes = place(made[i][2], BOX_ROWS)
    heads[i] = string.pack("<ffff", frame.x, frame.y, frames.from_pivot(frame))
      .. string.pack("<ffffffff", frame.z0 or 0, frame.z1 or 0, first_patch, patches, first_box, boxes, 0, 0)
    counts[i] = { patches = patches, boxes = boxes }
  end
  if rows > WIDTH * MOST_LINES then
    check.fail("the %d sprites need more than %d MB of geometry; export them in parts", #made, MOST_LINES // 64)
  end
  return table.concat(heads) .. table.concat(bodies) .. ("\0"):rep(-rows % WIDTH * ROW), counts
end

--- How far from its origin any of a frame may lie, along an axis of Godot's.
---@param frame gmm.Frame
---@param space gmm.godot.Space
---@return number
local function reach_of(frame, space)
  local bounds, reach = frame.meta.bounds, 0
  for axis = 1, bounds and 3 or 0 do
    local scale = axis == 3 and space.height_scale or 1
    reach = math.max(reach, -bounds.min[axis] * scale, bounds.max[axis] * scale)
  end
  if not bounds then
    local x, y = frames.from_pivot(frame)
    local high = math.max(-(frame.z0 or 0), frame.z1 or 0)
    local pixels = math.max(-x, x + frame.width) + math.max(-y, y + frame.height) + high * space.rise
    reach = math.max(pixels / math.sqrt(space.down[1] ^ 2 + space.down[2] ^ 2), high * space.height_scale)
  end
  return math.ceil(reach * 4 + 1) / 4
end

--- By "SLOT/OPTION": its frame, or a turret's for each facing, and where its origin is.
---@param layout gmm.Layout
---@param frame gmm.Frame
---@param numbers table<string, integer>
---@return table?
local function gear_of(layout, frame, numbers)
  local dress, gear = common.dress(layout, frame), {}
  for _, entry in ipairs(dress and dress.draw or {}) do
    local turns, names = {}, entry.facings or { entry.frame }
    local id = names[1] and layout.by_name[names[1]].meta.gear
    for i, name in ipairs(id and names or {}) do
      turns[i] = numbers[name]
    end
    if id then
      local mount = entry.x and frame.meta.points[id] or ORIGIN
      gear[id] = { turns = turns, mount = { mount[1], mount[2], 0 } }
    end
  end
  return next(gear) and gear
end

--- A kind of light that no scene has declared is a lamp.
---@param meta table<string, any>
---@param known table<string, table>
---@param space gmm.godot.Space
---@return table[]?
local function lights_of(meta, known, space)
  local lights = {}
  for _, light in ipairs(meta.lights or {}) do
    known[light.kind] = known[light.kind] or known.lamp
  end
  for i, light in ipairs(kinds.of_sprite(known, meta, ORIGIN)) do
    lights[i] = { at = light.at, lamp = space:lamp(light) }
  end
  return lights[1] and lights
end

---@param bytes gmm.Bytes
---@return table
local function packed(bytes)
  return godot_text.literal('PackedByteArray("%s")', step.bytes(web.base64(bytes)))
end

--- Internal.
---@class gmm.godot.AtlasSource
---@field set gmm.Set
---@field space gmm.godot.Space
---@field kinds table<string, table> of light, besides the stock ones
---@field looks table<string, any> the names that scenes use

---@param source gmm.godot.AtlasSource
---@return string text
---@return table<string, boolean> placed the models that want a scene
return function(source)
  local space, layout = source.space, layout_of(source.set)
  local pages, images = {}, {}
  for i, page in ipairs(layout.pages) do
    pages[i] = {}
    for layer, picture in pairs(page.images) do
      pages[i][layer], images[layer .. i] = image.png(picture), picture
      step.start(pages[i][layer])
    end
  end
  local rows, described = table_of(layout, space)
  local numbers, known = {}, overlay(kinds.settle(), source.kinds)
  for i, frame in ipairs(layout.frames) do
    numbers[frame.name] = i - 1
  end
  for i, frame in ipairs(layout.frames) do
    described[i] = overlay(described[i], {
      page = frame.page - 1,
      reach = reach_of(frame, space),
      points = next(frame.meta.points or {}) and frame.meta.points,
      lights = lights_of(frame.meta, known, space),
      gear = gear_of(layout, frame, numbers),
    })
  end
  local grouped, placed = models.of(layout, numbers, source.looks)
  local data = {
    camera = { right = space.right, down = space.down, rise = space.rise, height_scale = space.height_scale },
    frames = described,
    numbers = numbers,
    models = grouped,
    rows = #rows // ROW // WIDTH,
  }
  local art = { data = { godot_text.value(data), step.hash(step.constant(rows)) }, images = images }
  data.table, data.pages = packed(web.gzip(step.constant(rows))), pages
  for _, page in ipairs(pages) do
    for layer, bytes in pairs(page) do
      page[layer] = packed(bytes)
    end
  end
  local document = Document.new()
  return pins.instead(document:as_resource({ script = document:script("atlas"), data = data }), art), placed
end
