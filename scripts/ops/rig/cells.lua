--- A part sheet's grid, and the name of each cell.

local check = require("engine.check")

-- stylua: ignore
local HUMANOID = {
  "head", "neck", "torso", "hip",
  "left-upper-arm", "left-lower-arm", "right-upper-arm", "right-lower-arm",
  "left-hand", "right-hand", "left-upper-leg", "right-upper-leg",
  "left-lower-leg", "right-lower-leg", "left-foot", "right-foot",
}

---@param options gmm.SegmentOptions as read
---@return integer columns
---@return integer rows
---@return (string|false)[] names
return function(options)
  local columns, rows = table.unpack(options.grid)
  local names, seen = options.names or columns == 4 and rows == 4 and HUMANOID or {}, {}
  for cell = 1, not options.names and names ~= HUMANOID and columns * rows or 0 do
    names[cell] = "part" .. cell
  end
  for _, name in ipairs(check.list(names, "names", 1, columns * rows)) do
    if name and seen[name] then
      check.fail('two cells are named "%s"', name)
    end
    seen[name or ""] = true
  end
  return columns, rows, names
end
