--- Gives frames their places, and records the steps that draw the pages.

local cells = require("ops.pack.cells")
local frames = require("ops.pack.frames")
local make_slots = require("ops.pack.slots")
local native = require("native.pack")
local native_page = require("native.page")
local overlay = require("engine.overlay")
local tightest = require("ops.pack.tightest")

---@class gmm.Page
---@field width integer
---@field height integer
---@field frames gmm.Frame[]
---@field images table<string, gmm.Image> by layer
--- Internal:
---@field drawn table<string, gmm.Image> the same, before any palette

--- The margin round a page. It gives way to a sprite that needs the whole page.
---@param list gmm.Frame[]
---@param settings gmm.PackSettings
---@return integer
local function page_border(list, settings)
  local width, height, spare = settings.max_width, settings.max_height, 2 * settings.extrude
  for i = 1, #list do
    local frame = list[i]
    if frame.width + spare > width or frame.height + spare > height then
      local turned = settings.rotate and math.min(width - frame.height, height - frame.width) or -1
      spare = math.min(spare, math.max(math.min(width - frame.width, height - frame.height), turned))
    end
    if spare < 0 then
      frames.refuse_size(frame, width, height)
    end
  end
  return spare // 2
end

---@param slots gmm.pack.Slots
---@param settings gmm.PackSettings
---@return { width: integer, height: integer }[] pages
local function lay_out(slots, settings)
  local spacing = { gap = settings.padding, border = page_border(slots.frames, settings) }
  return native.layout(slots.frames, slots.groups, overlay(settings, spacing))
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
    local is_drawing = LIT[layer] and frame.layer_count == 1 and not (frame.meta.shadow_of or frame.meta.shade_of)
    images[i] = is_drawing and native.as_flat(frame.image) or frame.image
  end
  return images
end

---@param list gmm.Frame[]
---@param slots gmm.pack.Slots
---@param layers string[]
---@param settings gmm.PackSettings
---@return gmm.Page[]
local function make_pages(list, slots, layers, settings)
  local sizes = (settings.align > 0 and cells.lay_out or lay_out)(slots, settings)
  local margin = settings.align > 0 and cells.margin(settings) or settings.padding // 2

  local pages, drawn, edges = {}, {}, {}
  for i, size in ipairs(sizes) do
    pages[i], drawn[i], edges[i] = { width = size.width, height = size.height, frames = {}, images = {} }, {}, {}
  end
  for i, frame in ipairs(slots.frames) do
    local page = frame.page
    local at = #drawn[page] + 1
    drawn[page][at], edges[page][at] = frame, slots.edges[i]
  end
  for i, frame in ipairs(list) do
    local first = slots.firsts[i]
    if first ~= frame then
      frame.page, frame.x, frame.y, frame.rotated = first.page, first.x, first.y, first.rotated
    end
    local own = pages[frame.page].frames
    own[#own + 1] = frame
  end
  for i, page in ipairs(pages) do
    local style = overlay(settings, { width = page.width, height = page.height, margin = margin })
    for _, layer in ipairs(layers) do
      page.images[layer] = native_page.draw(images_for(drawn[i], layer), drawn[i], edges[i], layer, style)
    end
    page.drawn = overlay(page.images)
  end
  return pages
end

--- Sets the page, x, y and rotated of each frame.
---@param list gmm.Frame[]
---@param animations table<string, gmm.Animation>
---@param layers string[]
---@param settings gmm.PackSettings
---@return gmm.Page[]
return function(list, animations, layers, settings)
  local slots = make_slots(list, animations, settings)
  local function make(changes)
    return make_pages(list, slots, layers, overlay(settings, changes))
  end
  return settings.optimize and tightest(list, settings, make) or make({})
end
