--- Sprites that can be made afresh at another scale, which is sharper than resampling and keeps tiles meeting. This
--- goes with the image, so it lasts through filters, merges and a project's own sets.

local sprites = require("engine.set")

---@class gmm.engine.scales
local scales = {}

---@type table<gmm.Image, (fun(scale: number): gmm.Image?)?>
local makers = setmetatable({}, { __mode = "k" })

--- Says how to make an image at another scale.
---@param image gmm.Image
---@param make fun(scale: number): gmm.Image? nothing for a scale at which it cannot
---@return gmm.Image image
function scales.offer(image, make)
  makers[image] = make
  return image
end

--- The image made at that scale, if it can be.
---@param image gmm.Image
---@param scale number
---@return gmm.Image?
function scales.at(image, scale)
  local make = makers[image]
  return make and make(scale)
end

--- change(image, 1), which can be made at every scale at which the image can.
---@param image gmm.Image
---@param change fun(image: gmm.Image, scale: number): gmm.Image?
---@return gmm.Image
function scales.follow(image, change)
  local changed = change(image, 1) --[[@as gmm.Image]]
  if makers[image] then
    makers[changed] = function(scale)
      local source = scales.at(image, scale)
      return source and change(source, scale)
    end
  end
  return changed
end

--- Calls operation(image, ...) for an image, or for each sprite of a set. The operation measures nothing in pixels, so
--- what could be made at any scale still can.
---@type fun(subject: any, operation: function, ...: any): any
scales.each = sprites.lift(function(picture, operation, a, b, c)
  return scales.follow(picture, function(source)
    return operation(source, a, b, c)
  end)
end)

return scales
