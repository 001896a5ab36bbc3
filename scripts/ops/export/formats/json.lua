--- TexturePacker's JSON hash, one file a page, with gmm's own fields added. Pixi and Phaser read it.

local common = require("ops.export.common")
local json = require("native.json")
local outputs = require("engine.outputs")
local overlay = require("engine.overlay")
local path = require("engine.path")
local texturepacker = require("ops.export.texturepacker")

---@param layout gmm.Layout
---@param frame gmm.Frame
---@return string
local function own_fields(layout, frame)
  local meta, stamp, fields = frame.meta, frame.stamp, common.carried(frame)
  if not (fields or stamp or frame.z0 or meta.shadow_of) then
    return ""
  end
  fields = fields or {}
  fields.heightRange, fields.shadowOf = frame.z0 and { frame.z0, frame.z1 }, meta.shadow_of
  fields.pointPixels = common.point_pixels(layout, frame)
  local dress = common.dress(layout, frame)
  if dress then
    fields.draw, fields.shadows = json.array(dress.draw), dress.shadows[1] and dress.shadows
  end
  if stamp then
    fields.stamp = {
      page = stamp.page - 1,
      frame = { x = stamp.x, y = stamp.y, w = stamp.width, h = stamp.height },
      origin = { x = stamp.pivot_x or 0, y = stamp.pivot_y or 0 },
      heightRange = { stamp.z0 or 0, stamp.z1 or 0 },
    }
  end
  return texturepacker.more(fields)
end

---@param layout gmm.Layout
---@param base string
---@param page integer
---@return table<string, any>
local function page_meta(layout, base, page)
  local meta, name = texturepacker.meta(layout, base, page), path.base(base)
  meta.camera, meta.built = common.camera(layout), layout.settings.built
  meta.slots = page == 1 and common.slots(layout) or nil
  meta.layers = common.layer_files(layout, name, page)
  for i, stamps in ipairs(layout.stamps) do
    meta.stamps = meta.stamps or {}
    meta.stamps[i] = { image = layout:page_file(name, i, "stamp"), size = { w = stamps.width, h = stamps.height } }
  end
  -- Only the first page lists the others: Pixi hangs on pages that list each other.
  for i = 2, page == 1 and #layout.pages or 0 do
    meta.related_multi_packs = meta.related_multi_packs or {}
    meta.related_multi_packs[i - 1] = layout.page_name(name, i) .. ".json"
  end
  return meta
end

---@param layout gmm.Layout
---@param base string
---@param page integer
---@param names string[] of the animations that start on this page
---@return string
local function manifest(layout, base, page, names)
  local lines, animations, playback = {}, {}, {}
  for i, frame in ipairs(layout.pages[page].frames) do
    lines[i] = "    "
      .. json.encode(frame.name)
      .. ": {"
      .. texturepacker.frame(frame)
      .. own_fields(layout, frame)
      .. "}"
  end
  for _, name in ipairs(names) do
    local animation = layout.animations[name]
    animations[name] = animation.frames
    local timing = { fps = animation.fps, loop = animation.loop, durations = animation.durations }
    playback[name] = overlay(timing, common.motion(layout, animation))
  end
  return ('{\n  "frames": {\n%s\n  },\n  "animations": %s,\n  "playback": %s,\n  "meta": %s\n}\n'):format(
    table.concat(lines, ",\n"),
    texturepacker.section(animations),
    texturepacker.section(playback),
    texturepacker.section(page_meta(layout, base, page))
  )
end

--- Pixi's loader works out the length of each level as if blocks were 4x4. Other engines read this format too.
---@param settings gmm.PackSettings
local function warn_of_blocks(settings)
  local block = settings.astc_block
  if settings.image_format == "astc" and block ~= 4 and (block ~= 8 or settings.mipmaps > 0) then
    outputs.warn("Pixi reads ASTC only in blocks of 4 pixels, or of 8 without mipmaps")
  end
end

---@type gmm.Exporter
return {
  name = "json",
  adapt = warn_of_blocks,
  rotation = "clockwise",
  files = function(layout, base)
    local files, animations = {}, {}
    for page in ipairs(layout.pages) do
      animations[page] = {}
      files[layout.page_name(base, page) .. ".json"] = function()
        return manifest(layout, base, page, animations[page])
      end
    end
    for name, animation in pairs(layout.animations) do
      local page, split = layout.by_name[animation.frames[1]].page, false
      for _, frame in ipairs(animation.frames) do
        split = split or layout.by_name[frame].page ~= page
      end
      if split then
        outputs.warn(
          ('the animation "%s" is too large for one page; Pixi finds only the first page\'s frames'):format(name)
        )
      end
      table.insert(animations[page], name)
    end
    return files
  end,
}
