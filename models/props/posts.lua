-- Things on posts.
local iso = require("gmm.iso")
local plants = require("models.kit.plants")

local function post(m, height)
  m:box({ size = { 0.125, 0.125, height }, material = "wood" })
  plants.tuft(m, { at = { 0.06, 0.1, 0 }, blades = 4, height = 0.24, material = plants.GREEN })
end

return {
  mailbox = iso.model({
    params = { paint = "#5c8cc8" },
    build = function(m, p)
      post(m, 0.6)
      m:box({ at = { 0, 0, 0.6 }, size = { 0.44, 0.25, 0.14 }, material = p.paint, faces = { ["+x"] = "soot" } })
      m:vault({ at = { 0, 0, 0.74 }, length = 0.44, radius = 0.125, material = p.paint })
      m:box({ at = { 0.24, 0, 0.62 }, size = { 0.16, 0.17, 0.06 }, material = "#fffaf0" })
      m:box({ at = { -0.1, 0.14, 0.7 }, size = { 0.06, 0.03, 0.36 }, material = "#f04430" })
      m:box({ at = { -0.02, 0.14, 0.93 }, size = { 0.16, 0.03, 0.13 }, material = "#f04430" })
    end,
  }),
  sign = iso.model({
    build = function(m)
      post(m, 1.02)
      local arrow = { { -0.36, 0.54 }, { 0.26, 0.54 }, { 0.44, 0.72 }, { 0.26, 0.9 }, { -0.36, 0.9 } }
      m:extrude({ at = { 0, 0.09, 0 }, axis = "y", outline = arrow, length = 0.06, material = "#dcb67c" })
      m:pane({ at = { 0, 0.125, 0.75 }, size = { 0.5, 0.046 }, material = "beam" })
      m:pane({ at = { -0.06, 0.125, 0.64 }, size = { 0.38, 0.046 }, material = "beam" })
    end,
  }),
  birdhouse = iso.model({
    params = { paint = "#8cccc0" },
    build = function(m, p)
      post(m, 0.9)
      m:box({ at = { 0, 0.03, 0.88 }, size = { 0.38, 0.44, 0.05 }, material = "wood_light" })
      m:box({ at = { 0, 0, 0.93 }, size = { 0.3125, 0.3125, 0.3 }, material = p.paint })
      m:roof({
        at = { 0, 0, 1.23 },
        rotate = 90,
        size = 0.3125,
        height = 0.19,
        overhang = 0.06,
        thickness = 0.06,
        material = "#d85c44",
        gable = p.paint,
      })
      m:pane({ at = { 0, 0.16, 1.06 }, size = { 0.125, 0.135 }, material = "soot" })
    end,
  }),
}
