-- Wooden seats.
local iso = require("gmm.iso")
local joinery = require("models.kit.room.joinery")
local palette = require("models.kit.room.palette")

local SEAT = 0.33

local function ladder_back(m, p)
  joinery.legs(m, { size = { 0.42, 0.42, SEAT - 0.05 }, thickness = 0.06 })
  m:box({ at = { 0, 0, SEAT - 0.06 }, size = { 0.46, 0.46, 0.06 } })
  joinery.cushion(m, { at = { 0, 0.02, SEAT }, size = { 0.36, 0.36, 0.05 }, material = p.cushion })
  m:group({ at = { 0, -0.19, SEAT } }, function()
    m:mirror("x", function()
      m:box({ at = { 0.19, 0, 0 }, size = { 0.06, 0.06, p.back } })
    end)
    for z = p.back - 0.12, 0.12, -0.19 do
      m:box({ at = { 0, 0, z }, size = { 0.38, 0.04, 0.09 }, material = palette.oak_light })
    end
  end)
end

local chair = iso.model({
  turns = 4,
  params = { back = 0.52, cushion = palette.mustard },
  build = function(m, p)
    m:group({ material = palette.oak }, function()
      ladder_back(m, p)
    end)
  end,
})

local rocker = iso.model({
  turns = 4,
  params = { back = 0.68, cushion = palette.moss },
  build = function(m, p)
    m:group({ at = { 0, 0.04, 0.05 }, rotate = { 8, 0, 0 }, material = palette.walnut }, function()
      ladder_back(m, p)
      m:mirror("x", function()
        local runner = { { 0.2, -0.42, 0.1 }, { 0.2, -0.2, 0 }, { 0.2, 0.14, -0.02 }, { 0.2, 0.36, 0.04 } }
        m:tube({ path = runner, radius = 0.035, sides = 4 })
        m:box({ at = { 0.22, 0.17, SEAT }, size = { 0.05, 0.05, 0.18 } })
        m:box({ at = { 0.22, 0.02, SEAT + 0.18 }, size = { 0.08, 0.46, 0.04 }, material = palette.oak_light })
      end)
    end)
  end,
})

local bench = iso.model({
  turns = 4,
  footprint = { 2, 1 },
  params = { length = 1.5 },
  build = function(m, p)
    joinery.top(m, { size = { p.length, 0.34, SEAT } })
    m:box({ at = { 0, 0, 0.1 }, size = { p.length - 0.2, 0.05, 0.06 }, material = palette.oak })
    m:mirror("x", function()
      m:box({ at = { p.length / 2 - 0.18, 0, 0 }, size = { 0.08, 0.3, SEAT - 0.06 }, material = palette.oak })
    end)
  end,
})

local stool = iso.model({
  build = function(m)
    for degrees = 45, 360, 120 do
      local foot, top = iso.vector.polar(0.19, degrees), iso.vector.polar(0.1, degrees, SEAT - 0.05)
      m:tube({ from = foot, to = top, radius = 0.04, material = palette.oak })
    end
    m:disc({ at = { 0, 0, SEAT - 0.06 }, radius = 0.2, thickness = 0.06, material = palette.oak_light })
  end,
})

return { chair = chair, rocker = rocker, bench = bench, stool = stool }
