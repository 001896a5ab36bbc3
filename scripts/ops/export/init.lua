--- Exporters: each file in ops/export/formats/ is one, and users may pass their own.

local check = require("engine.check")
local path = require("engine.path")
local text = require("native.text")

---@class gmm.Exporter
---@field name string
---@field files fun(layout: gmm.Layout, base: string): table<string, gmm.Content> by path; each starts with base
---@field rotation? "clockwise"|"counterclockwise"|"any" how its loader expects rotated sprites; nil if it cannot
---@field pages? boolean false if it has no use for the packed pages

---@class gmm.export
local export = {}

--- The built-in formats.
---@return string[]
function export.names()
  local names = {}
  for i, file in ipairs(text.embedded_paths("ops/export/formats/*.lua")) do
    names[i] = path.stem(file)
  end
  return names
end

---@param formats (string|gmm.Exporter)[]
---@return gmm.Exporter[]
function export.find(formats)
  local exporters = {}
  for i, format in ipairs(formats) do
    local exporter = type(format) == "table" and format or require("ops.export.formats." .. format)
    check.options(exporter, { "name", "files", "rotation", "pages" })
    check.name(exporter.name, "an exporter's name")
    check.type(exporter.files, "an exporter's files", "function")
    exporters[i] = exporter
  end
  return exporters
end

local TURNS = { clockwise = 1, counterclockwise = -1, any = 0 }

--- The quarter turn that suits all the exporters.
---@param exporters gmm.Exporter[]
---@return integer
function export.turn(exporters)
  local chosen ---@type gmm.Exporter?
  for _, exporter in ipairs(exporters) do
    if not exporter.rotation then
      check.fail("the %s format cannot draw rotated sprites; pack it without rotation", exporter.name)
    elseif check.member(TURNS, exporter.rotation, "rotation") ~= 0 then
      if chosen and chosen.rotation ~= exporter.rotation then
        check.fail("the formats %s and %s rotate sprites opposite ways; pack them apart", chosen.name, exporter.name)
      end
      chosen = exporter
    end
  end
  return chosen and TURNS[chosen.rotation] or 1
end

return export
