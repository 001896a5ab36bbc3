--- Kinds of light, and the lights that are made of them.

local OPTIONS = require("ops.light.custom.options")
local check = require("engine.check")
local constants = require("ops.light.constants")
local linear = require("ops.light.custom.linear")
local overlay = require("engine.overlay")

local SOFTNESS, DOWN = 0.4, { 0, 0, -1 }

---@class gmm.Light
---@field kind string
---@field at number[]
---@field radius number
---@field intensity number
---@field flicker number
---@field color number[] linear
---@field by_day number the part of its intensity that stays on in daylight
---@field beam? number[] for a spot: along a unit vector d it is smoothstep(0, 1, d . beam + beam[4]) as bright
---@field facing? number[] for a window: x and y of the way out
---@field piece? integer the one that it belongs to

---@class gmm.light.kinds
local kinds = {}

---@param base table
---@param given gmm.LampOptions
---@return table
local function changed(base, given)
  return overlay(base, given, { color = given.color and linear(given.color) })
end

--- The stock kinds, with a scene's own over them.
---@param own? table<string, gmm.LightKind>
---@return table<string, table>
function kinds.settle(own)
  local all = overlay(constants.lights)
  for name, kind in pairs(own or {}) do
    all[name] = changed(constants.lights[kind.like or name] or constants.lights.lamp, OPTIONS.lamp:pick(kind))
  end
  return all
end

---@param facing number[]
---@param cone number
---@param softness number
---@return number[]
local function beam_of(facing, cone, softness)
  local length = math.sqrt(facing[1] ^ 2 + facing[2] ^ 2 + facing[3] ^ 2)
  if length < 1e-6 then
    check.fail("a spot's facing must be a direction, not { 0, 0, 0 }")
  end
  local outer, inner = math.cos(math.rad(cone / 2)), math.cos(math.rad(cone / 2) * (1 - softness))
  local steepness = 1 / math.max(inner - outer, 0.02 * (1 - outer), 1e-5)
  local scale = steepness / length
  return { facing[1] * scale, facing[2] * scale, facing[3] * scale, -outer * steepness }
end

---@param all table<string, table> from kinds.settle
---@param kind any
---@param at number[]
---@param given? gmm.LightOptions
---@return gmm.Light
function kinds.light(all, kind, at, given)
  local light = changed(check.member(all, kind, "kind of light"), OPTIONS.light:read(given))
  if light.cone and light.cone < 360 then
    light.beam = beam_of(light.facing or DOWN, light.cone, light.softness or SOFTNESS)
  end
  light.kind, light.at, light.facing, light.cone, light.softness = kind, at, nil, nil, nil
  return light
end

--- The lights that a sprite's model gave it, with its origin at a point.
---@param all table<string, table>
---@param meta table<string, any>
---@param origin number[]
---@return gmm.Light[]
function kinds.of_sprite(all, meta, origin)
  local lights = {}
  for i, light in ipairs(meta.lights or {}) do
    local at = { light.at[1] + origin[1], light.at[2] + origin[2], light.at[3] + origin[3] }
    lights[i] = kinds.light(all, light.kind, at, OPTIONS.light:pick(light))
  end
  return lights
end

return kinds
