local iso = require("gmm.iso")
local paint = require("models.colony.kit.paint")

local ROUNDED = { width = 0.22, segments = 4 }

--- A porch with a lit door, facing +y.
---@param m gmm.Builder
local function airlock(m)
  m:box({ size = { 1.1, 0.7, 1.35 }, bevel = { width = 0.14, edges = { "top", "sides" } }, material = paint.orange })
  m:box({ at = { 0, 0.33, 0.05 }, size = { 0.72, 0.1, 1.08 }, bevel = 0.04, material = paint.navy })
  m:mirror("x", function()
    m:box({ at = { 0.145, 0.37, 0.08 }, size = { 0.27, 0.05, 0.96 }, bevel = 0.015, material = paint.steel })
    m:box({ at = { 0.13, 0.39, 0.66 }, size = { 0.14, 0.03, 0.24 }, material = paint.amber })
  end)
  m:box({ at = { 0, 0.36, 1.15 }, size = { 0.5, 0.08, 0.05 }, material = paint.amber })
  m:light({ kind = "porch", at = { 0, 0.75, 1.1 } })
end

---@param m gmm.Builder
---@param at gmm.Vec3
---@param height number
local function aerial(m, at, height)
  m:cylinder({ at = at, radius = 0.035, top = 0.012, height = height, material = paint.steel })
  m:sphere({ at = { at[1], at[2], at[3] + height }, radius = 0.045, material = paint.red })
end

local habitat = iso.model({
  footprint = { 4, 3 },
  roundness = 2,
  ghost = true,
  build = function(m)
    m:box({ at = { 0, -0.25, 0 }, size = { 3.6, 2, 0.3 }, material = paint.ribbed })
    m:box({ at = { 0, -0.25, 0.2 }, size = { 3.9, 2.3, 1.4 }, bevel = ROUNDED, material = paint.hull })
    m:box({
      at = { 0, -0.25, 0.78 },
      size = { 3.94, 2.34, 0.44 },
      bevel = { width = 0.22, segments = 4, edges = "sides" },
      material = paint.navy,
    })
    for _, x in ipairs({ -1.35, -0.8, -0.25, 1.5 }) do
      m:box({ at = { x, 0.91, 0.87 }, size = { 0.4, 0.05, 0.26 }, bevel = 0.02, material = paint.amber })
    end
    for y = -0.8, 0.4, 0.55 do
      m:box({ at = { 1.96, y, 0.87 }, size = { 0.05, 0.4, 0.26 }, bevel = 0.02, material = paint.amber })
    end
    m:group({ at = { 0.65, 1.1, 0 } }, airlock)
    m:group({ at = { 0, -0.25, 1.6 } }, function()
      m:box({ size = { 3.3, 1.7, 0.04 }, bevel = 0.015, material = paint.plate })
      m:cylinder({ at = { -0.85, 0, 0 }, radius = 0.72, height = 0.3, bevel = 0.05, material = paint.shell })
      m:cylinder({ at = { -0.85, 0, 0.3 }, radius = 0.6, height = 0.16, material = paint.amber })
      m:dome({ at = { -0.85, 0, 0.46 }, radius = 0.7, height = 0.3, material = paint.orange })
      for x = 0.45, 1.2, 0.7 do
        m:box({ at = { x, 0.3, 0 }, size = { 0.58, 0.58, 0.24 }, bevel = 0.04, material = paint.shell })
        m:disc({ at = { x, 0.3, 0.24 }, radius = 0.21, material = paint.ribbed })
      end
      m:tube({ from = { 0.1, -0.45, 0.18 }, to = { 1.1, -0.45, 0.18 }, radius = 0.16, material = paint.gold })
      aerial(m, { 1.45, -0.6, 0 }, 1.3)
    end)
  end,
})

local tower = iso.model({
  footprint = { 2, 2 },
  roundness = 2,
  ghost = true,
  build = function(m)
    m:cylinder({ radius = 0.95, top = 0.65, height = 0.5, sides = 8, smooth = false, material = paint.footing })
    m:cylinder({ radius = 0.5, height = 2.2, material = paint.hull })
    m:cylinder({ at = { 0, 0, 1.1 }, radius = 0.51, height = 0.3, material = paint.orange })
    m:lathe({ profile = { { 0.45, 2 }, { 0.95, 2.35 }, { 1, 2.5 }, { 0.85, 2.5 } }, material = paint.shell })
    m:cylinder({
      at = { 0, 0, 2.5 },
      radius = 0.84,
      top = 0.94,
      height = 0.36,
      material = { from = paint.cyan, emissive = 0.45 },
    })
    m:around(10, function()
      m:beam({ from = { 0.86, 0, 2.5 }, to = { 0.96, 0, 2.88 }, size = 0.08, material = paint.navy })
    end)
    m:lathe({ profile = { { 1.04, 2.86 }, { 1.04, 2.95 }, { 0.7, 3.12 }, { 0, 3.16 } }, material = paint.shell })
    m:cylinder({ at = { 0, 0, 3.1 }, radius = 0.36, height = 0.16, bevel = 0.04, material = paint.orange })
    m:light({ kind = "porch", at = { 1.1, 1.1, 0.7 } })
    aerial(m, { 0, 0, 3.2 }, 1)
    aerial(m, { 0.2, -0.2, 3.2 }, 0.55)
  end,
})

-- One tile of a passage that runs along x.
local passage = iso.model({
  turns = 4,
  roundness = 2,
  build = function(m)
    m:box({ size = { 1, 0.8, 0.2 }, material = paint.navy })
    m:tube({ from = { -0.5, 0, 0.5 }, to = { 0.5, 0, 0.5 }, radius = 0.44, material = paint.shell })
    m:tube({ from = { -0.5, 0, 0.5 }, to = { -0.36, 0, 0.5 }, radius = 0.49, material = paint.navy })
    m:box({ at = { 0.07, 0, 0.56 }, size = { 0.45, 0.87, 0.14 }, bevel = 0.02, material = paint.amber })
  end,
})

return { habitat = habitat, tower = tower, passage = passage }
