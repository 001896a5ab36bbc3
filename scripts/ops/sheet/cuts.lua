--- What a sheet's page needs to show how each source was cut.

local inline = require("ops.web.inline")
local native_image = require("native.image")
local path = require("engine.path")

local SHOWN = 960 -- pixels; the page's width

---@param origin gmm.RowOrigin
---@return table
local function describe(origin)
  local cut, source =
    { name = path.base(origin.name), doubts = origin.doubts, count = origin.count, frames = {} }, origin.picture
  if source then
    local scale = SHOWN / math.max(source.width, source.height)
    local width, height = math.ceil(source.width * scale), math.ceil(source.height * scale)
    local small = scale < 1 and source:resize({ width = width, height = height, filter = "smooth" }) or source
    cut.size, cut.picture = { source.width, source.height }, inline.data_url("image/png", native_image.png(small))
  end
  return cut
end

--- Returns a function, since only the page needs the work done.
---@param names string[]
---@param rows gmm.Row[]
---@return fun(): table[]
return function(names, rows)
  return function()
    local cuts, origins = {}, {}
    for y, row in ipairs(rows) do
      local at = 1
      while origins[at] and origins[at] ~= row.origin do
        at = at + 1
      end
      origins[at], cuts[at] = row.origin, cuts[at] or describe(row.origin)
      cuts[at].loop = row.loop
      for x, pose in ipairs(row.mirrored and {} or row.poses) do
        ---@cast pose gmm.CutPose
        table.insert(cuts[at].frames, {
          name = ("%s/%d"):format(names[y], x - 1),
          index = row.indexes and row.indexes[x],
          pieces = pose.pieces,
          stands = pose.box and { pose.box.x + pose.x, pose.box.y + pose.y },
        })
      end
    end
    return cuts
  end
end
