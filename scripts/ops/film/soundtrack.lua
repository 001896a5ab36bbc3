--- The sound that an animation brings from its clip or shader. An MP4 takes it, and other films say that they cannot.

local native = require("native.video")
local outputs = require("engine.outputs")

--- Internal.
---@class gmm.Soundtrack
---@field name string
---@field start number the second of its source that goes with the first frame
---@field seconds number how much of the source is used
---@field offset number where the film starts, in lengths of that part
---@field turns number how many times that part plays in the film

---@class gmm.soundtrack
local soundtrack = {}

--- Kept apart, so that an animation stays plain data.
---@type table<gmm.Soundtrack, fun(): userdata>
local sources = setmetatable({}, { __mode = "k" })

---@param name string
---@param start number
---@param seconds number
---@param open fun(): userdata gives a source of gmm.native.video
---@return gmm.Soundtrack
function soundtrack.new(name, start, seconds, open)
  local sound = { name = name, start = start, seconds = seconds, offset = 0, turns = 1 }
  sources[sound] = open
  return sound
end

--- The sound of a film that repeats. Both numbers are in lengths of that film.
---@param sound gmm.Soundtrack
---@param offset number
---@param turns number
---@return gmm.Soundtrack
function soundtrack.repeated(sound, offset, turns)
  local part = soundtrack.new(sound.name, sound.start, sound.seconds, sources[sound])
  part.offset, part.turns = (sound.offset + offset * sound.turns) % 1, turns * sound.turns
  return part
end

--- The film with the sound, which is stretched if the frames were given another rate.
---@param film gmm.Bytes an MP4
---@param sound gmm.Soundtrack
---@param length number the film's, in seconds
---@return gmm.Bytes
function soundtrack.add(film, sound, length)
  local period = length / sound.turns
  local span =
    { start = sound.start, seconds = sound.seconds, period = period, offset = sound.offset * period, length = length }
  return native.dub(sources[sound](), film, span, sound.name)
end

--- Warns, if there is a sound.
---@param sound gmm.Soundtrack|false|nil
---@param why string
function soundtrack.leave_out(sound, why)
  if sound then
    outputs.warn(("%s: its sound is left out, since %s"):format(sound.name, why))
  end
end

return soundtrack
