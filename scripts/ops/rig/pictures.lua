--- Pictures by which to check a layout and give hints.

local check = require("engine.check")
local check_parts = require("ops.rig.parts")
local compose = require("ops.rig.compose")
local font = require("ops.font")
local image = require("ops.image")

local PAGE, CARD, RULE, TEXT = "#23272e", "#6c7580", "#ffffff30", "#c9cfd8"
local SURE, DOUBTFUL, UNPLACED = "#8fe08a", "#ffc94d", "#ff8577"
local MARGIN, LINE, CELL, PANEL = 16, 24, 176, 800

---@class gmm.rig.pictures
local pictures = {}

---@param items table[]
---@param text string|number
---@param x number
---@param y number
---@param style gmm.TextStyle
---@param centred? boolean
local function write(items, text, x, y, style, centred)
  local width, height = font.measure(text, style)
  local left, top = centred and x - width / 2 or x, centred and y - height / 2 or y
  items[#items + 1] = { font.text(text, style), math.floor(left), math.floor(top) }
end

--- Lines at round reference coordinates, from which to read off a hint's box.
---@param items table[]
---@param reference gmm.Image
---@param zoom number
---@param left integer
---@param top integer
local function draw_grid(items, reference, zoom, left, top)
  local spacing, turn = 1, 0
  while spacing * zoom < 56 do
    spacing, turn = math.floor(spacing * (turn % 3 == 1 and 2.5 or 2)), turn + 1
  end
  local width, height = math.ceil(reference.width * zoom), math.ceil(reference.height * zoom)
  for x = 0, reference.width - 1, spacing do
    items[#items + 1] = { image.new(1, height, RULE), left + math.floor(x * zoom), top }
    write(items, x, left + x * zoom, top - 8, { color = TEXT }, true)
  end
  for y = 0, reference.height - 1, spacing do
    items[#items + 1] = { image.new(width, 1, RULE), left, top + math.floor(y * zoom) }
    write(items, y, left - 16, top + y * zoom, { color = TEXT }, true)
  end
end

--- The reference beside the placed parts, which are numbered as in the montage, and a list with each one's confidence.
---@param reference gmm.Image
---@param parts gmm.Set
---@param layout gmm.SolvedLayout
---@return gmm.Image
function pictures.compare(reference, parts, layout)
  check.image(reference, "the reference")
  local zoom = PANEL / math.max(reference.width, reference.height)
  zoom = zoom >= 1 and math.floor(zoom) or zoom
  local size = { width = math.ceil(reference.width * zoom), height = math.ceil(reference.height * zoom) }
  local card, top = image.new(size.width, size.height, CARD), 2 * MARGIN
  local first, second = 3 * MARGIN, 4 * MARGIN + size.width
  local items = {
    { card, first, top },
    { reference:resize(size), first, top },
    { card, second, top },
    { compose(parts, layout):resize(size), second, top },
  }
  draw_grid(items, reference, zoom, first, top)
  local rows = math.max(size.height // LINE, 16)
  local left, right = 0, second + size.width
  for i, name in ipairs(parts.names) do
    local part = layout.parts[name]
    local color = not part and UNPLACED or part.sure == false and DOUBTFUL or SURE
    local verdict = part and ("%d%%"):format(math.floor(100 * (part.confidence or 1) + 0.5)) or "not placed"
    verdict = part and part.guessed and "a guess" or verdict
    local line, style = ("%d %s  %s"):format(i, name, verdict), { color = color, scale = 2 }
    left = (i - 1) % rows == 0 and right + MARGIN or left
    right = math.max(right, left + font.measure(line, style))
    write(items, line, left, top + (i - 1) % rows * LINE, style)
    if part then
      write(items, i, second + part.cx * zoom, top + part.cy * zoom, { color = color, outline = PAGE, scale = 2 }, true)
    end
  end
  local height = top + math.max(size.height, math.min(#parts.names, rows) * LINE) + MARGIN
  return (image.compose(image.new(right + MARGIN, height, PAGE), items, "the layout's picture"))
end

--- Every part on a card, with its number and name.
---@param parts gmm.Set
---@return gmm.Image
function pictures.montage(parts)
  local count, items, label_height = #check_parts(parts).names, {}, 0
  local columns = math.max(math.ceil(math.sqrt(1.5 * count)), 1)
  local label = { color = TEXT, scale = 2, wrap = CELL }
  for _, name in ipairs(parts:start().names) do
    label_height = math.max(label_height, (select(2, font.measure(name, label))))
  end
  local across, down = CELL + MARGIN, CELL + label_height + MARGIN + 4
  for i, name in ipairs(parts.names) do
    local part = parts:get(name)
    local x, y = MARGIN + (i - 1) % columns * across, MARGIN + (i - 1) // columns * down
    local zoom = (CELL - MARGIN) / math.max(part.width, part.height)
    local shown = part:resize({ scale = zoom >= 3 and math.floor(zoom) or zoom })
    items[#items + 1] = { image.new(CELL, CELL, CARD), x, y }
    items[#items + 1] = { shown, x + (CELL - shown.width) // 2, y + (CELL - shown.height) // 2 }
    write(items, i, x + 4, y + 4, { color = "#fff", outline = PAGE, scale = 2 })
    local fits = font.measure(name, label) <= CELL
    write(items, name, x, y + CELL + 4, fits and label or { color = TEXT, wrap = CELL })
  end
  local page = image.new(MARGIN + math.min(columns, count) * across, MARGIN + math.ceil(count / columns) * down, PAGE)
  return (image.compose(page, items, "the montage"))
end

return pictures
