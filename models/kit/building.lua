--- The grammar that buildings share: a stone plinth, walls with corner posts, a trimmed roof and a chimney.
--- A block's size is { x, y, height of its walls }, round the origin.

local facade = require("models.kit.facade")

local building = {}

building.PLASTER = { from = "plaster", color = "#fbe9c4" }
building.STONE = { from = "stone", color = "#aaa396" }
building.TILES = { from = "shingle", color = "#b85c42" }
building.SLATE = { from = "slate", color = "#5b7391" }

---@param m gmm.Builder
---@param o { size: gmm.Vec3, material: gmm.MaterialLike, plinth?: number, posts?: gmm.MaterialLike }
function building.walls(m, o)
  local x, y, z = table.unpack(o.size)
  local plinth = o.plinth or 0.36
  m:box({ size = o.size, material = o.material, solid = true })
  m:box({ size = { x + 1 / 8, y + 1 / 8, plinth }, material = building.STONE })
  if o.posts then
    m:mirror("xy", function()
      m:box({ at = { x / 2 - 1 / 16, y / 2 - 1 / 16, 0 }, size = { 0.15, 0.15, z }, material = o.posts })
    end)
  end
end

--- Draws on a wall that the camera sees, in the space that facade.lua expects.
---@param m gmm.Builder
---@param size gmm.Vec3
---@param side "+x"|"+y"
---@param draw fun(m: gmm.Builder)
function building.side(m, size, side, draw)
  m:group(side == "+y" and { at = { 0, size[2] / 2, 0 } } or { at = { size[1] / 2, 0, 0 }, rotate = -90 }, draw)
end

---@class kit.Roof
---@field size gmm.Vec3 of the block beneath
---@field height? number of its ridge over the walls
---@field pitches? number[][] instead, its section from eave to ridge, as { share of the half span, height }
---@field ridge? "x"|"y" the way that it runs; "x" by default
---@field material gmm.MaterialLike
---@field gable gmm.MaterialLike
---@field trim? gmm.MaterialLike of its barge boards
---@field overhang? number

--- A gabled roof, with barge boards and a capped ridge.
---@param m gmm.Builder
---@param o kit.Roof
function building.roof(m, o)
  local turned, over = o.ridge == "y", o.overhang or 0.25
  local length, half = o.size[turned and 2 or 1], o.size[turned and 1 or 2] / 2
  local pitches, far = o.pitches or { { 1, 0 }, { 0, o.height } }, length / 2 + over
  local section, wall = {}, {}
  for i, it in ipairs(pitches) do
    section[i] = { it[1] * half, it[2] }
    wall[i], wall[2 * #pitches - i] = { it[1] * half, it[2] }, { -it[1] * half, it[2] }
  end
  local slope = section[2][2] / (half - section[2][1])
  local reach = over / math.max(slope, 1)
  section[1] = { half + reach, -reach * slope }
  m:group({ at = { 0, 0, o.size[3] }, rotate = turned and 90 or 0 }, function()
    m:extrude({ axis = "x", outline = wall, length = length, material = o.gable })
    m:mirror("y", function()
      for i = 2, #section do
        local y0, z0, y1, z1 = section[i - 1][1], section[i - 1][2], section[i][1], section[i][2]
        local points = { { -far, y0, z0 }, { far, y0, z0 }, { far, y1, z1 }, { -far, y1, z1 } }
        m:polygon({ at = { 0, 0, 0.1 }, points = points, material = o.material })
        local edge = { { y0, z0 - 0.04 }, { y1, z1 - 0.06 }, { y1, z1 + 0.09 }, { y0, z0 + 0.09 } }
        m:extrude({ axis = "x", outline = edge, length = 2 * far, material = o.trim or facade.TIMBER })
      end
    end)
    local cap = { from = o.material, tone = 1.18, pattern = { kind = "cells", size = { 0.3125, 9 }, joint = 0.2 } }
    m:box({ at = { 0, 0, section[#section][2] + 0.04 }, size = { 2 * far, 0.14, 0.09 }, material = cap })
  end)
end

--- A small gabled window that stands out of a roof. `at` is the foot of its front, which faces +y.
---@param m gmm.Builder
---@param o { at: gmm.Vec3, wall: gmm.MaterialLike, roof: gmm.MaterialLike }
function building.dormer(m, o)
  local size = { 0.875, 1.25, 0.7 }
  m:group({ at = { o.at[1], o.at[2] - size[2] / 2, o.at[3] } }, function()
    m:box({ size = size, material = o.wall })
    building.roof(m, { size = size, ridge = "y", height = 0.4, overhang = 0.125, material = o.roof, gable = o.wall })
    building.side(m, size, "+y", function()
      facade.window(m, { x = 0, z = 0.18, pane = { 3, 4 } })
    end)
  end)
end

--- A stack with a pot, whose mouth is the model's point "smoke".
---@param m gmm.Builder
---@param o { at: gmm.Vec3, height: number, material?: gmm.MaterialLike }
function building.chimney(m, o)
  m:group({ at = o.at }, function()
    m:box({ size = { 0.5, 0.5, o.height }, material = o.material or building.STONE })
    m:box({ at = { 0, 0, o.height }, size = { 0.625, 0.625, 0.1 }, material = "rock_light" })
    m:cylinder({ at = { 0, 0, o.height }, radius = 0.13, height = 0.34, material = "terracotta", ends = "soot" })
    m:point("smoke", { 0, 0, o.height + 0.34 })
  end)
end

return building
