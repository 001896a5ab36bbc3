--- The Scene class: putting things in a scene. Tile (i, j) covers i..i+1 and j..j+1, and a position given as (i, j)
--- is the middle of that tile.

local Looks = require("ops.scene.looks")
local OPTIONS = require("ops.scene.options")
local boxes = require("ops.scene.boxes")
local check = require("engine.check")
local climate = require("ops.light.custom.climate")
local kinds = require("ops.light.custom.kinds")
local overlay = require("engine.overlay")
local plan = require("ops.level.plan")
local random = require("engine.random")
local relief = require("ops.scene.relief")
local step = require("native.step")
local walkers = require("ops.scene.walkers")

local MAX_HEIGHT, MAX_WALKERS = 20, 1000
local TURNS = Looks.TURNS

---@alias gmm.Side "+x"|"-x"|"+y"|"-y"

---@class gmm.Piece
---@field name string as it was asked for
---@field look gmm.Look
---@field at number[] where the sprite's origin lies
---@field kind "object"|"decal"|"wall"|"hanging"
---@field side? gmm.Side
---@field cutaway boolean
---@field solid boolean
---@field overlap? boolean
---@field lights gmm.Light[]
---@field origin string
--- Internal:
---@field lift number over its support, its height, or else the ground
---@field support? gmm.Piece
---@field height? number
---@field ground number the height of the ground under it

---@class gmm.Door
---@field at number[] x, y
---@field to string a scene's name
---@field arrive? number[] x, y in that scene
---@field toward? gmm.Side
---@field origin string

---@class gmm.Scene
---@field name string
---@field title? string
---@field size integer[]
---@field ceiling? number
---@field building? string
---@field storey integer
---@field look_at number[]
---@field start? number[]
---@field set gmm.Set
---@field looks gmm.Looks
--- Internal:
---@field kinds table<string, table> of light
---@field climate? table<string, any>
---@field cut_sides table<gmm.Side, boolean>
---@field tiles table<integer, { look: gmm.Look, solid: boolean }> by x + y * width + 1; those alike are one table
---@field hilly boolean whether any ground has been raised
---@field heights table<integer, number> of each tile's middle, as tiles are numbered; nil is 0
---@field slopes table<integer, gmm.Slope>
---@field cliffs table<integer, string> the kinds that were named
---@field corners table<integer, string> terrains, by x + y * (width + 1)
---@field pieces gmm.Piece[]
---@field wall_at table<string, gmm.Piece>
---@field lights gmm.Light[]
---@field walkers gmm.Walker[]
---@field doors gmm.Door[]
---@field origin string
---@field derived table<string, any> what has been worked out since the last change
local Scene = { __name = "a scene" }
Scene.__index = Scene

--- An empty scene, to be filled with sprites of the set.
---@param set gmm.Set
---@param options gmm.SceneOptions
---@return gmm.Scene
function Scene.new(set, options)
  plan.camera_of(set)
  options = OPTIONS.scene:read(options)
  local size = options.size
  local self = setmetatable({
    name = "scene",
    title = options.title,
    size = size,
    ceiling = options.ceiling,
    building = options.building,
    storey = options.storey or 0,
    set = set,
    looks = Looks.new(set),
    kinds = kinds.settle(options.lights),
    climate = climate.settle(options.climate),
    cut_sides = {},
    tiles = {},
    hilly = false,
    heights = {},
    slopes = {},
    cliffs = {},
    corners = {},
    pieces = {},
    wall_at = {},
    lights = {},
    walkers = {},
    doors = {},
    origin = step.origin(),
    derived = {},
  }, Scene)
  for _, side in ipairs(options.cutaway) do
    self.cut_sides[side] = true
  end
  self.look_at = self:tile(options.look_at or { (size[1] - 1) / 2, (size[2] - 1) / 2 }, "look_at")
  self.start = options.start and self:tile(options.start, "start")
  return self
end

--- Internal: the middle of a tile, or of a footprint that starts on it, which must be in the scene.
---@param x any
---@param y any
---@param what string
---@param footprint? number[]
---@return number x
---@return number y
function Scene:middle(x, y, what, footprint)
  local width, depth = table.unpack(footprint or { 1, 1 })
  local middle_x, middle_y = check.number(x, "x") + width / 2, check.number(y, "y") + depth / 2
  if middle_x < 0 or middle_y < 0 or middle_x > self.size[1] or middle_y > self.size[2] then
    check.fail("%s at (%g, %g) is outside the scene, which is %dx%d tiles", what, x, y, self.size[1], self.size[2])
  end
  return middle_x, middle_y
end

--- Internal.
---@param pair number[] x, y
---@param what string
---@return number[] middle
function Scene:tile(pair, what)
  return { self:middle(pair[1], pair[2], what) }
end

--- Internal: the first and last tile of the ground that options name.
---@param options { from?: integer[], to?: integer[], cliff?: string }
---@return integer[] from
---@return integer[] to
function Scene:region(options)
  local from, to = options.from or { 0, 0 }, options.to or options.from or { self.size[1] - 1, self.size[2] - 1 }
  if options.cliff then
    check.member(self.set.info.cliffs or { default = true }, options.cliff, "kind of cliff")
  end
  self:tile(from, "the ground")
  self:tile(to, "the ground")
  return { math.min(from[1], to[1]), math.min(from[2], to[2]) }, { math.max(from[1], to[1]), math.max(from[2], to[2]) }
end

--- One of the choices, the same for a tile however the rest of the scene changes.
---@param choices string[]
---@param x string
---@param y string
---@return string
local function pick(choices, x, y)
  return choices[2] and random.pick(x .. "," .. y, choices) or choices[1]
end

--- Covers tiles, all of them by default. false makes a hole. A function is asked for each tile; nil leaves it.
--- With nil in place of the names, only the height and the kind of cliff change.
---@param what string|string[]|false|nil|fun(x: integer, y: integer): (string|string[]|false|nil), integer?
---@param options? gmm.GroundOptions
function Scene:ground(what, options)
  check.self(self, Scene)
  options = OPTIONS.ground:read(options)
  local from, to = self:region(options)
  local known, tiles, columns, raises = {}, {}, {}, options.height or options.cliff
  if what == nil and not raises then
    check.fail("the ground needs a sprite's name, a list, a function or false; nil needs a height or a cliff")
  elseif type(what) == "table" and what[1] == nil and next(what) then
    check.fail("the ground's options come second; to keep the tiles' sprites, write s:ground(nil, { ... })")
  end
  for x = from[1], to[1] do
    columns[x] = tostring(x) -- spelling a number costs more than the rest of a tile
  end
  for y = from[2], to[2] do
    local row = tostring(y)
    for x = from[1], to[1] do
      ---@type any, integer?
      local names, turn = what, nil
      if type(what) == "function" then
        names, turn = what(x, y)
      end
      local index = x + y * self.size[1] + 1
      if names then
        known[names] = known[names] or self.looks:choices(names)
        turn = turn and check.integer(turn, "turn") or options.turn
        local look = self.looks:find(pick(known[names], columns[x], row), turn % 4)
        tiles[look] = tiles[look]
          or { look = look, solid = options.solid == true or options.solid == nil and look.meta.solid == true }
        self.tiles[index] = tiles[look]
      elseif names == false then
        self.tiles[index], self.slopes[index] = nil, nil
      end
      if raises and (names ~= nil or what == nil) then
        relief.raise(self, x, y, options)
      end
    end
  end
  self.derived = {}
end

--- Makes tiles a ramp, from the height of the ground at one end to that at the other.
---@param options gmm.SlopeOptions
function Scene:ramp(options)
  check.self(self, Scene)
  relief.slope(self, "ramp", OPTIONS.slope:read(options), step.origin())
end

--- Makes tiles a flight of stairs, from the height of the ground at one end to that at the other.
---@param options gmm.SlopeOptions
function Scene:stairs(options)
  check.self(self, Scene)
  relief.slope(self, "stairs", OPTIONS.slope:read(options), step.origin())
end

--- The height of the ground in the middle of a tile. Fractions are allowed.
---@param x number
---@param y number
---@return number
function Scene:height(x, y)
  check.self(self, Scene)
  return relief.at(self, self:middle(x, y, "the place"))
end

---@param self gmm.Scene
---@param piece table
---@param lit? boolean
---@return gmm.Piece
local function add(self, piece, lit)
  piece.origin, piece.lift = step.origin(), piece.lift or 0
  relief.settle(self, piece)
  piece.lights = lit ~= false and kinds.of_sprite(self.kinds, piece.look.meta, piece.at) or {}
  table.insert(self.pieces, piece)
  self.derived = {}
  return piece
end

--- Puts a sprite down with its footprint starting at a tile. Fractions are allowed.
---@param names string|string[]
---@param x number
---@param y number
---@param options? gmm.PlaceOptions
---@return gmm.Piece
function Scene:place(names, x, y, options)
  check.self(self, Scene)
  options = OPTIONS.place:read(options)
  local choices = self.looks:choices(names)
  local name = choices[2] and pick(choices, tostring(x), tostring(y)) or choices[1]
  local look = options.face and self.looks:facing(name, TURNS[options.face]) or self.looks:find(name, options.turn % 4)
  local z, under = options.lift, options.on
  check.either(options, "on", "height")
  if under then
    if type(under) ~= "table" or type(under.look) ~= "table" then
      check.fail("on must be a piece that place returned")
    end
    local meta = under.look.meta
    z = z + (meta.points and meta.points.top or meta.bounds.max)[3]
  end
  x, y = self:middle(x, y, ('"%s"'):format(name), look.meta.footprint)
  return add(self, {
    name = name,
    look = look,
    at = { x, y },
    lift = z,
    support = under,
    height = options.height,
    kind = look.meta.bounds.max[3] < 0.06 and look.meta.bounds.min[3] > -0.06 and "decal" or "object",
    solid = options.solid,
    cutaway = options.cutaway == true or options.cutaway == nil and not self.ceiling and look.meta.ghost == true,
    overlap = options.overlap or under ~= nil,
  }, options.lit)
end

---@param x number
---@param y number
---@param side gmm.Side
---@return string
local function edge(x, y, side)
  return ("%d,%d%s"):format(math.floor(x), math.floor(y), side)
end

--- Internal: whether that side of the tile at a point is an outer wall that may be ghosted or hidden.
---@param at number[]
---@param side gmm.Side
---@return boolean
function Scene:is_cut_away(at, side)
  local axis = side:find("x") and 1 or 2
  local outer = math.floor(at[axis]) == (side:find("+", 1, true) and self.size[axis] - 1 or 0)
  return outer and self.cut_sides[side] == true
end

--- Puts a wall piece along one side of a tile. Its model stands along the +y side.
---@param name string
---@param x integer
---@param y integer
---@param side gmm.Side
---@param options? gmm.WallOptions
---@return gmm.Piece
function Scene:wall(name, x, y, side, options)
  check.self(self, Scene)
  local cutaway = OPTIONS.wall:read(options).cutaway
  local look = self.looks:find(name, check.member(TURNS, side, "side"))
  local at = { self:middle(x, y, ('"%s"'):format(name)) }
  if cutaway == nil then
    cutaway = self:is_cut_away(at, side)
  end
  local height = self.ceiling and 0 -- a room's walls all reach its ceiling
  local piece = add(self, { name = name, look = look, at = at, height = height, kind = "wall", side = side })
  piece.solid, piece.cutaway = true, cutaway
  self.wall_at[edge(at[1], at[2], side)] = piece
  return piece
end

--- Walls the whole scene in. others names what differs, by side and by tile along it; false leaves a gap.
---@param plain string
---@param others? table<gmm.Side, table<integer, string|false>>
function Scene:walls(plain, others)
  check.self(self, Scene)
  others = check.options(others, check.keys(TURNS))
  for _, side in ipairs({ "-x", "-y", "+x", "+y" }) do
    local along, across = table.unpack(side:find("x") and { 2, 1 } or { 1, 2 })
    local named = check.type(others[side] or {}, side, "table")
    for tile in pairs(named) do
      check.integer(tile, ("a tile along the %s wall"):format(side), 0, self.size[along] - 1)
    end
    for tile = 0, self.size[along] - 1 do
      local at = { [along] = tile, [across] = side:find("+", 1, true) and self.size[across] - 1 or 0 }
      if named[tile] ~= false then
        self:wall(named[tile] or plain, at[1], at[2], side)
      end
    end
  end
end

--- Hangs a sprite on the wall along one side of a tile, with its back against it.
---@param name string
---@param x number
---@param y number
---@param side gmm.Side
---@param options? gmm.HangOptions
---@return gmm.Piece
function Scene:hang(name, x, y, side, options)
  check.self(self, Scene)
  options = OPTIONS.hang:read(options)
  local turn = check.member(TURNS, side, "side")
  check.type(name, "a sprite's name", "string")
  local at = { self:middle(x, y, ('"%s"'):format(name)) }
  local wall = self.wall_at[edge(at[1], at[2], side)]
  if not wall then
    check.fail('there is no wall on the %s side of (%g, %g) to hang "%s" on', side, x, y, name)
  end
  -- A model that lies toward +y was made as walls are; any other faces +y, with its wall behind it.
  local unturned = self.looks:find(name, 0).meta.bounds
  local look = self.looks:find(name, unturned.min[2] > 0 and turn or (turn + 2) % 4)
  local face, axis = boxes.of_marks(wall, "solid") or boxes.body(wall), side:find("x") and 1 or 2
  local bounds = look.meta.bounds
  at[axis] = side:find("+", 1, true) and face.min[axis] - bounds.max[axis] or face.max[axis] - bounds.min[axis]
  local piece =
    { name = name, look = look, at = at, lift = options.lift, support = wall, kind = "hanging", side = side }
  piece.solid, piece.cutaway, piece.overlap = false, wall.cutaway, options.overlap
  return add(self, piece, options.lit)
end

--- A light with no sprite. A model's own lights come with it.
---@param kind string
---@param x number
---@param y number
---@param z number
---@param options? gmm.LightOptions
function Scene:light(kind, x, y, z, options)
  check.self(self, Scene)
  x, y = self:middle(x, y, "the light")
  local light = kinds.light(self.kinds, kind, { x, y, check.number(z, "z", 0, MAX_HEIGHT) }, options)
  if options and options.facing and not (options.cone or self.kinds[kind].cone) then
    check.fail('only a spot has a facing; give the light or its kind "%s" a cone', kind)
  end
  table.insert(self.lights, light)
  self.derived = {}
end

--- Someone who goes round the waypoints for ever.
---@param model string it has the actions "walk" and "idle"
---@param waypoints gmm.Waypoint[]
---@param options? gmm.WalkerOptions
function Scene:walker(model, waypoints, options)
  check.self(self, Scene)
  if #self.walkers == MAX_WALKERS then
    check.fail("a scene holds %d walkers at most", MAX_WALKERS)
  end
  table.insert(self.walkers, walkers.new(self, model, waypoints, options))
  self.derived = {}
end

--- A tile that leads to another scene: a doorway or a stair.
---@param x number
---@param y number
---@param to string
---@param options? gmm.DoorOptions
function Scene:door(x, y, to, options)
  check.self(self, Scene)
  options = OPTIONS.door:read(options)
  local arrive = options.arrive
  table.insert(self.doors, {
    at = { self:middle(x, y, "the door") },
    to = check.name(to, "the scene that the door leads to"),
    arrive = arrive and { arrive[1] + 0.5, arrive[2] + 0.5 },
    toward = options.toward,
    origin = step.origin(),
  })
  self.derived = {}
end

--- Internal: make's result, kept until the scene changes.
---@generic T
---@param key string
---@param make fun(scene: gmm.Scene): T
---@return T
function Scene:derive(key, make)
  self.derived[key] = self.derived[key] or make(self)
  return self.derived[key]
end

--- Internal: the scene as it now is, for pictures that are made later. It must not be changed.
---@return gmm.Scene
function Scene:frozen()
  self:data() -- pictures read nothing else that changes, and a change starts a new table of what is derived
  return setmetatable(overlay(self), Scene)
end

---@param self gmm.Scene
---@return gmm.Piece[]
local function settle(self)
  for _, piece in ipairs(self.hilly and self.pieces or {}) do
    relief.settle(self, piece)
  end
  return self.pieces
end

--- Internal: the pieces, on the ground as it now is.
---@return gmm.Piece[]
function Scene:settled()
  return self:derive("settled", settle)
end

--- Internal: the stamp that a look casts. Outdoors it lacks the glass, which tints and does not stop.
---@param look { meta: table<string, any> }
---@return gmm.Image
function Scene:stamp_of(look)
  return not self.ceiling and look.meta.opaque_stamp or look.meta.stamp
end

return Scene
