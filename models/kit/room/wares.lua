--- The small things on shelves and tables, drawn larger than life so that they read. Each stands on `at`.

local iso = require("gmm.iso")
local palette = require("models.kit.room.palette")

local BINDINGS = { palette.madder, palette.indigo, palette.mustard, palette.moss, palette.linen, palette.duck_egg }

---@class kit.wares
local wares = {}

--- A row of books, centred on `at`.
---@param m gmm.Builder
---@param at gmm.Vec3
---@param count integer
function wares.books(m, at, count)
  local width, binding = 2 * palette.ALONG, m.random:int(1, #BINDINGS)
  for i = 1, count do
    binding = (binding + m.random:int(0, 3)) % #BINDINGS + 1
    local size = { width, 0.18, m.random:int(6, 9) * palette.UP }
    m:box({
      at = iso.vector.add(at, { (i - (count + 1) / 2) * width, 0, 0 }),
      size = size,
      material = BINDINGS[binding],
    })
  end
end

---@param m gmm.Builder
---@param at gmm.Vec3
function wares.open_book(m, at)
  m:group({ at = at }, function()
    m:box({ size = { 0.44, 0.3, 0.02 }, material = palette.wine })
    m:mirror("x", function()
      m:box({ at = { 0.1, 0, 0.02 }, size = { 0.18, 0.25, 0.03 }, rotate = { 0, -10, 0 }, material = palette.linen })
    end)
  end)
end

---@param m gmm.Builder
---@param at gmm.Vec3
---@param material gmm.MaterialLike
function wares.jug(m, at, material)
  local profile = { { 0.06, 0 }, { 0.1, 0.09 }, { 0.05, 0.19 }, { 0.07, 0.24 } }
  m:lathe({ at = at, profile = profile, material = material, ends = palette.shadow })
end

---@param m gmm.Builder
---@param at gmm.Vec3
---@param contents gmm.MaterialLike
function wares.jar(m, at, contents)
  m:cylinder({ at = at, radius = 0.075, height = 0.15, material = contents })
  m:cylinder({ at = iso.vector.add(at, { 0, 0, 0.15 }), radius = 0.06, height = 0.04, material = palette.linen })
end

--- A plate, lying flat or propped up to face +y.
---@param m gmm.Builder
---@param at gmm.Vec3
---@param propped? boolean
function wares.plate(m, at, propped)
  m:group(
    { at = iso.vector.add(at, { 0, 0, propped and 0.12 or 0 }), rotate = { propped and -80 or 0, 0, 0 } },
    function()
      m:disc({ radius = 0.125, material = palette.china })
      m:disc({ radius = 0.06, thickness = 0.025, material = palette.indigo })
    end
  )
end

---@param m gmm.Builder
---@param at gmm.Vec3
function wares.loaf(m, at)
  m:dome({ at = at, radius = 0.1, height = 0.11, rings = 2, scale = { 1.6, 1, 1 }, material = "#d9964a" })
end

--- A heap of round fruit.
---@param m gmm.Builder
---@param at gmm.Vec3
---@param radius number
---@param colors gmm.MaterialLike[]
function wares.fruit(m, at, radius, colors)
  for i = 0, 4 do
    local place = i == 0 and { 0, 0, 0.06 } or iso.vector.polar(radius, 90 * i + 20)
    m:dome({
      at = iso.vector.add(at, place),
      radius = 0.07,
      height = 0.1,
      rings = 2,
      material = colors[i % #colors + 1],
    })
  end
end

--- A lit candle. It makes no light of its own: a model gives one to each group of candles.
---@param m gmm.Builder
---@param at gmm.Vec3
---@param height number
function wares.candle(m, at, height)
  m:cylinder({ at = at, radius = 0.04, height = height, material = { from = palette.linen, emissive = 0.15 } })
  local flame = { { 0.02, 0 }, { 0.045, 0.045 }, { 0, 0.14 } }
  m:lathe({ at = iso.vector.add(at, { 0, 0, height }), profile = flame, material = "glow" })
end

return wares
