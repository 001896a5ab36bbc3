--- The options of each shape, by its name. Lengths are in tiles.

local PLACEMENT = require("ops.iso.options").placement
local option = require("engine.option")
local schema = require("engine.schema")

local options = {}

--- Without a default or a word on what happens instead, it must be given.
---@param help string
---@param usual? number|string
---@return gmm.Option
local function length(help, usual)
  local auto = type(usual) == "string" and usual or nil
  local details = { min = 0, max = 1e6, help = help, auto = auto, required = not usual }
  return option.number(not auto and tonumber(usual) or nil, details)
end

local LENGTH = length("")

--- One length for all, or a list of them.
---@param count integer|integer[]
---@param help string
---@param optional? boolean
---@return gmm.Option
local function lengths(count, help, optional)
  local list = option.list(nil, { of = LENGTH, count = count })
  return option.either(nil, { of = { LENGTH, list }, help = help, required = not optional })
end

local POINT, FLAT_POINT = option.vector(), option.list(nil, { of = option.number(), count = 2 })

---@param point gmm.Option
---@param fewest integer
---@param help string
---@param optional? boolean
---@return gmm.Option
local function points(point, fewest, help, optional)
  return option.list(nil, { of = point, count = { fewest }, help = help, required = not optional })
end

---@param help string
---@return gmm.Option
local function material(help)
  return option.any(nil, { type = "gmm.MaterialLike", help = help })
end

---@param default integer
---@param help string
---@return gmm.Option
local function count(default, help)
  return option.integer(default, { min = 0, max = 1000, help = help })
end

---@param name string
---@param parent gmm.Schema
---@param own table<string, gmm.Option>
---@return gmm.Schema
local function declare(name, parent, own)
  options[name] = parent:with(own, ("gmm.%sOptions"):format((name:gsub("^.", string.upper)))):lax()
  return options[name]
end

local ENDS, RADIUS, HEIGHT = material("of its ends"), length("from its axis"), length("from base to top")
local SIDES = option.integer(nil, { min = 3, max = 256, help = "how many it has", auto = "enough to look round" })
local RINGS = option.integer(nil, { min = 1, max = 256, help = "bands from base to top", auto = "3 to 6" })
local ALONG = "one number, { first, last }, or one for each point"

local EDGE = option.choice(nil, { choices = { "top", "bottom", "ends", "sides" }, noun = "edges" })

options.bevel = schema.new({
  width = length("how far it runs along each face of a square edge"),
  segments = option.integer(1, { min = 1, max = 16, help = "1 cuts a flat chamfer; more round it" }),
  edges = option.either(nil, {
    of = { EDGE, option.list(nil, { of = EDGE, count = { 1 } }) },
    help = 'those round the "top", the "bottom" or both "ends"; those between the "sides"; or a list',
    auto = "all",
  }),
  smooth = option.boolean(nil, { help = "shade it as a curve", auto = "past 1 segment" }),
  material = option.any(nil, { type = "gmm.MaterialLike", help = "without one, that of the faces beside it" }),
}, "gmm.BevelOptions")

local BEVEL = option.either(nil, {
  of = { LENGTH, option.record(nil, { of = options.bevel }) },
  help = "takes the edges off: a chamfer's width, or a table",
})

local SHAPE = declare("shape", PLACEMENT, {
  material = material("without one, the enclosing group's, or clay"),
  fit = option.boolean(false, "stretch a texture over each face, instead of repeating it"),
})

local ROUND = declare("round", SHAPE, {
  sides = SIDES,
  smooth = option.boolean(nil, { help = "shade it as a curve", auto = "past 5 sides, unless it is a rock" }),
  jitter = length("how far its corners stray", "none, unless it is a rock"),
  ends = ENDS,
})

local faces = {}
for _, face in ipairs({ "sides", "-x", "+x", "-y", "+y", "bottom", "top" }) do
  faces[face] = material("")
end

declare("box", SHAPE, {
  size = lengths(3, "one number, or { x, y, z }", true),
  from = option.vector(nil, "a corner, in place of size"),
  to = option.vector(nil, "the opposite one"),
  faces = option.record(nil, {
    of = schema.new(faces),
    type = "table<string, gmm.MaterialLike>",
    help = 'materials for "top", "bottom", "sides", "+x", "-x", "+y" and "-y"',
  }),
  bevel = BEVEL,
  solid = option.boolean(false, "it stops light in scenes"),
  glass = option.any(nil, { type = "gmm.Glass", help = "it tints light in scenes" }),
})
declare("beam", SHAPE, {
  from = option.vector(nil, { required = true, help = "the middle of one end" }),
  to = option.vector(nil, { required = true, help = "and of the other" }),
  size = lengths(2, "{ width, depth } of its section; the width lies level"),
  bevel = BEVEL,
})
declare("lathe", ROUND, { profile = points(FLAT_POINT, 2, "{ radius, z } of each point") })
declare("cylinder", ROUND, {
  radius = RADIUS,
  height = HEIGHT,
  top = length("the radius up there", "the same"),
  bevel = BEVEL,
})
declare("cone", ROUND, { radius = RADIUS, height = HEIGHT, bevel = BEVEL })
declare("disc", ROUND, { radius = RADIUS, thickness = length("its height", 0.02), bevel = BEVEL })
declare("dome", ROUND, { radius = RADIUS, height = length("from base to top", "its radius"), rings = RINGS })
declare("sphere", ROUND, { radius = RADIUS, height = length("from pole to pole", "twice its radius"), rings = RINGS })
declare("ring", ROUND, {
  radius = RADIUS,
  z = option.number(0, "the height of its middle"),
  thickness = length("from inside to outside", 0.04),
  height = length("from base to top", 0.05),
})
declare("tube", SHAPE, {
  path = points(POINT, 2, "the points that it runs through", true),
  from = option.vector(nil, "one end, in place of path"),
  to = option.vector(nil, "the other"),
  radius = lengths({ 2 }, ALONG),
  sides = SIDES,
  smooth = option.boolean(true, "shade it as a curve"),
  ends = ENDS,
})
declare("extrude", SHAPE, {
  outline = points(FLAT_POINT, 3, 'each point is { x, y } for the axis "z", { y, z } for "x" and { x, z } for "y"'),
  length = length("how far it is swept"),
  axis = option.choice("z", { choices = { "x", "y", "z" }, help = '"z" goes up from `at`; the others go both ways' }),
  ends = ENDS,
  bevel = BEVEL,
})
declare("polygon", SHAPE, { points = points(POINT, 3, "its corners"), thickness = length("it grows downward", "none") })
declare("pane", SHAPE, { size = lengths(2, "{ width, height }") })
declare("ribbon", SHAPE, {
  path = points(POINT, 2, "the points that it runs through"),
  width = lengths({ 2 }, ALONG),
  across = option.vector(nil, { help = "the direction of its width", auto = "level" }),
  smooth = option.boolean(false, "shade it as a curve"),
})
declare("leaf", SHAPE, {
  length = length("from stalk to tip"),
  width = length("at its widest", "half its length"),
  pitch = option.number(30, { unit = "degrees", help = "how steeply it rises" }),
  droop = option.number(0.3, "how far its tip sinks, as a share of its length"),
})
declare("triangles", SHAPE, {
  vertices = option.any(nil, { type = "gmm.Vec3[]", required = true, help = "at least three" }),
  faces = option.any(nil, { type = "integer[][]", required = true, help = "each one's vertices, by number; convex" }),
  normals = option.any(nil, { type = "gmm.Vec3[]", help = "one for each vertex" }),
  uvs = option.any(nil, { type = "number[][]", help = "one for each vertex; v runs up" }),
  smooth = option.boolean(nil, { help = "shade it as a curve", auto = "if it has normals" }),
  closed = option.boolean(false, "it is a solid, which can cut and be fused"),
})
local PLACE = option.either(nil, { of = { option.vector(), option.text() } })

options.blob = schema
  .new({
    joint = option.text(nil, "the joint that carries it, in whose space its points lie"),
    at = option.vector(nil, { help = "a ball's centre, or where a limb starts", auto = "the origin" }),
    to = option.either(nil, { of = PLACE.of, help = "where a limb ends: a point, or a joint's name" }),
    path = option.list(nil, {
      of = PLACE,
      count = { 2, 64 },
      help = "in place of those. It curves through points; a joint's name makes a bone that this joint carries",
    }),
    radius = lengths({ 2 }, ALONG),
    scale = option.either(nil, {
      of = {
        option.number(nil, { min = 0.01, max = 100 }),
        option.list(nil, { of = option.number(nil, { min = 0.01, max = 100 }), count = 3 }),
      },
      help = "stretches it about its first point",
    }),
    rotate = PLACEMENT.options.rotate,
    blend = length("how far it melts into the blobs before it", "the skin's"),
    material = material("without one, the skin's; or for one that carves, that of what it carves"),
    mode = option.choice("add", {
      choices = { "add", "carve", "paint" },
      help = "it joins the blobs before it, is scooped out of them, or only colours them",
    }),
    mirror = option.choice(nil, {
      choices = { "x", "y", "z" },
      help = 'adds its mirror image, with "left" and "right" changed over in the names of joints',
    }),
  }, "gmm.Blob")
  :lax()

declare("skin", PLACEMENT, {
  blobs = option.any(nil, { type = "gmm.Blob[]", required = true, help = "balls and limbs, in order" }),
  pose = option.any(nil, { type = "gmm.Pose", help = "of the figure whose joints carry them" }),
  blend = length("how far blobs melt into each other", 0.1),
  material = SHAPE.options.material,
  detail = option.number(nil, { min = 1e-4, max = 1e4, help = "the size of its facets", auto = "to suit its blobs" }),
  smooth = option.boolean(true, "shade it as a curve"),
})
declare("roof", SHAPE, {
  kind = option.choice(
    "gable",
    { choices = { "gable", "hip", "pyramid", "shed" }, noun = "roof kind", help = "its form" }
  ),
  size = lengths(2, "{ x, y } of the walls"),
  height = length("from the walls' top to the ridge"),
  overhang = length("past the walls", 0.3),
  thickness = length("of its slopes", 0.1),
  gable = material("of the wall under the roof; without it there is none"),
  edge = material("of the eaves"),
})
declare("vault", SHAPE, {
  length = length("along x"),
  radius = RADIUS,
  height = length("from base to top", "its radius"),
  thickness = length("makes it an open shell", "solid"),
  sides = option.integer(8, { min = 2, max = 256, help = "of its arch" }),
  ends = ENDS,
})
declare("stairs", SHAPE, {
  size = lengths(3, "{ x, y, z } of the whole flight"),
  steps = option.integer(nil, { min = 1, max = 1000, help = "how many", auto = "one for each 0.2 of height" }),
  tread = material("of their tops"),
})
declare("fence", SHAPE, {
  length = length("along x", 1),
  height = length("of its posts", 0.6),
  posts = count(2, "from end to end"),
  rails = count(2, "one above the other"),
  pickets = count(0, "on its +y side"),
  post = material("of the posts"),
})

return options
