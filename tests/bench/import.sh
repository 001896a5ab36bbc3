# A skinned, textured character of over 10,000 triangles from file to atlas, beside Blender Cycles on the same passes.
need_packages blender python3-numpy

character=(blender -b --factory-startup --python-exit-code 1 -P "$root/tests/support/blender_character.py" -- "$PWD/project")
rm -rf project
mkdir -p project/pipelines
"${character[@]}" export >/dev/null 2>&1
cat >project/pipelines/hero.lua <<'LUA'
local gmm = require("gmm")

-- Blender's work: colour, normal and 16 occlusion samples a pixel, for 8 facings of 24 frames in 128 pixels.
local set = gmm.iso.bake(gmm.iso.import("hero.glb", { fps = 24 }), { turns = 8, tile = 84, pitch = 30, rays = 16, stamp = false })
assert(#set.names == 8 * 24)
gmm.output("hero", gmm.pack(set, { layers = { "albedo", "normal", "material" } }))
LUA

cold() { rm -rf project/.gmm project/assets; }
bake=(--turns 8 --fps 24 --tile 84 --pitch 30 -o project/assets/bake)

measure "gmm bake hero.glb, all layers and a preview" 5 cold "$gmm" bake project/hero.glb "${bake[@]}"
everything=$wall
measure "the same, unchanged" 9 true "$gmm" bake project/hero.glb "${bake[@]}"
measure "gmm bake hero.fbx" 5 cold "$gmm" bake project/hero.fbx "${bake[@]}"
measure "hero.glb, just Blender's passes and samples" 5 cold "$gmm" build project/pipelines/hero.lua
passes=$wall passes_cpu=$cpu
measure "Blender Cycles, from hero.glb to 192 frames" 1 true "${character[@]}" passes
ratio "Blender / gmm, the same passes" "$wall" "$passes"
ratio "Blender / gmm, the same passes, CPU time" "$cpu" "$passes_cpu"
ratio "Blender / gmm, all layers and a preview" "$wall" "$everything"

# Loading alone, and a bake of one picture. GMM_BEFORE names another gmm to time beside this one.
need_packages gltfpack assimp-utils
/usr/bin/python3 "$root/tests/bench/support/dense_model.py" project/dense
gltfpack -cc -i project/dense.glb -o project/packed.glb
blender -b --factory-startup --python-exit-code 1 --python-expr "import bpy, numpy; numpy.bool = bool
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath='project/dense.glb')
bpy.ops.export_scene.fbx(filepath='project/dense.fbx')" >/dev/null
assimp export project/dense.glb project/dense.obj >/dev/null
cat >project/pipelines/load.lua <<'LUA'
local gmm = require("gmm")
gmm.output("size.json", gmm.iso.import(gmm.param("file", "")).footprint)
LUA
for file in dense.glb packed.glb dense.fbx dense.obj; do
  for program in "$gmm" ${GMM_BEFORE:+"$GMM_BEFORE"}; do
    measure "a million triangles, $file, ${program##*/}" 5 cold "$program" build project/pipelines/load.lua -D file=$file || true
    measure "  and baked" 5 cold "$program" bake project/$file --tile 64 -o project/assets/bake || true
  done
done
