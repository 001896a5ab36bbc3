-- Each runs along x through the middle of its tile, and joins its neighbours.
local iso = require("gmm.iso")

local PAINT = "#f4eedc"
local RAIL = "#b98a52"

local function post(m, x, height)
  m:box({ at = { x, 0, 0 }, size = { 0.125, 0.125, height }, material = "wood", faces = { top = "#dcb67c" } })
end

local function rail(m, from, to)
  m:beam({ from = from, to = to, size = { 0.0625, 0.1 }, material = RAIL })
end

return {
  fence = iso.model({
    params = { height = 0.68 },
    turns = 4,
    build = function(m, p)
      post(m, 0, p.height)
      for _, z in ipairs({ p.height * 0.33, p.height * 0.73 }) do
        rail(m, { -0.5, 0, z }, { 0.5, 0, z })
      end
    end,
  }),
  picket_fence = iso.model({
    params = { height = 0.64, paint = PAINT },
    turns = 4,
    build = function(m, p)
      m:fence({ height = p.height, posts = 0, pickets = 4, material = p.paint })
    end,
  }),
  gate = iso.model({
    params = { height = 0.68 },
    turns = 4,
    build = function(m, p)
      local low, high = p.height * 0.2, p.height * 0.85
      m:mirror("x", function()
        post(m, 0.4375, p.height + 0.18)
        rail(m, { 0, 0, low }, { 0.38, 0, low })
        rail(m, { 0, 0, high }, { 0.38, 0, high })
      end)
      rail(m, { -0.36, 0, high }, { 0.36, 0, low })
      for _, z in ipairs({ low, high }) do
        m:box({ at = { -0.34, 0, z - 0.025 }, size = { 0.25, 0.135, 0.05 }, material = "iron" })
      end
    end,
  }),
}
