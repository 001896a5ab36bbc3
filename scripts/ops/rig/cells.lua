--- A part sheet's grid, and the name of each cell.

local check = require("engine.check")

-- stylua: ignore
local HUMANOID = {
  "head", "neck", "torso", "hip",
  "left-upper-arm", "left-lower-arm", "right-upper-arm", "right-lower-arm",
  "left-hand", "right-hand", "left-upper-leg", "right-upper-leg",
  "left-lower-leg", "right-lower-leg", "left-foot", "right-foot",
}

---@param options gmm.SegmentOptions
---@return integer columns
---@return integer rows
---@return (string|false)[] names
return function(options)
  local grid = check.list(options.grid or { 4, 4 }, "grid", 2, 2)
  local columns = check.integer(grid[1], "the grid's columns", 1, 16)
  local rows = check.integer(grid[2], "the grid's rows", 1, 16)
  local names, seen = options.names or columns == 4 and rows == 4 and HUMANOID or {}, {}
  for cell = 1, not options.names and names ~= HUMANOID and columns * rows or 0 do
    names[cell] = "part" .. cell
  end
  for _, name in ipairs(check.list(names, "names", 1, columns * rows)) do
    if name and seen[check.name(name, "a part's name")] then
      check.fail('two cells are named "%s"', name)
    end
    seen[name or ""] = true
  end
  return columns, rows, names
end
