-- The scaling benchmark's jobs, through Lua: -D job=NAME -D size=SIZE.
local gmm = require("gmm")

local size = gmm.param("size", "usual")
local input, jobs = "inputs/" .. size .. "/", {}
local SIDE = ({ small = 4, usual = 40, large = 126 })[size]

-- 0, or 1 after the edit.
local function knob()
  return require("inputs." .. size .. ".knob")
end

local function folder(name)
  return gmm.image.load_folder(input .. name)
end

local function frames()
  return gmm.video.open(input .. "clip.mp4"):frames()
end

function jobs.pack()
  return gmm.pack(folder("sprites"))
end

for job, options in pairs({
  optimize = { optimize = true },
  astc = { image_format = "astc" },
  bc3 = { image_format = "bc3" },
}) do
  jobs[job] = function()
    return gmm.pack(folder("icons"), options)
  end
end

for job, style in pairs({ bake = "plain", hd = "hd", pixel = "pixel" }) do
  jobs[job] = function()
    return gmm.pack(gmm.iso.bake(gmm.iso.load(input .. "hut.lua"), { style = style }))
  end
end

function jobs.dress()
  return gmm.pack(
    gmm.iso.dress(gmm.iso.load(input .. "hut.lua"), { slots = { a = { "box1", "box2" }, b = { "box3" } } })
  )
end

function jobs.import()
  return gmm.pack(gmm.iso.bake(gmm.iso.import(input .. "ring.obj"), { turns = 8, tile = 96 }))
end

function jobs.clips()
  local hero = gmm.iso.import("others/hero.glb", { clips_from = "others/" .. size .. "/clips" })
  return gmm.pack(gmm.iso.bake(hero, { turns = 8, tile = 64 }))
end

function jobs.key()
  return gmm.key(frames(), { shrink = knob() })
end

function jobs.sheet()
  return gmm.sheet(gmm.video.open(input .. "clip.mp4"), { key = { shrink = knob() } })
end

function jobs.shade()
  return gmm.glsl.frames(input .. "waves.glsl", { frames = ({ small = 1, usual = 30, large = 300 })[size] })
end

function jobs.fx()
  return gmm.fx.grayscale(frames(), { strength = 1 - knob() / 2 })
end

function jobs.rig()
  return gmm.rig({ name = "fox", reference = gmm.image.load(input .. "reference.png"), parts = folder("parts") })
end

for job, field in pairs({ font = false, msdf = "msdf" }) do
  jobs[job] = function()
    return gmm.font.load("others/font.ttf", { size = 32, text = { input .. "text.txt" }, field = field or nil })
  end
end

function jobs.layers()
  return gmm.image.layered("others/" .. size .. "/art.psd")
end

function jobs.palette()
  return folder("sprites"):fit_palette("inputs/base.gpl")
end

function jobs.swap()
  return folder("fitted"):swap_colors("inputs/base.gpl", "inputs/ice.gpl")
end

function jobs.outline()
  return folder("sprites"):outline({ width = 2 })
end

function jobs.shadow()
  return folder("sprites"):drop_shadow({ blur = 4 })
end

function jobs.step()
  local mirror = gmm.step({
    run = function(image)
      return gmm.image.new(image.width, image.height, function(x, y)
        return image:pixel(image.width - 1 - x, y)
      end)
    end,
  })
  return gmm.pack(mirror(folder("icons")))
end

local function village(height)
  local models = gmm.iso.load("models/{ground/grass,ground/water,nature/trees}.lua")
  local set = gmm.level.terrains(
    gmm.iso.bake(models),
    { grass = "grass_*", water = "water_*" },
    { { "grass", "water" } }
  )
  local scene = gmm.scene.new(set, { size = { SIDE, SIDE }, start = { 0, 0 } })
  math.randomseed(2027)
  scene:terrain(function()
    return math.random() < 0.8 and "grass" or "water"
  end, { height = height })
  for tile = 0, SIDE * SIDE - 1, 7 do
    scene:place("oak_*", tile % SIDE, tile // SIDE, { overlap = true })
  end
  scene:place("oak_*", SIDE // 2 + knob(), SIDE // 2, { overlap = true })
  return scene
end

local function lit(scene)
  return gmm.sprites.new():add("lit", gmm.light.render(scene, { time = 0.68, width = 32 * SIDE, height = 16 * SIDE }))
end

function jobs.light()
  return lit(village())
end

function jobs.heights()
  return lit(village(function(x, y)
    return (math.sin(x / 5) + math.sin(y / 7) + 2) // 1
  end))
end

function jobs.level()
  return gmm.tiled(village())
end

function jobs.godot()
  return gmm.godot.scenes(gmm.scene.join({ village = village() }))
end

function jobs.love()
  return gmm.love(village())
end

gmm.output("made", jobs[gmm.param("job", "pack")]())
