--- Chooses an optimized layout. The tightest is not always the smallest download: a PNG can repeat only its last few
--- rows, so parting the frames of an animation may cost it a quarter more bytes.

local native = require("native.pack")
local step = require("native.step")

local MORE_EFFORT, MOST_EFFORT = 8, 100

---@param settings gmm.PackSettings
---@return boolean
local function has_lossless_pages(settings)
  for _, format in ipairs(settings.image_formats) do
    if format == "png" or format == "webp" and not settings.webp_quality then
      return true
    end
  end
  return false
end

---@param pages gmm.Page[]
---@return integer
local function area_of(pages)
  local area = 0
  for _, page in ipairs(pages) do
    area = area + page.width * page.height
  end
  return area
end

---@param pages gmm.Page[]
---@return number
local function estimate_bytes(pages)
  local bytes, estimates = 0.0, {}
  for _, page in ipairs(pages) do
    for _, image in pairs(page.images) do
      table.insert(estimates, native.estimate(image):start())
    end
  end
  for _, estimate in ipairs(estimates) do
    bytes = bytes + string.unpack("<i8", (step.bytes(estimate)))
  end
  return bytes
end

--- Takes the usual layout, one of more effort or the search's, and never a larger than the first. A layout may add 1%
--- to the bytes for each 3% of the area that it saves.
---@param list gmm.Frame[]
---@param settings gmm.PackSettings
---@param make fun(changes: table): gmm.Page[] gives the frames their places, with some settings changed
---@return gmm.Page[]
return function(list, settings, make)
  local weighs_bytes = has_lossless_pages(settings)
  local more = { optimize = false, effort = math.min(MORE_EFFORT * settings.effort, MOST_EFFORT) }
  local least, best, places, usual = math.huge, {}, {}, nil
  for _, changes in ipairs({ { optimize = false }, more, {} }) do
    local pages = make(changes)
    usual = usual or pages
    local bytes = weighs_bytes and estimate_bytes(pages) or 1
    local cost = area_of(pages) * bytes * bytes * bytes
    if cost < least and #pages <= #usual and area_of(pages) <= area_of(usual) then
      least, best = cost, pages
      for i, frame in ipairs(list) do
        places[i] = { frame.page, frame.x, frame.y, frame.rotated }
      end
    end
  end
  for i, frame in ipairs(list) do
    frame.page, frame.x, frame.y, frame.rotated = table.unpack(places[i])
  end
  return best
end
