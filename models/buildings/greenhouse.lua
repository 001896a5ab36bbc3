local building = require("models.kit.building")
local facade = require("models.kit.facade")
local iso = require("gmm.iso")

local HALF_X, HALF_Y, SILL, EAVE, RIDGE = 1.375, 1.875, 0.41, 1.5, 2.55
local GLASS = { color = "#7fbfc0", specular = 0.6, roughness = 0.1, transmission = 0.7 }
local GLINT = { from = GLASS, color = "#a8dad4" }
local FRUIT = { "#e0483a", "#f2c94c", "#f08ab0" }

---@param m gmm.Builder
---@param from gmm.Vec3
---@param to gmm.Vec3
local function bar(m, from, to)
  m:beam({ from = from, to = to, size = 0.0625, material = facade.TRIM })
end

--- Sprites have no half-clear pixels, so the near walls are bare bars with the plants showing between them.
---@param m gmm.Builder
---@param bays integer
local function frame(m, bays)
  m:mirror("x", function()
    for i = 0, bays do
      local y = HALF_Y * (2 * i / bays - 1)
      bar(m, { HALF_X, y, SILL }, { HALF_X, y, EAVE })
      bar(m, { HALF_X, y, EAVE }, { 0, y, RIDGE })
    end
    bar(m, { HALF_X, -HALF_Y, EAVE }, { HALF_X, HALF_Y, EAVE })
    bar(m, { HALF_X / 2, -HALF_Y, (EAVE + RIDGE) / 2 }, { HALF_X / 2, HALF_Y, (EAVE + RIDGE) / 2 })
    bar(m, { 0.5, HALF_Y, 0 }, { 0.5, HALF_Y, 2.15 })
  end)
  bar(m, { -HALF_X, HALF_Y, EAVE }, { HALF_X, HALF_Y, EAVE })
  m:box({ at = { 0, 0, RIDGE - 0.03 }, size = { 0.125, 2 * HALF_Y + 0.125, 0.09 }, material = facade.TRIM })
end

---@param m gmm.Builder
---@param bays integer
local function glazing(m, bays)
  local x, y = HALF_X, HALF_Y
  m:polygon({ points = { { -x, -y, 0 }, { -x, y, 0 }, { -x, y, EAVE }, { -x, -y, EAVE } }, material = GLASS })
  m:pane({ at = { 0, -y, 0 }, size = { 2 * x, EAVE }, material = GLASS })
  m:polygon({ points = { { -x, y, EAVE }, { 0, y, RIDGE }, { x, y, EAVE } }, material = GLASS })
  for i = 0, bays - 1 do
    local near, far = y * (2 * (i + 1) / bays - 1), y * (2 * i / bays - 1)
    for side = -x, x, 2 * x do
      local points = { { side, far, EAVE }, { side, near, EAVE }, { 0, near, RIDGE }, { 0, far, RIDGE } }
      m:polygon({ points = points, material = i % 3 == 1 and GLINT or GLASS })
    end
  end
end

return iso.model({
  footprint = { 3, 4 },
  ghost = true,
  look = { reach = 0.3 },
  params = { bays = 6, door = "#3f8a7c" },
  build = function(m, p)
    local size = { 2 * HALF_X + 0.125, 2 * HALF_Y + 0.125, SILL }
    m:box({ size = size, material = "brick", faces = { top = "soil" }, solid = true })
    frame(m, p.bays)
    glazing(m, p.bays)
    for i = 0, 5 do
      local at = i < 5 and { 0.9, 1.45 - i * 0.72, SILL } or { -0.95, 1.45, SILL }
      local height = m.random:float(0.55, 0.85)
      m:rock({ at = at, radius = 0.33, height = height, rings = 3, material = i % 2 == 0 and "crop" or "leaf" })
      for berry = 1, 3 do
        local place = iso.vector.add(at, iso.vector.polar(0.34, berry * 45 - 45, m.random:float(0.15, height - 0.2)))
        m:pane({ at = place, size = 0.1, rotate = -45, material = FRUIT[i % 3 + 1] })
      end
    end
    building.side(m, size, "+y", function()
      facade.door(m, { x = 0, color = p.door, size = { 12, 28, 1 }, frame = facade.TRIM })
    end)
  end,
})
