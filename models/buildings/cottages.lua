local building = require("models.kit.building")
local facade = require("models.kit.facade")
local iso = require("gmm.iso")

local STRAW = { color = "#c9a45e", pattern = "hay", bump = 0.3 }

--- A hipped roof of thick courses, each lying over the one below.
---@param m gmm.Builder
---@param size gmm.Vec3
---@param height number
---@param courses integer
local function thatch(m, size, height, courses)
  for i = 0, courses - 1 do
    local inset, straw = size[2] * i / courses, { from = STRAW, tone = 0.94 + 0.025 * i }
    m:roof({
      kind = "hip",
      at = { 0, 0, size[3] + height * i / courses + 0.1 * i },
      size = { size[1] - inset * 0.9, size[2] - inset },
      height = height * (1 - i / courses),
      overhang = 0.25,
      thickness = 0.16,
      material = straw,
      edge = { from = straw, tone = 0.78 },
    })
  end
end

return {
  cottage_thatched = iso.model({
    footprint = { 5, 3 },
    ghost = true,
    params = { door = "#b5483a", shutters = "#4f7fa8" },
    build = function(m, p)
      local size = { 4.25, 2.625, 2.05 }
      building.walls(m, { size = size, material = building.PLASTER, posts = facade.TIMBER })
      thatch(m, size, 1.3, 4)
      building.chimney(m, { at = { -0.875, 0.25, 3 }, height = 1.1, material = "brick" })
      building.side(m, size, "+y", function()
        facade.door(m, { x = 0, color = p.door })
        facade.window(m, { x = -1.3125, shutters = p.shutters, flowers = "#f2c94c" })
        facade.window(m, { x = 1.25, shutters = p.shutters, flowers = "#f2c94c" })
      end)
      building.side(m, size, "+x", function()
        facade.window(m, { x = -0.25, shutters = p.shutters })
        facade.ivy(m, { x = 0.9, height = 1.6, width = 0.8, blooms = "#e0566a" })
      end)
    end,
  }),

  cottage_stone = iso.model({
    footprint = { 3, 4 },
    ghost = true,
    params = { door = "#d9a23c", shutters = "#5c8f4e" },
    build = function(m, p)
      local size, stone = { 2.75, 3.5, 1.95 }, { from = "stone", color = "#cdbfa4" }
      local boards = { from = "siding", color = "#f0e6cc" }
      building.walls(m, { size = size, material = stone })
      building.roof(m, { size = size, ridge = "y", height = 1.6, material = building.SLATE, gable = boards })
      building.chimney(m, { at = { 0.625, -0.875, 2.3 }, height = 1.5, material = "brick" })
      building.side(m, size, "+y", function()
        facade.boards(m, { { -1.375, 1.95, 1.375, 1.95 } }, facade.TIMBER)
        facade.door(m, { x = 0, color = p.door })
        facade.lantern(m, 0.9375, 1.1)
        facade.window(m, { x = 0, z = 2.27, pane = { 3, 4 }, shutters = p.shutters, flowers = "#e0566a" })
        facade.ivy(m, { x = -1, height = 1.9, width = 0.7, blooms = "#b99ae0" })
      end)
      building.side(m, size, "+x", function()
        facade.window(m, { x = -0.875, shutters = p.shutters, flowers = "#e0566a" })
        facade.window(m, { x = 0.75, shutters = p.shutters, flowers = "#e0566a" })
      end)
    end,
  }),
}
