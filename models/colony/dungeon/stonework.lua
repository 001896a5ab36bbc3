-- What stands against a wall faces +y, with its back on the tile's far side.
local iso = require("gmm.iso")
local stone = require("models.colony.kit.masonry")

--- The solid under a round arch, upright on the tile's far side.
---@param m gmm.Builder
---@param width number
---@param height number
---@param depth number
---@param material gmm.MaterialLike
local function arch(m, width, height, depth, material)
  local outline = { { -width / 2, 0 }, { width / 2, 0 } }
  for degrees = 0, 180, 30 do
    local point = iso.vector.polar(width / 2, degrees)
    table.insert(outline, { point[1], height - width / 2 + point[2] })
  end
  m:extrude({ at = { 0, depth / 2 - 0.5, 0 }, axis = "y", outline = outline, length = depth, material = material })
end

---@param m gmm.Builder
---@param width number
---@param height number
---@param within gmm.MaterialLike
local function archway(m, width, height, within)
  m:subtract(function()
    arch(m, width + 0.4, height + 0.2, 0.19, { from = stone.wall, color = "#a49ca8" })
  end, function()
    arch(m, width, height, 0.5, stone.dark)
  end)
  arch(m, width, height, 0.03, within)
  m:box({ at = { 0, -0.38, height - 0.03 }, size = { 0.25, 0.25, 0.3 }, material = stone.dressed })
end

---@param build fun(m: gmm.Builder)
---@param role? string
---@return gmm.Model
local function fitting(build, role)
  return iso.model({ turns = 4, role = role, build = build })
end

return {
  doorway = fitting(function(m)
    archway(m, 1.1, 1.7, stone.void)
    for step = 1, 4 do
      local tread = { color = "#484c80", tone = 1.2 - 0.2 * step }
      m:box({ at = { 0, -0.45, 0.22 * step - 0.22 }, size = { 1.1, 0.02, 0.17 }, material = tread })
    end
  end, "door"),

  ladder = fitting(function(m)
    m:mirror("x", function()
      m:box({ at = { 0.25, -0.4, 0 }, size = { 0.07, 0.07, 2.9 }, material = "#f47a20" })
    end)
    for z = 0.2, 2.8, 6 / 22 do
      m:box({ at = { 0, -0.4, z }, size = { 0.5, 0.07, 0.09 }, material = "#e8e4f0" })
    end
  end),

  niche = fitting(function(m)
    m:group({ at = { 0, 0, 0.45 } }, function()
      archway(m, 0.6, 1.1, stone.void)
      m:box({ at = { 0, -0.36, -0.1 }, size = { 1, 0.28, 0.1 }, material = stone.dressed })
      m:sphere({ at = { 0, -0.36, 0.16 }, radius = 0.15, material = stone.bone })
    end)
  end),

  -- A mask that pours into the channel.
  spout = iso.model({
    turns = 4,
    frames = 4,
    fps = 8,
    build = function(m, p)
      m:box({ at = { 0, -0.42, 1.5 }, size = { 0.625, 0.25, 0.7 }, bevel = 0.1, material = stone.verdigris })
      m:mirror("x", function()
        m:box({ at = { 0.14, -0.3, 1.92 }, size = { 0.13, 0.03, 0.09 }, material = stone.rune })
      end)
      local path = { { 0, -0.35, 1.66 }, { 0, -0.12, 1.5 }, { 0, 0, 1 }, { 0, 0.05, 0 } }
      m:tube({ path = path, radius = 0.11, material = { color = "#20989c", emissive = 0.3 } })
      for drop = 0, 2 do
        local z = 1.3 * (1 - (drop + p.phase) / 3)
        m:box({ at = { 0.03, 0.14, z }, size = { 0.06, 0.06, 0.18 }, material = stone.rune })
      end
      m:ring({ radius = 0.18 + 0.25 * p.phase, thickness = 0.06, height = 0.02, material = stone.rune })
    end,
  }),

  roots = fitting(function(m)
    for x = -0.5, 0.5, 0.2 do
      local low = m.random:float(0.3, 1.3)
      local path =
        { { x, -0.5, 2.05 }, { x + 0.05, -0.4, 1.9 }, { x - 0.08, -0.46, low + 0.4 }, { x + 0.05, -0.46, low } }
      m:tube({ path = path, radius = { 0.06, 0.02 }, material = "#4c8c68" })
    end
  end),

  banner = fitting(function(m)
    local outline = { { -0.3, 2.1 }, { 0.3, 2.1 }, { 0.3, 0.6 }, { 0, 0.85 }, { -0.3, 0.6 } }
    m:extrude({ at = { 0, -0.45, 0 }, axis = "y", outline = outline, length = 0.05, material = stone.cloth })
    m:box({ at = { 0, -0.44, 2.08 }, size = { 0.85, 0.1, 0.07 }, material = stone.gold })
    m:box({ at = { 0, -0.42, 1.5 }, rotate = { 0, 45, 0 }, size = { 0.22, 0.02, 0.22 }, material = stone.gold })
  end),

  buttress = fitting(function(m)
    m:box({ at = { 0, -0.28, 0 }, size = { 0.625, 0.44, 0.45 }, material = stone.dark })
    m:box({ at = { 0, -0.35, 0 }, size = { 0.5, 0.3, 2.4 }, material = { from = stone.wall, tone = 1.2 } })
    m:box({ at = { 0, -0.28, 2.4 }, size = { 0.625, 0.44, 0.2 }, material = stone.dressed })
  end),

  pillar = iso.model({
    variants = { whole = { height = 2.1 }, broken = { height = 0.8 } },
    params = { height = 1 },
    build = function(m, p)
      m:box({ size = { 0.75, 0.75, 0.27 }, material = stone.dark })
      m:cylinder({
        radius = 0.27,
        height = p.height,
        sides = 8,
        smooth = false,
        material = { from = stone.wall, color = "#a49ca8" },
      })
      m:ring({ radius = 0.28, z = 0.36, thickness = 0.1, height = 0.1, material = stone.verdigris })
      if p.variant == "whole" then
        m:cylinder({
          at = { 0, 0, p.height - 0.2 },
          radius = 0.27,
          top = 0.38,
          height = 0.2,
          material = stone.verdigris,
        })
        m:box({ at = { 0, 0, p.height }, size = { 0.75, 0.75, 0.18 }, material = stone.dressed })
      else
        m:box({ at = { -0.08, -0.08, p.height - 0.1 }, rotate = { 14, -14, 0 }, size = 0.3, material = stone.dressed })
      end
    end,
  }),

  -- Three tiles long, along y, with its deck at its origin.
  footbridge = iso.model({
    footprint = { 2, 3 },
    look = { depth_lines = false },
    build = function(m)
      for y = -1.375, 1.4, 0.25 do
        local plank = { color = "#b88858", tone = m.random:float(0.8, 1.1) }
        m:box({ at = { m.random:spread(0.06), y, -0.03 }, size = { 1.5, 0.21, 0.08 }, material = plank })
      end
      m:floor({ from = { -0.75, -1.5, -0.03 }, to = { 0.75, 1.5, 0.05 } })
      m:mirror("xy", function()
        m:box({ at = { 0.8, 1.2, -0.1 }, size = { 0.125, 0.125, 0.65 }, material = "beam" })
        m:tube({ path = { { 0.8, 1.2, 0.48 }, { 0.8, 0.6, 0.34 }, { 0.8, 0, 0.3 } }, radius = 0.03, material = "rope" })
      end)
    end,
  }),
}
