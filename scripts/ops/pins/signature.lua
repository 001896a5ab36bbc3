--- Signatures: what a picture, a film or a sound is like, in a few lines that another driver's result matches too.

local native = require("native.signature")
local overlay = require("engine.overlay")
local step = require("native.step")

--- Text by field. `gmm.pins.compare` knows which fields are measures; the others must match exactly.
---@alias gmm.Signature table<string, string>

---@class gmm.pins.signature
local signature = {}

local MAX_CELLS, MAX_MOMENTS, MAX_SLICES = 16, 240, 64
local SAMPLE_RATE, SLICE_SECONDS, SILENCE = 44100, 0.1, 0.001

--- Where each measure lies among a cell's numbers.
local PLANES, CELL = { color = { 1, 3 }, alpha = { 4, 4 }, detail = { 5, 5 } }, 11
--- A picture with a longer side than this also gets these.
local EXTREMES, LARGE = { ["low color"] = { 6, 8 }, ["high color"] = { 9, 11 } }, 256

--- A larger picture gets both more cells and larger ones.
---@param pixels integer
---@return integer
local function cells_along(pixels)
  return math.min(math.ceil(0.7 * math.sqrt(pixels)), MAX_CELLS)
end

---@param image gmm.Image
---@param like? gmm.Image one of its size that is made already
---@return gmm.Bytes
local function start_cells(image, like)
  like = like or image
  local cells = native.cells(image, cells_along(like.width), cells_along(like.height))
  step.start(cells)
  return cells
end

---@param handle gmm.Bytes
---@return number[]
local function floats(handle)
  local bytes = step.bytes(handle)
  local numbers = { ("f"):rep(#bytes // 4):unpack(bytes) }
  numbers[#numbers] = nil
  return numbers
end

---@param level number
---@return string
local function hex(level)
  return ("%02x"):format(math.floor(level + 0.5))
end

--- Adds the fields of one picture: its cells in hex, with a slash between rows.
---@param into gmm.Signature
---@param prefix string
---@param image gmm.Image
local function add_grid(into, prefix, image)
  local numbers, columns = floats(start_cells(image)), cells_along(image.width)
  for plane, range in pairs(overlay(PLANES, math.max(image.width, image.height) > LARGE and EXTREMES or nil)) do
    local text = {}
    for cell = 0, #numbers // CELL - 1 do
      text[#text + 1] = cell == 0 and "" or cell % columns == 0 and " / " or " "
      for i = range[1], range[2] do
        text[#text + 1] = hex(numbers[cell * CELL + i])
      end
    end
    local joined = table.concat(text)
    into[prefix .. plane] = plane == "alpha" and not joined:find("[^f /]") and "ff" or joined
  end
end

---@param image gmm.Image
---@return gmm.Signature
function signature.picture(image)
  local made = { size = ("%dx%d"):format(image.width, image.height) }
  for i, layer in ipairs(image.layers) do
    add_grid(made, i == 1 and "" or layer .. " ", image:layer(layer))
  end
  return made
end

--- The mean colour of a frame, and the furthest that a cell has moved since the one before.
---@param now number[]
---@param before number[]
---@return number[] moment its red, green, blue and motion
local function moment_of(now, before)
  local moment, count = { 0, 0, 0, 0 }, #now // CELL
  for at = 0, #now - 1, CELL do
    for i = 1, 3 do
      moment[i] = moment[i] + now[at + i] / count
    end
    for i = 1, 4 do
      moment[4] = math.max(moment[4], math.abs(now[at + i] - before[at + i]))
    end
  end
  return moment
end

--- Three stills, and a colour and a motion for each frame; in a long film, for each run of frames.
---@param frames gmm.Image[] of one size
---@return gmm.Signature
function signature.film(frames)
  local first, started = frames[1], {}
  for i, frame in ipairs(frames) do
    started[i] = start_cells(frame, first)
  end
  local colors, motions, before = {}, {}, floats(started[1])
  local runs = math.min(#frames, MAX_MOMENTS)
  for run = 1, runs do
    local from, to, mean = (run - 1) * #frames // runs + 1, run * #frames // runs, { 0, 0, 0, 0 }
    for i = from, to do
      local now = floats(started[i])
      for at, value in ipairs(moment_of(now, before)) do
        mean[at] = mean[at] + value / (to - from + 1)
      end
      before = now
    end
    colors[run], motions[run] = hex(mean[1]) .. hex(mean[2]) .. hex(mean[3]), hex(mean[4])
  end
  local made = { size = ("%dx%d"):format(first.width, first.height), frames = tostring(#frames) }
  made["timeline color"], made["timeline motion"] = table.concat(colors, " "), table.concat(motions, " ")
  for still, index in pairs({ first = 1, middle = #frames // 2 + 1, last = #frames }) do
    add_grid(made, still .. " ", frames[index])
  end
  return made
end

--- Each side's loudness, and the pitch of the pure tone that is as steep, slice by slice.
---@param samples gmm.Bytes 16-bit stereo at 44.1 kHz
---@param seconds number about how long it is
---@return gmm.Signature
function signature.sound(samples, seconds)
  local numbers = floats(native.loudness(samples, math.min(math.ceil(seconds / SLICE_SECONDS), MAX_SLICES)))
  local made = {}
  for side, offset in pairs({ left = 0, right = 2 }) do
    local decibels, hertz = {}, {}
    for at = offset, #numbers - 1, 4 do
      -- The floor keeps the pitch of near silence from jumping about.
      local level = math.sqrt(numbers[at + 1] ^ 2 + SILENCE ^ 2)
      local cycles = math.asin(math.min(numbers[at + 2] / level / 2, 1)) / math.pi
      table.insert(decibels, ("%.1f"):format(20 * math.log(level, 10)))
      table.insert(hertz, ("%.0f"):format(cycles * SAMPLE_RATE))
    end
    made[side .. " decibels"], made[side .. " hertz"] = table.concat(decibels, " "), table.concat(hertz, " ")
  end
  return made
end

return signature
