--- The sandbox's side of a review, once the pipeline has run.

local edits = require("engine.edits")
local image = require("ops.image")
local ledger = require("ops.gen.ledger")
local native_image = require("native.image")
local outputs = require("engine.outputs")
local params = require("engine.params")
local settings = require("ops.gen.settings")
local step = require("native.step")
local text = require("native.text")
local video = require("ops.video")
local web = require("native.web")

local STRIP_FRAMES, STRIP_SIZE, STILL_SIZE = 8, 192, 768

---@class gmm.gen.survey
local survey = {}

---@param picture gmm.Image
---@param size integer
---@return gmm.Image
function survey.within(picture, size)
  local scale = size / math.max(picture.width, picture.height)
  return scale < 1 and picture:resize({ scale = scale }) or picture
end

---@param clip gmm.Clip
---@return gmm.Image
local function strip_of(clip)
  local frames, items = clip:images({ count = math.min(STRIP_FRAMES, clip.count), size = STRIP_SIZE }), {}
  for i, frame in ipairs(frames) do
    items[i] = { frame, (i - 1) * frames[1].width, 0 }
  end
  return image.compose(image.new(#frames * frames[1].width, frames[1].height), items)
end

---@param value gmm.Image|gmm.Clip
---@param options gmm.ListOptions
---@return string
local function draw(value, options)
  local picture = video.is_open(value) and strip_of(value --[[@as gmm.Clip]])
    or survey.within(value --[[@as gmm.Image]], options.size or STILL_SIZE)
  local png = native_image.png(picture)
  return step.bytes(options.base64 and web.base64(png) or png)
end

--- Any picture or clip as a base64 PNG.
---@param request { file: string, size: integer? }
---@return string
function survey.look(request)
  local value = video.is_clip(request.file) and video.open(request.file) or image.load(request.file)
  return draw(value, { size = request.size, base64 = true })
end

---@param options gmm.ListOptions
---@return table
function survey.take(options)
  local pictures, left, defaults = {}, options.most or math.huge, {}
  for _, artefact in ipairs(ledger.artefacts) do
    local value, wanted = ledger.values[artefact.id], (options.state or artefact.state) == artefact.state
    for _, glob in ipairs(value and wanted and options.pictures or {}) do
      if left > 0 and not pictures[artefact.id] and text.matches(glob, artefact.id) then
        pictures[artefact.id], left = draw(value, options), left - 1
      end
    end
  end
  for _, name in ipairs(params.names()) do
    defaults[name] = params.default(name)
  end
  return {
    mode = settings.mode(),
    chose_mode = (edits.section("review").mode or settings.project.review) ~= nil,
    artefacts = ledger.artefacts,
    pictures = pictures,
    params = defaults,
    warnings = outputs.warnings,
  }
end

return survey
