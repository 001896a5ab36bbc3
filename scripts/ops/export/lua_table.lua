--- An atlas as the source of one Lua table, for the formats lua and love. Pages and events' frames count from 1, and
--- durations are in seconds.

local common = require("ops.export.common")
local lua_text = require("ops.export.lua_text")
local overlay = require("engine.overlay")

local literal = lua_text.literal

local FRAME = "[%q] = { page = %d, x = %d, y = %d, width = %d, height = %d, offset_x = %d, offset_y = %d, "
  .. "source_width = %d, source_height = %d%s }"

--- What only some frames have.
---@param layout gmm.Layout
---@param f gmm.Frame
---@return table<string, any>
local function optional_fields(layout, f)
  local fields, dress, stamp, edges = common.carried(f) or {}, common.dress(layout, f), f.stamp, f.borders
  fields.rotated, fields.pivot_x, fields.pivot_y = f.rotated or nil, f.pivot_x, f.pivot_y
  fields.strip_of, fields.sort_x, fields.sort_y = f.sort_y and f.meta.strip_of, f.sort_x, f.sort_y
  fields.borders = edges and { left = edges[1], top = edges[2], right = edges[3], bottom = edges[4] }
  fields.height_range, fields.shadow_of = f.z0 and { f.z0, f.z1 }, f.meta.shadow_of
  fields.draw, fields.shadows = dress and dress.draw, dress and dress.shadows
  fields.points = common.point_pixels(layout, f) --[[@as table?]]
  for name, at in pairs(fields.points or {}) do
    fields.points[name] = { x = at.x, y = at.y, in_front = at.inFront, at = f.meta.points[name] }
  end
  fields.stamp = stamp
    and {
      page = stamp.page,
      x = stamp.x,
      y = stamp.y,
      width = stamp.width,
      height = stamp.height,
      origin_x = stamp.pivot_x or 0,
      origin_y = stamp.pivot_y or 0,
      height_range = { stamp.z0 or 0, stamp.z1 or 0 },
    }
  return fields
end

---@param pair? number[]
---@return { x: number, y: number }?
local function way(pair)
  return pair and { x = pair[1], y = pair[2] }
end

---@param layout gmm.Layout
---@param animation gmm.Animation
---@return table<string, any>
local function animation_fields(layout, animation)
  local motion = common.motion(layout, animation) or {}
  local fields = { loop = animation.loop, frames = animation.frames, durations = common.durations(animation) }
  for i, milliseconds in ipairs(fields.durations) do
    fields.durations[i] = milliseconds / 1000
  end
  for name, frames in pairs(motion.events or {}) do
    fields.events = overlay(fields.events or {}, { [name] = {} })
    for i, frame in ipairs(frames) do
      fields.events[name][i] = frame + 1
    end
  end
  for i, move in ipairs(motion.moves or {}) do
    fields.moves = fields.moves or {}
    fields.moves[i] = way(move)
  end
  fields.speed, fields.travel, fields.travel_pixels = motion.speed, way(motion.travel), motion.travelPixels
  return fields
end

---@param layout gmm.Layout
---@param name string of the atlas's files
---@return table<string, any>
local function page_fields(layout, name)
  local pages, stamps, normals = {}, {}, layout:normal_layer()
  for i, page in ipairs(layout.pages) do
    pages[i] = { image = layout:page_file(name, i), width = page.width, height = page.height }
    pages[i].normal_map = normals and layout:page_file(name, i, normals)
    pages[i].layers = common.layer_files(layout, name, i)
  end
  for i, page in ipairs(layout.stamps) do
    stamps[i] = { image = layout:page_file(name, i, "stamp"), width = page.width, height = page.height }
  end
  return { pages = pages, stamps = stamps[1] and stamps }
end

---@param layout gmm.Layout
---@param name string of the atlas's files
---@return string
return function(layout, name)
  local frames, animations, lines = {}, {}, {}
  for i, f in ipairs(layout.frames) do
    local more, x, y = optional_fields(layout, f), f.offset_x, f.offset_y
    local text = next(more) and "," .. literal(more):sub(2, -3) or ""
    frames[i] = FRAME:format(f.name, f.page, f.x, f.y, f.width, f.height, x, y, f.source_width, f.source_height, text)
  end
  for key, animation in pairs(layout.animations) do
    animations[#animations + 1] = ("[%q] = %s"):format(key, literal(animation_fields(layout, animation)))
  end
  local fields = overlay(page_fields(layout, name), {
    scale = layout.scale,
    camera = common.camera(layout),
    slots = common.slots(layout),
    mipmaps = layout.settings.mipmaps > 0 and layout.settings.mipmaps or nil,
    premultiplied = layout.settings.premultiply or nil,
    built = layout.settings.built,
  })
  for key, value in pairs(fields) do
    lines[#lines + 1] = ("  %s = %s,\n"):format(key, literal(value))
  end
  local format = "{\n%s  frames = %s,\n  animations = %s,\n}"
  return format:format(table.concat(lines), lua_text.lines(frames, "  "), lua_text.lines(animations, "  "))
end
