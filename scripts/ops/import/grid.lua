--- Cuts grid sheets into their cells.

local OPTIONS = require("ops.import.options").slice
local check = require("engine.check")
local native = require("native.image")
local sides = require("ops.image.options").sides
local sprites = require("engine.set")
local step = require("native.step")
local waiting = require("engine.waiting")

local MOST_CELLS = 1 << 20

--- The size and number of cells along one side. They must fit it: a wrong size is the usual mistake, and would cut
--- every sprite. The last cell may be followed by its spacing, and the far margin may be missing.
---@param side integer
---@param size? integer
---@param count? integer
---@param margin integer
---@param spacing integer
---@return integer? size
---@return integer count
local function fit(side, size, count, margin, spacing)
  for _, room in ipairs({ side - 2 * margin + spacing, side - 2 * margin, side - margin + spacing, side - margin }) do
    local pitch = size and size + spacing or room // count
    if room > 0 and pitch > spacing and room % pitch == 0 and room // pitch == (count or room // pitch) then
      return pitch - spacing, room // pitch
    end
  end
  return nil, 0
end

---@param set gmm.Set
---@param prefix string
---@param sheet gmm.Image
---@param options table
local function add_cells(set, prefix, sheet, options)
  local margin, spacing = options.margin, options.spacing
  local size, grid, label = sides(options.size), options.grid or {}, step.label(sheet)
  local width, columns = fit(sheet.width, size[1], grid[1], margin, spacing)
  local height, rows = fit(sheet.height, size[2], grid[2], margin, spacing)
  label = label == "" and "the sheet" or label
  if not (width and height) then
    local cells = (size[1] and "cells of %dx%d" or "%d by %d cells"):format(table.unpack(size[1] and size or grid))
    local format = "%s is %dx%d, which does not divide into %s with margin %d and spacing %d"
    return check.fail(format, label, sheet.width, sheet.height, cells, margin, spacing)
  elseif columns * rows > MOST_CELLS then
    check.fail("%s would have %d cells; the limit is %d", label, columns * rows, MOST_CELLS)
  end
  local blank = native.blank(width, height, "#00000000")
  for i = 0, columns * rows - 1 do
    local column, row = i % columns, i // columns
    local cell =
      native.crop(sheet, margin + column * (width + spacing), margin + row * (height + spacing), width, height)
    if options.keep_empty or native.compare(cell, blank, 0).pixels > 0 then
      set:add(prefix .. i, cell, { column = column, row = row })
    end
  end
end

--- Cells are numbered from 0, row by row. Those of a set's sheets are named "SHEET/NUMBER".
---@param sheets gmm.Image|gmm.Set
---@param options gmm.SliceOptions
---@return gmm.Set
return function(sheets, options)
  options = OPTIONS:read(options)
  if (options.size == nil) == (options.grid == nil) then
    check.fail("slice takes either size = { width, height } or grid = { columns, rows }")
  end
  local set = sprites.new()
  if sprites.is_set(sheets) then
    for _, name in ipairs(sheets:start().names) do
      add_cells(set, name .. "/", sheets:get(name), options)
    end
  else
    add_cells(set, "", check.image(waiting.need(sheets), "the sheet") --[[@as gmm.Image]], options)
  end
  return set
end
