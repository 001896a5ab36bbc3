local iso = require("gmm.iso")

-- Outlines, hanging from 0.
local SHIRT = {
  { -0.27, 0 },
  { -0.27, -0.17 },
  { -0.15, -0.17 },
  { -0.15, -0.44 },
  { 0.15, -0.44 },
  { 0.15, -0.17 },
  { 0.27, -0.17 },
  { 0.27, 0 },
}
local TROUSERS =
  { { -0.15, 0 }, { -0.19, -0.55 }, { -0.05, -0.55 }, { 0, -0.2 }, { 0.05, -0.55 }, { 0.19, -0.55 }, { 0.15, 0 } }
local SHEET = { { -0.24, 0 }, { -0.24, -0.64 }, { 0.24, -0.6 }, { 0.24, 0 } }
local STRIPES = { color = "#fffaf0", pattern = { kind = "cells", size = { 0, 0.18 }, joint = 0.15 } }

return iso.model({
  params = { height = 1.25 },
  footprint = { 2, 1 },
  build = function(m, p)
    local line = p.height - 0.12
    m:mirror("x", function()
      m:box({ at = { 0.92, 0, 0 }, size = { 0.1, 0.1, p.height }, material = "wood", faces = { top = "#dcb67c" } })
      m:tube({
        path = { { 0.92, 0, line + 0.06 }, { 0.5, 0, line }, { 0, 0, line - 0.02 } },
        radius = 0.022,
        sides = 4,
        material = "cloth",
      })
    end)
    for i, washing in ipairs({ { SHEET, STRIPES }, { SHIRT, "#e85c48" }, { TROUSERS, "#5c8cd0" } }) do
      local at = { i * 0.58 - 1.14, 0.03, line }
      m:extrude({
        at = at,
        rotate = { 8, 0, 0 },
        axis = "y",
        outline = washing[1],
        length = 0.02,
        material = washing[2],
      })
    end
  end,
})
