-- A garden under glass. A scene shows one surface at each pixel, so the panes that face the camera are left out, but
-- for a few that catch the light. The variant "glazed" has them all, for a game that blends its sprites.
local iso = require("gmm.iso")
local paint = require("models.colony.kit.paint")

local vector = iso.vector
local SILL, BAYS, TIERS = 0.5, 14, 4
local EYE = vector.unit({ 1, 1, 0.73 })
local GLEAM = vector.unit({ -0.15, 1, 1 })
local GLASS = { color = "#58b4c4", specular = 0.6, roughness = 0.08, reflectance = 3, transmission = 0.85 }
local CROPS = { "#58c070", "#b8d858", "#389870", "#e8b048" }
local RIB = { from = paint.shell, shadowless = true }

---@param m gmm.Builder
---@param corners gmm.Vec3[]
---@param glazed boolean
local function pane(m, corners, glazed)
  local normal = vector.unit(vector.add(vector.add(corners[1], corners[2]), corners[3]))
  local gleams, facing = vector.dot(normal, GLEAM) > 0.96, vector.dot(normal, EYE)
  if glazed or gleams or facing < 0.42 then
    local color = gleams and "#90e0f0" or facing > 0 and "#50b8d8" or "#2c98b0"
    m:polygon({ points = corners, material = { from = GLASS, color = color, emissive = 0.1, shadowless = true } })
  end
end

--- Tiers of triangles, each turned half a bay from the one below.
---@param m gmm.Builder
---@param radius number
---@param glazed boolean
local function lattice(m, radius, glazed)
  local function node(tier, bay)
    local sine, cosine = vector.sincos(76 * tier / TIERS)
    return vector.polar(radius * cosine, 360 * (bay + tier / 2) / BAYS, 0.85 * radius * sine)
  end
  for tier = 0, TIERS - 1 do
    for bay = 1, BAYS do
      local a, b, c, d = node(tier, bay), node(tier, bay + 1), node(tier + 1, bay), node(tier + 1, bay + 1)
      pane(m, { a, b, c }, glazed)
      pane(m, { b, d, c }, glazed)
      m:tube({ from = a, to = c, radius = 0.02, sides = 5, material = RIB })
      m:tube({ from = b, to = c, radius = 0.02, sides = 5, material = RIB })
      m:tube({ from = c, to = d, radius = 0.024, sides = 5, material = RIB })
    end
  end
  m:group({ at = { 0, 0, node(TIERS, 0)[3] - 0.02 }, scale = radius }, function()
    m:dome({ radius = 0.26, height = 0.06, material = RIB })
    m:cylinder({ radius = 0.1, height = 0.09, bevel = 0.015, material = { from = paint.orange, shadowless = true } })
  end)
end

---@param m gmm.Builder
---@param at gmm.Vec3
---@param radius number
---@param color string
local function foliage(m, at, radius, color)
  m:rock({
    at = at,
    radius = radius,
    height = radius * 1.1,
    material = { from = "leaf", color = color, shadowless = true },
  })
end

---@param m gmm.Builder
---@param radius number
local function garden(m, radius)
  m:disc({ radius = radius, material = { from = "grass", color = "#2c6c68" } })
  m:ring({ radius = radius * 0.42, thickness = radius * 0.1, material = "#c8e0d8" })
  m:disc({ radius = radius * 0.36, thickness = 0.03, material = { color = "#38c0d0", emissive = 0.1 } })
  m:around(12, function(_, bed)
    for out = radius * 0.56, radius * 0.9, 0.28 do
      for aside = -0.2, 0.2, 0.4 do
        foliage(m, { out, aside, 0 }, 0.17, CROPS[bed % #CROPS + 1])
      end
    end
  end)
  m:dome({ radius = radius * 0.17, height = 0.12, material = CROPS[1] })
  m:cylinder({ radius = 0.13, top = 0.07, height = radius * 0.45, material = "bark" })
  for tier, reach in ipairs({ 0.27, 0.18, 0.06 }) do
    m:around(12 - 3 * tier, function()
      local at = { radius * reach, 0, radius * (0.27 + 0.085 * tier + m.random:spread(0.03)) }
      foliage(m, at, radius * 0.13, m.random:pick({ "#48b068", "#68c860" }))
    end)
  end
end

---@param tiles integer across
---@param variants? string[]
---@return gmm.Model
local function dome(tiles, variants)
  local radius = tiles / 2 - 0.2
  return iso.model({
    footprint = { tiles, tiles },
    variants = variants,
    roundness = 2,
    ghost = true,
    build = function(m, p)
      m:cylinder({ radius = radius + 0.2, height = 0.14, bevel = 0.04, material = paint.navy })
      m:cylinder({ radius = radius + 0.1, top = radius + 0.05, height = SILL - 0.02, material = paint.shell })
      m:ring({ radius = radius, z = SILL, thickness = 0.16, height = 0.09, material = paint.orange })
      m:around(BAYS, function()
        m:box({ at = { radius + 0.06, 0, 0 }, size = { 0.26, 0.16, SILL + 0.1 }, bevel = 0.04, material = paint.navy })
        local slit = { at = vector.polar(radius + 0.06, 180 / BAYS, 0.26), rotate = 180 / BAYS }
        m:box({ at = slit.at, rotate = slit.rotate, size = { 0.07, radius * 0.18, 0.06 }, material = paint.cyan })
      end)
      m:group({ at = { 0, 0, SILL } }, function()
        garden(m, radius - 0.05)
        lattice(m, radius, p.variant == "glazed")
      end)
      m:light({ kind = "garden", at = { radius * 0.5, radius * 0.5, SILL + radius * 0.55 }, radius = radius * 2.4 })
    end,
  })
end

return { dome = dome(6), cloche = dome(3, { "open", "glazed" }) }
