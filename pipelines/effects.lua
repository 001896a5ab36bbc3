-- Effects on a lit scene and on sprites, their shaders for a game, and pages that play them.
local gmm = require("gmm")
local fx = gmm.fx

local outdoor = gmm.iso.bake(gmm.iso.load("models/{ground,buildings,crops,nature,props,people}/*.lua"), {
  tile = 32,
  outline = true,
})
local interior = gmm.iso.bake(gmm.iso.load("models/{interior/*,people}/*.lua"), { tile = 48, outline = true })
local scenes = gmm.scene.load("models/scenes/*.lua", { outdoor = outdoor, interior = interior })
local whole = gmm.light.render(scenes.farm, { time = 0.68 })
local view = whole:crop(whole.width // 2 - 240, whole.height // 2 - 170, 480, 270)

-- An effect keeps an image's size, so a sprite needs room for what spills over its edge.
local well = outdoor:get("well")
local sprite = gmm.image.new(well.width + 24, well.height + 24):blit(well:layer("color"), 12, 12)

local frames, sprites = gmm.sprites.new(), gmm.sprites.new()
for _, name in ipairs(fx.names) do
  frames:add(name, fx.apply(view:crop(96, 50, 280, 180), name, { time = 0.5 }), { category = "effects" })
  sprites:add(name, fx.apply(sprite, name, { time = 0.5 }), { category = "effects" })
  gmm.output(("shaders/%s.frag"):format(name), fx.shader(name))
end
gmm.output("effects.webp", gmm.contact_sheet(frames, { scale = 1, width = 960 }):webp({ quality = 88 }))
gmm.output("effects-sprites.png", gmm.contact_sheet(sprites, { scale = 2, width = 920 }))

gmm.output(
  "storm.gif",
  gmm.image.gif(fx.frames(view, { { "fog", strength = 0.4 }, "rain" }, { fps = 25, frames = 25 }))
)
gmm.output("mirage", gmm.pack(fx.frames(sprite, { "heat", shift = { 2, 0.5 }, wavelength = 24 }, { name = "well" })))

gmm.output("farm.html", fx.player(view, { title = "The farm", effects = { "bloom", "crt" } }))
gmm.output("aurora.html", fx.player("aurora"))
