--- The `.atlas` text that libGDX and Spine share.

local check = require("engine.check")
local common = require("ops.export.common")
local frames = require("ops.pack.frames")
local path = require("engine.path")

local RULE = "cannot be in an .atlas file, where a name has no colon and no space at either end"

---@param name string
---@return boolean
local function is_misread(name)
  return name:find(":") ~= nil or name:find("^%s") ~= nil or name:find("%s$") ~= nil
end

---@param layout gmm.Layout
---@param base string
---@param region fun(frame: gmm.Frame): string, integer? a frame's name and index in the file
---@return string
return function(layout, base, region)
  local lines, add = common.lines()
  local filter = layout.settings.filter == "nearest" and "Nearest" or "Linear"
  for i, page in ipairs(layout.pages) do
    local file = path.base(layout:page_file(base, i))
    if is_misread(file) then
      check.fail('the page "%s" %s', file, RULE)
    end
    add("%s%s\nsize: %d, %d", i > 1 and "\n" or "", file, page.width, page.height)
    add("filter: %s, %s\npma: %s", filter, filter, layout.settings.premultiply)
    for _, f in ipairs(page.frames) do
      local name, index = region(f)
      if is_misread(name) then
        frames.refuse(f, RULE)
      end
      add("%s\nbounds: %d, %d, %d, %d", name, f.x, f.y, f.width, f.height)
      add(
        "offsets: %d, %d, %d, %d",
        f.offset_x,
        f.source_height - f.offset_y - f.height,
        f.source_width,
        f.source_height
      )
      if f.rotated then
        add("rotate: 90")
      end
      if index then
        add("index: %d", index)
      end
      if f.borders then
        add("split: %d, %d, %d, %d", f.borders[1], f.borders[3], f.borders[2], f.borders[4])
      end
      if f.sort_y then
        add("sort: %d, %d", f.sort_x, -f.sort_y)
      end
      if f.pivot_x then
        add("origin: %d, %d", common.round(f.pivot_x), common.round(f.source_height - f.pivot_y))
      end
    end
  end
  return table.concat(lines)
end
