-- Tables, all of one height. Scenes stand things on them with `on`.
local iso = require("gmm.iso")
local joinery = require("models.kit.room.joinery")
local palette = require("models.kit.room.palette")
local wares = require("models.kit.room.wares")

local HEIGHT = 0.64

local function frame(m, width, depth)
  joinery.legs(m, { size = { width - 0.12, depth - 0.12, HEIGHT - 0.06 }, material = palette.oak })
  m:box({ at = { 0, 0, HEIGHT - 0.15 }, size = { width - 0.16, depth - 0.16, 0.09 }, material = palette.oak })
  joinery.top(m, { size = { width, depth, HEIGHT } })
end

local long = iso.model({
  turns = 4,
  footprint = { 2, 1 },
  params = { length = 1.9, runner = palette.linen, stripe = palette.madder },
  build = function(m, p)
    frame(m, p.length, 0.92)
    m:box({ at = { 0, 0, HEIGHT - 0.18 }, size = { p.length + 0.02, 0.42, 0.185 }, material = p.runner })
    m:mirror("y", function()
      m:box({ at = { 0, 0.145, HEIGHT - 0.18 }, size = { p.length + 0.03, 0.045, 0.188 }, material = p.stripe })
    end)
  end,
})

local square = iso.model({
  turns = 4,
  params = { width = 0.84, depth = 0.72 },
  build = function(m, p)
    frame(m, p.width, p.depth)
    joinery.fronts(m, { at = { 0, p.depth / 2 - 0.07, HEIGHT - 0.2 }, size = { 0.4, 0.14 }, material = palette.oak })
  end,
})

local round = iso.model({
  params = { radius = 0.36 },
  build = function(m, p)
    local pedestal =
      { { 0.22, 0 }, { 0.06, 0.09 }, { 0.05, 0.2 }, { 0.09, 0.32 }, { 0.05, 0.44 }, { 0.1, HEIGHT - 0.06 } }
    m:lathe({ profile = pedestal, sides = 8, material = palette.walnut })
    m:disc({
      at = { 0, 0, HEIGHT - 0.06 },
      radius = p.radius,
      thickness = 0.06,
      sides = 16,
      material = palette.oak_light,
    })
    m:disc({ at = { 0, 0, HEIGHT - 0.01 }, radius = p.radius * 0.6, thickness = 0.012, material = palette.linen })
    m:point("top", { 0, 0, HEIGHT })
  end,
})

local desk = iso.model({
  turns = 4,
  footprint = { 2, 1 },
  build = function(m)
    m:group({ at = { 0, joinery.BACK + 0.31, 0 } }, function()
      joinery.top(m, { size = { 1.5, 0.62, HEIGHT } })
      m:mirror("x", function()
        m:box({ at = { 0.5, 0, 0 }, size = { 0.42, 0.54, HEIGHT - 0.06 }, material = palette.walnut })
        joinery.fronts(m, { at = { 0.5, 0.27, 0.06 }, size = { 0.34, 0.46 }, rows = 3, material = palette.oak })
      end)
      m:box({ at = { 0, 0.03, HEIGHT }, size = { 0.7, 0.44, 0.004 }, material = "#3f6a50" })
      wares.open_book(m, { 0, 0.04, HEIGHT })
      wares.books(m, { -0.52, -0.18, HEIGHT }, 4)
      m:cylinder({ at = { 0.32, -0.18, HEIGHT }, radius = 0.05, height = 0.08, material = "soot" })
      m:leaf({ at = { 0.32, -0.18, HEIGHT + 0.06 }, length = 0.28, width = 0.1, pitch = 70, material = palette.linen })
    end)
  end,
})

return { table_long = long, table = square, table_round = round, desk = desk }
