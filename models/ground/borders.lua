local border = require("models.kit.border")
local ground = require("models.kit.ground")

--- Lays a flat outline at a height.
---@param m gmm.Builder
---@param outlines gmm.Vec3[][]
---@param z number
---@param material gmm.MaterialLike
local function lay(m, outlines, z, material)
  for _, points in ipairs(outlines) do
    m:polygon({ at = { 0, 0, z }, points = points, material = material })
  end
end

return {
  -- Where turf meets a path.
  verge = ground.tile({
    variants = border.VARIANTS,
    turns = 4,
    build = function(m, p)
      local shape = p.variant --[[@as string]]
      ground.slab(m, ground.PATH)
      lay(m, border.outlines(m, shape, 0.64, 0.07), 0.001, { from = ground.PATH, color = "#b89a6a" })
      lay(m, border.outlines(m, shape, 0.52, 0.13), 0.002, { from = ground.GRASS, color = "#5f9444" })
      lay(m, border.outlines(m, shape, 0.42, 0.1), 0.003, ground.GRASS)
    end,
  }),

  -- Where it meets water: shallows, a line of foam, a strip of sand and the bank.
  shore = ground.tile({
    variants = border.VARIANTS,
    turns = 4,
    build = function(m, p)
      local shape, level = p.variant, ground.WATER_LEVEL
      ---@cast shape string
      ground.slab(m, ground.WATER, level)
      lay(m, border.outlines(m, shape, 0.86, 0.03), level + 0.001, { from = ground.WATER, color = "#62b0c2" })
      lay(m, border.outlines(m, shape, 0.62, 0.03), level + 0.002, { from = ground.WATER, color = "#c4e6e2" })
      lay(m, border.outlines(m, shape, 0.54, 0.02), level + 0.003, "sand")
      for _, points in ipairs(border.outlines(m, shape, 0.3, 0.03)) do
        m:polygon({ at = { 0, 0, -0.001 }, points = points, thickness = -level, material = ground.EARTH })
        m:polygon({ points = points, material = ground.GRASS })
      end
    end,
  }),
}
