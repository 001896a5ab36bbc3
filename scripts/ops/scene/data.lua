--- A scene as plain data, fit for JSON: all that a renderer needs beside the sprites. Positions are in tiles from
--- the scene's corner.

local boxes = require("ops.scene.boxes")
local carried = require("ops.scene.carried")
local check = require("engine.check")
local cliffs = require("ops.scene.cliffs")
local constants = require("ops.light.constants")
local door_of = require("ops.scene.doors")
local json = require("native.json")
local overlay = require("engine.overlay")
local relief = require("ops.scene.relief")
local step = require("native.step")
local walkers = require("ops.scene.walkers")

--- Added to a sprite's heights, so that what lies flat on something else wins.
local BIAS = { object = 0.002, wall = 0.001, hanging = 0.003, decal = 0.006 }

--- Internal.
---@class gmm.PieceData
---@field look string
---@field at number[]
---@field ground? number the height of the ground under it, unless that is 0
---@field bias number
---@field role? string
---@field cutaway? gmm.Box its body, if it may be ghosted
---@field window? boolean its glass shows the sky indoors, and lamplight outdoors
---@field flat? boolean it is lit as the ground is
---@field casts? boolean its stamp enters the field
---@field blocks? boolean its stamp enters the volume

--- Internal.
--- Boxes are { x0, y0, z0, x1, y1, z1, value, piece } in voxels from the origin, ends excluded, filled in order. A
--- value is 255 for solid, or else an index into glass, from 1. The ceiling has no piece.
---@class gmm.VolumeData
---@field origin integer[] in voxels from the scene's corner
---@field size integer[]
---@field glass number[][] the red, green and blue that each kind of pane lets through
---@field boxes integer[][]

--- Internal.
---@class gmm.PaneData: gmm.Box
---@field passes number[] the red, green and blue that it lets through
---@field piece? integer

--- Internal. Lists of tiles go by x + y * width, which is also a tile's number. Looks count from 1, and 0 is a hole.
---@class gmm.GroundData
---@field looks string[]
---@field tiles integer[]
---@field solid integer[]
---@field heights? number[] of each tile's middle, unless none was raised. A hole's is 0
---@field slopes? number[][] a tile's number, and its rise along x and along y
---@field cliffs? number[] for each sprite in turn: a tile's number, a look, and the height of its pivot

--- Where a field names a piece, it is by its place in pieces, from 1.
---@class gmm.SceneData
---@field name string
---@field title string
---@field size integer[]
---@field ceiling? number
---@field building? string
---@field storey integer
---@field camera { right: number[], down: number[], rise: number }
---@field look_at number[] x, y, z
---@field start number[]
---@field looks table<string, { frames: string[], fps: number, lights?: gmm.Light[][] }> lights by frame, if carried
---@field ground gmm.GroundData
---@field pieces gmm.PieceData[]
---@field obstacles number[][] x0, y0, x1, y1, z0, z1 and the piece
---@field floors number[][] what pieces offer to walk on: x0, y0, x1, y1, its top, its underside and the piece
---@field walkers gmm.Walker[]
---@field doors gmm.DoorData[]
---@field lights gmm.Light[]
---@field climate? table<string, any> what it has in place of gmm.light.constants
---@field volume? gmm.VolumeData
---@field panes? gmm.PaneData[] the glass outdoors
---@field glazed? boolean whether any glass can stand between a lamp and what it lights
---@field levels integer the steps a tile in which the field holds heights

local SOLID, BELOW_FLOOR = 255, -8
local LEVELS, FEWEST_LEVELS = 32, 12 -- with 12 a byte holds all that a G-buffer does
local OVER_TILE = 0.75 -- how far a slope and its rocks may stand over the middle of their tile
local HAIR = 0.0015 -- just over what marks are rounded to

--- Rounds to voxels. A box keeps at least one, and two boxes that abut leave no gap.
---@param box gmm.Box
---@param value integer
---@return integer[]
local function voxel_box(box, value)
  local voxels = { 0, 0, 0, 0, 0, 0, value }
  for axis = 1, 3 do
    local low, high = box.min[axis] * constants.voxels, box.max[axis] * constants.voxels
    voxels[axis], voxels[axis + 3] = math.floor(low + 0.499), math.floor(high + 0.501)
    if voxels[axis] == voxels[axis + 3] then
      voxels[axis] = math.floor((low + high) / 2)
      voxels[axis + 3] = voxels[axis] + 1
    end
  end
  return voxels
end

--- The lamps' maps are read too loosely to shade the foot of a wall that is under two voxels thick. So a thin one grows
--- away from the camera, over floor that it hides.
---@param box gmm.Box
---@return integer[]
local function solid_box(box)
  local voxels = voxel_box(box, SOLID)
  for axis, other in ipairs({ 2, 1 }) do
    if voxels[3] <= 0 and box.max[other] - box.min[other] >= 0.25 then
      voxels[axis] = math.min(voxels[axis], math.floor(box.max[axis] * constants.voxels + 0.001) - 2)
    end
  end
  return voxels
end

---@param mark gmm.Mark
---@return number[] passes linear, as colours are
local function passes_of(mark)
  local tint, part = assert(mark.tint), mark.transmittance
  return { tint[1] ^ 2 * part, tint[2] ^ 2 * part, tint[3] ^ 2 * part }
end

--- Where two panes face each other across a gap that voxels lose, as in double glazing: one pane that tints as both.
---@param a gmm.PaneData
---@param b gmm.PaneData
---@return gmm.PaneData?
local function doubled(a, b)
  local gap = -boxes.overlap(a, b)
  if gap < HAIR or gap > 2 / constants.voxels then
    return nil
  end
  local both, across = { min = {}, max = {}, passes = {} }, 1
  for axis = 1, 3 do
    both.min[axis], both.max[axis] = math.max(a.min[axis], b.min[axis]), math.min(a.max[axis], b.max[axis])
    both.passes[axis] = a.passes[axis] * b.passes[axis]
    across = both.min[axis] - both.max[axis] == gap and axis or across
  end
  local one, other, whole = voxel_box(a, 0), voxel_box(b, 0), boxes.union(a, b)
  both.min[across], both.max[across] = whole.min[across], whole.max[across]
  for axis = 1, 3 do -- panes that lie edge to edge are thinner some other way
    if both.max[axis] - both.min[axis] < both.max[across] - both.min[across] then
      return nil
    end
  end
  return one[across] <= other[across + 3] and other[across] <= one[across + 3] and both or nil
end

--- A piece's glass in a room. Later panes replace earlier ones.
---@param piece gmm.Piece
---@return gmm.PaneData[]
local function glazing_of(piece)
  local panes = {}
  for _, mark in ipairs(piece.look.meta.marks or {}) do
    if mark.kind == "glass" then
      local box, earlier = boxes.moved(mark, piece.at), #panes
      local pane = { min = box.min, max = box.max, passes = passes_of(mark) }
      panes[earlier + 1] = pane
      for i = 1, earlier do
        panes[#panes + 1] = doubled(panes[i], pane)
      end
    end
  end
  return panes
end

---@param scene gmm.Scene
---@return gmm.VolumeData
local function volume_of(scene)
  local glass, numbers, panes, solids = json.array({}), {}, {}, {}
  local extent = { min = { 0, 0, 0 }, max = { scene.size[1], scene.size[2], scene.ceiling } }
  for i, piece in ipairs(scene.pieces) do
    for _, mark in ipairs(piece.look.meta.marks or {}) do
      local box = boxes.moved(mark, piece.at)
      extent = boxes.union(extent, box)
      if mark.kind == "solid" then
        solids[#solids + 1] = solid_box(box)
        solids[#solids][8] = i
      end
    end
    for _, pane in ipairs(glazing_of(piece)) do
      local key = table.concat(pane.passes, " ")
      if not numbers[key] then
        glass[#glass + 1], numbers[key] = pane.passes, #glass + 1
      end
      panes[#panes + 1] = voxel_box(pane, numbers[key])
      panes[#panes][8] = i
    end
  end
  if #glass >= SOLID then
    check.fail("the scene has %d kinds of glass; the limit is %d", #glass, SOLID - 1)
  end

  -- The ceiling starts a little low, and walls go down through the floor, so that no ray slips past either.
  local slab = voxel_box(extent, SOLID)
  slab[3] = math.floor((scene.ceiling - 0.02) * constants.voxels)
  slab[6] = slab[3] + 2
  local all = table.move(solids, 1, #solids, #panes + 1, panes)
  all[#all + 1] = slab
  local origin = { slab[1], slab[2], BELOW_FLOOR }
  local size = { slab[4] - origin[1], slab[5] - origin[2], slab[6] - origin[3] }
  if size[1] * size[2] * size[3] > constants.max_voxels then
    local format = "the room needs a light volume of %dx%dx%d voxels; the limit is %d in all"
    check.fail(format, size[1], size[2], size[3], constants.max_voxels)
  end
  for _, box in ipairs(all) do
    box[3] = box[3] <= 0 and box[7] == SOLID and BELOW_FLOOR or box[3]
    for i = 1, 6 do
      local axis = (i - 1) % 3 + 1
      box[i] = math.min(math.max(box[i] - origin[axis], 0), size[axis])
    end
  end
  return { origin = origin, size = size, glass = glass, boxes = all }
end

--- The skylight that a window lets in, as a light just inside it.
---@param wall gmm.Piece
---@return gmm.Light?
local function window_fill(wall)
  local pane, out, stock = boxes.of_marks(wall, "glass"), relief.WAYS[wall.side], constants.window
  if not pane then
    return nil
  end
  local color, area = { 0, 0, 0 }, 0
  for _, mark in ipairs(wall.look.meta.marks) do
    if mark.kind == "glass" then
      local along = out[1] == 0 and 1 or 2
      local part = (mark.max[along] - mark.min[along]) * (mark.max[3] - mark.min[3])
      area = area + part
      for i = 1, 3 do
        color[i] = color[i] + part * mark.transmittance * (1 + mark.tint[i]) / 2
      end
    end
  end
  local at = {}
  for axis = 1, 3 do
    at[axis] = (pane.min[axis] + pane.max[axis]) / 2 - (out[axis] or 0) * stock.inset
    color[axis] = color[axis] / math.max(area, 1e-6)
  end
  return {
    kind = "window",
    at = at,
    facing = out,
    color = color,
    radius = stock.radius,
    intensity = stock.intensity * math.sqrt(area),
    flicker = 0,
    by_day = 1,
  }
end

---@param scene gmm.Scene
---@return gmm.Light[]
local function lights_of(scene)
  local lights = json.array({})
  for i, light in ipairs(scene.lights) do
    local x, y, z = table.unpack(light.at)
    lights[i] = overlay(light, { at = { x, y, z + relief.at(scene, x, y) } })
  end
  for i, piece in ipairs(scene.pieces) do
    local first = #lights + 1
    table.move(piece.lights, 1, #piece.lights, first, lights)
    lights[#lights + 1] = scene.ceiling and piece.kind == "wall" and window_fill(piece) or nil
    for j = first, #lights do
      lights[j].piece = i
    end
  end
  local count = #lights
  for _, walker in ipairs(scene.walkers) do
    count = count + (walker.lights or 0)
  end
  if count > constants.max_lights then
    check.fail("the scene has %d lights and windows; the limit is %d", count, constants.max_lights)
  end
  return lights
end

---@param scene gmm.Scene
---@return gmm.GroundData
local function ground_of(scene)
  local looks, tiles, solid, numbers, slopes = json.array({}), {}, {}, {}, scene.slopes
  local function number_of(look)
    looks[#looks + 1], numbers[look] = look.name, #looks + 1
    return #looks
  end
  local count = scene.size[1] * scene.size[2]
  for index = 1, count do
    local tile, sloped = scene.tiles[index], slopes[index]
    local look = sloped and cliffs.slope_look(scene, index) or tile and tile.look
    tiles[index] = look and (numbers[look] or number_of(look)) or 0
    solid[index] = not sloped and (not tile or tile.solid) and 1 or 0
  end
  local ground = { looks = looks, tiles = tiles, solid = solid }
  if scene.hilly then
    local heights, sloping, faces = {}, json.array({}), json.array({})
    for index = 1, count do
      local slope = slopes[index]
      heights[index] = tiles[index] > 0 and scene.heights[index] or 0
      if slope then
        sloping[#sloping + 1] = { index - 1, slope.dx, slope.dy }
      end
    end
    cliffs.each(scene, function(index, look, z)
      local last = #faces
      faces[last + 1], faces[last + 2], faces[last + 3] = index - 1, numbers[look] or number_of(look), z
    end)
    ground.heights, ground.slopes, ground.cliffs = heights, sloping, faces
  end
  return ground
end

---@param scene gmm.Scene
---@param piece gmm.Piece
---@return gmm.PieceData
local function piece_of(scene, piece)
  local meta = piece.look.meta
  local casts = meta.stamp ~= nil and piece.kind ~= "decal" and piece.kind ~= "hanging"
  local marked = meta.marks and meta.marks[1]
  return {
    look = piece.look.name,
    at = piece.at,
    ground = piece.ground > 0 and piece.ground or nil,
    bias = BIAS[piece.kind],
    role = meta.role,
    cutaway = piece.cutaway and boxes.body(piece) or nil,
    window = (piece.kind == "wall" or not scene.ceiling and meta.ghost) or nil,
    flat = piece.kind == "decal" and piece.at[3] == piece.ground or nil,
    casts = casts or nil,
    -- A lamp's own body would swallow its light.
    blocks = scene.ceiling and casts and not marked and not piece.lights[1] or nil,
  }
end

--- Each grows by a hair, so that a flat one is hit and two that abut count as one.
---@param scene gmm.Scene
---@param pieces gmm.PieceData[]
---@return gmm.PaneData[]?
local function outdoor_panes(scene, pieces)
  local panes = {}
  for i, piece in ipairs(scene.pieces) do
    for _, mark in ipairs(pieces[i].casts and piece.look.meta.marks or {}) do
      if mark.kind == "glass" then
        local box = boxes.moved(mark, piece.at)
        local min, max = boxes.sum(box.min, { -HAIR, -HAIR, -HAIR }), boxes.sum(box.max, { HAIR, HAIR, HAIR })
        panes[#panes + 1] = { min = min, max = max, passes = passes_of(mark), piece = i }
      end
    end
  end
  return panes[1] and panes
end

--- A room's surfaces take their light from a little inside it, so the windows in its outer walls do not count.
---@param data gmm.SceneData
---@return boolean?
local function is_glazed(data)
  local volume, inset = data.volume or { boxes = {}, origin = {} }, 0.16 * constants.voxels
  for _, box in ipairs(volume.boxes) do
    local within = box[7] ~= SOLID
    for axis = 1, 2 do
      local low, high = box[axis] + volume.origin[axis], box[axis + 3] + volume.origin[axis]
      within = within and high > inset and low < data.size[axis] * constants.voxels - inset
    end
    if within then
      return true
    end
  end
  return data.panes and true
end

--- As many as let a byte hold the highest thing, since the sun's map reaches no higher than the field.
---@param scene gmm.Scene
---@param data gmm.SceneData
---@return integer
local function levels_of(scene, data)
  local top = 8
  for _, height in ipairs(data.ground.heights or {}) do
    top = height + OVER_TILE > top and height + OVER_TILE or top
  end
  for _, piece in ipairs(scene.pieces) do
    top = math.max(top, piece.at[3] + piece.look.meta.bounds.max[3])
  end
  for _, walker in ipairs(data.walkers) do
    for _, leg in ipairs(walker.legs) do
      top = math.max(top, leg.from[3] + walker.height, leg.to[3] + walker.height)
    end
  end
  return scene.ceiling and LEVELS or math.max(math.floor(8 * LEVELS / top), FEWEST_LEVELS)
end

---@param scene gmm.Scene
---@return gmm.SceneData
local function data_of(scene)
  local camera = scene.set.info.camera
  local data = {
    name = scene.name,
    title = scene.title or scene.name,
    size = scene.size,
    ceiling = scene.ceiling,
    building = scene.building,
    storey = scene.storey,
    camera = { right = camera.right, down = camera.down, rise = camera.rise },
    look_at = {
      scene.look_at[1],
      scene.look_at[2],
      scene.ceiling and scene.ceiling / 2 or 0.5 + relief.at(scene, table.unpack(scene.look_at)),
    },
    start = scene.start or scene.doors[1] and scene.doors[1].at or scene.look_at,
    looks = {},
    ground = ground_of(scene),
    pieces = json.array({}),
    obstacles = json.array(boxes.obstacles(scene)),
    floors = json.array(boxes.floors(scene.pieces)),
    walkers = json.array(walkers.of(scene)),
    doors = json.array({}),
    lights = lights_of(scene),
    climate = scene.climate,
    volume = scene.ceiling and volume_of(scene),
  }
  for name, look in pairs(scene.looks.used) do
    data.looks[name] = { frames = look.frames, fps = look.fps }
  end
  for _, walker in ipairs(scene.walkers) do
    for _, leg in ipairs(walker.lights and walker.legs or {}) do
      local look = data.looks[leg.look]
      look.lights = look.lights or carried.of_look(scene, scene.looks.used[leg.look])
    end
  end
  for i, piece in ipairs(scene.pieces) do
    data.pieces[i] = piece_of(scene, piece)
  end
  data.panes = not scene.ceiling and outdoor_panes(scene, data.pieces) or nil
  data.glazed, data.levels = is_glazed(data), levels_of(scene, data)
  for i, door in ipairs(scene.doors) do
    data.doors[i] = door_of(scene, door)
  end
  return data
end

--- The scene as plain data, for a renderer of your own.
---@param scene gmm.Scene
---@return gmm.SceneData
return function(scene)
  return (step.within(scene.origin, scene.derive, scene, "data", data_of))
end
