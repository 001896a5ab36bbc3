--- What the love format writes. The code in module/ runs in LÖVE, on LuaJIT, and never in gmm.

local climate = require("ops.light.custom.climate")
local constants = require("ops.light.constants")
local days = require("ops.web.days")
local kinds = require("ops.light.custom.kinds")
local lua_table = require("ops.export.lua_table")
local lua_text = require("ops.export.lua_text")
local numbers_of = require("ops.export.love.numbers")
local path = require("engine.path")
local pins = require("ops.pins")
local text = require("native.text")

--- The module finds its files beside its own, wherever that is and however it was loaded.
local FRONT = [[
-- Written by gmm. Its manual's page "LÖVE" describes what this returns.
local folder, loaded = debug.getinfo(1, "S").source:match("^@(.*/)") or "", {}
local function part(name)
  loaded[name] = loaded[name] or assert(love.filesystem.load(folder .. %q .. name .. ".lua"))(part)
  return loaded[name]
end

return part("atlas").new(folder, part, %s)
]]

---@param file string in scripts/shaders/
---@return string
local function expanded(file)
  return (text.embedded("shaders/" .. file):gsub('#include "(.-)"', expanded))
end

--- The shaders of the passes, with the numbers that the web renderer gives to those that they include.
---@return table<string, string>
local function shaders()
  local sources, numbers = {}, numbers_of(text.embedded("web/layout.js"))
  for _, file in ipairs(text.embedded_paths("shaders/love/*.{vert,frag}")) do
    sources[path.base(file)] = numbers .. expanded("love/" .. path.base(file))
  end
  return sources
end

--- A scene's day, its kinds of light, and the lights of each frame that has any.
---@param layout gmm.Layout
---@param scene? gmm.Scene
---@param curves table[] those of the days so far
---@return table
local function lighting_of(layout, scene, curves)
  local all, lighting = scene and scene.kinds or kinds.settle(), { kinds = {}, frames = {} }
  for kind in pairs(all) do
    lighting.kinds[kind] = kinds.light(all, kind, { 0, 0, 0 })
  end
  for _, frame in ipairs(layout.frames) do
    local lights = frame.meta.lights
    if type(lights) == "table" and lights[1] then
      local known = {} -- a kind that only some other scene defines shines as a lamp
      for _, light in ipairs(lights) do
        known[light.kind] = all[light.kind] or all.lamp
      end
      lighting.frames[frame.name] = kinds.of_sprite(known, frame.meta, { 0, 0, 0 })
    end
  end
  local place = scene or {} --[[@as any]]
  lighting.day, lighting.weather, lighting.fixture =
    days.add(curves, place) + 1, climate.weather(place), constants.fixture
  return lighting
end

---@param layout gmm.Layout
---@param scenes table<string, gmm.Scene>
---@return table
local function worlds_of(layout, scenes)
  local worlds = { days = {}, scenes = {} }
  worlds.lighting = lighting_of(layout, nil, worlds.days)
  for name, scene in pairs(scenes) do
    worlds.scenes[name] = { data = scene:data(), lighting = lighting_of(layout, scene, worlds.days) }
  end
  for i, day in ipairs(worlds.days) do
    worlds.days[i] = day.weathers
  end
  return worlds
end

---@param layout gmm.Layout
---@param base string
---@param scenes table<string, gmm.Scene>
---@return table<string, gmm.Content>
return function(layout, base, scenes)
  local name, files = path.base(base), {}
  local function add(stem, source)
    files[("%s.module/%s.lua"):format(base, stem)] = source
  end
  files[base .. ".lua"] = FRONT:format(name .. ".module/", lua_table(layout, name))
  for _, file in ipairs(text.embedded_paths("ops/export/love/module/*.lua")) do
    local source = text.embedded(file):gsub('require%("ops%.export%.love%.module%.', 'part("')
    add(path.stem(file), pins.instead("local part = ... " .. source, { data = file }))
  end
  if layout.info.camera then
    add("shaders", pins.instead("return " .. lua_text.literal(shaders()), { data = "shaders" }))
    add("worlds", "return " .. lua_text.literal(worlds_of(layout, scenes)))
  end
  return files
end
