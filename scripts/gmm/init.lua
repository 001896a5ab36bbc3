--- The library's front door. Each part is loaded when it is first used.

local check = require("engine.check")
local files = require("engine.files")
local image = require("gmm.image")
local native_text = require("native.text")
local outputs = require("engine.outputs")
local params = require("engine.params")
local parcel = require("native.parcel")
local path = require("engine.path")
local questions = require("engine.questions")
local step = require("native.step")
local waiting = require("engine.waiting")

---@class gmm
---@field budget fun(options: gmm.BudgetOptions)
---@field contact_sheet fun(set: gmm.Set|table, options?: gmm.SheetOptions): gmm.Image
---@field font gmm.font
---@field gen gmm.gen
---@field glsl gmm.glsl
---@field godot gmm.godot
---@field fx gmm.fx
---@field iso gmm.iso
---@field json gmm.native.json
---@field key gmm.key
---@field option gmm.option
---@field pack fun(parts: gmm.Set|table<any, any>, options?: gmm.PackOptions): gmm.Atlas
---@field palette gmm.palette
---@field level gmm.level
---@field light gmm.light
---@field love fun(scenes: gmm.Scene|table<string, gmm.Scene>, options?: gmm.PackOptions): gmm.Atlas
---@field random gmm.random
---@field run fun(command: string[], options?: gmm.RunOptions): any, ...
---@field rig gmm.rig
---@field scene gmm.scene
---@field sheet gmm.sheet
---@field sprites gmm.sprites
---@field step fun(fields: gmm.StepFields): fun(...: any): any ...
---@field tiled fun(scene: gmm.Scene): gmm.Bundle
---@field video gmm.video
---@field web gmm.web
local gmm = {
  version = native_text.version,
  after = waiting.after,
  exists = questions.declare("gmm.exists", files.exists),
  file = files.file,
  folder = files.folder,
  glob = questions.declare("gmm.glob", files.glob),
  image = image,
  images = image.load_all,
  once = outputs.once,
  output = step.keep_line(outputs.declare),
  param = questions.declare("gmm.param", params.declare),
  read = questions.declare("gmm.read", files.read),
  warn = questions.declare("gmm.warn", outputs.warn, { tells = true }),
}

--- Each other file here is a part.
local PARTS = {}
for _, file in ipairs(native_text.embedded_paths("gmm/*.lua")) do
  PARTS[path.stem(file)] = file ~= "gmm/init.lua" or nil
end

setmetatable(gmm, {
  __names = PARTS,
  __index = function(_, name)
    if not PARTS[name] then
      check.unknown("part of gmm", name, check.keys(PARTS, gmm))
    end
    return require("gmm." .. name)
  end,
})

parcel.share("gmm", { gmm = gmm })

return gmm
