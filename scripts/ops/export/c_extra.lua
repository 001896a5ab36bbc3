--- NAME.extra.h: the layers, the camera and what baking found. It is a header of its own, so that its names cannot
--- clash with those of a program that includes only NAME.h.

local OPTIONS = require("ops.light.custom.options")
local c_text = require("ops.export.c_text")
local check = require("engine.check")
local common = require("ops.export.common")

local TYPES = [[
#ifndef GMM_ATLAS_EXTRA_TYPES
#define GMM_ATLAS_EXTRA_TYPES
/* A point is at (right . xy, down . xy - rise z) pixels from the pivot. */
typedef struct {
    float right[2], down[2], rise, tile[2];
} gmm_atlas_camera;

/* Its page is one of the stamp pages, or -1 if there is no stamp. */
typedef struct {
    int page, x, y, width, height;
    float origin_x, origin_y, height_range[2];
} gmm_atlas_stamp;

typedef struct {
    const char *name;
    float at[3], x, y; /* in tiles; in pixels from the corner of the source box */
    int in_front;
} gmm_atlas_point;

/* What the model leaves to the light's kind is -1, or zeros for facing. The colour is sRGB, from 0 to 1. */
typedef struct {
    const char *kind;
    float at[3], facing[3], color[3];
    float radius, intensity, flicker, by_day, cone, softness;
} gmm_atlas_light;

typedef struct {
    const char *kind; /* "solid", "glass" or "floor" */
    float min[3], max[3], tint[3], transmittance;
} gmm_atlas_box;

/* A part of the atlas's points, lights or boxes. */
typedef struct {
    int first, count;
} gmm_atlas_range;

/* For each frame. What it lacks is zero, but for shadow_of, which is a frame or -1. */
typedef struct {
    float height_range[2], min[3], max[3], footprint[2];
    const char *category, *role;
    const char *front; /* the side that its model faces when unturned, such as "+x"; without one, "+y" */
    int shadow_of;
    gmm_atlas_stamp stamp;
    gmm_atlas_range points, lights, boxes;
} gmm_atlas_extra;
#endif
]]

local ZERO, LIGHT_NUMBERS = { 0, 0, 0 }, { "radius", "intensity", "flicker", "by_day", "cone", "softness" }

--- An initializer. Whole numbers stay whole, and false is a null pointer.
---@param value table|string|number|false
---@return string
local function braced(value)
  if type(value) == "table" then
    local items = {}
    for i, item in ipairs(value) do
      items[i] = braced(item)
    end
    return "{" .. table.concat(items, ", ") .. "}"
  elseif type(value) == "number" then
    local digits = ("%.9g"):format(value)
    return digits:find("[.e]") and digits .. "f" or digits
  end
  return value and c_text.quote(value) or "0"
end

-- stylua: ignore
local BAKED = {
  bounds = "table", footprint = "table", lights = "table", marks = "table", floors = "table", points = "table",
  category = "string", role = "string", front = "string", shadow_of = "string",
}

--- A game's own metadata may use the same words otherwise, as in `floors = 3`.
---@param frame gmm.Frame
---@return table<string, any>
local function baked_meta(frame)
  local meta = {}
  for key, wanted in pairs(BAKED) do
    meta[key] = type(frame.meta[key]) == wanted and frame.meta[key] or nil
  end
  return meta
end

---@param light table<string, any>
---@return table
local function light_row(light)
  local own, color = OPTIONS.light:pick(light), { -1, -1, -1 }
  if own.color then
    local r, g, b = check.color(own.color)
    color = { r / 255, g / 255, b / 255 }
  end
  local row = { light.kind, light.at, light.facing or ZERO, color }
  for _, name in ipairs(LIGHT_NUMBERS) do
    row[#row + 1] = own[name] or -1
  end
  return row
end

--- Adds a frame's points, lights and boxes to the atlas's, and returns the range of each.
---@param layout gmm.Layout
---@param frame gmm.Frame
---@param meta table<string, any>
---@param lists table<string, table[]>
---@return integer[] ...
local function add_parts(layout, frame, meta, lists)
  local points, lights, boxes = lists.point, lists.light, lists.box
  local a, b, c = #points, #lights, #boxes
  for name, at in pairs(common.point_pixels(layout, frame) or {}) do
    points[#points + 1] = { name, meta.points[name], at.x, at.y, at.inFront and 1 or 0 }
  end
  for _, light in ipairs(meta.lights or {}) do
    lights[#lights + 1] = light_row(light)
  end
  for _, mark in ipairs(meta.marks or {}) do
    boxes[#boxes + 1] = { mark.kind, mark.min, mark.max, mark.tint or ZERO, mark.transmittance or 0 }
  end
  for _, floor in ipairs(meta.floors or {}) do
    boxes[#boxes + 1] = { "floor", floor.min, floor.max, ZERO, 0 }
  end
  return { a, #points - a }, { b, #lights - b }, { c, #boxes - c }
end

---@param stamp? gmm.Frame
---@return table
local function stamp_row(stamp)
  if not stamp then
    return { -1, 0, 0, 0, 0, 0, 0, { 0, 0 } }
  end
  local range = { stamp.z0 or 0, stamp.z1 or 0 }
  return { stamp.page - 1, stamp.x, stamp.y, stamp.width, stamp.height, stamp.pivot_x or 0, stamp.pivot_y or 0, range }
end

---@param layout gmm.Layout
---@param name string
---@return table<string, table[]> rows by the name of their type
local function rows_of(layout, name)
  local lists, numbers = { extra = {}, point = {}, light = {}, box = {}, page = {} }, {}
  for i, frame in ipairs(layout.frames) do
    numbers[frame.name] = i - 1
  end
  for i, frame in ipairs(layout.frames) do
    local meta = baked_meta(frame)
    local bounds = meta.bounds or { min = ZERO, max = ZERO }
    lists.extra[i] = {
      { frame.z0 or 0, frame.z1 or 0 },
      bounds.min,
      bounds.max,
      meta.footprint or { 0, 0 },
      meta.category or false,
      meta.role or false,
      meta.front or false,
      numbers[meta.shadow_of] or -1,
      stamp_row(frame.stamp),
      add_parts(layout, frame, meta, lists),
    }
  end
  for i, page in ipairs(layout.stamps) do
    lists.page[i] = { layout:page_file(name, i, "stamp"), page.width, page.height }
  end
  return lists
end

local ARRAYS = { page = "stamp_pages", point = "points", light = "lights", box = "boxes", extra = "extras" }

--- C has no empty arrays, and a program's loop over no lights must still compile.
local UNUSED = {
  page = { false, 0, 0 },
  point = { false, ZERO, 0, 0, 0 },
  light = light_row({ kind = false, at = ZERO }),
  box = { false, ZERO, ZERO, ZERO, 0 },
}

--- Nothing for an atlas with one layer and no camera.
---@param layout gmm.Layout
---@param name string of the atlas's files
---@param prefix string
---@return string?
return function(layout, name, prefix)
  local camera, upper, lines, add = common.camera(layout), prefix:upper(), common.lines()
  if not (camera or layout.layers[2]) then
    return nil
  end
  add("/* Written by gmm. */\n#ifndef %s_ATLAS_EXTRA_H\n#define %s_ATLAS_EXTRA_H\n", upper, upper)
  add('#include "%s.h"\n\n%s', name, TYPES)
  c_text.add_enum(add, upper .. "_LAYER", layout.layers)
  add("static const char *const %s_layer_images[][%s_LAYER_COUNT] = { /* by page */", prefix, upper)
  for page in ipairs(layout.pages) do
    local files = {}
    for i, layer in ipairs(layout.layers) do
      files[i] = layout:page_file(name, page, layer)
    end
    add("    %s,", braced(files))
  end
  add("};\n")
  if camera then
    local view = braced({ camera.right, camera.down, camera.rise, camera.tile })
    add("static const gmm_atlas_camera %s_camera = %s;\n", prefix, view)
    add("enum { %s_STAMP_PAGE_COUNT = %d };\n", upper, #layout.stamps)
    for kind, rows in pairs(rows_of(layout, name)) do
      add("static const gmm_atlas_%s %s_%s[] = {", kind, prefix, ARRAYS[kind])
      for _, row in ipairs(rows[1] and rows or { UNUSED[kind] }) do
        add("    %s,", braced(row))
      end
      add("};\n")
    end
  end
  add("#endif")
  return table.concat(lines)
end
