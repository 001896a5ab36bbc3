--- The library's front door. Each part is loaded when it is first used.

local check = require("gmm.check")
local files = require("gmm.files")
local image = require("gmm.image")
local native_text = require("gmm.native.text")
local outputs = require("gmm.outputs")
local params = require("gmm.params")
local step = require("gmm.native.step")
local waiting = require("gmm.waiting")

---@class gmm
---@field catalog gmm.catalog
---@field contact_sheet fun(set: gmm.Set|table, options?: gmm.SheetOptions): gmm.Image
---@field font gmm.font
---@field gen gmm.gen
---@field glsl gmm.glsl
---@field fx gmm.fx
---@field iso gmm.iso
---@field json gmm.native.json
---@field key gmm.key
---@field option gmm.option
---@field pack fun(parts: gmm.Set|table<any, any>, options?: gmm.PackOptions): gmm.Atlas
---@field level gmm.level
---@field light gmm.light
---@field random gmm.random
---@field run fun(command: string[], options?: gmm.RunOptions): gmm.Image, ...
---@field rig fun(options: gmm.RigOptions): gmm.Rig
---@field scene gmm.scene
---@field sheet gmm.sheet
---@field sprites gmm.sprites
---@field tiled fun(scene: gmm.Scene): gmm.Bundle
---@field video gmm.video
---@field web gmm.web
local gmm = {
  version = native_text.version,
  after = waiting.after,
  exists = files.exists,
  glob = files.glob,
  image = image,
  images = image.load_all,
  once = outputs.once,
  output = step.keep_line(outputs.declare),
  param = params.declare,
  read = files.read,
  warn = outputs.warn,
}

waiting.cover(check.strict(image, "gmm.image"))

--- Field name to module.
local PARTS = {
  catalog = "gmm.catalog",
  contact_sheet = "gmm.contact_sheet",
  font = "gmm.font",
  gen = "gmm.gen",
  glsl = "gmm.glsl",
  fx = "gmm.fx",
  iso = "gmm.iso",
  json = "gmm.native.json",
  key = "gmm.key",
  option = "gmm.option",
  pack = "gmm.pack",
  level = "gmm.level",
  light = "gmm.light",
  random = "gmm.random",
  run = "gmm.run",
  rig = "gmm.rig",
  scene = "gmm.scene",
  sheet = "gmm.sheet",
  sprites = "gmm.sprites",
  tiled = "gmm.export.tiled_map",
  video = "gmm.video",
  web = "gmm.web",
}

return setmetatable(gmm, {
  __names = PARTS,
  __index = function(_, name)
    if not PARTS[name] then
      check.unknown("part of gmm", name, check.keys(PARTS, gmm))
    end
    local part = require(PARTS[name])
    if type(part) == "table" then
      check.strict(part, "gmm." .. name)
    end
    -- gmm.gen looks at waiting inputs itself, to list the stages that they hold up.
    return name == "gen" and part or waiting.cover(part)
  end,
})
