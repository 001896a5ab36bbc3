--- Outlines and drop shadows, with the margin that they need.

local OPTIONS = require("ops.image.options")
local check = require("engine.check")
local native = require("native.outline")
local overlay = require("engine.overlay")
local reshape = require("ops.image.reshape")
local scales = require("engine.scales")
local sprites = require("engine.set")

---@class gmm.image.outline
local outline = {}

--- How far a blur is seen, as a share of it.
local BLUR_REACH = 1.5

---@param subject any
---@param margin number the same on every side, so that the middle stays the middle
---@param draw fun(image: gmm.Image, scale: number): gmm.Image
---@return any
local function grown(subject, margin, draw)
  local is_set, whole = sprites.is_set(subject), math.ceil(margin)
  local set = reshape
    .pad(sprites.merge(is_set and subject or { picture = check.image(subject, "the subject") }), function()
      return whole
    end)
    :map(function(image)
      return scales.follow(image, draw)
    end)
  return is_set and set or (set:get("picture"))
end

---@param subject any
---@param options? gmm.OutlineOptions
---@return any
function outline.outline(subject, options)
  local how = OPTIONS.outline:read(options)
  return grown(subject, how.grow and how.side == "outside" and how.width or 0, function(image, scale)
    return native.outline(image, overlay(how, { width = how.width * scale }))
  end)
end

---@param subject any
---@param options? gmm.DropShadowOptions
---@return any
function outline.drop_shadow(subject, options)
  local how = OPTIONS.drop_shadow:read(options)
  local reach = math.max(math.abs(how.x), math.abs(how.y)) + BLUR_REACH * how.blur
  return grown(subject, how.grow and reach or 0, function(image, scale)
    local function moved(offset)
      return math.floor(offset * scale + 0.5)
    end
    return native.drop_shadow(image, overlay(how, { x = moved(how.x), y = moved(how.y), blur = how.blur * scale }))
  end)
end

return outline
