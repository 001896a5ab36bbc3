--- From gmm's tiles to Godot's world. x stays, y becomes z, and z becomes y. A bake may draw heights taller than an
--- orthographic camera would, so they are scaled until one draws the same.

local check = require("engine.check")
local godot_text = require("ops.export.godot_text")

--- Internal.
---@class gmm.godot.Space
---@field right number[]
---@field down number[]
---@field rise number
---@field height_scale number
local Space = {}
Space.__index = Space

---@param camera gmm.Camera?
---@return gmm.godot.Space
function Space.new(camera)
  if not camera then
    return check.fail("Godot's lit sprites must be baked, all with one camera; pack drawings with the godot format")
  end
  local right, down, rise = camera.right, camera.down, camera.rise
  local across, along = right[1] ^ 2 + right[2] ^ 2, down[1] ^ 2 + down[2] ^ 2
  if along < 1e-3 * across or along > 0.999 * across or rise <= 0 then
    check.fail("Godot's lit sprites need a camera that looks down at a slant, with a tile wider than it is high")
  end
  return setmetatable(
    { right = right, down = down, rise = rise, height_scale = rise / math.sqrt(across - along) },
    Space
  )
end

---@param at number[] x, y and z, which may be left out
---@return table
function Space:vector(at)
  return godot_text.made_of("Vector3", { at[1], (at[3] or 0) * self.height_scale, at[2] })
end

--- A node's transform. Were it given a position instead, which Godot does not store, the editor would take it for the
--- user's change, and keep it in their scene.
---@param at number[]
---@return table
function Space:transform(at)
  return godot_text.made_of(
    "Transform3D",
    { 1, 0, 0, 0, 1, 0, 0, 0, 1, at[1], (at[3] or 0) * self.height_scale, at[2] }
  )
end

--- The direction of a turn, as a sprite's facing.
---@param part number of a whole turn
---@return table
function Space.facing(part)
  local function tidy(number)
    return math.floor(number * 1e5 + 0.5) / 1e5
  end
  return godot_text.made_of("Vector2", { tidy(-math.sin(2 * math.pi * part)), tidy(math.cos(2 * math.pi * part)) })
end

--- The properties of project/lamp.gd. To the editor, a whole number where a float belongs is a change too.
---@param light gmm.Light
---@return table<string, any>
function Space:lamp(light)
  local beam = {}
  if light.beam then
    local x, y, z, edge = table.unpack(light.beam)
    local steepness = math.sqrt(x * x + y * y + z * z)
    beam = { x / steepness, z / steepness * self.height_scale, y / steepness, math.deg(math.acos(-edge / steepness)) }
  end
  return {
    color = light.color,
    intensity = light.intensity + 0.0,
    radius = light.radius + 0.0,
    flicker = light.flicker + 0.0,
    by_day = light.by_day + 0.0,
    beam = godot_text.list(beam),
    window = light.facing and true,
    shadows = not light.facing,
  }
end

return Space
