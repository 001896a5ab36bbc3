# Solids combined, beside Blender's boolean modifier on the same meshes; and a creature's walk.
need_packages blender

cat >solids.lua <<'LUA'
local gmm = require("gmm")
local iso, native_mesh = gmm.iso, library("native.mesh")

local function ball(x, rings)
  return function(m)
    local vertices, faces = {}, {}
    for i = 0, rings do
      local sine, cosine = iso.vector.sincos(180 * i / rings)
      for j = 0, 2 * rings - 1 do
        local here, next = i * 2 * rings + j + 1, i * 2 * rings + (j + 1) % (2 * rings) + 1
        vertices[here] = iso.vector.polar(sine, 180 * j / rings, cosine)
        faces[#faces + 1] = i < rings and { here, here + 2 * rings, next + 2 * rings, next } or nil
      end
    end
    m:triangles({ at = { x, x / 3, x / 7 }, rotate = { 40 * x, 0, 0 }, vertices = vertices, faces = faces, closed = true })
  end
end

local function drills(m)
  for i = 0, 899 do
    m:cylinder({ at = { i % 30 / 10 - 1.45, i // 30 / 10 - 1.45, -1 }, radius = 0.04, height = 3, sides = 16 })
  end
end

local case, size = gmm.param("case", "subtract"), gmm.param("rings", 50)
local first, second = ball(0, size), ball(0.7, size)
if case == "holes" then
  case, second = "subtract", drills
  function first(m)
    m:box({ size = { 3, 3, 0.2 } })
  end
end

local function result(m)
  m[case](m, first, second)
end
local function obj(build)
  return iso.obj({ it = iso.model({ build = build }) }).it
end

local make = gmm.param("make", "meshes")
if make == "meshes" then
  for name, build in pairs({ first = first, second = second, result = result }) do
    gmm.output("meshes/" .. name .. ".obj", obj(build))
  end
  return
end
-- What is timed drops its mesh, so that no time goes on writing it.
gmm.output("box.obj", obj(function(m)
  for _, draw in ipairs(make == "combined" and { result } or { first, second }) do
    draw(m)
  end
  m.mesh = native_mesh.new()
  m:box({ size = 1 })
end))
LUA

for job in subtract:50 subtract:160 intersect:160 union:160 holes:1 subtract:350; do
  given=(solids.lua -D "case=${job%:*}" -D "rings=${job#*:}" --no-cache)
  measure "${job%:*}, ${job#*:} rings: all of gmm's run" 5 true "$gmm" build "${given[@]}" -D make=combined -o out
  measure "  the same, but only drawing the solids" 5 true "$gmm" build "${given[@]}" -D make=drawn -o out
  "$gmm" build "${given[@]}" -o out 2>/dev/null
  timeout 120 blender -b --factory-startup --python-exit-code 1 -P "$root/tests/bench/support/blender_boolean.py" -- \
    "$PWD/out/meshes" "${job%:*}" | grep '^  ' || echo "  Blender did not finish in 120 s"
done

cat >walk.lua <<'LUA'
local gmm = require("gmm")
local model = gmm.iso.load("models/creatures/drake.lua")
local drake = gmm.iso.bake(model, { tile = gmm.param("tile", 32), outline = true })
gmm.output("walk", gmm.pack(drake:filter("drake/walk*/*")))
LUA
for tile in 32 64 256; do
  measure "a skin's walk, 8 frames by 8 facings, tile $tile" 5 true "$gmm" build walk.lua -D "tile=$tile" -o walk --no-cache
done
