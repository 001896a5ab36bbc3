local building = require("models.kit.building")
local facade = require("models.kit.facade")
local iso = require("gmm.iso")

local HALL, WING = { 6.5, 3.5, 2.2 }, { 2.5, 2.375, 2.5 }
local PLASTER, TIMBER = building.PLASTER, facade.TIMBER

---@param m gmm.Builder
---@param p gmm.ModelParams
local function hall(m, p)
  local tiles = { from = building.TILES, color = p.roof }
  building.walls(m, { size = HALL, material = PLASTER, posts = TIMBER })
  building.roof(m, { size = HALL, height = 1.75, material = tiles, gable = PLASTER })
  building.chimney(m, { at = { 2.375, -0.125, 3.5 }, height = 1.05 })
  building.dormer(m, { at = { 1.125, 1.4375, 2.55 }, wall = PLASTER, roof = tiles })
  building.side(m, HALL, "+y", function()
    facade.door(m, { x = 0, color = p.door })
    facade.lantern(m, 0.875, 1.1)
    facade.window(m, { x = 2, shutters = p.shutters, flowers = "#e0566a" })
    facade.boards(m, { { -3.25, 1.68, 3.25, 1.68 } }, TIMBER)
  end)
  building.side(m, HALL, "+x", function()
    facade.boards(m, { { -1.75, 2, 1.75, 2 }, { 0, 0, 0, 2 }, { -0.7, 3.2, 0.7, 3.2 } }, TIMBER)
    facade.boards(m, { { -1.25, 2, -0.625, 3.2 }, { 1.25, 2, 0.625, 3.2 } }, TIMBER)
    facade.window(m, { x = -0.875, flowers = "#f2c94c" })
    facade.window(m, { x = 0.75, flowers = "#f2c94c" })
    facade.window(m, { x = 0, z = 2.27 })
    facade.ivy(m, { x = 1.55, height = 1.9, width = 0.5 })
  end)
end

---@param m gmm.Builder
---@param p gmm.ModelParams
local function wing(m, p)
  local tiles = { from = building.TILES, color = p.roof }
  building.walls(m, { size = WING, material = PLASTER, posts = TIMBER })
  building.roof(m, { size = WING, ridge = "y", height = 1.35, material = tiles, gable = PLASTER })
  building.side(m, WING, "+y", function()
    facade.boards(m, { { -1.25, 1.77, 1.25, 1.77 }, { -0.75, 3, 0.75, 3 }, { 0, 3, 0, 3.8 } }, TIMBER)
    facade.boards(m, { { -1.125, 1.77, -0.625, 3 }, { 1.125, 1.77, 0.625, 3 } }, TIMBER)
    facade.window(m, { x = 0, pane = { 6, 7 }, shutters = p.shutters, flowers = "#e0566a" })
    facade.window(m, { x = 0, z = 2.09 })
    facade.ivy(m, { x = -1.1, height = 2, width = 0.5, blooms = "#f4a8bc" })
  end)
end

return {
  farmhouse = iso.model({
    footprint = { 7, 5 },
    ghost = true,
    params = { roof = "#b85c42", shutters = "#3f8a7c", door = "#3f8a7c" },
    build = function(m, p)
      m:group({ at = { 0, -0.375, 0 } }, function()
        hall(m, p)
      end)
      m:group({ at = { -2.0625, 1.0625, 0 } }, function()
        wing(m, p)
      end)
    end,
  }),

  -- It casts no shadow: a shadow map holds one span of height, which here would run from the deck up to the eaves.
  porch = iso.model({
    footprint = { 4, 1 },
    look = { stamp = false },
    build = function(m)
      m:box({ size = { 4, 1, 0.07 }, material = "deck" })
      m:fence({ at = { 0.75, 0.4375, 0.07 }, length = 2.375, height = 0.45, posts = 4, material = facade.TRIM })
    end,
  }),
}
