--- NAME.lua: a plain table, for LÖVE and other Lua engines. Pages and events' frames count from 1, and durations
--- are in seconds.

local common = require("ops.export.common")
local path = require("engine.path")

local FRAME = "    [%q] = { page = %d, x = %d, y = %d, width = %d, height = %d, offset_x = %d, offset_y = %d, "
  .. "source_width = %d, source_height = %d%s },"

local FIELDS = { any = true, facings = true, frame = true, on = true, options = true, turns = true, x = true, y = true }

---@param f gmm.Frame
---@return string
local function optional_fields(f)
  return (f.rotated and ", rotated = true" or "")
    .. (f.pivot_x and (", pivot_x = %g, pivot_y = %g"):format(f.pivot_x, f.pivot_y) or "")
    .. (f.sort_y and (", strip_of = %q, sort_x = %d, sort_y = %d"):format(f.meta.strip_of, f.sort_x, f.sort_y) or "")
    .. (
      f.borders and (", borders = { left = %d, top = %d, right = %d, bottom = %d }"):format(table.unpack(f.borders))
      or ""
    )
end

---@param layout gmm.Layout
---@param frame gmm.Frame
---@return string
local function points_field(layout, frame)
  local entries = {}
  for name, at in pairs(common.point_pixels(layout, frame) or {}) do
    table.insert(entries, ("[%q] = { x = %g, y = %g, in_front = %s }"):format(name, at.x, at.y, at.inFront))
  end
  return entries[1] and (", points = { %s }"):format(table.concat(entries, ", ")) or ""
end

---@param layout gmm.Layout
---@param animation gmm.Animation
---@return string
local function motion_fields(layout, animation)
  local motion, events, moves = common.motion(layout, animation) or {}, {}, {}
  local function way(x, y)
    return ("{ x = %g, y = %g }"):format(x, y)
  end
  for name, frames in pairs(motion.events or {}) do
    local numbers = {}
    for i, frame in ipairs(frames) do
      numbers[i] = frame + 1
    end
    table.insert(events, ("[%q] = { %s }"):format(name, table.concat(numbers, ", ")))
  end
  for i, move in ipairs(motion.moves or {}) do
    moves[i] = way(move[1], move[2])
  end
  local travel, pixels = motion.travel, motion.travelPixels
  return (events[1] and (", events = { %s }"):format(table.concat(events, ", ")) or "")
    .. (travel and (", speed = %g, travel = %s"):format(motion.speed, way(travel[1], travel[2])) or "")
    .. (pixels and ", travel_pixels = " .. way(pixels.x, pixels.y) or "")
    .. (moves[1] and (", moves = { %s }"):format(table.concat(moves, ", ")) or "")
end

---@param value any text, false, a whole number, or a list or a record of these
---@return string
local function literal(value)
  if type(value) ~= "table" then
    return ("%q"):format(value)
  end
  local items = {}
  for key, item in pairs(value) do
    local bare = type(key) == "number" and "" or FIELDS[key] and key .. " = "
    items[#items + 1] = (bare or ("[%q] = "):format(key)) .. literal(item)
  end
  return items[1] and ("{ %s }"):format(table.concat(items, ", ")) or "{}"
end

---@param layout gmm.Layout
---@param frame gmm.Frame
---@return string
local function dress_fields(layout, frame)
  local dress = common.dress(layout, frame)
  return dress and (", draw = %s, shadows = %s"):format(literal(dress.draw), literal(dress.shadows)) or ""
end

---@type gmm.Exporter
return {
  name = "lua",
  rotation = "clockwise",
  files = function(layout, base)
    local lines, add = common.lines()
    local name, normals = path.base(base), layout:normal_layer()
    add("-- Written by gmm.\nreturn {\n  scale = %g,\n  pages = {", layout.scale)
    for i, page in ipairs(layout.pages) do
      local map = normals and (", normal_map = %q"):format(layout:page_file(name, i, normals)) or ""
      add("    { image = %q, width = %d, height = %d%s },", layout:page_file(name, i), page.width, page.height, map)
    end
    add("  },\n  frames = {")
    for _, f in ipairs(layout.frames) do
      local x, y, more =
        f.offset_x, f.offset_y, optional_fields(f) .. points_field(layout, f) .. dress_fields(layout, f)
      add(FRAME, f.name, f.page, f.x, f.y, f.width, f.height, x, y, f.source_width, f.source_height, more)
    end
    add("  },\n  animations = {")
    for key, animation in pairs(layout.animations) do
      local names, seconds = {}, {}
      for i, duration in ipairs(common.durations(animation)) do
        names[i], seconds[i] = ("%q"):format(animation.frames[i]), ("%g"):format(duration / 1000)
      end
      local entry = "    [%q] = { loop = %s, frames = { %s }, durations = { %s }%s },"
      add(
        entry,
        key,
        animation.loop,
        table.concat(names, ", "),
        table.concat(seconds, ", "),
        motion_fields(layout, animation)
      )
    end
    local slots = common.slots(layout)
    add("  },\n%s}", slots and ("  slots = %s,\n"):format(literal(slots)) or "")
    return { [base .. ".lua"] = table.concat(lines) }
  end,
}
