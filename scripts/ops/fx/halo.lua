--- Room for the light that bloom and neon spread past a cut-out's edge. A picture with no clear corner needs none.

local draw = require("native.draw")
local outputs = require("engine.outputs")
local reshape = require("ops.image.reshape")
local sprites = require("engine.set")
local step = require("native.step")

--- The parameter that says how far an effect's halo spreads.
local REACHES = { bloom = "reach", neon = "halo" }

---@param image gmm.Image
---@return boolean
local function is_cut_out(image)
  for corner = 0, 3 do
    if select(4, image:pixel(corner % 2 * (image.width - 1), corner // 2 * (image.height - 1))) == 0 then
      return true
    end
  end
  return false
end

---@param image gmm.Image
---@param reach integer
local function warn_if_tight(image, reach)
  local room, hull = reach, is_cut_out(image) and draw.hull(image, 1) or {}
  for i = 1, #hull, 2 do
    room = math.min(room, hull[i], hull[i + 1], image.width - hull[i], image.height - hull[i + 1])
  end
  if room < reach then
    local message = "%s: a halo of %d pixels is cut off at the edge; grow = true (--grow) makes room, "
      .. "and grow = false (--no-grow) keeps the size with no warning"
    outputs.warn(message:format(step.label(image), reach))
  end
end

--- The subject, grown if that is wanted.
---@param subject gmm.Image|gmm.Set
---@param chain gmm.Effect[]
---@param grow? boolean
---@return gmm.Image|gmm.Set
return function(subject, chain, grow)
  local reach = 0
  for _, effect in ipairs(grow ~= false and chain or {}) do
    reach = reach + (effect.builtin and REACHES[effect.name] and math.ceil(effect.values[REACHES[effect.name]][1]) or 0)
  end
  local function margin(image)
    return is_cut_out(image) and reach or 0
  end
  local set = sprites.is_set(subject) and subject --[[@as gmm.Set]]
  if reach == 0 then
    return subject
  elseif grow then
    return set and reshape.pad(set, margin) or subject:pad(margin(subject))
  elseif not set or set.names[1] then
    -- The first stands for all, since to read every frame of a film here would hold up its drawing.
    warn_if_tight(set and set:get(set.names[1]) or subject --[[@as gmm.Image]], reach)
  end
  return subject
end
