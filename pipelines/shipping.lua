-- An artist's own files, made ready for a release. The icons are SVG, which needs rsvg-convert.
-- Add --report to see what it all costs.
local gmm = require("gmm")

local ART, INK = "models/shipping/", "#341e26"

-- The layers of a painting are already in their places, so the rig has nothing to solve.
local fox = gmm.rig({ name = "fox", layered = ART .. "fox.ora" })
local first = fox:frames({ height = 128, animations = { "walk" } })
local second = first:swap_colors(ART .. "first.gpl", ART .. "second.gpl", { tolerance = 24 })
local players = { first = first:drop_shadow({ blur = 3 }), second = second:drop_shadow({ blur = 3 }) }

-- One layout, for phones and for desktops; and small lossy pages for the web.
gmm.output("gpu/players", gmm.pack(players, { image_format = { "astc", "bc3" }, mipmaps = 1 }))
gmm.output("web/players", gmm.pack(players, { image_format = "webp", webp_quality = 85 }))

-- Vectors are drawn afresh at each scale, and so is their outline.
local icons = gmm.images(ART .. "icons/*.svg"):outline({ color = INK, width = 2 })
gmm.output("web/icons", gmm.pack(icons, { scales = { 1, 2 }, optimize = true }))

local font = gmm.font.load(ART .. "pixel.ttf", {
  size = 48,
  chars = "",
  text = { ART .. "text.csv" },
  color = "#ffe9a8",
  outline = INK,
  outline_width = 4,
})
gmm.output("web/title", font)

gmm.budget({ of = "web", bytes = "300 kB" })
gmm.budget({ of = "gpu/*.ktx", gpu = "2 MB" })

local function first_frame(set)
  return (set:get(set.names[1]))
end
gmm.output(
  "title.png",
  gmm.image.compose(gmm.image.new(560, 170, "#6f8a7a"), {
    { first_frame(players.first), 10, 10 },
    { first_frame(players.second):flip(), 410, 10 },
    { gmm.font.text("Fox & Fox", { font = font }), 168, 36 },
    { icons:get("heart"), 238, 100 },
    { icons:get("coin"), 286, 100 },
  })
)
