--- What an exporter consists of.

local option = require("engine.option")
local schema = require("engine.schema")

return schema.new({
  name = option.name(nil, { required = true, help = "what messages call it" }),
  files = option.callback(nil, {
    required = true,
    type = "fun(layout: gmm.Layout, base: string): table<string, gmm.Content>",
    help = "by path; each starts with base",
  }),
  rotation = option.choice(nil, {
    choices = { "clockwise", "counterclockwise", "any" },
    help = "how its loader expects rotated sprites",
    auto = "it cannot draw them",
  }),
  pages = option.boolean(true, "write the packed pages too"),
  image_formats = option.list(nil, {
    of = option.name(),
    count = { 1 },
    help = "those that its engine reads",
    auto = "any",
  }),
  adapt = option.callback(nil, {
    type = "fun(settings: gmm.PackSettings)",
    help = "for each image format, may set `premultiply` or `marked_srgb` of GPU textures, or raise an error",
  }),
  separator = option.text(".", "between the atlas's name and an image format's, where it writes several"),
}, "gmm.Exporter")
