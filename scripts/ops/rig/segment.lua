--- Cuts a sheet of parts into a set. The cell that a part lies in gives its name.

local OPTIONS = require("ops.rig.options")
local cells_of = require("ops.rig.cells")
local check = require("engine.check")
local key = require("ops.key")
local native = require("native.layout")
local outputs = require("engine.outputs")
local overlay = require("engine.overlay")
local sprites = require("engine.set")
local step = require("native.step")

local PADDING = 4

---@param sheet gmm.Image
---@param options gmm.SegmentOptions
---@return gmm.Image
local function keyed(sheet, options)
  -- A sheet has no ground, and a part may have the background's colour inside it.
  return key(sheet, overlay({ holes = options.holes, shadows = false }, options.key))
end

--- Cuts a sheet of parts into a set.
---@param sheet gmm.Image
---@param options? gmm.SegmentOptions
---@return gmm.Set
return function(sheet, options)
  check.image(sheet, "the sheet")
  options = OPTIONS.SEGMENT:read(options)
  local columns, rows, names = cells_of(options)
  local clear = keyed(sheet, options)
  local labels, listing = native.segment(clear, columns, rows)
  local pieces, specks = {}, {}
  for _, found in ipairs(native.read_pieces(listing)) do
    local x, y, cell = found.x, found.y, found.cell
    local box = { x - PADDING, y - PADDING, found.width + 2 * PADDING, found.height + 2 * PADDING }
    if cell >= 0 then
      pieces[#pieces + 1] = { number = #pieces + 1, box = box, cell = cell + 1, area = found.area }
    elseif names[y * rows // sheet.height * columns + x * columns // sheet.width + 1] ~= false then
      specks[#specks + 1] = ("(%d, %d)"):format(x, y)
    end
  end
  table.sort(pieces, function(a, b)
    return a.cell < b.cell or a.cell == b.cell and a.area > b.area
  end)

  local parts, taken, filled, label = sprites.new(), {}, {}, step.label(sheet)
  for _, name in ipairs(names) do
    taken[name or ""] = true
  end
  for _, piece in ipairs(pieces) do
    local base = names[piece.cell] == nil and "part" .. piece.cell or names[piece.cell]
    if base then
      local name, number = base, 1
      while parts:has(name) or name ~= names[piece.cell] and taken[name] do
        number = number + 1
        name = ("%s-%d"):format(base, number)
      end
      local x, y, width, height = table.unpack(piece.box)
      parts:add(name, native.cut(clear, labels, piece.number, x, y, width, height), { cell = piece.cell, x = x, y = y })
      filled[piece.cell] = true
    end
  end
  if #parts.names == 0 then
    check.fail("%s: the sheet has no parts", label)
  end
  if specks[1] then
    local places = table.concat(specks, ", ", 1, math.min(#specks, 8)) .. (specks[9] and " and more" or "")
    local message = "%s: left out what is too small to be a part, at %s; to keep it, give the parts as separate files"
    outputs.warn(message:format(label, places))
  end
  local empty, wanted = {}, 0
  for cell, name in ipairs(names) do
    wanted = wanted + (name and 1 or 0)
    empty[#empty + 1] = name and not filled[cell] and name or nil
  end
  if #empty >= 0.4 * wanted then
    local message = "%s: %d of %d cells are empty (%s); is the grid %d by %d?"
    outputs.warn(message:format(label, #empty, wanted, table.concat(empty, ", "), columns, rows))
  end
  return parts
end
