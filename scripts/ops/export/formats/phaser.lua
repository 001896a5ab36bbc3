--- NAME.phaser.json for Phaser's `load.multiatlas`, and NAME.anims.json for `load.animation`. Phaser parses the
--- rotation flag but draws such frames wrongly.

local check = require("engine.check")
local common = require("ops.export.common")
local frames = require("ops.pack.frames")
local json = require("native.json")
local outputs = require("engine.outputs")
local overlay = require("engine.overlay")
local path = require("engine.path")
local texturepacker = require("ops.export.texturepacker")

---@param layout gmm.Layout
---@param base string
---@return string
local function multiatlas(layout, base)
  local textures, normals = {}, layout:normal_layer()
  if normals and layout.settings.image_format == "astc" then
    outputs.warn("Phaser cannot load normal maps with astc pages, so their manifest names none")
    normals = nil
  end
  for i, page in ipairs(layout.pages) do
    local lines, meta = {}, texturepacker.meta(layout, base, i)
    for j, frame in ipairs(page.frames) do
      if frame.name == "__BASE" then
        frames.refuse(frame, "has the name that Phaser keeps for a whole page")
      end
      local points = common.point_pixels(layout, frame)
      local fields = texturepacker.frame(frame) .. (points and texturepacker.more({ pointPixels = points }) or "")
      lines[j] = ('    {"filename": %s, %s}'):format(json.encode(frame.name), fields)
    end
    meta.normalMap = normals and path.base(layout:page_file(base, i, normals))
    textures[i] = ('  {"frames": [\n%s\n  ]%s}'):format(table.concat(lines, ",\n"), texturepacker.more(meta))
  end
  return ('{"textures": [\n%s\n]}\n'):format(table.concat(textures, ",\n"))
end

--- The texture's key is taken to be the atlas's name.
---@param layout gmm.Layout
---@param key string
---@return table
local function animations(layout, key)
  local anims = json.array({})
  for name, animation in pairs(layout.animations) do
    local list, durations = {}, animation.durations and common.durations(animation) or {}
    for i, frame in ipairs(animation.frames) do
      list[i] = { key = key, frame = frame, duration = durations[i] }
    end
    local entry = { key = name, type = "frame", frames = list, frameRate = animation.fps }
    entry["repeat"] = animation.loop and -1 or 0
    table.insert(anims, overlay(entry, common.motion(layout, animation)))
  end
  return { anims = anims, globalTimeScale = 1 }
end

--- Phaser premultiplies pictures as it uploads them, which cannot be done to a GPU texture.
---@param settings gmm.PackSettings
local function adapt(settings)
  if settings.image_format == "astc" then
    settings.premultiply = true
    if settings.mipmaps > 0 and not settings.power_of_two then
      check.fail("Phaser reads mipmaps only on pages whose sides are powers of two; pack with power_of_two")
    end
  end
end

---@type gmm.Exporter
return {
  name = "phaser",
  image_formats = { "png", "webp", "astc" },
  adapt = adapt,
  ---@param layout gmm.pack.Edition
  files = function(layout, base)
    return {
      [base .. ".phaser.json"] = multiatlas(layout, base),
      [base .. ".anims.json"] = animations(layout, path.base(layout:unmarked(base))),
    }
  end,
}
