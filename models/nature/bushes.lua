local foliage = require("models.kit.foliage")
local iso = require("gmm.iso")

return {
  -- The second bush bears berries.
  bush = iso.model({
    params = { radius = 0.5, berry = "#e8404c" },
    variants = 2,
    build = function(m, p)
      local r = p.radius
      foliage.crown(
        m,
        { at = { 0, 0, r * 0.6 }, radius = r, height = r * 1.5, clumps = 7, ramp = foliage.GREEN, leaf = 0.09 }
      )
      for i = 1, p.variant == 2 and 16 or 0 do
        local out = foliage.direction(i, 16, -0.2)
        foliage.berry(m, { out[1] * r * 0.95, out[2] * r * 0.95, r * (0.65 + out[3] * 0.75) }, 0.06, p.berry)
      end
    end,
  }),
  -- Runs along x, and joins its neighbours.
  hedge = iso.model({
    params = { height = 0.8 },
    turns = 4,
    build = function(m, p)
      m:box({ size = { 1, 0.44, p.height - 0.1 }, material = foliage.GREEN[1] })
      local clumps = {}
      for x = -1, 1 do
        for _, y in ipairs({ -0.12, 0.12 }) do
          table.insert(clumps, { at = { x / 3, y, p.height * 0.3 }, radius = 0.22, tone = 0 })
          table.insert(clumps, { at = { x / 3 + y / 2, y * 0.8, p.height - 0.18 }, radius = 0.22, tone = 0.6 })
        end
      end
      foliage.clumps(m, clumps, foliage.GREEN, 0.09)
    end,
  }),
}
