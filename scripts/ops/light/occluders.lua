--- What stops light in a scene: steps that no hour, view or cutaway changes. A large scene has them only for the parts
--- that are looked at.

local check = require("engine.check")
local constants = require("ops.light.constants")
local native = require("native.light")
local nearby = require("ops.scene.nearby")
local numbered = require("ops.scene.numbered")

local MARGIN = 2 -- tiles round the scene
local SMALL = 128 -- a scene of up to this many tiles a side has one field
local MOST_TILES, LONGEST = 512 * 512, 800 -- of one field

---@class gmm.light.occluders
local occluders = {}

---@param scene gmm.Scene
---@param flag "casts"|"blocks"
---@param area gmm.Area
---@return gmm.Image[] images
---@return gmm.PlacedStamp[] stamps
local function stamps_of(scene, flag, area)
  local pieces, stamps = scene:data().pieces, {}
  local images, place_of = numbered(function(name)
    return scene:stamp_of(scene.looks.used[name])
  end)
  for _, number in ipairs(nearby.of(scene).pieces:near(table.unpack(area))) do
    local piece = pieces[number]
    if piece[flag] then
      stamps[#stamps + 1] = { sprite = place_of(piece.look), at = piece.at, ground = piece.ground }
    end
  end
  return images, stamps
end

---@param scene gmm.Scene
---@return gmm.Area
local function whole(scene)
  return { -MARGIN, -MARGIN, scene.size[1] + MARGIN, scene.size[2] + MARGIN }
end

---@param scene gmm.Scene
---@param wanted gmm.Area
---@param snap integer its sides go out to multiples of this, so that areas which are much alike share one
---@return gmm.Image
local function field_over(scene, wanted, snap)
  local area = whole(scene)
  for axis = 1, math.max(scene.size[1], scene.size[2]) > SMALL and 2 or 0 do
    local low, high = math.floor(wanted[axis] / snap) * snap, math.ceil(wanted[axis + 2] / snap) * snap
    area[axis] = math.min(math.max(low, area[axis]), area[axis + 2] - 1)
    area[axis + 2] = math.max(math.min(high, area[axis + 2]), area[axis] + 1)
  end
  return scene:derive("field " .. table.concat(area, " "), function()
    local data, width, depth = scene:data(), area[3] - area[1], area[4] - area[2]
    if width * depth > MOST_TILES or math.max(width, depth) > LONGEST then
      local format = "the frame and its shadows cover %dx%d tiles, and the limit is 512x512; gmm.light.tiles renders "
      check.fail(format .. "a whole map in parts, which a smaller size makes smaller", width, depth)
    end
    local images, stamps = stamps_of(scene, "casts", area)
    local tiles = { left = area[1], back = area[2], width = width, depth = depth, levels = data.levels }
    return native.field(tiles, images, stamps, data.name)
  end)
end

---@param scene gmm.Scene
---@return gmm.Image
local function volume_of(scene)
  local room, filled = assert(scene:data().volume), {}
  for i, box in ipairs(room.boxes) do
    filled[i] = { low = { table.unpack(box, 1, 3) }, high = { table.unpack(box, 4, 6) }, value = box[7] }
  end
  local grid = { density = constants.voxels, origin = room.origin, size = room.size }
  local images, stamps = stamps_of(scene, "blocks", whole(scene))
  return native.volume(grid, room.glass, filled, images, stamps, scene.name)
end

---@param scene gmm.Scene
---@return gmm.Image
local function relief_of(scene)
  local ground = scene:data().ground
  return native.relief(scene.size[1], scene.size[2], assert(ground.heights), assert(ground.slopes))
end

--- The field, the volume and the relief, with the field again for either that the scene lacks; and the glass outdoors.
---@param scene gmm.Scene
---@param area gmm.Area
---@param snap integer
---@return gmm.Image[]
---@return gmm.PaneData[]
function occluders.over(scene, area, snap)
  local data, field, panes = scene:data(), field_over(scene, area, snap), {}
  for i, number in ipairs(nearby.of(scene).panes:near(table.unpack(area))) do
    panes[i] = data.panes[number]
  end
  return {
    field,
    data.volume and scene:derive("volume", volume_of) or field,
    data.ground.heights and scene:derive("relief", relief_of) or field,
  },
    panes
end

---@param scene gmm.Scene
---@param lamp gmm.BurningLight
---@return gmm.Image
function occluders.lamp_map(scene, lamp)
  local function trace()
    local at, radius, fixture = lamp.at, lamp.radius, lamp.carrier and 0 or constants.fixture
    local inputs, panes = occluders.over(scene, { at[1] - radius, at[2] - radius, at[1] + radius, at[2] + radius }, 1)
    local traced = { at = at, radius = radius, fixture = fixture, tinted = scene:data().glazed }
    return native.lamp_map(inputs, traced, panes, lamp.carrier ~= nil)
  end
  return lamp.carrier and trace() or scene:derive("lamp " .. lamp.number, trace)
end

return occluders
