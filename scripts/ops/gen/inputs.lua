--- What a call is given to look at: how each input is known from run to run, and how it is sent.

local check = require("engine.check")
local image = require("ops.image")
local inline = require("ops.web.inline")
local native_files = require("native.files")
local native_image = require("native.image")
local path = require("engine.path")
local step = require("native.step")
local text = require("native.text")
local video = require("ops.video")

---@class gmm.GenInput
---@field name string
---@field identity? string what no version of gmm can change; a computed image has none
---@field image? gmm.Image
---@field pick? { id: string, key: string, frame: integer } an automatic one

--- An input as a provider gets it.
---@class gmm.Upload
---@field type string
---@field bytes string
---@field uri string a data URI

---@class gmm.gen.inputs
local inputs = {}

--- Within every provider's limits.
local SHORTEST, LONGEST, MAX_VIDEO_BYTES = 512, 2048, 40 << 20
local known, hashes = {}, {} ---@type table<gmm.Image, gmm.GenInput>, table<string, string>

---@param file string
---@return string
function inputs.hash(file)
  hashes[file] = hashes[file] or text.hash(native_files.read(file))
  return hashes[file]
end

--- Says how an image that gmm made is to be known.
---@param input gmm.GenInput
---@return gmm.Image
function inputs.identify(input)
  known[input.image] = input
  return input.image
end

---@param source string|gmm.Image
---@return gmm.GenInput
function inputs.image(source)
  if type(source) == "string" then
    return { name = native_files.name(source), identity = inputs.hash(source), image = image.load(source) }
  elseif not step.is_image(source) then
    check.fail("a reference is an image or its file's name, not %s", type(source))
  elseif known[source] then
    return known[source]
  end
  local label = step.label(source)
  local loads, same = pcall(function()
    return native_files.kind(label) == "file" and step.hash(image.load(label)) == step.hash(source)
  end)
  return loads and same and inputs.image(label) or { name = "a computed image", image = source }
end

---@param source string|gmm.Clip
---@return gmm.GenInput
function inputs.video(source)
  local file = video.is_open(source) and source --[[@as gmm.Clip]].name or source --[[@as string]]
  local ending = path.ending(check.type(file, "a reference video", "string"))
  if ending ~= "mp4" and ending ~= "mov" then
    check.fail("%s: a reference video is an MP4 or MOV file", file)
  elseif #native_files.read(file) > MAX_VIDEO_BYTES then
    check.fail("%s: the limit on a reference video is %d MB", file, MAX_VIDEO_BYTES >> 20)
  end
  return { name = native_files.name(file), identity = inputs.hash(file) }
end

--- Opaque, and of a size and shape that providers take. A cut-out gets room to move in, on a square screen.
---@param picture gmm.Image
---@param color gmm.Color
---@return gmm.Image
local function staged(picture, color)
  local width, height = picture.width, picture.height
  local long = math.max(width, height)
  local clear = false
  for corner = 0, 3 do
    clear = clear or select(4, picture:pixel(corner % 2 * (width - 1), corner // 2 * (height - 1))) < 255
  end
  local across, down = math.max(width, long // 2), math.max(height, long // 2)
  if clear then
    across, down = long + long // 4, long + long // 4
  end
  local flat = image.new(across, down, color):blit(picture, (across - width) // 2, (down - height) // 2)
  local scale = math.min(math.ceil(SHORTEST / math.min(across, down)), LONGEST / math.max(across, down))
  return scale == 1 and flat or flat:resize({ scale = scale })
end

---@param input gmm.GenInput
---@param color gmm.Color the screen's
---@return gmm.Upload
function inputs.upload(input, color)
  local bytes = input.image and native_image.png(staged(input.image, color)) or native_files.open(input.name)
  local kind = input.image and "image/png" or path.ending(input.name) == "mov" and "video/quicktime" or "video/mp4"
  return { type = kind, bytes = step.bytes(bytes), uri = inline.data_url(kind, bytes) }
end

return inputs
