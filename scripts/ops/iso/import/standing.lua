--- How an imported model is stood on its tile: its unit, its up axis and its ground point.

local check = require("engine.check")
local outputs = require("engine.outputs")
local vector = require("ops.iso.vector")

--- From a scene's axes to gmm's, by the axis that is up in the scene. Its front comes to face +y.
local UPRIGHT = {
  y = { { 1, 0, 0 }, { 0, 0, 1 }, { 0, 1, 0 }, vector.ZERO },
  z = { { 1, 0, 0 }, { 0, -1, 0 }, { 0, 0, 1 }, vector.ZERO },
}
local VOXELS_PER_TILE = 16
local FOOT = 0.15 -- of the height

--- In metres. Past these, a file's unit is taken to be wrong.
local SMALLEST, LARGEST = 0.02, 64

---@param source gmm.ModelFile
---@param place gmm.Transform
---@return gmm.Vec3 min
---@return gmm.Vec3 max
---@return gmm.Vec3 foot the middle of its lowest part, which a held sword or a tail does not move
local function measure_at_rest(source, place)
  local min, max, foot = source.scene:extent({ place = place }, FOOT)
  local finite = min and vector.length(vector.sub(max, min)) < math.huge
  local low = finite and min or check.fail("%s: the file has no mesh with an area", source.name) ---@type gmm.Vec3
  return low, max, { foot[1], foot[2], low[3] }
end

--- Powers of ten keep the models of one kit in proportion. Centimetres are the usual mistake, so they come first.
---@param source gmm.ModelFile
---@param size number
---@return number
local function tiles_per_unit(source, size)
  if source.format == "vox" then
    return 1 / VOXELS_PER_TILE
  end
  local scale = size > LARGEST and 0.01 or size < SMALLEST and 100 or 1
  while size * scale > LARGEST or size * scale < SMALLEST do
    scale = size * scale > LARGEST and scale / 10 or scale * 10
  end
  if scale ~= 1 then
    local message = "%s would be %.3g metres across, so it is taken at scale %g; give scale or height to choose"
    outputs.warn(message:format(source.name, size, scale))
  end
  return scale
end

--- The file's origin is kept where it looks meant: well under the model, and at or a little below its lowest point.
---@param source gmm.ModelFile
---@param min gmm.Vec3
---@param max gmm.Vec3
---@param foot gmm.Vec3
---@param options gmm.ImportOptions
---@return gmm.Vec3
local function ground_point(source, min, max, foot, options)
  local size, middle = vector.sub(max, min), vector.mix(min, max, 0.5)
  local reach = math.max(size[1], size[2]) * ((options.clips_from or next(source.about.clips or {})) and 0.45 or 0.3)
  local guess = options.origin == "auto" and source.format ~= "vox"
  local under = guess and math.abs(middle[1]) <= reach and math.abs(middle[2]) <= reach
  local level = guess and min[3] >= -0.05 * size[3] and min[3] <= (under and 0.5 or 0.05) * size[3]
  return { under and 0 or foot[1], under and 0 or foot[2], level and 0 or foot[3] }
end

---@param source gmm.ModelFile
---@param options gmm.ImportOptions
---@return gmm.Transform place from the scene to tiles
---@return gmm.Vec3 size in tiles, at rest
return function(source, options)
  check.either(options, "scale", "height")
  local rotate = options.rotate or (source.about.unread or {}).VRM and 180 -- before 1.0, such avatars face away
  local upright = vector.chain(vector.transform({ rotate = rotate }), UPRIGHT[options.up])
  local min, max, foot = measure_at_rest(source, upright)
  local size, origin = vector.sub(max, min), options.origin
  if options.height and size[3] == 0 then
    check.fail("%s is flat, so it has no height to set; give scale", source.name)
  end
  local scale = options.height and options.height / size[3]
    or check.number(options.scale or tiles_per_unit(source, math.max(table.unpack(size))), "scale", 1e-30, 1e6)
  local ground = origin == "file" and vector.ZERO or ground_point(source, min, max, foot, options)
  local scaled = vector.transform({ scale = scale, at = vector.scale(ground, -scale) })
  return vector.chain(scaled, upright), vector.scale(size, scale)
end
