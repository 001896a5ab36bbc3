local iso = require("gmm.iso")
local stone = require("models.colony.kit.masonry")

local GROUND = { outline = false, stamp = false, depth_lines = false, reach = 0.1 }

---@param m gmm.Builder
---@param material gmm.MaterialLike
---@param top number
local function slab(m, material, top)
  m:box({ from = { -0.5, -0.5, -0.2 }, to = { 0.5, 0.5, top }, material = material })
end

--- Four flags on dark mortar, each of a tone of its own.
---@param color string
---@param variants integer
---@return gmm.Model
local function paving(color, variants)
  return iso.model({
    variants = variants,
    look = GROUND,
    build = function(m, p)
      slab(m, { color = color, tone = 0.62 }, -0.004)
      local across, down = p.variant % 3 == 0 and 1 or 0.5, p.variant % 4 == 0 and 1 or 0.5
      for x = -0.5, 0.4, across do
        for y = -0.5, 0.4, down do
          local flag = { color = color, tone = m.random:float(0.88, 1.08), pattern = "speckle" }
          m:box({ from = { x + 1 / 16, y + 1 / 16, -0.01 }, to = { x + across, y + down, 0 }, material = flag })
        end
      end
    end,
  })
end

return {
  flags = paving("#7c7484", 8),
  dais = paving("#6c8490", 2),

  worn = iso.model({
    variants = 3,
    look = GROUND,
    build = function(m, p)
      slab(m, { color = "#70687c", pattern = { from = "flagstone", size = 0.42, joint = 0.36 } }, 0)
      m:around(2 * p.variant - 1, function()
        local at = { m.random:float(0.1, 0.36), 0, 0 }
        m:disc({ at = at, radius = m.random:float(0.06, 0.14), thickness = 0.004, material = "#4c7c68" })
      end)
    end,
  }),

  carpet = iso.model({
    footprint = { 2, 1 },
    look = GROUND,
    build = function(m)
      for layer, stripe in ipairs({ { 1.5, stone.cloth }, { 1.25, stone.gold }, { 1.125, stone.cloth } }) do
        m:box({ size = { stripe[1], 1, 0.004 * layer }, material = stripe[2] })
      end
    end,
  }),

  seal = iso.model({
    footprint = { 3, 3 },
    look = GROUND,
    build = function(m)
      m:disc({ radius = 1.05, thickness = 0.004, material = stone.dark })
      m:ring({ radius = 1.05, thickness = 0.12, height = 0.02, material = stone.dressed })
      m:around(8, function()
        m:polygon({
          points = { { 0.3, -0.14, 0.01 }, { 0.9, 0, 0.01 }, { 0.3, 0.14, 0.01 } },
          material = stone.verdigris,
        })
      end)
    end,
  }),

  bedrock = iso.model({
    look = GROUND,
    build = function(m)
      slab(m, { color = "#38324c", pattern = "cobble" }, 0)
    end,
  }),

  water = iso.model({
    variants = 3,
    frames = 4,
    fps = 3,
    look = GROUND,
    build = function(m, p)
      slab(m, { color = "#147078", emissive = 0.22 }, 0)
      for _ = 1, 2 do
        local length = 0.06 + 0.25 * iso.vector.sincos(180 * ((p.phase + m.random:float()) % 1))
        local at = { m.random:spread(0.3), m.random:spread(0.3), 0 }
        m:box({
          at = at,
          size = { length, 0.08, 0.002 },
          rotate = -45,
          material = { color = "#38b0a8", emissive = 0.3 },
        })
      end
    end,
  }),
}
