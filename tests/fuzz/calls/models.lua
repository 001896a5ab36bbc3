local SQUARE = { { 0, 0 }, { 0.5, 0 }, { 0.5, 0.5 }, { 0, 0.5 } }
local PATH = { { 0, 0, 0 }, { 0.2, 0, 0.5 }, { 0, 0.3, 1 } }
local LOOK = { tile = 8, rays = 16 }
local SHAPES = {
  beam = { from = { 0, 0, 0 }, to = { 1, 0, 1 }, size = { 0.1, 0.2 } },
  box = { at = { 0, 0, 0.1 }, rotate = { 10, 0, 5 }, scale = 1, size = 0.5, faces = { top = "iron" }, solid = true },
  cone = { radius = 0.3, height = 1, sides = 5 },
  cylinder = { radius = 0.3, top = 0.2, height = 1, sides = 6, smooth = true },
  disc = { radius = 0.3, thickness = 0.1 },
  dome = { radius = 0.3, height = 0.4, rings = 3 },
  extrude = { outline = SQUARE, length = 1, axis = "x" },
  fence = { length = 1, height = 0.5, posts = 2, rails = 2, pickets = 3 },
  floor = { from = { 0, 0, 0 }, to = { 1, 1, 0.1 } },
  lathe = { profile = { { 0.2, 0 }, { 0.3, 0.5 }, { 0, 1 } }, sides = 5, fit = true },
  leaf = { length = 0.5, width = 0.2, pitch = 30, droop = 20 },
  light = { kind = "hearth", at = { 0, 0, 1 }, facing = { 1, 0, 0 } },
  mark = { from = { 0, 0, 0 }, to = { 1, 1, 1 }, glass = { tint = { 1, 0, 0 }, transmittance = 0.5 } },
  pane = { size = { 1, 1 } },
  polygon = { points = PATH, thickness = 0.1 },
  ribbon = { path = PATH, width = { 0.1, 0.2 }, across = { 1, 0, 0 } },
  ring = { radius = 0.3, z = 0.5, thickness = 0.05, height = 0.1 },
  rock = { radius = 0.3, height = 0.3 },
  roof = { kind = "hip", size = { 1, 1 }, height = 0.5, overhang = 0.1, thickness = 0.05 },
  sphere = { radius = 0.3, rings = 4 },
  stairs = { size = { 1, 1, 1 }, steps = 3 },
  triangles = { vertices = PATH, faces = { { 1, 2, 3 } }, normals = PATH, uvs = { { 0, 0 }, { 1, 0 }, { 0, 1 } } },
  tube = { path = PATH, radius = { 0.1, 0.05 }, sides = 4 },
  vault = { length = 1, radius = 0.4, height = 0.5, thickness = 0.1 },
}

return function(fuzz, gmm)
  fuzz.natives("bake dress look material")
  local call, iso, texture = fuzz.call, gmm.iso, gmm.image.new(2, 2, "#c08040")
  local meshes = library("native.mesh")
  local methods = getmetatable(meshes.new())
  fuzz.offer(meshes.new())
  fuzz.watch("native.mesh", type(methods) == "table" and methods or meshes)
  local function box(m)
    m:box({ size = { 0.5, 0.5, 0.5 } })
  end
  local function draw(method, ...)
    call("m:" .. method, function(...)
      local arguments = table.pack(...)
      local function build(m)
        box(m)
        m[method](m, table.unpack(arguments, 1, arguments.n))
      end
      return iso.bake(iso.model({ name = "thing", build = build }), LOOK):start()
    end, ...)
  end
  for method, options in pairs(SHAPES) do
    draw(method, options)
  end
  draw("point", "hand", { 0, 0, 1 })
  local function nothing() end
  draw("group", { at = { 0, 0, 1 }, rotate = 30, scale = 2, material = "iron" }, nothing)
  draw("mirror", "x", nothing)
  for _, kind in ipairs({ "subtract", "intersect", "union" }) do
    call("m:" .. kind, function(kept, cut)
      local function build(m)
        m[kind](m, function()
          m:box(kept)
        end, function()
          m:sphere(cut)
        end)
      end
      return iso.bake(iso.model({ name = "cut", build = build }), LOOK):start()
    end, { size = { 1, 1, 1 } }, { at = { 0.5, 0, 0.5 }, radius = 0.3, sides = 5 })
  end
  draw("box", { size = { 1, 1, 1 }, bevel = 0.1 })
  draw("cylinder", { radius = 0.3, top = 0.2, height = 1, bevel = { width = 0.1, segments = 2, edges = "top" } })
  draw("extrude", { outline = SQUARE, length = 1, bevel = { width = 0.1, edges = { "sides" }, material = "iron" } })
  draw("box", { size = { 1, 1, 1 }, material = { texture = texture, texture_size = 0.5, specular = 0.5, bump = 1 } })
  draw("box", { size = { 1, 1, 1 }, material = { color = "#888", pattern = { kind = "cells", size = { 1, 2 } } } })
  draw("box", { size = { 1, 1, 1 }, material = { pattern = { paint = math.max, resolution = 4, size = 1 } } })

  local plain = iso.model({ name = "plain", build = box })
  fuzz.offer(plain)
  call("iso.model", function(fields)
    return iso.bake(iso.model(fields), LOOK):start()
  end, {
    name = "m",
    build = box,
    params = { a = 1 },
    variants = 2,
    footprint = { 1, 1 },
    actions = { go = { frames = 2 } },
  })
  call("iso.bake", iso.bake, plain, { tile = 8, rays = 16, turns = 2, yaw = 30, pitch = 40, sun = { 1, 0, 1 } }):start()
  call(
    "iso.bake",
    iso.bake,
    { plain },
    { tile = { 8, 4 }, rays = 16, toon = 3, palette = { "#000", "#fff" }, outline = 1 }
  )
  local function lively(m, p)
    m:box({
      at = { p.phase, 0, 0 },
      size = 0.5,
      material = { metal = 1, roughness = 0.05, ramp = { "#000", "#fff" }, swap = 1 },
    })
    m:sphere({ at = { 0, 0.4, 0.5 }, radius = 0.3, material = { transmission = 0.5, opacity = 0.9, emissive = 0.2 } })
  end
  local function bake(...)
    return iso.bake(...):start()
  end
  local moving = iso.model({ name = "moving", frames = 2, build = lively })
  call("iso.bake", bake, moving, {
    style = "hd",
    tile = 6,
    rays = 16,
    shadow = true,
    outline = 1,
    outline_width = 0.1,
    sun_size = 5,
    fill = 1,
    exposure = 1,
  })
  call(
    "iso.bake",
    bake,
    moving,
    { style = "hd", tile = 6, yaw = 0, pitch = 10, sky_picture = texture, sky_turn = 10, curve = "film" }
  )
  call("iso.bake", bake, moving, {
    style = "pixel",
    tile = 8,
    shades = 3,
    dither = 0.5,
    outline_side = "outside",
    crease_lines = true,
    ramp_layer = true,
    palette = { "#000", "#fff" },
  })
  call("iso.bake", bake, moving, { style = "pixel", tile = 8, slices = true })
  call("iso.ramp", iso.ramp, "#804020", { shades = 4, hue_shift = 1 })
  draw("box", { size = 1, material = { metal = 1, roughness = 0.3, reflectance = 2, ramp = { "#000", "#fff" } } })
  local function geared(m)
    box(m)
    for i, name in ipairs({ "hat", "cap", "gun" }) do
      m:part(name, function()
        m:box({ at = { 0.1 * i, 0, 0.5 }, size = { 0.6, 0.2 * i, 0.3 } })
      end)
    end
  end
  local slots = { head = { "hat", small = { "cap" } }, top = { options = { "gun" }, turns = 3, mount = { 0.2, 0, 0 } } }
  local dressed = call(
    "iso.dress",
    function(...)
      return iso.dress(...):start()
    end,
    iso.model({ name = "geared", build = geared }),
    { tile = 8, rays = 16, shadow = true, shade = "facings", slots = slots }
  )
  call("iso.wear", function(...)
    return iso.wear(...):start()
  end, dressed, { head = "hat", top = { option = "gun", turn = 1 } })
  call("iso.obj", iso.obj, plain)
  call("iso.load", iso.load, "models/props/well.lua")
  call("iso.patterns", iso.patterns, { dots = { kind = "stones", size = 0.25 } })
  call("iso.materials", iso.materials, { cloth = { from = "iron", color = "#a00" } })
  local joints = { { name = "a", at = { 0, 0, 1 } }, { name = "b", parent = "a", at = { 0, 0, 1 } } }
  joints[3] = { name = "c", parent = "b", at = { 0, 0, 1 } }
  local figure = call("iso.figure", iso.figure, joints)
  local pose = call("Figure:pose", figure.pose, figure, { a = { rotate = { 10, 0, 0 } } })
  call("Pose:reach", pose.reach, pose, "c", { 1, 0, 1 }, { 0, 0, 1 })
  call("Pose:plant", pose.plant, pose, { "c" }, 0)
  call("Pose:position", pose.position, pose, "c", { 0, 0, 1 })
  call("Pose:place", pose.place, pose, "c", { 1, 0, 1 }, { 0, 0, 1 })
  local keys = call("Figure:keys", figure.keys, figure, {
    { time = 0, pose = { a = { 0, 30, 0 }, b = { at = { 0, 0, 1 }, scale = 2 } }, curve = { 0.2, 0, 0.8, 1 } },
    { time = 0.5, reach = { c = { 1, 0, 1 } }, bend = { c = { 0, 0, 1 } } },
  }, { loop = true, curve = "spline" })
  call("Keys:pose", keys.pose, keys, 0.7)
  draw("pose", keys)
  draw("skin", {
    pose = pose,
    blend = 0.1,
    detail = 0.25,
    blobs = {
      { path = { "a", "b", "c" }, radius = { 0.3, 0.2 }, mirror = "y" },
      { path = PATH, radius = 0.2, scale = { 1, 2, 1 }, rotate = 30, blend = 0.2, material = "iron" },
      { joint = "b", at = { 0.2, 0, 0 }, to = { 0.3, 0, 0 }, radius = 0.2, mode = "carve" },
    },
  })
  local x, turn = { 1, 0, 0 }, call("vector.transform", iso.vector.transform, { at = { 0, 0, 1 }, rotate = 30 })
  for _, name in ipairs({ "across", "add", "cross", "dot", "length", "sub", "unit" }) do
    call("vector." .. name, iso.vector[name], x, { 0, 1, 0 })
  end
  call("vector.apply", iso.vector.apply, turn, x)
end
