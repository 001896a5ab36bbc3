local iso = require("gmm.iso")
local stone = require("models.colony.kit.masonry")

--- Three tongues, one inside the other, that stretch and sway once round the cycle.
---@param m gmm.Builder
---@param at gmm.Vec3
---@param size number
---@param phase number
local function flame(m, at, size, phase)
  for i, color in ipairs({ "#e84818", "#ff9828", "#ffe878" }) do
    local sine, cosine = iso.vector.sincos(360 * phase + 100 * i)
    local tall, wide, near = (1.25 - 0.27 * i) * (1 + 0.2 * sine), 0.36 - 0.08 * i, 0.09 * (i - 1)
    m:group({ at = at, scale = size }, function()
      m:tube({
        at = { near, near, near },
        path = { { 0, 0, 0 }, { 0, 0, 0.3 * tall }, { 0.12 * cosine, -0.12 * cosine, tall } },
        radius = { 0.7 * wide, wide, 0.01 },
        material = { color = color, emissive = 0.8 },
      })
    end)
  end
end

return {
  -- It faces +y, with its back against the tile's far side.
  torch = iso.model({
    turns = 4,
    frames = 4,
    fps = 8,
    build = function(m, p)
      m:box({ at = { 0, -0.45, 0.95 }, size = { 0.2, 0.1, 0.3 }, material = "iron" })
      m:tube({ from = { 0, -0.42, 1 }, to = { 0, -0.25, 1.35 }, radius = { 0.04, 0.08 }, material = "beam" })
      flame(m, { 0, -0.25, 1.35 }, 0.42, p.phase)
      m:light({ kind = "torch", at = { 0, 0.05, 1.5 } })
    end,
  }),

  brazier = iso.model({
    frames = 4,
    fps = 8,
    build = function(m, p)
      m:box({ size = { 0.5, 0.5, 0.14 }, material = stone.dark })
      m:lathe({ profile = { { 0.18, 0.14 }, { 0.08, 0.4 }, { 0.3, 0.56 }, { 0.34, 0.7 } }, material = stone.verdigris })
      m:disc({ at = { 0, 0, 0.7 }, radius = 0.27, material = "ember" })
      flame(m, { 0, 0, 0.7 }, 0.75, p.phase)
      m:light({ kind = "brazier", at = { 0, 0, 1.2 } })
    end,
  }),

  candles = iso.model({
    build = function(m)
      m:around(4, function()
        local height = m.random:float(0.1, 0.3)
        m:box({ at = { 0.18, 0.05, 0 }, size = { 0.07, 0.07, height }, material = stone.bone })
        m:box({ at = { 0.18, 0.05, height }, size = { 0.05, 0.05, 0.08 }, material = "glow" })
      end)
      m:light({ kind = "candle", at = { 0, 0, 0.5 } })
    end,
  }),
}
