--- The preview page: one file, which plays poses that gmm has already evaluated.

local inline = require("ops.web.inline")
local json = require("native.json")
local native = require("native.web")
local native_image = require("native.image")
local state = require("ops.rig.state")
local step = require("native.step")

---@param rig gmm.Rig
---@param model gmm.RigModel
---@return string
return function(rig, model)
  local textures, images, playback = rig:textures(), {}, {}
  for region, picture in pairs(textures) do
    images[region] = native_image.png(picture)
    step.start(images[region])
  end
  for i, clip in ipairs(model.clips) do
    playback[i] = state.playback(model, clip)
  end
  local shaders = inline.embedded("shaders/rig/*")
  local content =
    { state = rig:state(), setup = state.playback(model), playback = json.array(playback), shaders = shaders }
  local data =
    { content = inline.data_url("application/gzip", native.gzip(step.constant(json.encode(content)))), images = {} }
  for region, png in pairs(images) do
    data.images[region] = inline.data_url("image/png", png)
  end
  return inline.page("rig/page", rig.name, {
    imports = inline.json({ imports = inline.imports(inline.embedded("web/{rig,preview}/*.js")) }, 2),
    data = inline.json(data, 2),
  }, { data = { content.state, content.setup, content.playback }, images = textures })
end
