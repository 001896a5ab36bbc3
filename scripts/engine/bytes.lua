--- Bytes: the content of a file, as a handle. Like an image, it is made only when something needs it.

local check = require("engine.check")
local step = require("native.step")
local waiting = require("engine.waiting")

--- The content of a file, made when it is first needed. `gmm.output` writes it as it is, and every loader takes it in
--- place of a path.
---@class gmm.Bytes
---@field size integer how many bytes there are
local Bytes = { after = waiting.after }

--- Internal: which file some bytes are.
---@class gmm.BytesPlace
---@field path string in the project, or in a program's folder
---@field find? fun(path: string): gmm.Bytes? gives another file that the same program wrote

---@class gmm.bytes
local bytes = { Bytes = Bytes }

local places = setmetatable({}, { __mode = "k" }) ---@type table<gmm.Bytes, gmm.BytesPlace>
local originals = setmetatable({}, { __mode = "k" }) ---@type table<gmm.Image, gmm.Bytes>

---@param value any
---@return boolean
function bytes.is(value)
  return step.is_handle(value) and not step.is_image(value)
end

---@param self any
---@return gmm.Bytes
local function check_self(self)
  return bytes.is(self) and self or check.fail('expected bytes, not %s; call it with ":"', check.kind(self))
end

--- The bytes as a string.
---@return string
function Bytes:read()
  return (step.bytes(check_self(self)))
end

--- A hash of the bytes.
---@return string
function Bytes:hash()
  return (step.hash(check_self(self)))
end

--- Starts making them in the background, so that several slow ones run side by side.
---@return gmm.Bytes self
function Bytes:start()
  step.start(check_self(self))
  return self
end

--- Notes which file they are, for a loader that goes by its ending or reads the files beside it.
---@param handle gmm.Bytes
---@param place gmm.BytesPlace
---@return gmm.Bytes handle
function bytes.at(handle, place)
  places[handle] = place
  return handle
end

---@param handle gmm.Bytes
---@return gmm.BytesPlace?
function bytes.place(handle)
  return places[handle]
end

--- Lets an image stand for the file that it was decoded from as well.
---@param image gmm.Image
---@param file gmm.Bytes
---@return gmm.Image image
function bytes.behind(image, file)
  originals[image] = file
  return image
end

--- The value if it is bytes, or those behind an image.
---@param value any
---@return gmm.Bytes?
function bytes.of(value)
  return bytes.is(value) and value or originals[value]
end

waiting.cover(Bytes)

step.set_bytes_index(function(handle, key)
  if key == "size" then
    return step.size(handle)
  end
  return Bytes[key]
    or check.fail(
      'bytes have no "%s", only size, read, hash, start and after; gmm.image.load makes an image of them',
      tostring(key)
    )
end)

return bytes
