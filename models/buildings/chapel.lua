local building = require("models.kit.building")
local facade = require("models.kit.facade")
local iso = require("gmm.iso")

local NAVE, TOWER = { 3.75, 5.25, 2.6 }, { 1.75, 1.75, 5.1 }
local STONE, DRESSING = { from = "ashlar", color = "#d2c6ac" }, { color = "#eee4cc" }
local STAINS = { "#4a6fd0", "#d8504a", "#eebc4a", "#8a5ac8", "#4aa868" }

--- A pointed window of stained glass.
---@param m gmm.Builder
---@param x number
---@param z number
---@param rows integer
local function lancet(m, x, z, rows)
  facade.arch(m, x, z - 1 / 22, { 10, 4 * rows + 9, 9 }, DRESSING)
  facade.arch(m, x, z, { 6, 4 * rows + 5, 6 }, { color = "#34407a", specular = 0.8 }, 2)
  for i = 0, 2 * rows - 1 do
    local stain = { color = m.random:pick(STAINS), specular = 0.8 }
    facade.panel(m, x + (i % 2 - 0.5) * 3 / 16, z + i // 2 * 4 / 22, { 3, 3 }, stain, 3)
  end
end

---@param m gmm.Builder
local function nave(m)
  building.walls(m, { size = NAVE, material = STONE })
  building.roof(m, {
    size = NAVE,
    ridge = "y",
    height = 1.9,
    overhang = 0.19,
    material = building.SLATE,
    gable = STONE,
    trim = DRESSING,
  })
  building.side(m, NAVE, "+x", function()
    local buttress = { { 0, 0 }, { 0.44, 0 }, { 0.44, 0.9 }, { 0.25, 1.15 }, { 0.25, 1.7 }, { 0, 2.05 } }
    for i = 0, 3 do
      local at = { (i - 1.5) * 1.625, 0, 0 }
      m:extrude({ at = at, axis = "x", outline = buttress, length = 0.3125, material = STONE })
    end
    for i = -1, 1 do
      lancet(m, i * 1.625 + 0.125, 0.82, 5)
    end
  end)
  building.side(m, NAVE, "+y", function()
    facade.ivy(m, { x = 1.35, height = 2.2, width = 0.9, blooms = "#f6f1dc" })
  end)
end

---@param m gmm.Builder
---@param p gmm.ModelParams
local function tower(m, p)
  building.walls(m, { size = TOWER, material = STONE })
  for _, z in ipairs({ 2.1, 3.7, 5 }) do
    m:box({ at = { 0, 0, z }, size = { 1.875, 1.875, 0.1 }, material = DRESSING })
  end
  for _, side in ipairs({ "+x", "+y" }) do
    building.side(m, TOWER, side, function()
      facade.arch(m, 0, 3.85, { 16, 22, 8 }, DRESSING)
      facade.arch(m, 0, 3.85, { 12, 20, 7 }, "#38303c", 2)
      facade.arch(m, 0, 4.1, { 6, 9, 4 }, "#e2b444", 3) -- the bell
      facade.panel(m, 0, 4.05, { 8, 2 }, "#c2922e", 4)
    end)
  end
  building.side(m, TOWER, "+y", function()
    facade.door(m, { x = 0, color = p.door, size = { 14, 34, 11 }, frame = DRESSING, plain = true })
    facade.lantern(m, 0.8125, 1.3)
    facade.roundel(m, 0, 2.95, 0.5, DRESSING)
    facade.roundel(m, 0, 2.95, 0.39, { color = "#34407a", specular = 0.8 }, 2)
    for i = 1, 6 do
      local petal = iso.vector.polar(0.24, i * 60)
      facade.roundel(m, petal[1], 2.95 + petal[2], 0.1, { color = STAINS[i % 2 + 1], specular = 0.8 }, 3)
    end
    facade.roundel(m, 0, 2.95, 0.1, { color = STAINS[3], specular = 0.8 }, 4)
  end)
  m:group({ at = { 0, 0, TOWER[3] } }, function()
    m:roof({ kind = "pyramid", size = 1.75, height = 0.7, overhang = 0.16, material = building.SLATE })
    m:roof({
      kind = "pyramid",
      at = { 0, 0, 0.15 },
      size = 1.375,
      height = p.spire,
      overhang = 0,
      material = building.SLATE,
    })
    m:box({ at = { 0, 0, p.spire + 0.1 }, size = { 0.0625, 0.0625, 0.65 }, material = "brass_light" })
    m:box({ at = { 0, 0, p.spire + 0.5 }, size = { 0.375, 0.0625, 0.07 }, material = "brass_light" })
  end)
end

return iso.model({
  footprint = { 5, 7 },
  ghost = true,
  params = { spire = 1.9, door = "#8f4a32" },
  build = function(m, p)
    m:group({ at = { 0, -0.75, 0 } }, nave)
    m:group({ at = { 0, 2.375, 0 } }, function()
      tower(m, p)
    end)
  end,
})
