local building = require("models.kit.building")
local facade = require("models.kit.facade")
local iso = require("gmm.iso")

local SIZE, CUPOLA = { 4.5, 5.5, 2.1 }, { 0.625, 0.625, 0.65 }
local GAMBREL = { { 1, 0 }, { 0.6, 1.3 }, { 0, 2.05 } }
local TRIM = facade.TRIM

--- One leaf of the great door, framed and cross-braced.
---@param m gmm.Builder
---@param x number its outer edge; the other is at 0
---@param paint gmm.MaterialLike
local function leaf(m, x, paint)
  local top = 1.68
  facade.panel(m, x / 2, 0, { 16, 37 }, { from = paint, tone = 0.82 })
  facade.boards(m, { { x, 0, x, top }, { 0, 0, 0, top }, { 0, top, x, top }, { 0, 0.05, x, 0.05 } }, TRIM, 3)
  facade.boards(m, { { 0, 0, x, top }, { x, 0, 0, top } }, TRIM, 2)
end

---@param m gmm.Builder
---@param roof gmm.MaterialLike
local function cupola(m, roof)
  m:box({ size = CUPOLA, material = { from = "siding", color = TRIM.color } })
  m:roof({ kind = "pyramid", at = { 0, 0, CUPOLA[3] }, size = 0.625, height = 0.4, overhang = 0.12, material = roof })
  m:box({ at = { 0, 0, 1 }, size = { 0.05, 0.05, 0.5 }, material = "iron" })
  local cockerel =
    { { -0.2, 0.26 }, { -0.12, 0.04 }, { 0.06, 0 }, { 0.14, 0.16 }, { 0.22, 0.2 }, { 0.08, 0.32 }, { 0, 0.14 } }
  m:extrude({ at = { 0, 0, 1.45 }, axis = "y", outline = cockerel, length = 0.04, rotate = -45, material = "brass" })
end

return iso.model({
  footprint = { 5, 6 },
  ghost = true,
  params = { paint = "#b8433a", roof = "#66707f" },
  build = function(m, p)
    local paint, roof = { from = "plank", color = p.paint }, { from = "slate", color = p.roof }
    building.walls(m, { size = SIZE, material = paint, posts = TRIM, plinth = 0.27 })
    building.roof(m, { size = SIZE, ridge = "y", pitches = GAMBREL, material = roof, gable = paint, trim = TRIM })
    m:group({ at = { 0, 0, 4.05 } }, function()
      cupola(m, { from = roof, color = p.paint })
    end)
    building.side(m, SIZE, "+y", function()
      m:group({ at = { 0, 1 / 16, 0 } }, function()
        leaf(m, -1, paint)
        leaf(m, 1, paint)
      end)
      m:box({ at = { 0, 0.06, 1.75 }, size = { 3, 0.125, 0.07 }, material = "iron" })
      facade.boards(m, { { -2.25, 2.09, 2.25, 2.09 } }, TRIM)
      facade.panel(m, 0, 2.36, { 18, 22 }, TRIM)
      facade.panel(m, 0, 2.45, { 14, 18 }, "soot", 2)
      m:dome({ at = { 0, 0, 2.4 }, radius = 0.42, height = 0.45, scale = { 1, 0.5, 1 }, material = "hay" })
      facade.lantern(m, 1.625, 1.15)
      m:point("door", { 0, 0, 0 })
    end)
    building.side(m, SIZE, "+x", function()
      for x = -1.75, 1.75, 1.75 do
        facade.window(m, { x = x, z = 0.82, pane = { 4, 5 } })
      end
    end)
  end,
})
