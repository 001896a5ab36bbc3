--- What casts shadows: the stamps of the sprites that are near the view, drawn from above afresh for each picture.

local gpu = require("ops.export.love.module.gpu")
local love = require("love")

local TEXELS = 20 -- a tile, as in a stamp
local GRAIN, LARGEST = 256, 4096 -- of the field's side
local MARGIN, LONGEST_SHADOW = 4, 32 -- tiles round the view, for what shades it from a lamp and from the sun

---@class GmmLove.Field
---@field batch GmmLove.Batch
---@field side integer
---@field columns any
---@field quarter any
---@field summary any
local Field = {}
Field.__index = Field

---@return GmmLove.Field
function Field.new()
  return setmetatable({ batch = gpu.batch(), side = GRAIN }, Field)
end

--- The sprites that may shade the view, and the tiles that they cover.
---@param world GmmLove.World
---@param view GmmLove.View
---@param to_sun number[]
---@param high number the greatest height of anything
---@return GmmLove.Sprite[]
---@return number[]
local function casters_of(world, view, to_sun, high)
  local area, length = view:area(0, high, MARGIN), math.min(high / to_sun[3], LONGEST_SHADOW)
  for axis = 1, 2 do
    local side = to_sun[axis] < 0 and axis or axis + 2
    area[side] = area[side] + to_sun[axis] * length
  end
  local casters, frames, x0, y0, x1, y1 = {}, world.atlas.frames, area[3], area[4], area[1], area[2]
  for _, sprite in ipairs(world.sprites) do
    local stamp = sprite.casts and frames[sprite.frame].stamp
    if stamp then
      local left, back = sprite.x - stamp.origin_x / TEXELS, sprite.y - stamp.origin_y / TEXELS
      local right, front = left + stamp.width / TEXELS, back + stamp.height / TEXELS
      if right > area[1] and front > area[2] and left < area[3] and back < area[4] then
        casters[#casters + 1] = sprite
        x0, y0, x1, y1 = math.min(x0, left), math.min(y0, back), math.max(x1, right), math.max(y1, front)
      end
    end
  end
  return casters, { x0 - 1, y0 - 1, x1 + 1, y1 + 1 }
end

--- Draws the field, and adds the uniforms that read it.
---@param renderer GmmLove.Renderer
---@param world GmmLove.World
---@param view GmmLove.View
---@param uniforms table<string, any>
function Field:draw(renderer, world, view, uniforms)
  local casters, area = casters_of(world, view, uniforms.moment.to_sun, uniforms.highest)
  local needed = (math.max(area[3] - area[1], area[4] - area[2], 0) + 1) * TEXELS
  if needed > self.side or needed < self.side / 2 - GRAIN then
    self.side = math.min(math.ceil(needed / GRAIN) * GRAIN, LARGEST, love.graphics.getSystemLimits().texturesize / 2)
  end
  local side, corner = self.side, {}
  for axis = 1, 2 do -- whole tiles, so that contact shadows do not shimmer
    -- If it cannot hold them all, it keeps those round the middle of the view.
    local centred = math.min(world.middle[axis] - side / TEXELS / 2, area[axis + 2] - side / TEXELS)
    corner[axis] = math.floor(needed > side and math.max(area[axis], centred) or area[axis])
  end
  for _, sprite in ipairs(casters) do
    local stamp, row = world.atlas.frames[sprite.frame].stamp, self.batch:add()
    local low, high = stamp.height_range[1], stamp.height_range[2]
    row[0] = math.floor((sprite.x - corner[1]) * TEXELS + 0.501) - math.floor(stamp.origin_x)
    row[1] = math.floor((sprite.y - corner[2]) * TEXELS + 0.501) - math.floor(stamp.origin_y)
    row[1], row[11] = row[1] + (sprite.walker and side or 0), sprite.walker and 1 or 0
    row[2], row[3], row[4], row[5], row[6], row[7] = stamp.width, stamp.height, stamp.x, stamp.y, stamp.page - 1, 0
    row[8], row[9], row[10] = sprite.z + low, high - low, world.stage and world.stage:height(sprite.x, sprite.y) or 0
  end

  self.columns = gpu.canvas(self.columns, side, 2 * side, "rgba8")
  self.quarter = gpu.canvas(self.quarter, side / 4, side / 2, "rgba8")
  self.summary = gpu.canvas(self.summary, side / 4, side / 2, "rgba8")
  uniforms.field_corner, uniforms.field_levels = corner, math.max(math.floor(255 / math.max(uniforms.highest, 7.9)), 12)
  uniforms.columns, uniforms.quarter, uniforms.summary = self.columns, self.quarter, self.summary
  renderer:begin("stamps", { self.columns }, uniforms)
  love.graphics.clear(0, 0, 0, 0)
  love.graphics.setBlendMode("lighten", "premultiplied")
  self.batch:flush()
  love.graphics.setBlendMode("replace", "premultiplied")
  renderer:cover("quarter", self.quarter, uniforms)
  renderer:cover("summary", self.summary, uniforms)
end

return Field
