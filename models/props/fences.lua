-- Each runs along x through the middle of its tile, and joins its neighbours. The corner joins +x to +y.
local iso = require("gmm.iso")

local PAINT = "#fff0d0"
local RAIL = "#cfa062"

local function post(m, x, height)
  m:box({ at = { x, 0, 0 }, size = { 0.125, 0.125, height }, material = "wood", faces = { top = "#dcb67c" } })
end

local function rail(m, from, to)
  m:beam({ from = from, to = to, size = { 0.0625, 0.1 }, material = RAIL })
end

--- A post with rails out to each of `ends`.
local function rail_fence(ends)
  return iso.model({
    params = { height = 0.68 },
    turns = 4,
    build = function(m, p)
      post(m, 0, p.height)
      for _, to in ipairs(ends) do
        for _, z in ipairs({ p.height * 0.33, p.height * 0.73 }) do
          rail(m, { 0, 0, z }, { to[1], to[2], z })
        end
      end
    end,
  })
end

--- An open one has swung toward +y on its post at -x, and can be walked through.
local function gate(open)
  return iso.model({
    params = { height = 0.68 },
    turns = 4,
    build = function(m, p)
      local low, high = p.height * 0.2, p.height * 0.85
      m:mirror("x", function()
        post(m, 0.4375, p.height + 0.18)
      end)
      m:group(open and { at = { -0.4375, 0.44, 0 }, rotate = 90 } or {}, function()
        m:mirror("x", function()
          rail(m, { 0, 0, low }, { 0.38, 0, low })
          rail(m, { 0, 0, high }, { 0.38, 0, high })
        end)
        rail(m, { -0.36, 0, high }, { 0.36, 0, low })
        for _, z in ipairs({ low, high }) do
          m:box({ at = { -0.34, 0, z - 0.025 }, size = { 0.25, 0.135, 0.05 }, material = "iron" })
        end
      end)
      if open then
        m:floor({ from = { -0.375, -0.5, 0 }, to = { 0.375, 0.5, 0 } })
      end
    end,
  })
end

return {
  fence = rail_fence({ { -0.5, 0 }, { 0.5, 0 } }),
  fence_corner = rail_fence({ { 0.5, 0 }, { 0, 0.5 } }),
  picket_fence = iso.model({
    params = { height = 0.64, paint = PAINT },
    turns = 4,
    build = function(m, p)
      local half, top = 0.09375, p.height
      local picket = { { -half, 0 }, { half, 0 }, { half, top - 0.1 }, { 0, top + 0.02 }, { -half, top - 0.1 } }
      for x = -0.40625, 0.5, 0.25 do
        m:extrude({ at = { x, 0, 0 }, axis = "y", outline = picket, length = 0.02, material = p.paint })
      end
      for _, z in ipairs({ top * 0.15, top * 0.55 }) do
        m:box({ at = { 0, 0, z }, size = { 1, 0.01, 0.09 }, material = "wood" })
      end
    end,
  }),
  gate = gate(false),
  gate_open = gate(true),
}
