--- Warns where the keyer's result may be wrong.

local check = require("engine.check")
local native = require("native.key")
local outputs = require("engine.outputs")
local sprites = require("engine.set")
local step = require("native.step")

local doubts = {}

-- In the order of the GMM_DOUBT bits.
local MESSAGES = {
  "much is left that may be backdrop, since it is not the screen's colour; crop it, or give a drop mask",
  "the backdrop seems to be a pattern, and only part of it is cleared",
  "holes may have been cut in clothes of the screen's colour; turn holes off to keep them, or on if they are gaps",
  "part of what is left has nearly the screen's colour; if it is screen, raise tolerance",
  "a large part with the screen's hue was made translucent; if that is its own colour, set soft to 4",
  "the subject runs into a backdrop of nearly its own colour, so its edge there is a guess; a green screen is safer",
  "small patches of the checkerboard's tone are kept inside the subject; turn holes on if they are gaps",
  "a shadow may be too dark to tell from the subject; check the edge there, and give a drop mask for what is left",
  "a part on the outline has the screen's hue and stayed solid; if it is glass or a shadow, give a drop mask",
}

---@param keyed gmm.Image
---@return gmm.KeyReport
function doubts.report(keyed)
  local report = native.read_report(native.report(keyed))
  report.warnings = {}
  for i, message in ipairs(MESSAGES) do
    report.warnings[#report.warnings + 1] = report.doubts >> i - 1 & 1 == 1 and message or nil
  end
  report.doubts = nil
  return report
end

--- Frames share one warning, and a doubt about fewer than a tenth of them is a passing pose.
---@param frames gmm.Image[]
---@param name string
local function warn(frames, name)
  local doubted = {}
  for _, frame in ipairs(frames) do
    doubted[#doubted + 1] = native.has_doubts(frame) and frame or nil
  end
  if doubted[1] and #doubted * 10 >= #frames then
    local share = frames[2] and (" (%d of %d frames)"):format(#doubted, #frames) or ""
    for _, message in ipairs(doubts.report(doubted[1]).warnings) do
      outputs.warn(("%s%s: %s"):format(name, share, message))
    end
  end
end

---@param set gmm.Set
local function warn_of_set(set)
  local moving = {}
  for _, name in ipairs(check.keys(set.animations)) do
    local frames = {}
    for _, sprite in ipairs(set.animations[name].frames) do
      frames[#frames + 1] = not moving[sprite] and set:get(sprite) or nil
      moving[sprite] = true
    end
    warn(frames, name)
  end
  for _, sprite in ipairs(set.names) do
    if not moving[sprite] then
      warn({ (set:get(sprite)) }, sprite)
    end
  end
end

--- Warns once the files are made, of the pictures that they needed.
---@param keyed gmm.Image|gmm.Set|gmm.Image[]
---@param name string
function doubts.watch(keyed, name)
  local origin = step.origin()
  table.insert(outputs.afterwards, function()
    if sprites.is_set(keyed) then
      step.within(origin, warn_of_set, keyed)
    else
      step.within(origin, warn, type(keyed) == "table" and keyed or { keyed }, name)
    end
  end)
end

return doubts
