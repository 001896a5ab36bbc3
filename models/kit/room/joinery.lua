--- The parts that furniture is made of. A piece faces +y, and one for a wall has its back at BACK.

local palette = require("models.kit.room.palette")

---@class kit.joinery
local joinery = { BACK = -0.33 }

--- Four legs within size = { x, y, z }.
---@param m gmm.Builder
---@param options { size: number[], thickness?: number, material?: gmm.MaterialLike }
function joinery.legs(m, options)
  local x, y, z = table.unpack(options.size)
  local thickness = options.thickness or (2 * palette.ALONG)
  m:mirror("xy", function()
    local at = { (x - thickness) / 2, (y - thickness) / 2, 0 }
    m:box({ at = at, size = { thickness, thickness, z }, material = options.material })
  end)
end

--- A table top whose surface is at z, where scenes can then stand things.
---@param m gmm.Builder
---@param options { size: number[], material?: gmm.MaterialLike }
function joinery.top(m, options)
  local x, y, z = table.unpack(options.size)
  m:box({ at = { 0, 0, z - 0.06 }, size = { x, y, 0.06 }, material = options.material or palette.oak_light })
  m:point("top", { 0, 0, z })
end

--- A cupboard's body, with a plinth and a top that overhangs it.
---@param m gmm.Builder
---@param options { size: number[], material: gmm.MaterialLike, top?: gmm.MaterialLike }
function joinery.carcass(m, options)
  local x, y, z = table.unpack(options.size)
  m:box({ size = { x + 0.04, y + 0.04, 0.09 }, material = palette.walnut })
  m:box({ size = { x, y, z - 0.06 }, material = options.material })
  joinery.top(m, { size = { x + 0.08, y + 0.08, z }, material = options.top })
end

--- A grid of drawers or doors, each with a knob. `at` is the middle of its lower edge.
---@param m gmm.Builder
---@param options { at: gmm.Vec3, size: number[], columns?: integer, rows?: integer, material: gmm.MaterialLike }
function joinery.fronts(m, options)
  local columns, rows = options.columns or 1, options.rows or 1
  local width, height = options.size[1] / columns, options.size[2] / rows
  m:group({ at = options.at }, function()
    local recess = { from = options.material, tone = 0.6 }
    m:box({ size = { options.size[1], 0.01, options.size[2] }, material = recess })
    for column = 1, columns do
      local x = (column - (columns + 1) / 2) * width
      -- A door's knob is beside its partner's; a drawer's is in the middle.
      local knob = height > width and x + (column % 2 * 2 - 1) * (width / 2 - 0.09) or x
      for z = 0, options.size[2] - height / 2, height do
        local size = { width - palette.ALONG, 0.02, height - palette.UP }
        m:box({ at = { x, 0, z + palette.UP / 2 }, size = size, material = options.material })
        m:box({ at = { knob, 0.02, z + height / 2 - 0.02 }, size = { 0.05, 0.03, 0.045 }, material = palette.gilt })
      end
    end
  end)
end

--- An open case with evenly spaced shelves. fill draws what stands on each, from the lowest, round its middle.
---@param m gmm.Builder
---@param options { size: number[], shelves: integer, material: gmm.MaterialLike, lining?: gmm.MaterialLike }
---@param fill fun(shelf: integer)
function joinery.shelving(m, options, fill)
  local x, y, z = table.unpack(options.size)
  m:group({ material = options.material }, function()
    m:box({ at = { 0, 0.02 - y / 2, 0 }, size = { x, 0.04, z }, faces = { ["+y"] = options.lining or palette.shadow } })
    m:mirror("x", function()
      m:box({ at = { x / 2 - 0.02, 0, 0 }, size = { 0.045, y, z } })
    end)
    m:box({ at = { 0, 0.02, z - 0.03 }, size = { x + 0.08, y + 0.04, 0.09 } })
    for shelf = 1, options.shelves do
      m:group({ at = { 0, 0, z * (shelf - 1) / options.shelves + 0.06 } }, function()
        m:box({ at = { 0, 0, -0.06 }, size = { x, y, 0.06 } })
        fill(shelf)
      end)
    end
  end)
end

--- A box with its upper edges taken off, for whatever is stuffed.
---@param m gmm.Builder
---@param options { at?: gmm.Vec3, rotate?: number|gmm.Vec3, size: number[], material?: gmm.MaterialLike }
function joinery.cushion(m, options)
  local x, y, z = table.unpack(options.size)
  local bevel, vertices = math.min(0.06, x / 3, y / 3, z / 2), {}
  for _, ring in ipairs({ { 0, 0 }, { 0, z - bevel }, { bevel, z } }) do
    for _, corner in ipairs({ { -1, -1 }, { 1, -1 }, { 1, 1 }, { -1, 1 } }) do
      vertices[#vertices + 1] = { corner[1] * (x / 2 - ring[1]), corner[2] * (y / 2 - ring[1]), ring[2] }
    end
  end
  local faces = { { 9, 10, 11, 12 } }
  for i = 1, 8 do
    local beside = i % 4 == 0 and i - 3 or i + 1
    faces[#faces + 1] = { i, beside, beside + 4, i + 4 }
  end
  local shape = { vertices = vertices, faces = faces }
  shape.at, shape.rotate, shape.material = options.at, options.rotate, options.material
  m:triangles(shape)
end

return joinery
