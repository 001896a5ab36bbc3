--- Laying sprites out for GPU textures and mipmaps. Each gets a cell whose sides are multiples of `settings.align`, so
--- no block or texel, down to the last mip level asked for, holds parts of two.

local frames = require("ops.pack.frames")
local native = require("native.pack")
local overlay = require("engine.overlay")

---@class gmm.pack.cells
local cells = {}

--- The least room between a sprite and its cell's edge. Filtering reaches half a texel past the sprite.
---@param settings gmm.PackSettings
---@return integer
function cells.margin(settings)
  return math.max((settings.padding + 1) // 2, (1 << settings.mipmaps) // 2)
end

---@param side integer
---@return integer
local function power_of_two(side)
  local power = 1
  while power < side do
    power = 2 * power
  end
  return power
end

--- Sets the page, x, y and rotated of each slot's frame.
---@param slots gmm.pack.Slots
---@param settings gmm.PackSettings
---@return { width: integer, height: integer }[] pages
function cells.lay_out(slots, settings)
  local unit, margin, boxes = settings.align, cells.margin(settings), {}
  local across, down = settings.max_width // unit, settings.max_height // unit
  local squeezed = false
  -- The margin gives way to a sprite that needs the page's whole width or height.
  local function fit(side, most)
    local units = (side + 2 * margin + unit - 1) // unit
    squeezed = squeezed or units > most
    return math.min(units, most), math.min(margin, (most * unit - side) // 2)
  end
  for i, frame in ipairs(slots.frames) do
    local width, height = frame.width, frame.height
    local box = { turned = settings.rotate and (width > across * unit or height > down * unit) }
    if box.turned then
      width, height = height, width
    end
    if width > across * unit or height > down * unit then
      frames.refuse_size(frame, across * unit, down * unit)
    end
    box.width, box.left = fit(width, across)
    box.height, box.top = fit(height, down)
    boxes[i] = box
  end
  local pages = native.layout(
    boxes,
    slots.groups,
    overlay(settings, {
      max_width = across,
      max_height = down,
      gap = 0,
      border = 0,
      power_of_two = settings.power_of_two and unit == power_of_two(unit),
      rotate = settings.rotate and (across == down or not squeezed), -- turned, it might gain neighbours
    })
  )
  for i, frame in ipairs(slots.frames) do
    local box = boxes[i]
    frame.page, frame.rotated = box.page, box.rotated ~= box.turned
    frame.x = box.x * unit + (box.rotated and box.top or box.left)
    frame.y = box.y * unit + (box.rotated and box.left or box.top)
  end
  for _, page in ipairs(pages) do
    page.width, page.height = page.width * unit, page.height * unit
    if settings.power_of_two then
      page.width, page.height = power_of_two(page.width), power_of_two(page.height)
    end
  end
  return pages
end

return cells
