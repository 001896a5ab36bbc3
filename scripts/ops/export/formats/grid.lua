--- Plain grids of equal cells with the pivots lined up: NAME.grids/ANIMATION.png for each animation, NAME.grid.png
--- for the other sprites, and NAME.grid.json to say what is where.

local common = require("ops.export.common")
local frames = require("ops.pack.frames")
local image = require("ops.image")
local json = require("native.json")
local path = require("engine.path")

local MAX_SIDE = 16384

---@param list gmm.Frame[]
---@param columns integer at most
---@param max_width integer
---@return gmm.Image
---@return table description
local function grid(list, columns, max_width)
  local left, top, width, height = frames.common_box(list)
  -- A grid is one file however large it is, so past the page size it grows both ways.
  local square = math.ceil(math.sqrt(#list * height / width))
  columns = math.min(columns, math.max(max_width // width, square))
  local rows, items, names = (#list + columns - 1) // columns, {}, {}
  if math.max(columns * width, rows * height) > MAX_SIDE then
    local message = "is one of %d that need cells of %dx%d, which makes a grid over %d pixels a side"
    frames.refuse(list[1], message, #list, width, height, MAX_SIDE)
  end
  for i, frame in ipairs(list) do
    local x, y = frames.from_pivot(frame)
    items[i] = { frame.image, (i - 1) % columns * width + x - left, (i - 1) // columns * height + y - top }
    names[i] = frame.name
  end
  local first = list[1]
  local pivot = first.pivot_x and { x = first.pivot_x % 1 - left, y = first.pivot_y % 1 - top }
  return image.compose(image.new(columns * width, rows * height), items, "grid"),
    { cell = { w = width, h = height }, columns = columns, rows = rows, frames = names, pivotPixels = pivot }
end

---@type gmm.Exporter
return {
  name = "grid",
  image_formats = { "png", "webp" },
  rotation = "any",
  pages = false,
  files = function(layout, base)
    local files, grids = {}, json.array({})
    local function add(name, list, columns)
      local file = name .. "." .. layout.settings.image_format
      local sheet, description = grid(list, columns, layout.settings.max_width)
      files[base .. file], description.image = sheet, path.base(base) .. file
      table.insert(grids, description)
      return description
    end
    for name, animation in pairs(layout.animations) do
      local list = {}
      for i, frame in ipairs(animation.frames) do
        list[i] = layout.by_name[frame]
      end
      local entry = add(".grids/" .. name, list, #list)
      entry.animation, entry.fps, entry.loop, entry.durations = name, animation.fps, animation.loop, animation.durations
      for field, value in pairs(common.motion(layout, animation) or {}) do
        entry[field] = value
      end
    end
    local stills = common.stills(layout)
    if stills[1] then
      add(".grid", stills, math.ceil(math.sqrt(#stills)))
    end
    files[base .. ".grid.json"] = { grids = grids }
    return files
  end,
}
