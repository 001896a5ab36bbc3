--- NAME.h: constant tables for C and C++, such as games on SDL or raylib.

local c_extra = require("ops.export.c_extra")
local c_text = require("ops.export.c_text")
local common = require("ops.export.common")
local path = require("engine.path")

local add_enum, identifier, quote = c_text.add_enum, c_text.identifier, c_text.quote

local TYPES = [[
#ifndef GMM_ATLAS_TYPES
#define GMM_ATLAS_TYPES
typedef struct {
    const char *image;
    int width, height;
} gmm_atlas_page;

/* Draw x, y, width, height of the page at position - pivot + offset. A rotated frame is stored a
   quarter turn clockwise, so it covers height by width. */
typedef struct {
    const char *name;
    int page, x, y, width, height, rotated;
    int offset_x, offset_y, source_width, source_height;
    float pivot_x, pivot_y;
    int borders[4]; /* left, top, right, bottom */
    int sort_x, sort_y; /* a strip's sort origin, from the pivot */
} gmm_atlas_frame;

typedef struct {
    int frame, milliseconds;
} gmm_atlas_step;

typedef struct {
    const char *name;
    const gmm_atlas_step *steps;
    int step_count, loop;
} gmm_atlas_animation;
#endif
]]

local MOTION_TYPES = [[
#ifndef GMM_ATLAS_MOTION_TYPES
#define GMM_ATLAS_MOTION_TYPES
typedef struct {
    int animation, step;
    const char *name;
} gmm_atlas_event;

/* For each animation: the tiles and pixels that one pass covers, and tiles a second. */
typedef struct {
    float x, y, pixels_x, pixels_y, speed;
} gmm_atlas_travel;
#endif
]]

---@param add fun(format: string, ...: any)
---@param layout gmm.Layout
---@param prefix string
---@return table<string, string> constants
local function add_frames(add, layout, prefix)
  local names = {}
  for i, frame in ipairs(layout.frames) do
    names[i] = frame.name
  end
  local constants = add_enum(add, prefix:upper() .. "_FRAME", names)
  add("static const gmm_atlas_frame %s_frames[] = {", prefix)
  for _, f in ipairs(layout.frames) do
    local place = table.concat({ f.page - 1, f.x, f.y, f.width, f.height, f.rotated and 1 or 0 }, ", ")
    local box = table.concat({ f.offset_x, f.offset_y, f.source_width, f.source_height }, ", ")
    local borders = table.concat(f.borders or { 0, 0, 0, 0 }, ", ")
    local pivot = ("%.2ff, %.2ff"):format(f.pivot_x or 0, f.pivot_y or 0)
    add("    {%s, %s, %s, %s, {%s}, %d, %d},", quote(f.name), place, box, pivot, borders, f.sort_x or 0, f.sort_y or 0)
  end
  add("};\n")
  return constants
end

---@param add fun(format: string, ...: any)
---@param layout gmm.Layout
---@param prefix string
---@param constants table<string, string>
local function add_animations(add, layout, prefix, constants)
  local names, steps, entries = {}, {}, {}
  for name, animation in pairs(layout.animations) do
    local entry = "    {%s, %s_steps + %d, %d, %d},"
    table.insert(names, name)
    table.insert(entries, entry:format(quote(name), prefix, #steps, #animation.frames, animation.loop and 1 or 0))
    for i, duration in ipairs(common.durations(animation)) do
      table.insert(steps, ("    {%s, %d},"):format(constants[animation.frames[i]], common.round(duration)))
    end
  end
  add_enum(add, prefix:upper() .. "_ANIMATION", names)
  if names[1] then -- C has no empty arrays
    add("static const gmm_atlas_step %s_steps[] = {\n%s\n};\n", prefix, table.concat(steps, "\n"))
    add("static const gmm_atlas_animation %s_animations[] = {\n%s\n};\n", prefix, table.concat(entries, "\n"))
  end
end

---@param add fun(format: string, ...: any)
---@param layout gmm.Layout
---@param prefix string
local function add_motions(add, layout, prefix)
  local events, travels, moving = {}, {}, false
  for _, animation in pairs(layout.animations) do
    local motion = common.motion(layout, animation) or {}
    for name, frames in pairs(motion.events or {}) do
      for _, frame in ipairs(frames) do
        table.insert(events, ("    {%d, %d, %s},"):format(#travels, frame, quote(name)))
      end
    end
    local tiles, pixels = motion.travel or { 0, 0 }, motion.travelPixels or { x = 0, y = 0 }
    local entry = "    {%.4ff, %.4ff, %.4ff, %.4ff, %.4ff},"
    table.insert(travels, entry:format(tiles[1], tiles[2], pixels.x, pixels.y, motion.speed or 0))
    moving = moving or motion.travel ~= nil
  end
  if events[1] or moving then
    add("%s", MOTION_TYPES)
  end
  if events[1] then
    add("enum { %s_EVENT_COUNT = %d };", prefix:upper(), #events)
    add("static const gmm_atlas_event %s_events[] = {\n%s\n};\n", prefix, table.concat(events, "\n"))
  end
  if moving then
    add("static const gmm_atlas_travel %s_travels[] = {\n%s\n};\n", prefix, table.concat(travels, "\n"))
  end
end

---@type gmm.Exporter
return {
  name = "c",
  separator = "_",
  rotation = "clockwise",
  files = function(layout, base)
    local lines, add = common.lines()
    local name = path.base(base)
    local prefix = identifier(name):lower():gsub("^%A", "atlas_%0")
    add("/* Written by gmm. */\n#ifndef %s_ATLAS_H\n#define %s_ATLAS_H\n\n%s", prefix:upper(), prefix:upper(), TYPES)
    add("enum { %s_PAGE_COUNT = %d };\n", prefix:upper(), #layout.pages)
    add("static const gmm_atlas_page %s_pages[] = {", prefix)
    for i, page in ipairs(layout.pages) do
      add("    {%s, %d, %d},", quote(layout:page_file(name, i)), page.width, page.height)
    end
    add("};\n")
    add_animations(add, layout, prefix, add_frames(add, layout, prefix))
    add_motions(add, layout, prefix)
    add("#endif")
    return { [base .. ".h"] = table.concat(lines), [base .. ".extra.h"] = c_extra(layout, name, prefix) }
  end,
}
