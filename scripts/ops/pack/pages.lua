--- Gives frames their places, and records the steps that draw the pages.

local frames = require("ops.pack.frames")
local make_slots = require("ops.pack.slots")
local native = require("native.pack")
local step = require("native.step")

---@class gmm.Page
---@field width integer
---@field height integer
---@field frames gmm.Frame[]
---@field images table<string, gmm.Image> by layer

--- The margin round a page. It gives way to a sprite that needs the whole page.
---@param slots gmm.pack.Slot[]
---@param settings gmm.PackSettings
---@return integer
local function page_border(slots, settings)
  local width, height, spare = settings.max_width, settings.max_height, 2 * settings.extrude
  for _, slot in ipairs(slots) do
    local frame = slot.frame
    if frame.width + spare > width or frame.height + spare > height then
      local turned = settings.rotate and math.min(width - frame.height, height - frame.width) or -1
      spare = math.min(spare, math.max(math.min(width - frame.width, height - frame.height), turned))
    end
    if spare < 0 then
      local message = "is %dx%d, larger than a page of %dx%d; raise the maximum size"
      frames.refuse(frame, message, frame.width, frame.height, width, height)
    end
  end
  return spare // 2
end

local LIT = { albedo = true, screen_normal = true }

--- What each frame gives to a layer's page. Drawings stand in for themselves among models, or a game that lights the
--- atlas would lose them.
---@param list gmm.Frame[]
---@param layer string
---@return gmm.Image[]
local function images_for(list, layer)
  local images = {}
  for i, frame in ipairs(list) do
    local is_drawing = LIT[layer] and frame.layer_count == 1 and not frame.meta.shadow_of
    images[i] = is_drawing and native.as_flat(frame.image) or frame.image
  end
  return images
end

--- Sets the page, x, y and rotated of each frame.
---@param list gmm.Frame[]
---@param animations table<string, gmm.Animation>
---@param layers string[]
---@param settings gmm.PackSettings
---@return gmm.Page[]
return function(list, animations, layers, settings)
  local slots, by_name = make_slots(list, animations, settings)
  local items = {}
  for i, slot in ipairs(slots) do
    items[3 * i - 2], items[3 * i - 1], items[3 * i] = slot.frame.width, slot.frame.height, slot.group
  end
  local spots = step.bytes(native.layout(items, {
    max_width = settings.max_width,
    max_height = settings.max_height,
    gap = settings.padding,
    border = page_border(slots, settings),
    rotate = settings.rotate,
    power_of_two = settings.power_of_two,
    method = settings.method,
    effort = settings.effort,
  }))

  local pages, drawings, cursor = {}, {}, 1
  for _, slot in ipairs(slots) do
    local frame = slot.frame
    local page, x, y, turned, width, height, after = string.unpack("iiiiii", spots, cursor)
    cursor, frame.page, frame.x, frame.y, frame.rotated = after, page + 1, x, y, turned == 1
    if not pages[page + 1] then
      pages[page + 1] = { width = width, height = height, frames = {}, images = {} }
      drawings[page + 1] = { frames = {}, places = {} }
    end
    local drawn, places = drawings[page + 1].frames, drawings[page + 1].places
    local at = 4 * #drawn
    drawn[#drawn + 1] = frame
    places[at + 1], places[at + 2], places[at + 3], places[at + 4] = x, y, turned * settings.turn, slot.edges
  end
  for _, frame in ipairs(list) do
    local first = by_name[frame.name].frame
    frame.page, frame.x, frame.y, frame.rotated = first.page, first.x, first.y, first.rotated
    table.insert(pages[frame.page].frames, frame)
  end
  for i, page in ipairs(pages) do
    for _, layer in ipairs(layers) do
      page.images[layer] = native.page(images_for(drawings[i].frames, layer), drawings[i].places, layer, {
        width = page.width,
        height = page.height,
        extrude = settings.extrude,
        margin = settings.padding // 2,
        bleed = settings.bleed,
        premultiply = settings.premultiply,
      })
    end
  end
  return pages
end
