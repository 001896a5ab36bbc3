--- Which exporter writes a manifest for which image format.

local check = require("engine.check")
local overlay = require("engine.overlay")

--- Internal.
---@class gmm.pack.Plan
---@field exporter gmm.Exporter
---@field settings gmm.PackSettings with one image format
---@field mark string follows the atlas's name in the exporter's files, if it writes for several image formats

---@param exporter gmm.Exporter
---@param asked string[]
---@return string[]
local function formats_read(exporter, asked)
  local known, read = {}, {}
  for _, name in ipairs(exporter.image_formats or asked) do
    known[name] = true
  end
  for _, name in ipairs(asked) do
    read[#read + 1] = known[name] and name or nil
  end
  return read
end

---@param exporter gmm.Exporter
---@param format string
local function refuse(exporter, format)
  local known = table.concat(exporter.image_formats, ", "):gsub(", ([^,]*)$", " or %1")
  check.fail("the %s format cannot have %s pages; what loads it reads %s", exporter.name, format, known)
end

local DIFFERENCES = {
  premultiply = "which only one takes to be premultiplied; pack them apart, or with premultiply",
  marked_srgb = "which only one needs marked as sRGB; pack them apart",
}

--- Two plans of one image format write the same pages.
---@param first gmm.pack.Plan
---@param second gmm.pack.Plan
local function check_shared(first, second)
  for setting, cause in pairs(DIFFERENCES) do
    if first.settings[setting] ~= second.settings[setting] then
      local format = first.settings.image_format
      check.fail(
        "the formats %s and %s would share %s pages, %s",
        first.exporter.name,
        second.exporter.name,
        format,
        cause
      )
    end
  end
end

---@param settings gmm.PackSettings
---@return gmm.pack.Plan[]
return function(settings)
  local plans, first = {}, {} ---@type gmm.pack.Plan[], table<string, gmm.pack.Plan>
  local has_webp_pages = false
  for _, exporter in ipairs(settings.exporters) do
    local read = formats_read(exporter, settings.image_formats)
    if not read[1] then
      refuse(exporter, settings.image_format)
    end
    for _, format in ipairs(read) do
      local own = overlay(settings, { image_format = format })
      if exporter.adapt then
        exporter.adapt(own)
      end
      local plan = { exporter = exporter, settings = own, mark = read[2] and exporter.separator .. format or "" }
      plans[#plans + 1], first[format] = plan, first[format] or plan
      check_shared(first[format], plan)
      has_webp_pages = has_webp_pages or format == "webp" and exporter.pages ~= false
    end
  end
  if settings.webp_quality and first.webp and not has_webp_pages then
    check.fail("the %s format writes no atlas pages, and only those take webp_quality", first.webp.exporter.name)
  end
  for _, format in ipairs(settings.image_formats) do
    if not first[format] then
      refuse(settings.exporters[1], format)
    end
  end
  return plans
end
