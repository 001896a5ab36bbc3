--- The lights that stand in a scene: its own, those of its pieces, and its windows.

local boxes = require("ops.scene.boxes")
local check = require("engine.check")
local constants = require("ops.light.constants")
local json = require("native.json")
local overlay = require("engine.overlay")
local relief = require("ops.scene.relief")

--- The skylight that a window lets in, as a light just inside it.
---@param wall gmm.Piece
---@return gmm.Light?
local function window_fill(wall)
  local pane, out, stock = boxes.of_marks(wall, "glass"), relief.WAYS[wall.side], constants.window
  if not pane then
    return nil
  end
  local color, area = { 0, 0, 0 }, 0
  for _, mark in ipairs(wall.look.meta.marks) do
    if mark.kind == "glass" then
      local along = out[1] == 0 and 1 or 2
      local part = (mark.max[along] - mark.min[along]) * (mark.max[3] - mark.min[3])
      area = area + part
      for i = 1, 3 do
        color[i] = color[i] + part * mark.transmittance * (1 + mark.tint[i]) / 2
      end
    end
  end
  local at = {}
  for axis = 1, 3 do
    at[axis] = (pane.min[axis] + pane.max[axis]) / 2 - (out[axis] or 0) * stock.inset
    color[axis] = color[axis] / math.max(area, 1e-6)
  end
  return {
    kind = "window",
    at = at,
    facing = out,
    color = color,
    radius = stock.radius,
    intensity = stock.intensity * math.sqrt(area),
    flicker = 0,
    by_day = 1,
  }
end

---@param scene gmm.Scene
---@return gmm.Light[]
return function(scene)
  local lights = json.array({})
  for i, light in ipairs(scene.lights) do
    local x, y, z = table.unpack(light.at)
    lights[i] = overlay(light, { at = { x, y, z + relief.at(scene, x, y) } })
  end
  for i, piece in ipairs(scene.pieces) do
    local first = #lights + 1
    table.move(piece.lights, 1, #piece.lights, first, lights)
    lights[#lights + 1] = scene.ceiling and piece.kind == "wall" and window_fill(piece) or nil
    for j = first, #lights do
      lights[j].piece = i
    end
  end
  local count = #lights
  for _, walker in ipairs(scene.walkers) do
    count = count + (walker.lights or 0)
  end
  if count > constants.max_lights then
    check.fail("the scene has %d lights and windows; the limit is %d", count, constants.max_lights)
  end
  return lights
end
