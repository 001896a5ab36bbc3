--- The sandbox's side of the studio: runs the pipeline, makes nothing, and then answers the views' calls.

local edits = require("engine.edits")
local job = require("jobs")
local json = require("native.json")
local outputs = require("engine.outputs")
local sandbox = require("engine.sandbox")
local step = require("native.step")
local waiting = require("engine.waiting")

---@class gmm.studio.preview
local preview = {}

---@param request gmm.JobRequest|{ untweaked?: boolean }
function preview.open(request)
  job.configure(request)
  outputs.advises = false -- the background build does
  local tweaks = edits.section("tweaks")
  for name in pairs(request.untweaked and tweaks or {}) do
    tweaks[name] = nil
  end
  waiting.attempt(sandbox.run_file, request.args.file)
end

--- A copy in which each image is a table, which `pictures` then fills.
---@param value any
---@param found { image: gmm.Image, note: table }[]
---@return any
local function without_images(value, found)
  if step.is_handle(value) then
    step.start(value)
    found[#found + 1] = { image = value, note = {} }
    return found[#found].note
  elseif waiting.is(value) then
    return { waiting = true }
  elseif type(value) ~= "table" then
    return value
  end
  local twin = {}
  for key, inner in pairs(value) do
    twin[key] = without_images(inner, found)
  end
  return setmetatable(twin, getmetatable(value))
end

--- An image that fails is an error of its own, and the rest still arrive.
---@param found { image: gmm.Image, note: table }[]
---@return string pixels
---@return string? failure the first
local function pictures(found)
  local blocks, offset, failure = {}, 0, nil
  for _, entry in ipairs(found) do
    local image, note = entry.image, entry.note
    local ok, pixels = xpcall(function()
      return (image:layer(image.layers[1]):pixels())
    end, step.locate)
    if ok then
      note.width, note.height, note.hash, note.rgba_at = image.width, image.height, image:hash(), offset
      note.pivot = image.pivot_x and { image.pivot_x, image.pivot_y }
      blocks[#blocks + 1], offset = pixels, offset + #pixels
    else
      note.error, failure = pixels, failure or pixels
    end
  end
  return table.concat(blocks), failure
end

--- Arguments and reply cross as JSON, so that empty lists stay lists.
---@param request { view: string, name: string, args: string }
---@return { json: string, pixels: string, failure?: string }
function preview.call(request)
  local found = {}
  local reply = require("jobs.studio." .. request.view)[request.name](json.decode(request.args))
  reply = without_images(reply, found)
  local pixels, failure = pictures(found)
  return { json = json.encode(reply), pixels = pixels, failure = failure }
end

return preview
