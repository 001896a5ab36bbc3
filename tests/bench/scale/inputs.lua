-- The scaling benchmark's seeded inputs, in a folder for each size. Its folder "edited" has some with a small change.
local fox = require("models.cutout.fox")
local gmm = require("gmm")

math.randomseed(2027)

local SIZES = {
  small = { sprites = 10, icons = 10, variants = 1, rings = 10, frames = 12, zoom = 0.5, glyphs = 10 },
  usual = { sprites = 1000, icons = 100, variants = 20, rings = 100, frames = 60, zoom = 1, glyphs = 300 },
  large = { sprites = 10000, icons = 1000, variants = 200, rings = 316, frames = 600, zoom = 3.16, glyphs = 3000 },
}

local HUT = [[
return require("gmm").iso.model({
  variants = %d,
  turns = 4,
  build = function(m)
    for i = 1, 12 do
      local at = { math.random() - 0.5, math.random() - 0.5, math.random() * 0.6 }
      m:part("box" .. i, function()
        m:box({ at = at, size = 0.2 + math.random() * 0.3, rotate = math.random(90), material = "%s" })
      end)
    end
  end,
})
]]

local paint = gmm.image.new(400, 400, function(x, y)
  local grain = math.random(12)
  return 140 + x // 4 + grain, 40 + y // 4, 60 + (x * y) % 90 + grain, (x // 7 + y // 5) % 5 == 0 and 0 or 255
end)

local function sprites(count)
  local set = gmm.sprites.new()
  for i = 0, count - 1 do
    local image = paint:crop(math.random(0, 330), math.random(0, 330), math.random(8, 64), math.random(8, 64))
    set:add(("%d/run%d_%d"):format(i // 500, i // 6, i % 6), image)
  end
  return set
end

-- A lumpy ring of 2 * rings^2 triangles, as OBJ.
local function ring(rings, lumps)
  local lines = {}
  for i = 0, rings * rings - 1 do
    local u, v = i // rings / rings * 2 * math.pi, i % rings / rings * 2 * math.pi
    local thickness = 0.3 + 0.05 * math.sin(lumps * u) * math.sin(3 * v)
    local reach = 1 + thickness * math.cos(v)
    lines[#lines + 1] = ("v %.5f %.5f %.5f"):format(reach * math.cos(u), reach * math.sin(u), thickness * math.sin(v))
  end
  for i = 0, rings * rings - 1 do
    local function corner(du, dv)
      return (i // rings + du) % rings * rings + (i + dv) % rings + 1
    end
    lines[#lines + 1] = ("f %d %d %d %d"):format(corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1))
  end
  return table.concat(lines, "\n") .. "\n"
end

-- A figure whose legs swing every ten frames, before a green screen.
local function clip(count)
  local screen, frames = gmm.image.new(640, 360, "#2fd93a"), {}
  local body = gmm.image.new(90, 160, "#b0603a"):blit(paint:crop(0, 0, 90, 160))
  local leg = gmm.image.new(30, 120, "#403070"):blit(paint:crop(200, 100, 30, 120))
  for i = 1, count do
    local swing, lift = 30 * math.sin(i % 10 * math.pi / 5) // 1, 12 * math.cos(i % 10 * math.pi / 5) // 1
    local x = 270 + i // 10
    frames[i] = gmm.image.compose(screen, {
      { leg, x + 30 + swing, 190 + lift },
      { leg, x + 30 - swing, 190 - lift },
      { body, x, 50 },
    })
  end
  return gmm.image.mp4(frames, { fps = 30 })
end

local function chinese(count)
  local characters = {}
  for i = 1, count do
    characters[i] = utf8.char(0x4e00 + 18000 // count * i + math.random(0, 5))
  end
  return table.concat(characters)
end

local WAVES =
  "void mainImage(out vec4 o, vec2 p) { o = vec4(.5 + .5 * sin(length(p - %d.) / vec3(31, 37, 41) - iTime), 1); }\n"
local FIRST = "0/run0_0"

local palette = gmm.palette.of(paint, { colors = 32 })
gmm.output("base.gpl", gmm.palette.gpl(palette))
gmm.output("ice.gpl", gmm.palette.gpl(gmm.palette.of(paint:tint("#80c0ff"), { colors = 32 })))

local reference = require("gmm.rig.compose")(fox.parts, fox.layout)
for name, size in pairs(SIZES) do
  local function output(file, value, edited)
    gmm.output(name .. "/" .. file, value)
    if edited then
      gmm.output(name .. "/edited/" .. file, edited)
    end
  end
  local set, text = sprites(size.sprites), chinese(size.glyphs)
  local retouched = set:map(function(image)
    return math.random(10) == 1 and image:tint("#ffc0c0") or image
  end)
  for folder, held in pairs({ sprites = set, icons = sprites(size.icons), fitted = set:fit_palette(palette) }) do
    output(folder, held)
    output(("edited/%s/%s.png"):format(folder, FIRST), held:get(FIRST):flip())
  end
  output("retouched", gmm.pack(retouched))
  output("hut.lua", HUT:format(size.variants, "plank"), HUT:format(size.variants, "iron"))
  output("ring.obj", ring(size.rings, 9), ring(size.rings, 8))
  output("clip.mp4", clip(size.frames))
  output("reference.png", reference:resize({ scale = size.zoom, filter = "smooth" }))
  output("parts", fox.parts:resize({ scale = size.zoom, filter = "smooth" }))
  output("waves.glsl", WAVES:format(190), WAVES:format(210))
  output("text.txt", text, "\u{4e00}" .. text)
  output("knob.lua", "return 0\n", "return 1\n")
end
