-- One glTF from eight sides, in the camera and the light that cycles.py gives it.
local gmm = require("gmm")

local PIXELS = 256
local fit = require("pipelines.fit")
local file = gmm.iso.import("model.glb", { scale = 1 / fit.span, origin = "file", clips = {} })
local model = gmm.iso.model({
  name = "model",
  build = function(m)
    m:import(file, { at = gmm.iso.vector.scale(fit.centre, -1 / fit.span) })
  end,
})
local set = gmm.iso.bake(model, {
  style = "hd",
  turns = 8,
  tile = PIXELS,
  yaw = 0,
  pitch = 30,
  ground = false,
  stamp = false,
  curve = "clip",
  sun = { -0.4, 0.5, 0.77 },
  sun_color = "#ffffff",
  sun_strength = 3 / math.pi,
  sun_size = math.deg(0.15),
  sky = "#b3bccb",
})
local pivots = {}
for side = 0, 7 do
  local sprite = set:get("model#" .. side)
  gmm.output(("gmm-%d.png"):format(side), sprite)
  pivots[side + 1] = sprite
end
gmm.output("pivots.json", function()
  for i, sprite in ipairs(pivots) do
    pivots[i] = { sprite.pivot_x, sprite.pivot_y }
  end
  return pivots
end)
