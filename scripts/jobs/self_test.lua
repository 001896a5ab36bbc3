--- The sandbox's side of `gmm doctor`'s checks of this machine. Each does a little of the real work, and raises what
--- a build would.

local files = require("engine.files")
local glsl = require("ops.glsl")
local image = require("ops.image")
local iso = require("gmm.iso")
local native_glsl = require("native.glsl")
local outputs = require("engine.outputs")
local pack = require("gmm.pack")
local step = require("native.step")
local text = require("native.text")
local video = require("ops.video")

--- What the sample's files hash to on every machine. A spec holds it.
local SAMPLE_HASH = "f4b3b82a8b13"

local GRADIENT = "void mainImage(out vec4 c, in vec2 p) { c = vec4(floor(p) * 17.0 / 255.0, 0.2, 1.0); }"

local SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 4"><path d="M0 0h4v4H0" fill="#c86432"/></svg>'

---@class gmm.self_test
local self_test = {}

---@param picture gmm.Image
---@param tolerance integer
---@param wanted fun(x: integer, y: integer): integer, integer, integer
---@return boolean
local function shows(picture, tolerance, wanted)
  for at = 0, picture.width * picture.height - 1 do
    local x, y = at % picture.width, at // picture.width
    local seen = { picture:pixel(x, y) }
    for i, value in ipairs({ wanted(x, y) }) do
      if math.abs(seen[i] - value) > tolerance then
        return false
      end
    end
  end
  return true
end

---@return gmm.Finding
function self_test.gl()
  local found, driver = pcall(native_glsl.driver_name)
  if not found then
    return { state = "absent", detail = driver }
  end
  local right = shows(glsl.image({ code = GRADIENT }, { width = 16, height = 16 }), 1, function(x, y)
    return x * 17, (15 - y) * 17, 51
  end)
  return { state = right and "ok" or "failed", detail = driver .. (right and "" or " draws a plain gradient wrongly") }
end

---@return gmm.Finding
function self_test.ffmpeg()
  local found, film = pcall(image.mp4, { image.new(16, 16, "#c86432") }) -- which only looks for it
  if not found then
    return { state = "absent", detail = tostring(film) }
  end
  local right = shows(video.open(film):images()[1], 4, function()
    return 200, 100, 50
  end)
  return right and { state = "ok", detail = "it writes H.264, and reads it back" }
    or { state = "failed", detail = "a film comes back in other colours" }
end

---@return gmm.Finding
function self_test.svg()
  local svg = require("ops.import.svg")
  if not svg.has_renderer() then
    return { state = "absent", detail = "rsvg-convert is not on PATH, and SVG needs it: install librsvg" }
  end
  local drawn = require("engine.scales").at(svg.load(step.constant(SQUARE), image.load), 2)
  local right = drawn and drawn.width == 8 and shows(drawn, 0, function()
    return 200, 100, 50
  end)
  return { state = right and "ok" or "failed", detail = "rsvg-convert draws a square" .. (right and "" or " wrongly") }
end

---@return gmm.Finding
function self_test.basisu()
  local sample = image.new(8, 8, function(x, y)
    return 32 * x, 32 * y, 0, 32 * x
  end)
  local atlas = pack({ sample = sample }, { image_format = "basis" })
  local found, made = pcall(atlas.files, atlas, "sample") -- which only looks for it
  if not found then
    return { state = "absent", detail = tostring(made) }
  end
  step.bytes(made["sample.ktx2"] --[[@as gmm.Bytes]])
  return { state = "ok", detail = "it encodes the image format basis" }
end

--- The sample goes through Lua's maths, the rasteriser, the ray kernel, resizing, the packer and two encoders.
---@return gmm.Finding
function self_test.pixels()
  local model = iso.model({
    build = function(m)
      m:box({ size = { 0.8, 0.8, 0.2 }, material = "#8a6a4a" })
      for i = 1, 5 do
        m:sphere({ at = { math.sin(i) / 4, math.cos(i) / 4, 0.3 }, radius = 0.08 * i ^ 0.4, material = "#d8483a" })
      end
    end,
  })
  local baked, hashes = iso.bake({ sample = model } --[[@as any]]), {}
  local function add(_, file)
    hashes[#hashes + 1] = step.hash(file)
  end
  outputs.each_file("atlas", pack(baked), add)
  outputs.each_file("small.webp", baked:get(baked.names[1]):resize({ width = 23, height = 17 }), add)
  local hash = text.hash(table.concat(hashes)):sub(1, 12)
  return hash == SAMPLE_HASH and { state = "ok", detail = "a sample builds to the same bytes as on other machines" }
    or {
      state = "failed",
      detail = ("a sample builds to %s here, and to %s on other machines"):format(hash, SAMPLE_HASH),
    }
end

--- So that the session's watch follows the file.
---@param file string
function self_test.read(file)
  files.read(file)
end

return self_test
