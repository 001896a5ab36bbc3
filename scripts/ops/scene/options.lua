--- The options of scenes, of what is put in them, and of the camera that sees them.

local LIGHT = require("ops.light.custom.options")
local check = require("engine.check")
local option = require("engine.option")
local relief = require("ops.scene.relief")
local schema = require("engine.schema")

local options = {}

---@param help string
---@param auto? string
---@param kind? fun(): gmm.Option of its two numbers
---@return gmm.Option
local function tile(help, auto, kind)
  return option.list(nil, { of = (kind or option.number)(), count = 2, help = help, auto = auto })
end

---@param help? string
---@param auto? string
---@return gmm.Option
local function side(help, auto)
  return option.choice(nil, { choices = { "+x", "+y", "-x", "-y" }, noun = "side", help = help, auto = auto })
end

options.map = schema.new({
  ceiling = option.number(nil, { min = 0.5, max = 7.5, unit = "tiles", help = "its height; with one it is a room" }),
  cutaway = option.list({ "+x", "+y" }, { of = side(), help = "the outer walls that may be ghosted or hidden" }),
  look_at = tile("the tile in the middle of renders", "the scene's middle"),
  start = tile("the tile at which a visitor starts", "the first door"),
  title = option.name(nil, { help = "for pages", auto = "its name" }),
  building = option.name(nil, "scenes of one building are its storeys"),
  storey = option.integer(nil, { help = "its floor in that building", auto = "0" }),
  lights = option.map(nil, { of = option.sparse(LIGHT.kind), help = "its own kinds of light, by name" }),
  climate = option.sparse(LIGHT.climate, "its own day and weathers"),
}, "gmm.MapOptions")

options.scene = options.map:with({
  size = option.list(nil, {
    of = option.integer(nil, { min = 1, max = 1024 }),
    count = 2,
    required = true,
    unit = "tiles",
    help = "along x and y",
  }),
}, "gmm.SceneOptions")

options.region = schema.new({
  from = tile("the tile at one corner", "the whole scene", option.integer),
  to = tile("the one at the opposite corner, which is included", "the same", option.integer),
}, "gmm.RegionOptions")

local TURN = option.integer(0, "quarter turns, from +x toward +y")

local CLIFF = option.name(nil, { help = "the kind of cliff round the tiles", auto = "the one that they have" })

options.terrain = options.region:with({
  height = option.any(nil, {
    type = "number|fun(x: integer, y: integer): number?",
    check = function(value)
      return type(value) == "function" and value or check.number(value, "height", 0, relief.HIGHEST)
    end,
    help = "of the ground, from 0 to 16 tiles; a function is asked for each tile",
    auto = "the one that it has",
  }),
  cliff = CLIFF,
}, "gmm.TerrainRegionOptions")

options.slope = schema.new({
  from = option.list(nil, { of = option.integer(), count = 2, required = true, help = "the tile at one corner" }),
  to = options.region.options.to,
  toward = side("the way up", "where the ground is higher"),
  cliff = CLIFF,
}, "gmm.SlopeOptions")

options.ground = options.terrain:with({
  turn = TURN,
  solid = option.boolean(nil, { help = "whether it stops walkers", auto = "as its terrain does" }),
}, "gmm.GroundOptions")

options.hang = schema.new({
  lift = option.number(0, { min = -2, max = 6, unit = "tiles", help = "how far it is raised" }),
  overlap = option.boolean(false, "it is meant to reach into other pieces"),
  lit = option.boolean(true, "false puts its lights out"),
}, "gmm.HangOptions")

options.place = options.hang:with({
  turn = TURN,
  face = side("in place of turn, the way that its front faces"),
  on = option.any(nil, { type = "gmm.Piece", help = 'it stands on that piece\'s point "top", or else on its highest' }),
  height = option.number(nil, { min = 0, max = 20, unit = "tiles", help = "it stands at this", auto = "the ground's" }),
  solid = option.boolean(true, "whether it stops walkers"),
  cutaway = option.boolean(nil, { help = "whether it may be ghosted", auto = "outdoors, if its model has `ghost`" }),
}, "gmm.PlaceOptions")

options.wall = schema.new({
  cutaway = option.boolean(nil, { help = "whether it may be ghosted or hidden", auto = "as the scene's side is" }),
}, "gmm.WallOptions")

options.walker = schema.new({
  speed = option.number(1.2, { min = 0.01, max = 100, unit = "tiles a second", help = "how fast it walks" }),
  phase = option.number(0, { unit = "seconds", help = "how far into its round it starts" }),
  lit = option.boolean(true, "false puts its lights out"),
}, "gmm.WalkerOptions")

options.waypoint = schema.new({
  action = option.text(nil, { help = "what is done there", auto = "idle" }),
  wait = option.number(nil, { min = 0, max = 1e6, unit = "seconds", help = "for how long", auto = "3 for an action" }),
  face = side("the way to face meanwhile"),
  height = option.number(
    nil,
    { min = 0, max = 20, unit = "tiles", help = "chooses between a floor and what is under it" }
  ),
}, "gmm.Waypoint", "{ x, y }, with any of these.")

options.door = schema.new({
  arrive = tile("the tile in that scene", "its door back to this one"),
  toward = side("the way that one walks to go through", "to the doorway, stairs or building beside it"),
}, "gmm.DoorOptions")

options.shot = schema.new({
  width = option.integer(nil, { min = 1, max = 4096, help = "in pixels", auto = "640, or what a room needs" }),
  height = option.integer(nil, { min = 1, max = 4096, help = "in pixels", auto = "360, or what a room needs" }),
  look_at = tile("the tile in the middle", "the scene's"),
  seconds = option.number(0, { min = 0, max = 1e6, help = "how long walkers, animations, flames and clouds have run" }),
  cutaway = option.choice("ghost", { choices = { "ghost", "hide", "off" }, help = "what becomes of walls in the way" }),
  hide = option.list(nil, { of = option.text(), help = "the roles to leave out" }),
}, "gmm.ShotOptions")

for _, declared in pairs(options) do
  declared:lax()
end

return options
