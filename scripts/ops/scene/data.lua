--- A scene as plain data, fit for JSON: all that a renderer needs beside the sprites. Positions are in tiles from
--- the scene's corner.

local boxes = require("ops.scene.boxes")
local carried = require("ops.scene.carried")
local cliffs = require("ops.scene.cliffs")
local door_of = require("ops.scene.doors")
local footing = require("ops.scene.footing")
local json = require("native.json")
local lights_of = require("ops.scene.lights")
local marks = require("ops.scene.marks")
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

local LEVELS, FEWEST_LEVELS = 32, 12 -- with 12 a byte holds all that a G-buffer does
local OVER_TILE = 0.75 -- how far a slope and its rocks may stand over the middle of their tile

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
  scene:settled()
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
    obstacles = json.array(footing.obstacles(scene)),
    floors = json.array(footing.all_floors(scene)),
    walkers = json.array(walkers.of(scene)),
    doors = json.array({}),
    lights = lights_of(scene),
    climate = scene.climate,
    volume = scene.ceiling and marks.volume(scene),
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
  data.panes = not scene.ceiling and marks.outdoor_panes(scene, data.pieces) or nil
  data.glazed, data.levels = marks.is_glazed(data), levels_of(scene, data)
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
