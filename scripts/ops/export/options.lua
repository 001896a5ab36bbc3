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
}, "gmm.Exporter")
