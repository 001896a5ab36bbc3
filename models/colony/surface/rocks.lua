local iso = require("gmm.iso")
local paint = require("models.colony.kit.paint")

local polar = iso.vector.polar

--- A column of weathered layers, each a little off the one below.
---@param m gmm.Builder
---@param at gmm.Vec3
---@param radius number
---@param height number
local function stack(m, at, radius, height)
  local profile = {}
  for z = 0, height, 0.3 do
    local reach = radius * (1 - 0.3 * z / height) * m.random:float(0.85, 1.05)
    table.insert(profile, { reach, z })
    table.insert(profile, { reach * 0.97, z + 0.22 })
  end
  m:lathe({ at = at, profile = profile, sides = 7, smooth = false, jitter = 0.05, ends = paint.dust })
end

return {
  spire = iso.model({
    variants = 3,
    build = function(m, p)
      m:group({ material = paint.rock }, function()
        stack(m, { -0.1, -0.1, 0 }, 0.5, 0.6 + 0.7 * p.variant)
        stack(m, polar(0.4, m.random:float(-30, 120)), 0.3, 0.4 * p.variant)
      end)
    end,
  }),

  -- Set against a cliff, it breaks the line of the tiles.
  crag = iso.model({
    variants = 4,
    build = function(m, p)
      m:group({ material = paint.rock }, function()
        stack(m, { -0.25, -0.25, 0 }, 0.85, 0.3 + 0.35 * p.variant)
        stack(m, polar(0.45, m.random:float(-20, 110)), 0.4, 0.16 * p.variant)
      end)
    end,
  }),

  boulder = iso.model({
    variants = 4,
    build = function(m, p)
      m:rock({ radius = 0.12 + 0.08 * p.variant, height = 0.12 + 0.09 * p.variant, material = paint.boulder })
      m:around(3, function()
        local at = polar(0.2 + 0.07 * p.variant, m.random:spread(50))
        m:rock({ at = at, radius = m.random:float(0.05, 0.13), material = paint.boulder })
      end)
    end,
  }),

  crater = iso.model({
    variants = 2,
    look = { stamp = false },
    build = function(m, p)
      local profile = { { 1, 0 }, { 0.74, 0.16 }, { 0.62, 0.15 }, { 0.42, 0.02 } }
      m:lathe({
        profile = profile,
        scale = 0.25 + 0.2 * p.variant,
        jitter = 0.025,
        material = paint.dust,
        ends = "#a87070",
      })
    end,
  }),

  crystal = iso.model({
    variants = { small = { size = 0.55 }, large = { size = 1.2 } },
    params = { size = 1 },
    build = function(m, p)
      local function shard(tilt, length, color)
        m:lathe({
          profile = { { 0.08, 0 }, { 0.14, length * 0.75 }, { 0, length } },
          sides = 5,
          rotate = { 0, tilt, 0 },
          scale = p.size,
          material = { color = color, emissive = 0.22, specular = 0.65, roughness = 0.15 },
        })
      end
      shard(6, 1.2, "#ff78c8")
      m:around(6, function(_, i)
        shard(m.random:float(25, 55), m.random:float(0.5, 0.9), i % 2 == 0 and "#e048b0" or "#b050e0")
        m:rock({ at = { 0.25 * p.size, 0.1, 0 }, radius = 0.14 * p.size, material = paint.boulder })
      end)
      m:light({ kind = "crystal", at = { 0.2, 0.2, p.size }, intensity = 1.6 * p.size })
    end,
  }),
}
