--- Scenes for the browser: one page to walk through, or the renderer and its data for a game to import.

local OPTIONS = require("ops.web.options")
local catalog = require("engine.catalog")
local inline = require("ops.web.inline")
local json = require("native.json")
local media = require("native.media")
local native = require("native.web")
local pins = require("ops.pins")
local step = require("native.step")
local world_of = require("ops.web.world")

---@class gmm.web
local web = {}

local data_url, embedded = inline.data_url, inline.embedded

---@return string
local function shaders_module()
  return ("export default %s;\n"):format(json.encode(embedded("shaders/*"), 1))
end

---@return table<string, string>
local function imports()
  local modules = embedded("web/{*,page/*}.js")
  modules["shaders.js"] = shaders_module()
  return inline.imports(modules)
end

---@param manifest table
---@param images table<string, gmm.Image>
---@return string
local function page_of(manifest, images)
  local files = {}
  for layer, image in pairs(images) do
    files[layer] = media.webp(image)
    step.start(files[layer])
  end
  local packed = native.gzip(step.constant(json.encode(manifest)))
  local world = { manifest = data_url("application/gzip", packed), images = {} }
  for layer, bytes in pairs(files) do
    world.images[layer] = data_url("image/webp", bytes)
  end
  -- Names are the user's text, so they travel only inside base64 or as character references.
  return inline.page("page/page", manifest.title, {
    imports = inline.json({ imports = imports() }, 2),
    world = inline.json(world, 2),
  }, { data = manifest, images = images })
end

--- The content of one HTML file, which needs no server.
---@param scenes gmm.Scene|table<string, gmm.Scene>
---@param options? gmm.WebOptions
---@return gmm.Content
function web.page(scenes, options)
  options = OPTIONS:read(options)
  return function()
    local manifest, images = world_of(scenes, options)
    return catalog.encoding(function()
      return page_of(manifest, images)
    end)
  end
end

--- A folder of the renderer's modules, with gmm.js to import, and world.json and its images.
---@param scenes gmm.Scene|table<string, gmm.Scene>
---@param options? gmm.WebOptions
---@return gmm.Bundle
function web.module(scenes, options)
  options = OPTIONS:read(options)
  return {
    files = function(_, base)
      local manifest, images = world_of(scenes, options)
      local code, files = embedded("web/*"), {} ---@type table<string, string>, table<string, gmm.Content>
      code["shaders.js"] = shaders_module()
      for name, source in pairs(code) do
        files[base .. "/" .. name] = pins.instead(source, { data = name })
      end
      manifest.images = {}
      for layer, image in pairs(images) do
        manifest.images[layer], files[("%s/%s.webp"):format(base, layer)] = layer .. ".webp", image
      end
      files[base .. "/world.json"] = json.encode(manifest)
      return files
    end,
  }
end

return web
