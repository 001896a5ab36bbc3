-- The glTF reader, held to the specification. models_spec has what every format shares.
local Project = require("support.project")
local models = require("support.models")
local pictures = require("support.pictures")

local RED, GREEN, BLUE, WHITE = { 255, 0, 0 }, { 0, 255, 0 }, { 0, 0, 255 }, { 255, 255, 255 }
local UPRIGHT, UNIT = { RED, GREEN, BLUE, WHITE }, { { -0.5, 0, 0 }, { 0.5, 0, 1 } }
local HALF = math.sqrt(0.5)

local function png(...)
  return pictures.png({ table.concat({ ... }), width = #(...) // 4, height = select("#", ...) })
end
local FOUR = png("\255\0\0\255\0\255\0\255", "\0\0\255\255\255\255\255\255")

-- A file of one card, which change may alter.
local function card(change)
  local g = models.gltf()
  local material = { name = "it", pbrMetallicRoughness = { metallicFactor = 0 } }
  local primitive, node = g:card(g:add("materials", material)), {}
  g:node(node, { primitive })
  local it = { g = g, material = material, base = material.pbrMetallicRoughness, primitive = primitive, node = node }
  it.attributes = primitive.attributes
  function it.texture(bytes, fields, sampler)
    local use = g:texture({ bufferView = g:view(bytes or FOUR) }, sampler)
    for key, value in pairs(fields or {}) do
      use[key] = value
    end
    return use
  end
  change(it)
  return g
end

describe("glTF", function()
  local project = Project.new()

  -- Each case is { change, expected }, and `read` is the body of a function of the file's name.
  local function hold(read, cases)
    local names, expected = {}, {}
    for name, case in pairs(cases) do
      project:write(name .. ".glb", card(case[1]):glb())
      names[#names + 1], expected[name] = ("%q"):format(name), case[2]
    end
    local code = [[local function load(file, options)
        options = options or {}
        options.origin = "file"
        return iso.import(file, options)
      end
      local function corners(s)
        return { at(s, -0.25, 0.75), at(s, 0.25, 0.75), at(s, -0.25, 0.25), at(s, 0.25, 0.25) }
      end
      local function read(file) %s end
      local seen = {}
      for _, name in ipairs({ %s }) do seen[name] = read(name .. ".glb") end
      return seen]]
    assert.same(expected, project:eval(models.PRELUDE .. code:format(read, table.concat(names, ","))))
  end

  it("lays a texture by coordinates of every kind, set and transform", function()
    local function with_uvs(numbers, format, normalized, transform)
      return function(it)
        it.attributes.TEXCOORD_0 = it.g:accessor(numbers, 2, format, normalized)
        it.base.baseColorTexture = it.texture(nil, { extensions = { KHR_texture_transform = transform } })
      end
    end
    local function moved(transform)
      return with_uvs({ 0, 1, 1, 1, 1, 0, 0, 0 }, "f", nil, transform)
    end
    hold("return corners(first(load(file)))", {
      shorts = { with_uvs({ 0, 65535, 65535, 65535, 65535, 0, 0, 0 }, "I2", true), UPRIGHT },
      bytes = { with_uvs({ 0, 255, 255, 255, 255, 0, 0, 0 }, "I1", true), UPRIGHT },
      signed = { with_uvs({ -128, 127, 0, 127, 0, 0, -128, 0 }, "i1", true), UPRIGHT },
      whole = { with_uvs({ 0, 100, 100, 100, 100, 0, 0, 0 }, "i2", false, { scale = { 0.01, 0.01 } }), UPRIGHT },
      flipped = { moved({ offset = { 0, 1 }, scale = { 1, -1 } }), { BLUE, WHITE, RED, GREEN } },
      -- The specification's example: the lower left quarter, turned clockwise.
      quarter = {
        moved({ offset = { 0, 1 }, rotation = math.pi / 2, scale = { 0.5, 0.5 } }),
        { BLUE, BLUE, BLUE, BLUE },
      },
      turned = { moved({ offset = { 0, 1 }, rotation = math.pi / 2 }), { BLUE, RED, WHITE, GREEN } },
      third = {
        function(it)
          it.attributes.TEXCOORD_2 = it.g:accessor({ 1, 1, 0, 1, 0, 0, 1, 0 }, 2)
          it.base.baseColorTexture = it.texture(nil, { extensions = { KHR_texture_transform = { texCoord = 2 } } })
        end,
        { GREEN, RED, WHITE, BLUE },
      },
      glow_apart = {
        function(it)
          it.attributes.TEXCOORD_1 = it.g:accessor({ 0, 0, 1, 0, 1, 1, 0, 1 }, 2)
          it.base.baseColorTexture, it.base.baseColorFactor = it.texture(), { 1, 0, 0, 1 }
          it.material.emissiveTexture, it.material.emissiveFactor = it.texture(nil, { texCoord = 1 }), { 0, 0, 1 }
        end,
        { { 255, 0, 255 }, BLUE, { 0, 0, 0 }, RED },
      },
      glow_moved = {
        function(it)
          local function shifted(u, v)
            return it.texture(nil, { extensions = { KHR_texture_transform = { offset = { u, v } } } })
          end
          it.base.baseColorTexture, it.base.baseColorFactor = shifted(0.5, 0), { 1, 0, 0, 1 }
          it.material.emissiveTexture, it.material.emissiveFactor = shifted(0, 0.5), { 0, 0, 1 }
        end,
        { BLUE, { 255, 0, 255 }, RED, { 0, 0, 0 } },
      },
      older = {
        function(it)
          it.material.extensions = { KHR_materials_pbrSpecularGlossiness = { diffuseTexture = it.texture() } }
          it.base.baseColorFactor = { 0, 0, 0, 1 }
        end,
        UPRIGHT,
      },
      webp = {
        function(it)
          project:write("four.png", FOUR)
          project:sh("convert four.png -define webp:lossless=true four.webp")
          local source = it.g:add("images", { uri = "four.webp" })
          it.base.baseColorTexture =
            { index = it.g:add("textures", { extensions = { EXT_texture_webp = { source = source } } }) }
        end,
        UPRIGHT,
      },
    })
  end)

  it("multiplies and blends colours as light", function()
    local GREY = png("\128\128\128\255")
    hold("local s = first(load(file)) return { at(s, -0.22, 0.5)[1], at(s, 0.28, 0.5)[1] }", {
      -- 128 is 0.216 of white's light, and a quarter of that is stored as 66.
      product = {
        function(it)
          it.base.baseColorTexture, it.base.baseColorFactor = it.texture(GREY), { 0.5, 0.5, 0.5, 1 }
          it.attributes.COLOR_0 =
            it.g:accessor({ 128, 0, 0, 255, 128, 0, 0, 255, 128, 0, 0, 255, 128, 0, 0, 255 }, 4, "I1", true)
        end,
        { 66, 66 },
      },
      -- Those pixels' middles are 9/32 and 25/32 of the way across.
      vertices = {
        function(it)
          it.attributes.COLOR_0 = it.g:accessor({ 0, 0, 0, 1, 1, 1, 1, 1, 1, 0, 0, 0 }, 3)
        end,
        { 145, 229 },
      },
      smooth = {
        function(it)
          it.base.baseColorTexture =
            it.texture(png("\0\0\0\255\255\255\255\255"), nil, { magFilter = 9729, wrapS = 33071 })
        end,
        { 71, 255 },
      },
    })
  end)

  it("adds a glow to the lit surface, and leaves what is unlit as it is", function()
    local function grey(extensions, glow)
      return function(it)
        it.base.baseColorFactor, it.material.extensions = { 0.216, 0.216, 0.216, 1 }, extensions
        it.material.emissiveFactor = glow
      end
    end
    local function blue(strength)
      return function(it)
        it.base.baseColorTexture, it.material.emissiveFactor = it.texture(png("\0\0\255\255")), { 0.054, 0, 0 }
        it.material.extensions = { KHR_materials_emissive_strength = { emissiveStrength = strength } }
      end
    end
    hold(
      [[local function color(options) return at(first(load(file, options)), 0, 0.5, "color") end
      local own, plain = color(), color({ lit = true, materials = { it = { emissive = 0 } } })
      return { own[1], own[3] == plain[3] }]],
      {
        unlit = { grey({ KHR_materials_unlit = {} }, { 1, 1, 1 }), { 128, false } },
        faint = { blue(1), { 66, true } },
        strong = { blue(4), { 128, true } },
        blinding = { blue(100), { 255, true } },
      }
    )
  end)

  it("blends, and has metal and coloured glass, in HD", function()
    local function backed(change)
      return function(it)
        change(it)
        local behind = it.g:paint("behind", { 1, 1, 1, 1 })
        it.g.root.materials[behind + 1].extensions = { KHR_materials_unlit = { name = "" } }
        it.g:node({ translation = { 0, 0, -1 } }, { it.g:card(behind) })
      end
    end
    local look = '{ style = "hd", yaw = 0, pitch = 0, tile = 16, sky = "#000", sun_strength = 0, curve = "clip" }'
    hold("return at(first(load(file), " .. look .. '), 0, 0.5, "color")', {
      smoke = {
        backed(function(it)
          it.material.alphaMode, it.base.baseColorFactor = "BLEND", { 0, 0, 0, 0.25 }
        end),
        { 225, 225, 225 },
      },
      bottle = {
        backed(function(it)
          it.material.extensions = {
            KHR_materials_transmission = { transmissionFactor = 1 },
            KHR_materials_volume = { thicknessFactor = 2, attenuationDistance = 1, attenuationColor = { 0.5, 1, 0 } },
          }
        end),
        { 134, 250, 0 },
      },
      foil = {
        backed(function(it)
          it.base.metallicFactor, it.material.extensions =
            1, { KHR_materials_transmission = { transmissionFactor = 1 } }
        end),
        { 0, 0, 0 },
      },
    })
  end)

  it("cuts holes by alpha and by transmission", function()
    local function glass(color, texture, metal)
      return function(it)
        it.base.baseColorFactor, it.base.metallicFactor = color, metal or 0
        local transmission = { transmissionFactor = 1, transmissionTexture = texture and it.texture() }
        it.material.extensions = { KHR_materials_transmission = transmission }
        it.g:node({ translation = { 0, 0, -1 } }, { it.g:card(it.g:paint("behind", { 0, 0, 1, 1 })) })
      end
    end
    hold("return corners(first(load(file)))", {
      window = { glass({ 1, 1, 1, 1 }), { BLUE, BLUE, BLUE, BLUE } },
      ruby = { glass({ 1, 0, 0, 1 }), { RED, RED, RED, RED } },
      mirror = { glass({ 1, 1, 1, 1 }, false, 1), { WHITE, WHITE, WHITE, WHITE } },
      panes = { glass({ 1, 1, 1, 1 }, true), { BLUE, WHITE, WHITE, BLUE } },
      faded = {
        function(it)
          it.material.alphaMode, it.material.alphaCutoff = "MASK", 0.3
          it.base.baseColorFactor = { 1, 1, 1, 0.5 }
          it.attributes.COLOR_0 = it.g:accessor({ 1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0 }, 4)
        end,
        { false, WHITE, false, WHITE },
      },
    })
  end)

  it("keeps the normal, occlusion, roughness and metal maps, and reads them only when asked", function()
    hold(
      [[local model = load(file)
      local own = library("ops.iso.import.surfaces").describe(model.import.source, 1)
      local plain, mapped = first(model), first(load(file, { maps = true, allow_missing = true }))
      local function facts(s)
        local n, m = at(s, -0.25, 0.75, "screen_normal"), at(s, -0.25, 0.75, "material")
        return { (n[1] + 4) // 8, (n[2] + 4) // 8, m[1] * 10 // at(plain, -0.25, 0.75, "material")[1], m[2] }
      end
      return { facts(plain), facts(mapped), own.metal, own.maps.metal_roughness.file }]],
      {
        embedded = {
          function(it)
            it.attributes.TEXCOORD_1 = it.g:accessor({ 1, 1, 0, 1, 0, 0, 1, 0 }, 2)
            it.base.metallicFactor = 0.75
            it.material.normalTexture = it.texture(png("\204\128\230\255")) -- 0.6 to the right
            it.base.metallicRoughnessTexture = it.texture()
            it.material.occlusionTexture = it.texture(nil, { texCoord = 1, strength = 0.45 })
          end,
          { { 16, 16, 10, 5 }, { 26, 16, 5, 153 }, 0.75, "*1" },
        },
        missing = {
          function(it)
            it.material.normalTexture = it.texture(png("\128\204\230\255")) -- and upward
            it.base.metallicRoughnessTexture = it.g:texture({ uri = "lost.png" })
          end,
          { { 16, 16, 10, 5 }, { 16, 26, 10, 5 }, 0, "lost.png" },
        },
      }
    )
  end)

  it("reads every kind of accessor, primitive, skin and scene", function()
    local function mode(number, order)
      return function(it)
        it.primitive.mode, it.primitive.indices = number, it.g:accessor(order, 1, number == 5 and "I1" or "I4")
      end
    end
    local function skinned(weights, format, more)
      return function(it)
        local g = it.g
        local still, lifted = g:node({}), g:add("nodes", { translation = { 0, 2, 0 } }) -- outside the scene
        it.node.skin, it.node.translation = g:add("skins", { joints = { still, lifted } }), { 9, 9, 9 }
        local function rows(row)
          return { row[1], row[2], 0, 0, row[1], row[2], 0, 0, row[1], row[2], 0, 0, row[1], row[2], 0, 0 }
        end
        it.attributes.JOINTS_0 = g:accessor(rows({ 0, 1 }), 4, "I1")
        it.attributes.WEIGHTS_0 = g:accessor(rows(weights), 4, format, format ~= nil)
        it.attributes.JOINTS_1 = more and g:accessor(rows({ 1, 0 }), 4, "I2")
        it.attributes.WEIGHTS_1 = more and g:accessor(rows(more), 4)
      end
    end
    local function lifted(by)
      return { { { -0.5, 0, by }, { 0.5, 0, 1 + by } }, 256 }
    end
    hold(
      [[local model = load(file)
      return { bounds(model), select(2, first(model):layer("height"):pixels():gsub("...\255", "")) }]],
      {
        strip = { mode(5, { 0, 1, 3, 2 }), { UNIT, 256 } },
        fan = { mode(6, { 1, 2, 3, 0 }), { UNIT, 256 } },
        interleaved = {
          function(it)
            local view = it.g:view(string.pack(("<xxxxi2i2i2xx"):rep(4), -2, 0, 0, 2, 0, 0, 2, 4, 0, -2, 4, 0))
            it.g.root.bufferViews[view + 1].byteStride, it.node.scale = 12, { 0.25, 0.25, 0.25 }
            it.g.root.accessors[1] =
              { bufferView = view, byteOffset = 4, componentType = 5122, count = 4, type = "VEC3" }
          end,
          { UNIT, 256 },
        },
        sparse = {
          function(it)
            it.g:sparse(it.g.root.accessors[1], { 2, 3 }, { 0.5, 2, 0, -0.5, 2, 0 })
          end,
          { { { -0.5, 0, 0 }, { 0.5, 0, 2 } }, 512 },
        },
        viewless = {
          function(it)
            local function zeros()
              return { componentType = 5126, count = 4, type = "VEC3" }
            end
            local rise = it.g:sparse(zeros(), { 2, 3 }, { 0, 1, 0, 0, 1, 0 })
            it.primitive.targets =
              { { POSITION = it.g:add("accessors", zeros()) }, { POSITION = it.g:add("accessors", rise) } }
            it.g.root.meshes[1].weights = { 1, 0.5 }
          end,
          { { { -0.5, 0, 0 }, { 0.5, 0, 1.5 } }, 384 },
        },
        no_binds = { skinned({ 0.5, 0.5 }), lifted(1) },
        byte_weights = { skinned({ 0, 255 }, "I1"), lifted(2) },
        short_weights = { skinned({ 49152, 16384 }, "I2"), lifted(0.5) },
        eight_weights = { skinned({ 0.25, 0.25 }, nil, { 0.5, 0 }), lifted(1.5) },
        matrix = {
          function(it)
            it.node.matrix = { -1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 3, 0, 1 }
          end,
          lifted(3),
        },
        second_scene = {
          function(it)
            it.g.root.scene =
              it.g:add("scenes", { nodes = { it.g:add("nodes", { mesh = 0, translation = { 0, 4, 0 } }) } })
          end,
          lifted(4),
        },
        instances = {
          function(it)
            local attributes = {
              TRANSLATION = it.g:accessor({ 0, 0, 0, 2, 1, 0 }, 3),
              ROTATION = it.g:accessor({ 0, 0, 0, 1, 0, 0, -HALF, HALF }, 4),
              SCALE = it.g:accessor({ 1, 1, 1, 1, 2, 1 }, 3),
            }
            it.node.extensions, it.node.translation =
              { EXT_mesh_gpu_instancing = { attributes = attributes } }, { 1, 0, 0 }
          end,
          { { { 0.5, 0, 0 }, { 5, 0, 1.5 } }, 768 },
        },
        hidden = {
          function(it)
            local parent = it.g:node({ extensions = { KHR_node_visibility = { visible = false } } })
            it.g:node({ translation = { 5, 0, 0 } }, { it.g:card() }, parent)
          end,
          { UNIT, 256 },
        },
      }
    )
  end)

  it("shows and moves nodes by an animation's pointers", function()
    hold(
      [[return track(load(file, { clips = { go = { frames = 3, loop = false } } }), "go", function(meta)
        return meta.bounds.max
      end)]],
      {
        pointers = {
          function(it)
            local other = it.g:node({ extensions = { KHR_node_visibility = { visible = false } } }, { it.g:card() })
            it.g:clip("go", {
              { other, "translation", { 0, 1 }, { 0, 1, 0, 0, 3, 0 } },
              {
                other,
                "extensions/KHR_node_visibility/visible",
                { 0, 0.4, 1 },
                it.g:accessor({ 0, 1, 0 }, 1, "I1"),
                "STEP",
              },
            })
            for _, channel in ipairs(it.g.root.animations[1].channels) do
              local pointer = { pointer = ("/nodes/%d/%s"):format(other, channel.target.path) }
              channel.target = { path = "pointer", extensions = { KHR_animation_pointer = pointer } }
            end
          end,
          { { 0.5, 0, 1 }, { 0.5, 0, 3 }, { 0.5, 0, 1 } },
        },
      }
    )
  end)

  it("takes an attribute with no rows as absent", function()
    local g = models.gltf()
    local box = g:box({ 0, 0, 0 }, { 1, 2, 1 })
    box.attributes.TEXCOORD_0 = g:accessor({}, 2)
    g:node({}, { box })
    project:write("empty.glb", g:glb())
    assert.equal(2, project:eval(models.PRELUDE .. [[return bounds(iso.import("empty.glb"))[2][3] ]]))
  end)

  it("wears the variant that is asked for", function()
    hold(
      [[local function color(variant) return at(first(load(file, { variant = variant })), 0, 0.5) end
      return { color(), color("sea"), color("plain"), select(2, pcall(color, "sky")):match("has no.*") }]],
      {
        variants = {
          function(it)
            it.g.root.extensions = { KHR_materials_variants = { variants = { { name = "plain" }, { name = "sea" } } } }
            local mappings = { { material = it.g:paint("blue", { 0, 0, 1, 1 }), variants = { 1 } } }
            it.primitive.extensions = { KHR_materials_variants = { mappings = mappings } }
          end,
          { WHITE, BLUE, WHITE, 'has no variant "sky"; it has plain, sea' },
        },
      }
    )
  end)

  it("unpacks what gltfpack and Draco's own encoder packed", function()
    local g = card(function(it)
      it.base.baseColorTexture = it.texture()
      it.g.root.images[1].mimeType = "image/png"
      it.attributes.NORMAL = it.g:accessor({ 0.6, 0, 0.8, 0.6, 0, 0.8, 0.6, 0, 0.8, 0.6, 0, 0.8 }, 3)
      it.g:clip("tip", { { 0, "rotation", { 0, 1 }, { 0, 0, 0, 1, 0, 0, HALF, HALF } } })
    end)
    project:write("loose.glb", g:glb())
    local made = project:sh(
      "gltfpack -i loose.glb -o meshopt.glb -cc && gltfpack -i loose.glb -o apart.gltf -cf"
        .. " && draco_transcoder -i loose.glb -o draco.glb"
    )
    assert.equal(0, made.status, made.stderr)
    assert.matches("QUATERNION", project:read("meshopt.glb"))
    assert.matches("KHR_draco_mesh_compression", project:read("draco.glb"))
    os.remove(project:path("apart.fallback.bin"))
    local seen = project:eval(models.PRELUDE .. [[local seen = {}
      for _, file in ipairs({ "loose.glb", "meshopt.glb", "apart.gltf", "draco.glb" }) do
        local set = iso.bake(iso.import(file, { name = "it", frames = 2, origin = "file" }), FRONT)
        local s, tipped = set:get("it/tip/0"), set:get("it/tip/1")
        seen[#seen + 1] = { at(s, -0.25, 0.75), at(s, 0.25, 0.25), at(tipped, -0.75, 0.25),
          (at(s, 0, 0.5, "screen_normal")[1] + 2) // 8 }
      end
      return seen]])
    local expected = { RED, WHITE, GREEN, 25 }
    assert.same({ expected, expected, expected, expected }, seen)
  end)

  it("warns of what it passes over, and not of what changes nothing", function()
    local g = card(function(it)
      it.g.root.extensionsUsed =
        { "KHR_materials_sheen", "KHR_xmp_json_ld", "KHR_materials_ior", "OMI_seat", "ACME_fur" }
      it.g.root.extensionsRequired = { "KHR_materials_sheen" }
      table.insert(it.g.root.meshes[1].primitives, { attributes = it.attributes, mode = 1 })
    end)
    project:write("more.glb", g:glb())
    local _, said = project:ok("bake", "more.glb", "--tile", "8", "-o", "more")
    local wanted =
      "more.glb may look different, since gmm passes over ACME_fur, KHR_materials_sheen, points and lines\n"
    assert.matches(wanted, said, 1, true)
  end)

  it("names what is wrong, and where, and refuses what is past a limit", function()
    local function refused(cause, change)
      return { change, cause }
    end
    local function broken(cause, change)
      return refused("the file is broken: in " .. cause, change)
    end
    hold([[return select(2, pcall(function() first(load(file)) end)):match("%.glb: (.*)")]], {
      old = refused("it is older than glTF 2; export it again, or convert it", function(it)
        it.g.root.asset.version = "1.0"
      end),
      new = refused("it needs glTF 2.1, and gmm reads 2.0", function(it)
        it.g.root.asset = { version = "2.1", minVersion = "2.1" }
      end),
      basis = refused(
        "a texture needs KHR_texture_basisu, which gmm does not read; export it with PNG, JPEG or WebP, "
          .. "or go without it by allow_missing (--allow-missing)",
        function(it)
          it.base.baseColorTexture =
            { index = it.g:add("textures", { extensions = { KHR_texture_basisu = { source = 0 } } }) }
        end
      ),
      past = broken("accessors[0], the numbers run past the end of bufferViews[0]", function(it)
        it.g.root.accessors[1].count = 5
      end),
      corner = broken("meshes[0], a face names vertex 4, and there are 4", function(it)
        it.primitive.indices = it.g:accessor({ 0, 1, 4 }, 1, "I1")
      end),
      nothing = broken("meshes[0], materials[7] is named, and there is none", function(it)
        it.primitive.material = 7
      end),
      twice = broken("nodes[0], the node has two parents", function(it)
        it.g:node({ children = { 0, 0 } })
      end),
      packed = broken("bufferViews[0], the compressed data is damaged", function(it)
        local packing = { buffer = 0, byteLength = 48, byteStride = 12, count = 4, mode = "ATTRIBUTES" }
        it.g.root.bufferViews[1].extensions = { EXT_meshopt_compression = packing }
      end),
      draco = broken("bufferViews[1], Draco finds no mesh", function(it)
        it.primitive.extensions = { KHR_draco_mesh_compression = { bufferView = 1, attributes = { POSITION = 0 } } }
      end),
      rows = refused("accessors[0] has 1000000000 rows, and the limit is 67108864", function(it)
        it.g.root.accessors[1] = { componentType = 5126, type = "VEC3", count = 1000000000 }
      end),
      faces = refused("the model has over 2000000 triangles, which is the limit", function(it)
        it.primitive.indices = it.g:add("accessors", { componentType = 5125, type = "SCALAR", count = 6000003 })
      end),
      memory = refused("the model unpacks to over 2048 MB, which is the limit", function(it)
        it.g.root.accessors[1] = it.g:sparse(
          { componentType = 5126, type = "MAT4", count = 1 << 26 },
          { 0 },
          { ("0"):rep(16):byte(1, -1) }
        )
      end),
      deep = refused("the limit is 262144 nodes, nested 1024 deep", function(it)
        for parent = 0, 1023 do
          it.g:node({}, nil, parent)
        end
      end),
    })
  end)
end)
