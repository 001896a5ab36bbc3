--- The primitives. Each stands on `at`: that is the centre of its base, and what it turns and scales about.

local check = require("engine.check")
local vector = require("ops.iso.vector")

---@class gmm.Builder
local Builder = require("ops.iso.builder").Builder

---@class gmm.ShapeOptions: gmm.Placement
---@field material? gmm.MaterialLike
---@field fit? boolean stretch a texture over each face, instead of repeating it
---@field [string] any

---@class gmm.iso.shapes
local shapes = {}

--- Makes a method of `m` from a function that draws at options.at, unturned.
---@param names string[] its own options
---@param draw fun(m: gmm.Builder, options: table, at: gmm.Vec3)
---@return fun(m: gmm.Builder, options: gmm.ShapeOptions)
function shapes.define(names, draw)
  table.move({ "at", "rotate", "scale", "material", "fit" }, 1, 5, #names + 1, names)
  return function(m, options)
    if getmetatable(m) ~= Builder then
      check.fail("call a shape with a colon, as in m:box({ ... })")
    end
    options = check.options(options, names)
    local at = options.at and vector.check(options.at, "at") or vector.ZERO
    if not (options.rotate or options.scale) then
      draw(m, options, at)
      return
    end
    local transform = vector.transform(options)
    transform[4] = vector.sub(at, vector.apply(transform, at, 0))
    m:transformed(transform, function()
      draw(m, options, at)
    end)
  end
end

--- A length among the options.
---@param options table
---@param name string
---@param default? number
---@return number
function shapes.length(options, name, default)
  return check.number(options[name] or default, name, 0, 1e6)
end

--- The first `count` lengths of options.size, which may be one number for all.
---@param options table
---@param count integer
---@return number, number, number
function shapes.size(options, count)
  local size = options.size
  size = type(size) == "table" and check.list(size, "size", count, count) or { size, size, size }
  return check.number(size[1], "size", 0, 1e6),
    check.number(size[2], "size", 0, 1e6),
    count > 2 and check.number(size[3], "size", 0, 1e6) or 0
end

local length = shapes.length

---@param points gmm.Vec3[]
---@param at gmm.Vec3
---@param name string
---@return gmm.Vec3[]
local function shifted(points, at, name)
  if at == vector.ZERO then
    return points
  end
  local moved = {}
  for i, point in ipairs(check.list(points, name)) do
    moved[i] = vector.add(vector.check(point, "a point"), at)
  end
  return moved
end

local FACES = { "-x", "+x", "-y", "+y", "bottom", "top" }
local FACE_NAMES = { "sides", table.unpack(FACES) }

--- size = { x, y, z }, or the corners from and to. faces gives materials to "top", "bottom", "sides", "+x", "-x", "+y"
--- and "-y". solid = true and glass = "clear" also mark it for scene lighting.
Builder.box = shapes.define({ "size", "from", "to", "faces", "solid", "glass" }, function(m, o, at)
  check.either(o, "size", "from", "to")
  check.optional(o, "boolean", "solid")
  local from, to
  if o.from or o.to then
    from, to = vector.add(vector.check(o.from, "from"), at), vector.add(vector.check(o.to, "to"), at)
  else
    local x, y, z = shapes.size(o, 3)
    from, to = { at[1] - x / 2, at[2] - y / 2, at[3] }, { at[1] + x / 2, at[2] + y / 2, at[3] + z }
  end
  if o.faces then
    local faces, numbers = check.options(o.faces, FACE_NAMES), {}
    for i, face in ipairs(FACES) do
      numbers[i] = m:material(faces[face] or i <= 4 and faces.sides or o.material)
    end
    m.mesh:box(o, numbers[1], from, to, table.unpack(numbers))
  else
    m.mesh:box(o, m:material(o.material), from, to)
  end
  if o.solid or o.glass then
    m:mark({ from = from, to = to, glass = o.glass })
  end
end)

--- A tilted box from one point to another. size = { width, depth } of its section; the width lies level.
Builder.beam = shapes.define({ "from", "to", "size" }, function(m, o, at)
  local from, width, depth = vector.check(o.from, "from"), shapes.size(o, 2)
  local along = vector.sub(vector.check(o.to, "to"), from)
  local z = vector.unit(along)
  local x = vector.across(z)
  m:transformed({ x, vector.cross(z, x), z, vector.add(from, at) }, function()
    local far = { width / 2, depth / 2, vector.length(along) }
    m.mesh:box(o, m:material(o.material), { -width / 2, -depth / 2, 0 }, far)
  end)
end)

--- Enough sides that a circle looks round at sprite sizes.
---@param radius number
---@return integer
local function sides_for(radius)
  return radius < 0.06 and 6 or radius < 0.14 and 8 or radius < 0.4 and 12 or radius < 1 and 16 or 24
end

--- Defines a shape that is a profile turned about z. All take sides, smooth, jitter, and a material for their ends.
---@param names string[]
---@param profile_of fun(options: table): number[][], number the profile and its widest radius
---@param rough? boolean faceted and jittered by default
---@return fun(m: gmm.Builder, options: gmm.ShapeOptions)
local function turned(names, profile_of, rough)
  table.move({ "sides", "smooth", "jitter", "ends" }, 1, 4, #names + 1, names)
  return shapes.define(names, function(m, o)
    local profile, radius = profile_of(o)
    local sides, jitter = o.sides or rough and 7 or sides_for(radius), o.jitter or rough and radius * 0.18 or 0
    local material = m:material(o.material)
    local seed = jitter ~= 0 and m.random:int(0, 1 << 28) or 0
    local smooth = not rough and check.integer(sides, "sides") > 5
    m.mesh:lathe(o, material, o.ends and m:material(o.ends) or material, profile, sides, smooth, jitter, seed)
  end)
end

--- An ellipse's profile from a latitude up to the pole.
---@param o table
---@param height number
---@param from number degrees
---@param rings integer
---@return number[][]
---@return number
local function rounded(o, height, from, rings)
  local radius, profile, base = length(o, "radius"), {}, vector.sincos(from)
  rings = check.integer(o.rings or rings, "rings", 1, 256)
  for i = 0, rings do
    local sine, cosine = vector.sincos(from + (90 - from) * i / rings)
    profile[i + 1] = { radius * math.abs(cosine), height * (sine - base) / (1 - base) }
  end
  return profile, radius
end

--- profile = { { radius, z }, ... }. Its ends are capped unless it closes.
Builder.lathe = turned({ "profile" }, function(o)
  local widest = 0
  for _, point in ipairs(check.list(o.profile, "profile", 2)) do
    widest = math.max(widest, check.number(check.list(point, "a point", 2, 2)[1], "a radius"))
  end
  return o.profile, widest
end)

--- radius and height; top is the radius up there, if it differs.
Builder.cylinder = turned({ "radius", "height", "top" }, function(o)
  local radius = length(o, "radius")
  return { { radius, 0 }, { length(o, "top", radius), length(o, "height") } }, radius
end)

--- radius and height.
Builder.cone = turned({ "radius", "height" }, function(o)
  return { { length(o, "radius"), 0 }, { 0, length(o, "height") } }, o.radius
end)

--- A thin cylinder: radius, and a thickness of 0.02 by default.
Builder.disc = turned({ "radius", "thickness" }, function(o)
  return { { length(o, "radius"), 0 }, { o.radius, length(o, "thickness", 0.02) } }, o.radius
end)

--- Half a ball: radius, and height if it differs.
Builder.dome = turned({ "radius", "height", "rings" }, function(o)
  return rounded(o, length(o, "height", length(o, "radius")), 0, 3)
end)

--- A ball whose centre, unlike other shapes, is `at`: radius, and height if it is not twice that.
Builder.sphere = turned({ "radius", "height", "rings" }, function(o)
  local height = length(o, "height", 2 * length(o, "radius"))
  local profile, radius = rounded(o, height, -90, o.radius < 0.14 and 4 or 6)
  for _, point in ipairs(profile) do
    point[2] = point[2] - height / 2
  end
  return profile, radius
end)

--- A faceted boulder, different at each call: radius and height.
Builder.rock = turned({ "radius", "height", "rings" }, function(o)
  return rounded(o, length(o, "height", length(o, "radius")), -30, 4)
end, true)

--- A hoop round the z axis, centred on the height z: radius, thickness (0.04) and height (0.05).
Builder.ring = turned({ "radius", "z", "thickness", "height" }, function(o)
  local radius, z = length(o, "radius"), check.number(o.z or 0, "z")
  local out, up = length(o, "thickness", 0.04) / 2, length(o, "height", 0.05) / 2
  local inner, outer = math.max(radius - out, 0), radius + out
  return { { inner, z - up }, { outer, z - up }, { outer, z + up }, { inner, z + up }, { inner, z - up } }, radius
end)

--- One value for each point of a path, from one number, { first, last }, or all of them.
---@param value number|number[]
---@param count integer
---@param name string
---@return number[]
local function along_path(value, count, name)
  local given = type(value) == "table" and value or { value, value }
  if #given == count or #given > 2 then
    return check.list(given, name, count, count)
  end
  local first, last, values = check.number(given[1], name, 0, 1e6), check.number(given[2], name, 0, 1e6), {}
  for i = 1, count do
    values[i] = first + (last - first) * (i - 1) / (count - 1)
  end
  return values
end

--- A round bar along path, or from one point to another. radius is one number, { first, last }, or one for each point.
Builder.tube = shapes.define({ "path", "from", "to", "radius", "sides", "smooth", "ends" }, function(m, o, at)
  check.either(o, "path", "from", "to")
  local path = check.list(o.path or { vector.check(o.from, "from"), vector.check(o.to, "to") }, "path", 2)
  local radii, material = along_path(o.radius, #path, "radius"), m:material(o.material)
  local sides = o.sides or sides_for(check.number(radii[1], "radius"))
  m.mesh:tube(o, material, o.ends and m:material(o.ends) or material, shifted(path, at, "path"), radii, sides)
end)

--- Where an outline's two coordinates and its depth go, for each axis that it can be swept along.
local PLANES = { x = { 2, 3, 1 }, y = { 1, 3, 2 }, z = { 1, 2, 3 } }

--- Sweeps a flat outline by length along an axis: up from `at` for "z" (the default; points are { x, y }), and evenly
--- to both sides for "x" ({ y, z }) and "y" ({ x, z }). ends is the material of the two outlines.
Builder.extrude = shapes.define({ "outline", "length", "axis", "ends" }, function(m, o, at)
  local u, v, w = table.unpack(check.member(PLANES, o.axis or "z", "axis"))
  local sweep, points, material = { 0, 0, 0 }, {}, m:material(o.material)
  sweep[w] = length(o, "length")
  for i, point in ipairs(check.list(o.outline, "outline", 3)) do
    points[i] = vector.add(at, sweep, w == 3 and 0 or -0.5)
    points[i][u] = points[i][u] + check.number(check.list(point, "a point", 2, 2)[1], "a coordinate")
    points[i][v] = points[i][v] + check.number(point[2], "a coordinate")
  end
  m.mesh:prism(o, material, o.ends and m:material(o.ends) or material, points, sweep)
end)

--- A flat polygon through points. With a thickness it is a slab, which grows downward.
Builder.polygon = shapes.define({ "points", "thickness" }, function(m, o, at)
  local points, material = shifted(check.list(o.points, "points", 3), at, "points"), m:material(o.material)
  if not o.thickness then
    m.mesh:polygon(o, material, points)
    return
  end
  m.mesh:prism(o, material, material, points, { 0, 0, -length(o, "thickness") })
end)

--- An upright sheet with no thickness, facing +y: size = { width, height }.
Builder.pane = shapes.define({ "size" }, function(m, o, at)
  local width, height = shapes.size(o, 2)
  local x, corners = width / 2, {}
  for i, corner in ipairs({ { -x, 0, 0 }, { -x, 0, height }, { x, 0, height }, { x, 0, 0 } }) do
    corners[i] = vector.add(corner, at)
  end
  m.mesh:polygon(o, m:material(o.material), corners)
end)

--- Lays a picture's width along a path, for the two vertices at each of its points.
---@param path gmm.Vec3[]
---@return number[][]
local function strip_uvs(path)
  local reached, uvs = { 0 }, {}
  for i = 2, #path do
    reached[i] = reached[i - 1] + vector.length(vector.sub(path[i], path[i - 1]))
  end
  for i, distance in ipairs(reached) do
    local u = distance > 0 and distance / reached[#path] or 0
    uvs[2 * i - 1], uvs[2 * i] = { u, 1 }, { u, 0 }
  end
  return uvs
end

--- A strip along path, lying level across it unless `across` gives that direction. width is as a tube's radius.
Builder.ribbon = shapes.define({ "path", "width", "across", "smooth" }, function(m, o, at)
  local path = shifted(check.list(o.path, "path", 2), at, "path")
  local widths, vertices, faces = along_path(o.width, #path, "width"), {}, {}
  local across = o.across and vector.unit(vector.check(o.across, "across"))
    or vector.across(vector.sub(vector.check(path[#path], "a point"), vector.check(path[1], "a point")))
  for i, point in ipairs(path) do
    local half = check.number(widths[i], "width") / 2
    vertices[2 * i - 1] = vector.add(vector.check(point, "a point"), across, -half)
    vertices[2 * i] = vector.add(point, across, half)
    table.move({ 2 * i - 3, 2 * i - 1, 2 * i, 2 * i - 3, 2 * i, 2 * i - 2 }, 1, i > 1 and 6 or 0, #faces + 1, faces)
  end
  local style = { smooth = o.smooth, uvs = o.fit and strip_uvs(path) or nil }
  m.mesh:indexed(style, m:material(o.material), vertices, faces)
end)

--- A leaf that grows from `at` toward +x: length, width, pitch (degrees up, 30) and droop (how far its tip sinks, as a
--- share of its length, 0.3). Aim it with rotate.
Builder.leaf = shapes.define({ "length", "width", "pitch", "droop" }, function(m, o, at)
  local reach, droop = length(o, "length"), check.number(o.droop or 0.3, "droop")
  local width, sine, cosine = length(o, "width", reach / 2), vector.sincos(check.number(o.pitch or 30, "pitch"))
  local path = {}
  for i, t in ipairs({ 0, 0.35, 0.7, 1 }) do
    path[i] = { reach * cosine * t, 0, reach * (sine * t - droop * t * t) }
  end
  local widths = { width * 0.25, width, width * 0.85, 0 }
  local across = { 0, 1, 0 }
  m:ribbon({ at = at, path = path, width = widths, across = across, smooth = true, material = o.material, fit = o.fit })
end)

--- Raw triangles: vertices, and faces as lists of vertex numbers (convex, any number of corners). Optional normals and
--- uvs go with the vertices; smooth averages the normals; closed = true lets subtract treat it as a solid.
Builder.triangles = shapes.define({ "vertices", "faces", "normals", "uvs", "smooth", "closed" }, function(m, o, at)
  if o.fit then
    check.fail("triangles have no faces to fit a texture to; give uvs")
  end
  local indices = {}
  for _, face in ipairs(check.list(o.faces, "faces", 1)) do
    for i = 3, #check.list(face, "a face", 3) do
      table.move({ face[1], face[i - 1], face[i] }, 1, 3, #indices + 1, indices)
    end
  end
  m.mesh:indexed(o, m:material(o.material), shifted(o.vertices, at, "vertices"), indices)
end)

return shapes
