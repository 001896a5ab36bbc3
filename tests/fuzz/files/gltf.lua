-- One file with every part and extension that the glTF reader knows.
local models = require("support.models")

local function repeated(row)
  local numbers = {}
  for i = 0, 4 * #row - 1 do
    numbers[i + 1] = row[i % #row + 1]
  end
  return numbers
end

local function add_materials(g)
  local function use(fields)
    fields.index = g:texture({ uri = "skin.png" }, { wrapS = 33071, wrapT = 33648, magFilter = 9729 }).index
    return fields
  end
  local moved = { KHR_texture_transform = { offset = { 0.5, 0 }, rotation = 1, scale = { 2, 2 }, texCoord = 1 } }
  g:add("materials", {
    name = "skin",
    alphaMode = "MASK",
    alphaCutoff = 0.4,
    doubleSided = true,
    emissiveFactor = { 1, 0, 0 },
    emissiveTexture = use({ extensions = moved }),
    normalTexture = use({ scale = 2 }),
    occlusionTexture = use({ texCoord = 1, strength = 0.5 }),
    pbrMetallicRoughness = { baseColorTexture = use({}), metallicRoughnessTexture = use({}), roughnessFactor = 0.5 },
    extensions = {
      KHR_materials_emissive_strength = { emissiveStrength = 2 },
      KHR_materials_transmission = { transmissionFactor = 0.3, transmissionTexture = use({}) },
      KHR_materials_specular = { specularFactor = 0.5, specularColorFactor = { 1, 1, 1 } },
      KHR_materials_ior = { ior = 1.4 },
    },
  })
  local glossy = { diffuseFactor = { 1, 1, 1, 1 }, glossinessFactor = 0.5, diffuseTexture = use({}) }
  g:add("materials", { alphaMode = "BLEND", extensions = { KHR_materials_pbrSpecularGlossiness = glossy } })
  g:add("materials", { extensions = { KHR_materials_unlit = { extras = 0 } } })
  g.root.extensions = { KHR_materials_variants = { variants = { { name = "bare" } } } }
end

local function skinned_card(g)
  local card = g:card(0)
  card.attributes.NORMAL = g:accessor(repeated({ 0, 0, 127 }), 3, "i1", true)
  card.attributes.TEXCOORD_1 = g:accessor({ 0, 0, 255, 0, 255, 255, 0, 255 }, 2, "I1", true)
  card.attributes.COLOR_0 = g:accessor(repeated({ 65535, 0, 0, 60000 }), 4, "I2", true)
  card.attributes.JOINTS_0 = g:accessor(repeated({ 0, 1, 0, 0 }), 4, "I1")
  card.attributes.WEIGHTS_0 = g:accessor(repeated({ 0.5, 0.5, 0, 0 }), 4)
  local rise = g:sparse({ componentType = 5126, count = 4, type = "VEC3" }, { 2 }, { 0, 1, 0 })
  card.targets = { { POSITION = g:add("accessors", rise) } }
  return card
end

-- Indices 0, 1, 3, 2 as meshopt's INDICES mode holds them.
local function packed_strip(g)
  local strip, bytes = g:card(1), "\xd1\0\4\8\2\0\0\0\0"
  local view = g.root.bufferViews[g:view(bytes) + 1]
  local packing = { buffer = 0, byteOffset = view.byteOffset, byteLength = #bytes, byteStride = 2, count = 4 }
  packing.mode = "INDICES"
  view.extensions = { EXT_meshopt_compression = packing }
  strip.mode = 5
  strip.indices =
    g:add("accessors", { bufferView = #g.root.bufferViews - 1, componentType = 5123, count = 4, type = "SCALAR" })
  strip.extensions = { KHR_materials_variants = { mappings = { { material = 2, variants = { 0 } } } } }
  return strip
end

return function(fuzz, gmm)
  fuzz.write("skin.png", gmm.image.new(2, 2, "#c04020"))
  local g = models.gltf()
  add_materials(g)
  local identity = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 }
  local hips = g:node({ name = "hips", matrix = identity })
  local arm = g:node({ name = "arm", translation = { 0, 1, 0 }, rotation = { 0, 0, 0, 1 } }, nil, hips)
  local skin = g:add("skins", { joints = { hips, arm }, inverseBindMatrices = g:accessor(repeated(identity), 16) })
  local body = g:node({ skin = skin, weights = { 0.5 } }, { skinned_card(g) })
  g.root.meshes[1].extras = { targetNames = { "rise" } }
  local copies = { attributes = { TRANSLATION = g:accessor({ 0, 0, 0, 1, 0, 0 }, 3) } }
  local extensions = { EXT_mesh_gpu_instancing = copies, KHR_node_visibility = { visible = true } }
  local grass = g:node({ scale = { 1, 2, 1 }, extensions = extensions }, { packed_strip(g) })
  g:clip("wave", {
    { arm, "rotation", { 0, 1 }, g:accessor({ 0, 0, 0, 127, 0, 127, 0, 0 }, 4, "i1", true), "STEP" },
    { arm, "translation", { 0 }, { 0, 0, 0, 1, 0, 0, 0, 0, 0 }, "CUBICSPLINE" },
    { body, "weights", { 0, 1 }, { 0, 1 } },
    { grass, "pointer", { 0, 1 }, g:accessor({ 1, 0 }, 1, "I1"), "STEP" },
  })
  local pointer = { pointer = ("/nodes/%d/extensions/KHR_node_visibility/visible"):format(grass) }
  g.root.animations[1].channels[4].target = { path = "pointer", extensions = { KHR_animation_pointer = pointer } }
  g.root.extensionsUsed, g.root.extensionsRequired = { "KHR_materials_sheen" }, { "EXT_meshopt_compression" }

  local function read(name, variant)
    local model = gmm.iso.import(name, { frames = 2, maps = true, variant = variant })
    return gmm.iso.bake(model, { tile = 8, rays = 16 })
  end
  fuzz.disk["a.bin"] = g.bytes
  fuzz.file("a.gltf", g:text("a.bin"), function()
    return read("a.gltf")
  end)
  fuzz.file("a.bin", nil, function()
    return read("a.gltf")
  end)
  fuzz.file("a.glb", g:glb(), function()
    return read("a.glb", "bare")
  end)
end
