--- Atlases. `gmm.pack` returns a bundle that makes nothing until its files or its layout are asked for.

local Edition = require("ops.pack.edition")
local Layout = require("ops.pack.layout")
local check = require("engine.check")
local export = require("ops.export")
local names = require("ops.pack.names")
local outputs = require("engine.outputs")
local pivot = require("ops.image.pivot")
local plans_of = require("ops.pack.plans")
local read_options = require("ops.pack.settings")
local sprites = require("engine.set")
local step = require("native.step")
local varies = require("ops.pins").varies

---@class gmm.Atlas: gmm.Bundle
---@field set gmm.Set
---@field settings gmm.PackSettings
--- Internal:
---@field layouts table<number, gmm.Layout> by scale
---@field plans gmm.pack.Plan[]
local Atlas = { __name = "an atlas" }
Atlas.__index = Atlas

---@param atlas gmm.Atlas
---@param scale number
---@return gmm.Layout
local function laid_out(atlas, scale)
  if not atlas.layouts[scale] then
    local suffix = atlas.settings.normals
    atlas.layouts[scale] =
      Layout.new(suffix and names.pair_normals(atlas.set, suffix) or atlas.set, atlas.settings, scale)
  end
  return atlas.layouts[scale]
end

--- Where every sprite lies, and the pages as images.
---@param scale? number the first of the scales by default
---@return gmm.Layout
function Atlas:layout(scale)
  return Edition.new(laid_out(self, scale or self.settings.scales[1]), self.plans[1])
end

--- Internal.
---@param base string
---@return table<string, gmm.Content>
function Atlas:files(base)
  local files, writers = {}, {}
  for _, scale in ipairs(self.settings.scales) do
    local name = scale == 1 and base or ("%s@%gx"):format(base, scale)
    for _, plan in ipairs(self.plans) do
      local edition, exporter = Edition.new(laid_out(self, scale), plan), plan.exporter
      if exporter.pages ~= false then
        edition:add_pages(name, files)
      end
      for file, content in pairs(exporter.files(edition, name .. plan.mark)) do
        if writers[file] then
          check.fail('the formats %s and %s both write "%s"', writers[file], exporter.name, file)
        end
        files[file], writers[file] = content, exporter.name
      end
    end
  end
  for _, content in pairs(files) do
    if step.is_image(content) then
      outputs.set_optimize(content --[[@as gmm.Image]], self.settings.optimize)
    end
  end
  return files
end

--- Internal.
---@return table<string, gmm.Image>
function Atlas:pins()
  local pins = {}
  for _, frame in ipairs(self:layout().frames) do
    -- Where a driver decides what is trimmed, the sprite is pinned whole.
    local whole = varies(frame.image)
      and frame.image:crop(-frame.offset_x, -frame.offset_y, frame.source_width, frame.source_height)
    pins[frame.name] = whole or frame.image
    if frame.stamp then
      pins[frame.name .. ".stamp"] = frame.stamp.image
    end
  end
  return pins
end

--- Internal: if a sprite depends on a driver or decoder, what the layout took from the pixels, and what it did not.
---@return table? edges
---@return table? facts
function Atlas:varying()
  local edges, facts, any = {}, {}, false
  for _, layout in pairs(self.layouts) do
    local twins = {}
    table.insert(facts, layout.animations)
    for i, frame in ipairs(layout.frames) do
      any, twins[frame.hash] = any or varies(frame.image), twins[frame.hash] or i
      table.insert(edges, { frame.offset_x, frame.offset_y, frame.width, frame.height, twins[frame.hash] })
      table.insert(facts, { name = frame.name, x = frame.pivot_x, y = frame.pivot_y, borders = frame.borders })
    end
  end
  return any and edges or nil, facts
end

--- Packs sprites into an atlas.
---@param parts gmm.Set|table<any, any> a set, or whatever `gmm.sprites.merge` takes
---@param options? gmm.PackOptions
---@return gmm.Atlas
return function(parts, options)
  local settings = read_options(options)
  settings.pivot = settings.pivot and pivot.fractions(settings.pivot)
  settings.optimize = outputs.optimizes(settings.optimize)
  settings.exporters = export.find(settings.formats)
  settings.turn = settings.rotate and export.turn(settings.exporters) or 0
  local plans = plans_of(settings)
  return setmetatable({ settings = settings, set = sprites.merge(parts), layouts = {}, plans = plans }, Atlas)
end
