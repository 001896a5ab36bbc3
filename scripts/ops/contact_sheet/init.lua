--- Contact sheets: a whole set on one labelled picture, for people to look over.

local check = require("engine.check")
local image = require("ops.image")
local lay_out = require("ops.contact_sheet.layout")

local PAGE = "#23272e"
local MAX_SIDE = 16384

--- A picture of every sprite, under its category and label.
---@param set gmm.Set|table<any, any> a set, or a table of sets and images
---@param options? gmm.SheetOptions
---@return gmm.Image
return function(set, options)
  local items, width, height = lay_out(set, options)
  if math.max(width, height) > MAX_SIDE then
    local advice = "lower its scale, or split the set with filter"
    check.fail("the contact sheet is %dx%d; the limit is %d pixels a side: %s", width, height, MAX_SIDE, advice)
  end
  return image.compose(image.new(width, height, PAGE), items, "contact sheet")
end
