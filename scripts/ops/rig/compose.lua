--- Puts a character together from its parts.

local image = require("ops.image")
local matrix = require("ops.rig.matrix")
local native = require("native.draw")

--- The placed parts, drawn from the back on a clear image of the layout's size.
---@param parts gmm.Set
---@param layout { width: integer, height: integer, parts: table<string, table> }
---@return gmm.Image
return function(parts, layout)
  local names, items = {}, {}
  for _, name in ipairs(parts.names) do
    names[#names + 1] = layout.parts[name] and name or nil
  end
  table.sort(names, function(a, b)
    return layout.parts[a].z < layout.parts[b].z
  end)
  for i, name in ipairs(names) do
    local part = parts:get(name)
    items[i] = { image = part, matrix = matrix.placing(layout.parts[name], part.width, part.height) }
  end
  return native.draw(image.new(layout.width, layout.height), items)
end
