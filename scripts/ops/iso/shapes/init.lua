--- The primitives. Each stands on `at`: that is the centre of its base, and what it turns and scales about.

local OPTIONS = require("ops.iso.shapes.options")
local check = require("engine.check")
local vector = require("ops.iso.vector")

---@class gmm.Builder
local Builder = require("ops.iso.builder").Builder

---@class gmm.iso.shapes
local shapes = {}

--- A bevel as the mesh takes it.
---@param m gmm.Builder
---@param given number|gmm.BevelOptionsRead
---@return table
local function bevel_of(m, given)
  local bevel = type(given) == "table" and given or OPTIONS.bevel:read({ width = given })
  local edges, chosen = bevel.edges or { "ends", "sides" }, {}
  for _, edge in ipairs(type(edges) == "table" and edges or { edges }) do
    chosen[edge] = true
  end
  return {
    width = bevel.width,
    segments = bevel.segments,
    smooth = bevel.smooth or bevel.smooth == nil and bevel.segments > 1,
    bottom = chosen.bottom or chosen.ends,
    top = chosen.top or chosen.ends,
    sides = chosen.sides,
    material = bevel.material and m:material(bevel.material),
  }
end

--- Makes a method of `m` from a function that draws at options.at, unturned.
---@param declared gmm.Schema
---@param draw fun(m: gmm.Builder, options: table, at: gmm.Vec3)
---@return fun(m: gmm.Builder, options: gmm.ShapeOptions)
function shapes.define(declared, draw)
  return function(m, options)
    if getmetatable(m) ~= Builder then
      check.fail("call a shape with a colon, as in m:box({ ... })")
    end
    options = declared:read(options)
    options.bevel = options.bevel and bevel_of(m, options.bevel)
    local at = options.at or vector.ZERO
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

--- The lengths of a size, which may be one number for all.
---@param size number|number[]
---@return number, number, number
function shapes.size(size)
  if type(size) == "table" then
    return size[1], size[2], size[3]
  end
  return size, size, size
end

---@param points gmm.Vec3[]
---@param at gmm.Vec3
---@return gmm.Vec3[]
local function shifted(points, at)
  if at == vector.ZERO then
    return points
  end
  local moved = {}
  for i = 1, #check.list(points, "vertices") do -- only those come unchecked, as there may be millions
    moved[i] = vector.add(vector.check(points[i], "a point"), at)
  end
  return moved
end

local FACES = { "-x", "+x", "-y", "+y", "bottom", "top" }

--- A box, by its size or its corners.
---@type fun(m: gmm.Builder, options: gmm.BoxOptions)
Builder.box = shapes.define(OPTIONS.box, function(m, o, at)
  check.either(o, "size", "from", "to")
  local from, to
  if o.from or o.to then
    from, to = vector.add(vector.check(o.from, "from"), at), vector.add(vector.check(o.to, "to"), at)
  else
    local x, y, z = shapes.size(o.size or check.fail("a box needs a size, or from and to"))
    from, to = { at[1] - x / 2, at[2] - y / 2, at[3] }, { at[1] + x / 2, at[2] + y / 2, at[3] + z }
  end
  if o.faces then
    local faces, numbers = o.faces, {}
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

--- A tilted box from one point to another.
---@type fun(m: gmm.Builder, options: gmm.BeamOptions)
Builder.beam = shapes.define(OPTIONS.beam, function(m, o, at)
  local from, width, depth = o.from, shapes.size(o.size)
  local along = vector.sub(o.to, from)
  local z = vector.unit(along)
  local x = vector.across(z)
  m:transformed({ x, vector.cross(z, x), z, vector.add(from, at) }, function()
    local far = { width / 2, depth / 2, vector.length(along) }
    m.mesh:box(o, m:material(o.material), { -width / 2, -depth / 2, 0 }, far)
  end)
end)

--- Enough sides that a circle looks round at small sprite sizes, times the model's roundness.
---@param m gmm.Builder
---@param radius number
---@return integer
local function sides_for(m, radius)
  return m.roundness * (radius < 0.06 and 6 or radius < 0.14 and 8 or radius < 0.4 and 12 or radius < 1 and 16 or 24)
end

--- Defines a shape that is a profile turned about z.
---@param declared gmm.Schema
---@param profile_of fun(options: table, roundness: integer): number[][], number the profile and its widest radius
---@param rough? boolean faceted and jittered by default
---@return fun(m: gmm.Builder, options: gmm.ShapeOptions)
local function turned(declared, profile_of, rough)
  return shapes.define(declared, function(m, o)
    local profile, radius = profile_of(o, m.roundness)
    local sides, jitter = o.sides or rough and 7 or sides_for(m, radius), o.jitter or rough and radius * 0.18 or 0
    local material = m:material(o.material)
    if o.bevel and not (o.bevel.top or o.bevel.bottom) then
      check.fail("a round shape has edges to bevel only at its top and bottom")
    end
    local seed = jitter ~= 0 and m.random:int(0, 1 << 28) or 0
    o.smooth = o.smooth or o.smooth == nil and not rough and sides > 5
    m.mesh:lathe(o, material, o.ends and m:material(o.ends) or material, profile, sides, jitter, seed)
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
  local radius, profile, base = o.radius, {}, vector.sincos(from)
  rings = o.rings or rings
  for i = 0, rings do
    local sine, cosine = vector.sincos(from + (90 - from) * i / rings)
    profile[i + 1] = { radius * math.abs(cosine), height * (sine - base) / (1 - base) }
  end
  return profile, radius
end

--- A profile turned about z. Its ends are capped unless it closes.
---@type fun(m: gmm.Builder, options: gmm.LatheOptions)
Builder.lathe = turned(OPTIONS.lathe, function(o)
  local widest = 0
  for _, point in ipairs(o.profile) do
    widest = math.max(widest, point[1])
  end
  return o.profile, widest
end)

--- An upright cylinder, which may taper.
---@type fun(m: gmm.Builder, options: gmm.CylinderOptions)
Builder.cylinder = turned(OPTIONS.cylinder, function(o)
  return { { o.radius, 0 }, { o.top or o.radius, o.height } }, o.radius
end)

--- An upright cone.
---@type fun(m: gmm.Builder, options: gmm.ConeOptions)
Builder.cone = turned(OPTIONS.cone, function(o)
  return { { o.radius, 0 }, { 0, o.height } }, o.radius
end)

--- A thin cylinder.
---@type fun(m: gmm.Builder, options: gmm.DiscOptions)
Builder.disc = turned(OPTIONS.disc, function(o)
  return { { o.radius, 0 }, { o.radius, o.thickness } }, o.radius
end)

--- Half a ball.
---@type fun(m: gmm.Builder, options: gmm.DomeOptions)
Builder.dome = turned(OPTIONS.dome, function(o, roundness)
  return rounded(o, o.height or o.radius, 0, 3 * roundness)
end)

--- A ball whose centre, unlike other shapes, is `at`.
---@type fun(m: gmm.Builder, options: gmm.SphereOptions)
Builder.sphere = turned(OPTIONS.sphere, function(o, roundness)
  local height = o.height or (2 * o.radius)
  local profile, radius = rounded(o, height, -90, (o.radius < 0.14 and 4 or 6) * roundness)
  for _, point in ipairs(profile) do
    point[2] = point[2] - height / 2
  end
  return profile, radius
end)

--- A faceted boulder, different at each call.
---@type fun(m: gmm.Builder, options: gmm.DomeOptions)
Builder.rock = turned(OPTIONS.dome, function(o)
  return rounded(o, o.height or o.radius, -30, 4)
end, true)

--- A hoop round the z axis.
---@type fun(m: gmm.Builder, options: gmm.RingOptions)
Builder.ring = turned(OPTIONS.ring, function(o)
  local radius, z = o.radius, o.z
  local out, up = o.thickness / 2, o.height / 2
  local inner, outer = math.max(radius - out, 0), radius + out
  return { { inner, z - up }, { outer, z - up }, { outer, z + up }, { inner, z + up }, { inner, z - up } }, radius
end)

--- One value for each point of a path, from one number, { first, last }, or all of them.
---@param value number|number[]
---@param count integer
---@param name string
---@return number[]
function shapes.along_path(value, count, name)
  local given = type(value) == "table" and value or { value, value }
  if #given == count or #given > 2 then
    return check.list(given, name, count, count)
  end
  local first, last, values = given[1], given[2], {}
  for i = 1, count do
    values[i] = first + (last - first) * (i - 1) / (count - 1)
  end
  return values
end

--- A round bar along path, or from one point to another.
---@type fun(m: gmm.Builder, options: gmm.TubeOptions)
Builder.tube = shapes.define(OPTIONS.tube, function(m, o, at)
  check.either(o, "path", "from", "to")
  local path = o.path or { vector.check(o.from, "from"), vector.check(o.to, "to") }
  local radii, material = shapes.along_path(o.radius, #path, "radius"), m:material(o.material)
  local sides = o.sides or sides_for(m, radii[1])
  m.mesh:tube(o, material, o.ends and m:material(o.ends) or material, shifted(path, at), radii, sides)
end)

--- Where an outline's two coordinates and its depth go, for each axis that it can be swept along.
local PLANES = { x = { 2, 3, 1 }, y = { 1, 3, 2 }, z = { 1, 2, 3 } }

--- Sweeps a flat outline, concave or not, along an axis.
---@type fun(m: gmm.Builder, options: gmm.ExtrudeOptions)
Builder.extrude = shapes.define(OPTIONS.extrude, function(m, o, at)
  local u, v, w = table.unpack(PLANES[o.axis])
  local sweep, points, material = { 0, 0, 0 }, {}, m:material(o.material)
  sweep[w] = o.length
  for i, point in ipairs(o.outline) do
    points[i] = vector.add(at, sweep, w == 3 and 0 or -0.5)
    points[i][u], points[i][v] = points[i][u] + point[1], points[i][v] + point[2]
  end
  m.mesh:prism(o, material, o.ends and m:material(o.ends) or material, points, sweep)
end)

--- A flat polygon through points. With a thickness it is a slab, which grows downward.
---@type fun(m: gmm.Builder, options: gmm.PolygonOptions)
Builder.polygon = shapes.define(OPTIONS.polygon, function(m, o, at)
  local points, material = shifted(o.points, at), m:material(o.material)
  if not o.thickness then
    m.mesh:polygon(o, material, points)
    return
  end
  m.mesh:prism(o, material, material, points, { 0, 0, -o.thickness })
end)

--- An upright sheet with no thickness, facing +y.
---@type fun(m: gmm.Builder, options: gmm.PaneOptions)
Builder.pane = shapes.define(OPTIONS.pane, function(m, o, at)
  local width, height = shapes.size(o.size)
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

---@param m gmm.Builder
---@param o table
---@param at gmm.Vec3
local function ribbon(m, o, at)
  local path = shifted(o.path, at)
  local widths, vertices, faces = shapes.along_path(o.width, #path, "width"), {}, {}
  local across = o.across and vector.unit(o.across) or vector.across(vector.sub(path[#path], path[1]))
  for i, point in ipairs(path) do
    local half = widths[i] / 2
    vertices[2 * i - 1] = vector.add(point, across, -half)
    vertices[2 * i] = vector.add(point, across, half)
    table.move({ 2 * i - 3, 2 * i - 1, 2 * i, 2 * i - 3, 2 * i, 2 * i - 2 }, 1, i > 1 and 6 or 0, #faces + 1, faces)
  end
  local style = { smooth = o.smooth, uvs = o.fit and strip_uvs(path) or nil }
  m.mesh:indexed(style, m:material(o.material), vertices, faces)
end

--- A strip along path.
---@type fun(m: gmm.Builder, options: gmm.RibbonOptions)
Builder.ribbon = shapes.define(OPTIONS.ribbon, ribbon)

--- A leaf that grows from `at` toward +x. Aim it with rotate.
---@type fun(m: gmm.Builder, options: gmm.LeafOptions)
Builder.leaf = shapes.define(OPTIONS.leaf, function(m, o, at)
  local reach, droop = o.length, o.droop
  local width, sine, cosine = o.width or reach / 2, vector.sincos(o.pitch)
  local path = {}
  for i, t in ipairs({ 0, 0.35, 0.7, 1 }) do
    path[i] = { reach * cosine * t, 0, reach * (sine * t - droop * t * t) }
  end
  o.path, o.width, o.across, o.smooth = path, { width * 0.25, width, width * 0.85, 0 }, { 0, 1, 0 }, true
  ribbon(m, o, at)
end)

--- Raw triangles, or faces of more corners.
---@type fun(m: gmm.Builder, options: gmm.TrianglesOptions)
Builder.triangles = shapes.define(OPTIONS.triangles, function(m, o, at)
  if o.fit then
    check.fail("triangles have no faces to fit a texture to; give uvs")
  end
  local indices = {}
  for _, face in ipairs(check.list(o.faces, "faces", 1)) do
    for i = 3, #check.list(face, "a face", 3) do
      table.move({ face[1], face[i - 1], face[i] }, 1, 3, #indices + 1, indices)
    end
  end
  o.smooth = o.smooth or o.smooth == nil and o.normals ~= nil
  m.mesh:indexed(o, m:material(o.material), shifted(o.vertices, at), indices)
end)

return shapes
