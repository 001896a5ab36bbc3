--- Aseprite's JSON array, one file a page. Frames are numbered, as Phaser's `createFromAseprite` needs, and each
--- has its sprite's name beside the number.

local check = require("engine.check")
local common = require("ops.export.common")
local json = require("native.json")
local texturepacker = require("ops.export.texturepacker")

local STILL_MS = 100

---@param sheet table
---@param frame gmm.Frame
---@param duration number
local function add_frame(sheet, frame, duration)
  local number = #sheet.lines
  local fields = texturepacker.more({ name = frame.name, duration = math.max(common.round(duration), 1) })
  table.insert(sheet.lines, ('    {"filename": "%d", %s%s}'):format(number, texturepacker.frame(frame), fields))
  if frame.pivot_x or frame.borders then
    local width, height, borders = frame.source_width, frame.source_height, frame.borders
    local key = { frame = number, bounds = { x = 0, y = 0, w = width, h = height } }
    key.pivot = frame.pivot_x and { x = common.round(frame.pivot_x), y = common.round(frame.pivot_y) }
    key.center = borders and texturepacker.centre(frame)
    table.insert(sheet.meta.slices, { name = frame.name, color = "#0000ffff", keys = { key } })
  end
end

---@type gmm.Exporter
return {
  name = "aseprite",
  image_formats = { "png", "webp" },
  files = function(layout, base)
    local sheets, files = {}, {}
    for i in ipairs(layout.pages) do
      local meta = texturepacker.meta(layout, base, i)
      meta.frameTags, meta.slices, meta.layers = json.array({}), json.array({}), json.array({})
      sheets[i] = { lines = {}, meta = meta }
    end
    for name, animation in pairs(layout.animations) do
      local sheet = sheets[layout.by_name[animation.frames[1]].page]
      local tag = { name = name, from = #sheet.lines, to = #sheet.lines + #animation.frames - 1, direction = "forward" }
      tag["repeat"] = not animation.loop and "1" or nil
      table.insert(sheet.meta.frameTags, tag)
      for i, duration in ipairs(common.durations(animation)) do
        local frame = layout.by_name[animation.frames[i]]
        if sheets[frame.page] ~= sheet then
          check.fail('the animation "%s" needs more than one page, which Aseprite\'s format cannot hold', name)
        end
        add_frame(sheet, frame, duration)
      end
    end
    for _, frame in ipairs(common.stills(layout)) do
      add_frame(sheets[frame.page], frame, frame.meta.duration or STILL_MS)
    end
    for i, sheet in ipairs(sheets) do
      files[layout.page_name(base, i) .. ".aseprite.json"] = ('{\n  "frames": [\n%s\n  ],\n  "meta": %s\n}\n'):format(
        table.concat(sheet.lines, ",\n"),
        texturepacker.section(sheet.meta)
      )
    end
    return files
  end,
}
