--- What `gmm verify` pins of each output: a hash where every machine gives the same, and a signature elsewhere.

local json = require("native.json")
local picture = require("native.picture")
local native = require("native.signature")
local path = require("engine.path")
local signature = require("ops.pins.signature")
local step = require("native.step")

--- A hash, a signature, or in format 1 false for a result that depends on a driver or decoder.
---@alias gmm.Pin string|gmm.Signature|false

--- Internal: a file, or one of the pictures that a bundle names.
---@class gmm.Pinnable
---@field source any the image or bytes, before encoding
---@field content? any what the pipeline gave for a file
---@field bundle? gmm.Bundle the one with pins of its own that holds the file

--- Internal: what is pinned in place of a file's bytes.
---@class gmm.StandIn
---@field data? any plain data
---@field images? table<string|integer, gmm.Image>
---@field kind? "mp4"|"wav" or else: the bytes are in this format, and depend on a driver

---@class gmm.pins
local pins = {
  wanted = false, --- whether this run is verified
}

local stand_ins = {} ---@type table<any, gmm.StandIn>

local WAV_HEADER, WAV_BYTES_A_SECOND = 44, 44100 * 4

--- Says what to pin if the content is output: it holds gmm's own code, compressed bytes or a driver's results.
---@generic T: string|table
---@param content T
---@param stand_in gmm.StandIn
---@return T content
function pins.instead(content, stand_in)
  if pins.wanted then
    stand_ins[content] = stand_in
  end
  return content
end

--- Whether its values depend on a driver or decoder.
---@param handle gmm.Image|gmm.Bytes
---@return boolean
function pins.varies(handle)
  return (select(2, step.hash(handle)))
end

---@param data any
---@return string
local function hash_of(data)
  return (step.hash(step.constant(json.encode(data))))
end

--- GIF and WebP are pinned by what they show, since encoders change.
---@param bytes gmm.Bytes
---@return gmm.Pin
local function of_pictures(bytes)
  local frames, durations, loops = { picture.decode(bytes) }, { 0 }, false
  if picture.is_film(bytes) then
    frames, durations, loops = picture.frames(bytes)
  end
  local timing, hashes = hash_of({ durations, loops }), {}
  for i, frame in ipairs(frames) do
    hashes[i] = step.hash(frame)
  end
  local hash = hash_of({ timing, hashes })
  if not pins.varies(bytes) then
    return hash
  end
  local made = frames[2] and signature.film(frames) or signature.picture(frames[1])
  made.timing, made.exactly = frames[2] and timing, hash
  return made
end

---@param bytes gmm.Bytes
---@return gmm.Signature
local function of_mp4(bytes)
  local clip = require("ops.video").open(bytes)
  local made = signature.film(clip:images())
  local has_sound = step.bytes(bytes):find("hdlr\0\0\0\0\0\0\0\0soun", 1, true)
  for field, text in pairs(has_sound and signature.sound(native.track(bytes), clip.count / clip.fps) or {}) do
    made[field] = text
  end
  made.fps, made.exactly = ("%.4g"):format(clip.fps), step.hash(bytes)
  return made
end

---@param bytes gmm.Bytes
---@return gmm.Signature
local function of_wav(bytes)
  local samples = step.bytes(bytes):sub(WAV_HEADER + 1)
  local seconds = #samples / WAV_BYTES_A_SECOND
  local made = signature.sound(step.constant(samples), seconds)
  made.seconds, made.exactly = ("%.5f"):format(seconds), step.hash(bytes)
  return made
end

---@param handle any an image or bytes
---@param ending? string of its file
---@return gmm.Pin
local function of_handle(handle, ending)
  local hash, varies = step.hash(handle)
  if step.is_image(handle) then
    local made = varies and signature.picture(handle)
    if made then
      made.exactly = hash
    end
    return made or hash
  elseif ending == "gif" or ending == "webp" then
    return of_pictures(handle)
  end
  return varies and ending == "mp4" and of_mp4(handle) or hash
end

---@param made table<string, gmm.Pin>
---@param name string
---@param item gmm.Pinnable
local function add(made, name, item)
  local stand_in = stand_ins[item.content]
  if not stand_in then
    made[name] = of_handle(item.source, item.content and path.ending(name))
  elseif stand_in.kind then
    made[name] = (stand_in.kind == "wav" and of_wav or of_mp4)(item.source)
  else
    made[name] = hash_of(stand_in.data)
    for part, image in pairs(stand_in.images or {}) do
      made[name .. ":" .. part] = of_handle(image)
    end
  end
end

--- A driver that moves one faint edge moves a whole atlas. So the files of such an atlas are pinned with the `edges`
--- of its sprites, and are compared only while those are the same; its `facts` must hold in any case.
---@param pin gmm.Pin
---@param edges any
---@param facts any
---@return gmm.Signature
local function given(pin, edges, facts)
  local made = type(pin) == "table" and pin or { hash = pin }
  made.edges, made.facts = hash_of(edges), hash_of(facts)
  return made
end

--- Format 1 has no atlas pages, and no pin for what varies.
---@param items table<string, gmm.Pinnable>
---@return table<string, gmm.Pin>
local function in_format_1(items)
  local made = {}
  for name, item in pairs(items) do
    if not (item.bundle and step.is_image(item.source)) then
      made[name] = not pins.varies(item.source) and step.hash(item.source)
    end
  end
  return made
end

---@param items table<string, gmm.Pinnable>
---@param format integer of the pins file
---@return table<string, gmm.Pin>
function pins.of(items, format)
  if format == 1 then
    return in_format_1(items)
  end
  local made = {}
  for name, item in pairs(items) do
    add(made, name, item)
    local atlas = item.bundle --[[@as gmm.Atlas?]]
    if atlas and atlas.varying and atlas:varying() then
      made[name] = given(made[name], atlas:varying())
    end
  end
  return made
end

return pins
