--- An edition: a layout as one exporter sees it, with its pages in one image format.

local IMAGE_FORMATS = require("ops.pack.image_formats")
local Layout = require("ops.pack.layout")
local costs = require("ops.costs")
local gpu_bytes = require("ops.pack.gpu_bytes")
local native = require("native.texture")
local overlay = require("engine.overlay")

--- Internal.
---@class gmm.pack.Edition: gmm.Layout
---@field mark string
---@field kinds table<string, gmm.pack.LayerKind> by layer, once they are known
local Edition = setmetatable({}, Layout)
Edition.__index = Edition

---@param layout gmm.Layout
---@param plan gmm.pack.Plan
---@return gmm.pack.Edition
function Edition.new(layout, plan)
  return setmetatable(overlay(layout, { settings = plan.settings, mark = plan.mark, kinds = {} }), Edition)
end

--- The name that all editions share, given the one that an exporter got.
---@param base string
---@return string
function Edition:unmarked(base)
  return self.mark ~= "" and base:sub(-#self.mark) == self.mark and base:sub(1, -#self.mark - 1) or base
end

--- Where sprites disagree, the kind that is treated most carefully wins.
---@param layer string
---@return gmm.pack.LayerKind
function Edition:kind_of(layer)
  if not self.kinds[layer] then
    local seen = { exact = layer == "stamp" }
    for _, frame in ipairs(self.frames) do
      seen[native.kind(frame.image, layer) or "color"] = true
    end
    self.kinds[layer] = seen.exact and "exact" or seen.normal and "normal" or "color"
  end
  return self.kinds[layer]
end

---@param layer string
---@return gmm.pack.ImageFormat
function Edition:format_of(layer)
  local format = IMAGE_FORMATS[self.settings.image_format]
  return format.lossless and self:kind_of(layer) == "exact" and IMAGE_FORMATS[format.lossless] or format
end

---@param base string
---@param page integer
---@param layer? string
---@return string
function Edition:page_file(base, page, layer)
  local file = Layout.page_file(self, self:unmarked(base), page, layer)
  return (file:gsub("[^.]+$", self:format_of(layer or self.layers[1]).ending))
end

---@param base string
---@param files table<string, gmm.Content> added to
function Edition:add_pages(base, files)
  local function add(number, page, layer, named)
    local file, format = self:page_file(base .. self.mark, number, named), self:format_of(named)
    files[file] = files[file]
      or format.encode and format.encode(page, layer, self.settings, self:kind_of(named))
      or page.images[layer]
    local held_as = format.block and self.settings.image_format or "png"
    local mipmaps = named ~= "stamp" and self.settings.mipmaps
    costs.note_gpu(files[file], gpu_bytes(held_as, page.width, page.height, mipmaps, self.settings.astc_block))
  end
  for i, page in ipairs(self.pages) do
    for layer in pairs(page.images) do
      add(i, page, layer, layer)
    end
  end
  for i, page in ipairs(self.stamps) do
    add(i, page, "color", "stamp")
  end
end

return Edition
