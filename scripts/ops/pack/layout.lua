--- A layout: all that exporters need to know of an atlas at one scale.

local IMAGE_FORMATS = require("ops.pack.image_formats")
local check = require("engine.check")
local frames = require("ops.pack.frames")
local make_pages = require("ops.pack.pages")
local names = require("ops.pack.names")
local overlay = require("engine.overlay")
local step = require("native.step")

---@class gmm.Layout
---@field frames gmm.Frame[] in the set's order
---@field by_name table<string, gmm.Frame>
---@field pages gmm.Page[]
---@field layers string[] the first is the one to draw
---@field stamps gmm.Page[] pages of the models as seen from above; their one layer is "color"
---@field animations table<string, gmm.Animation>
---@field info table<string, any> the set's
---@field settings gmm.PackSettings
---@field scale number
local Layout = {}
Layout.__index = Layout

--- "game" for the first page, then "game-1" and so on.
---@param base string
---@param page integer from 1
---@return string
function Layout.page_name(base, page)
  return page == 1 and base or ("%s-%d"):format(base, page - 1)
end

--- The file that holds a layer of a page.
---@param base string
---@param page integer from 1
---@param layer? string the first by default
---@return string
function Layout:page_file(base, page, layer)
  local suffix = layer and layer ~= self.layers[1] and "." .. layer or ""
  return ("%s%s.%s"):format(self.page_name(base, page), suffix, self.settings.image_format)
end

--- The layer that 2D engines can light with, if there is one.
---@return string?
function Layout:normal_layer()
  local images = self.pages[1].images
  return images.screen_normal and "screen_normal" or images.normal and not self.info.camera and "normal" or nil
end

---@param list gmm.Frame[]
---@param wanted? string[]
---@return string[]
local function layers_of(list, wanted)
  local layers, seen = {}, {}
  for _, frame in ipairs(list) do
    for _, layer in ipairs((frame.layer_count > 1 or not seen.color) and frame.image.layers or {}) do
      layers[#layers + 1], seen[layer] = not seen[layer] and layer or nil, true
    end
  end
  for _, layer in ipairs(wanted or {}) do
    check.member(seen, layer, "layer")
  end
  return wanted or layers
end

--- Stamps are data, read texel by texel: they are neither turned, scaled, bled nor premultiplied.
---@param list gmm.Frame[]
---@param settings gmm.PackSettings
---@return gmm.Page[]
local function pack_stamps(list, settings)
  local stamps = {}
  for _, frame in ipairs(list) do
    if frame.meta.stamp then
      frame.stamp = frames.new(frame.name, frame.meta.stamp, {}, frame.origin, false)
      table.insert(stamps, frame.stamp)
    end
  end
  frames.measure(stamps)
  local plain = { rotate = false, bleed = false, premultiply = false, padding = 1, extrude = 0 }
  return stamps[1] and make_pages(stamps, {}, { "color" }, overlay(settings, plain)) or {}
end

--- An error of a few levels in a distance field moves the glyph's edge, and a game enlarges it.
---@param field "msdf"|"sdf"
---@param settings gmm.PackSettings
local function refuse_loss(field, settings)
  local cause = settings.colors and "colors" or field == "msdf" and settings.webp_quality and "webp_quality"
  for _, name in ipairs(settings.image_formats) do
    cause = IMAGE_FORMATS[name].block and name or cause
  end
  if cause then
    check.fail(
      "a font's distance field must stay exact, and %s is lossy; give the font a lossless atlas of its own",
      cause
    )
  end
end

--- Internal.
---@param set gmm.Set
---@param settings gmm.PackSettings
---@param scale number
---@return gmm.Layout
function Layout.new(set, settings, scale)
  if #set.names == 0 then
    check.fail("there are no sprites to pack")
  end
  local list, by_name = step.here(frames.of, set, settings, scale), {}
  for _, frame in ipairs(list) do
    by_name[frame.name] = frame
    if frame.meta.distance_field then
      refuse_loss(frame.meta.distance_field, settings)
    end
  end
  local animations = names.animations(settings.animations and list or {}, set.animations, settings.fps)
  local layers = layers_of(list, settings.layers)
  local pages = make_pages(list, animations, layers, settings)
  for _, page in ipairs(settings.colors and pages or {}) do
    page.images[layers[1]] = page.images[layers[1]]:quantize({ colors = settings.colors, dither = settings.dither })
  end
  return setmetatable({
    frames = list,
    by_name = by_name,
    pages = pages,
    layers = layers,
    stamps = settings.stamps and pack_stamps(list, settings) or {},
    animations = animations,
    info = set.info,
    settings = settings,
    scale = scale,
  }, Layout)
end

return Layout
