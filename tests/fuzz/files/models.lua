local models = require("support.models")

local OBJ = "mtllib a.mtl\nv 0 0 0\nv 1 0 .5\nv 0 1 0\nvt 0 0\nvn 0 0 1\nusemtl paint\nf 1/1/1 2/1/1 3/1/1\n"

return function(fuzz, gmm)
  local function bake(name, options)
    return gmm.iso.bake(gmm.iso.import(name, options), { tile = 8, rays = 16 })
  end
  local function read(name)
    return bake(name, { frames = 2 })
  end
  local gltf = models.gltf()
  fuzz.write("skin.png", gmm.image.new(2, 2, "#c04020"))
  local texture = gltf:texture({ uri = "skin.png" }, { wrapS = 33071 })
  local skin = gltf:add("materials", { name = "skin", pbrMetallicRoughness = { baseColorTexture = texture } })
  local body = gltf:node({ name = "body", scale = { 1, 2, 1 } }, { gltf:box({ 0, 0, 0 }, { 1, 1, 1 }) })
  local arm = gltf:node({ name = "arm", translation = { 1, 0, 0 } }, { gltf:card(skin) }, body)
  gltf:clip("wave", {
    { arm, "rotation", { 0, 1 }, { 0, 0, 0, 1, 0, 1, 0, 0 }, "STEP" },
    { body, "translation", { 0 }, { 0, 0, 0, 1, 0, 0, 0, 0, 0 }, "CUBICSPLINE" },
  })
  fuzz.disk["a.bin"] = gltf.bytes
  fuzz.disk["a.gltf"] = gltf:text("a.bin")
  fuzz.disk["a.mtl"] = "newmtl paint\nKd 1 0 0\nd 1\nmap_Kd -s 2 2 1 skin.png\n"
  fuzz.file("a.obj", OBJ, read)
  fuzz.file("a.mtl", nil, function()
    return read("a.obj")
  end)

  local voxels = models.voxels(2, 2, 2, function(x, y, z)
    return x + y + z < 3 and x + 1
  end)
  fuzz.file("plain.vox", models.vox({ voxels }), read)
  local graph = models.vox({
    voxels,
    models.chunk("nTRN", 0, { _name = "root" }, 1, -1, 0, 1, { _t = "1 2 3", _r = "17" }),
    models.chunk("nGRP", 1, {}, 2, 2, 2),
    models.chunk("nSHP", 2, {}, 1, 0, {}),
    models.chunk("LAYR", 0, { _hidden = "0" }, -1),
    models.chunk("MATL", 1, { _type = "_emit", _emit = "0.5", _rough = "0.2" }),
  })
  fuzz.file("graph.vox", graph, read)

  fuzz.natives("import")
  local options = { clips = { go = { clip = "wave", frames = 2, loop = true } }, points = { "arm" }, height = 1 }
  options.materials, options.up, options.origin = { skin = "#fff" }, "z", "base"
  fuzz.call("iso.import", bake, "a.gltf", options)
  local imported = gmm.iso.import("a.gltf")
  fuzz.watch("native.Scene3d", getmetatable(imported.import.source.scene).__index)
  fuzz.call("m:import", function(given)
    local function build(m)
      m:import(imported, given)
    end
    return gmm.iso.bake(gmm.iso.model({ name = "dressed", build = build }), { tile = 8, rays = 16 }):start()
  end, { clip = "wave", phase = 0.5, at = { 0, 0, 1 }, materials = { skin = false } })
  bake("a.gltf", options):start()
end
