-- Cupboards: a carcass against the wall, with drawers or doors on its front.
local iso = require("gmm.iso")
local joinery = require("models.kit.room.joinery")
local palette = require("models.kit.room.palette")
local wares = require("models.kit.room.wares")

-- extras draws whatever else it has, from the middle of its top.
local function cupboard(params, extras)
  return iso.model({
    turns = 4,
    params = params,
    build = function(m, p)
      m:group({ at = { 0, joinery.BACK + p.depth / 2, 0 } }, function()
        joinery.carcass(m, { size = { p.width, p.depth, p.height }, material = p.paint, top = p.top })
        joinery.fronts(m, {
          at = { 0, p.depth / 2, 0.13 },
          size = { p.width - 0.12, p.height - 0.26 },
          columns = p.columns,
          rows = p.rows,
          material = { from = p.paint, tone = 1.1 },
        })
        if extras then
          m:group({ at = { 0, 0, p.height } }, extras)
        end
      end)
    end,
  })
end

local function plate_rack(m)
  m:group({ at = { 0, -0.13, -0.05 } }, function()
    local rack = { size = { 0.88, 0.16, 1.1 }, shelves = 3, material = palette.duck_egg, lining = "#3f6670" }
    joinery.shelving(m, rack, function(shelf)
      for x = -0.26, 0.27, 0.26 do
        if shelf == 1 then
          wares.jar(m, { x, 0.14, 0 }, m.random:pick({ palette.madder, palette.mustard, "terracotta" }))
        else
          wares.plate(m, { x, 0.06, 0 }, true)
        end
      end
    end)
  end)
end

local function pediment(m)
  local outline = { { -0.46, 0 }, { 0.46, 0 }, { 0.2, 0.08 }, { 0, 0.16 }, { -0.2, 0.08 } }
  m:extrude({ at = { 0, 0.25, 0 }, axis = "y", outline = outline, length = 0.06, material = palette.oak })
  m:cylinder({ at = { -0.12, -0.05, 0 }, radius = 0.17, height = 0.17, material = palette.duck_egg })
end

local function basin(m)
  m:box({ size = { 0.6, 0.42, 0.02 }, material = { from = "water", color = "#78b4cc" } })
  m:mirror("xy", function()
    m:box({ from = { 0, 0.19, 0 }, to = { 0.34, 0.25, 0.06 }, material = palette.china })
    m:box({ from = { 0.28, 0, 0 }, to = { 0.34, 0.25, 0.06 }, material = palette.china })
  end)
  local spout = { { 0, -0.24, 0 }, { 0, -0.24, 0.3 }, { 0, -0.12, 0.36 }, { 0, -0.04, 0.26 } }
  m:tube({ path = spout, radius = 0.035, material = "copper" })
end

local OAK, LIGHT, PINE, BLUE = palette.oak, palette.oak_light, palette.pine, palette.duck_egg

-- stylua: ignore
return {
  nightstand = cupboard({ width = 0.46, depth = 0.4, height = 0.55, columns = 1, rows = 2, paint = OAK, top = LIGHT }),
  drawers = cupboard({ width = 0.84, depth = 0.46, height = 0.85, columns = 1, rows = 3, paint = OAK, top = LIGHT }),
  counter = cupboard({ width = 0.92, depth = 0.56, height = 0.67, columns = 2, rows = 1, paint = BLUE, top = PINE }),
  sink = cupboard({ width = 0.92, depth = 0.56, height = 0.67, columns = 2, rows = 1, paint = BLUE, top = PINE },
    basin),
  dresser = cupboard({ width = 0.88, depth = 0.46, height = 0.67, columns = 2, rows = 2, paint = BLUE, top = PINE },
    plate_rack),
  wardrobe = cupboard({ width = 0.84, depth = 0.5, height = 1.6, columns = 2, rows = 1, paint = OAK, top = OAK },
    pediment),
}
