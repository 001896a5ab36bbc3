--- Puts a character together from its parts.

local CHOICES = require("ops.rig.choices.options")
local check = require("engine.check")
local check_parts = require("ops.rig.parts")
local image = require("ops.image")
local matrix = require("ops.rig.matrix")
local native = require("native.draw")

--- The placed parts, drawn from the back on a clear image of the layout's size.
---@param parts gmm.Set
---@param layout { width: integer, height: integer, parts: table<string, table> }
---@return gmm.Image
return function(parts, layout)
  local names, items, placed = {}, {}, {}
  check.type(check.type(layout, "the layout", "table").parts, "the layout's parts", "table")
  for _, name in ipairs(check_parts(parts).names) do
    if layout.parts[name] then
      local what = ('the placement of "%s"'):format(name)
      local placement = CHOICES.PLACEMENT:read(CHOICES.PLACEMENT:pick(check.type(layout.parts[name], what, "table")))
      if not (placement.cx and placement.cy) then
        check.fail("%s needs a cx and a cy", what)
      end
      placement.z = placement.z or 0
      names[#names + 1], placed[name] = name, placement
    end
  end
  table.sort(names, function(a, b)
    return placed[a].z < placed[b].z
  end)
  for i, name in ipairs(names) do
    local part = parts:get(name)
    items[i] = { image = part, matrix = matrix.placing(placed[name], part.width, part.height) }
  end
  return native.draw(image.new(layout.width, layout.height), items)
end
