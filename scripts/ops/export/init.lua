--- Exporters: each file in ops/export/formats/ is one, and users may pass their own.

local EXPORTER = require("ops.export.options")
local check = require("engine.check")
local path = require("engine.path")
local text = require("native.text")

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
    exporters[i] = EXPORTER:read(type(format) == "table" and format or require("ops.export.formats." .. format))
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
    elseif TURNS[exporter.rotation] ~= 0 then
      if chosen and chosen.rotation ~= exporter.rotation then
        check.fail("the formats %s and %s rotate sprites opposite ways; pack them apart", chosen.name, exporter.name)
      end
      chosen = exporter
    end
  end
  return chosen and TURNS[chosen.rotation] or 1
end

return export
