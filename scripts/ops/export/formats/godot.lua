--- Godot 4 resources: an AtlasTexture for each sprite in NAME/, and the animations as a SpriteFrames in NAME.tres.
--- Baked sprites also get NAME.info.tres. Paths are relative, so the files work anywhere in a project.

local check = require("engine.check")
local common = require("ops.export.common")
local godot_text = require("ops.export.godot_text")
local json = require("native.json")
local path = require("engine.path")

local made_of, quote = godot_text.made_of, godot_text.quote

---@param add fun(format: string, ...: any)
---@param layout gmm.Layout
---@param name string the atlas's, as seen from the file being written
---@param pages table<integer, boolean>
---@return string format refers to a page, given its number
local function declare_pages(add, layout, name, pages)
  local normals, textures = layout:normal_layer(), {}
  for page in pairs(pages) do
    textures[page] =
      { color = layout:page_file(name, page), normal = normals and layout:page_file(name, page, normals) }
  end
  return godot_text.declare(add, textures)
end

--- Godot centres a texture on its node, so the margin grows until the pivot is the centre.
---@param offset integer
---@param size integer
---@param pivot number?
---@return integer offset
---@return integer size
local function centred(offset, size, pivot)
  local lack = pivot and size - common.round(2 * pivot) or 0
  return offset + math.max(lack, 0), size + math.abs(lack)
end

--- What the JSON manifest has of a baked frame. Its points' pixels count from the pivot, as the node's do.
---@param layout gmm.Layout
---@param frame gmm.Frame
---@return table<string, any>
local function baked_fields(layout, frame)
  local fields, stamp, dress = common.carried(frame) or {}, frame.stamp, common.dress(layout, frame)
  fields.page, fields.shadow_of = layout.layers[2] and frame.z0 and frame.page - 1, frame.meta.shadow_of
  fields.height_range = frame.z0 and made_of("Vector2", { frame.z0, frame.z1 })
  fields.draw, fields.shadows = dress and dress.draw[1] and dress.draw, dress and dress.shadows[1] and dress.shadows
  for name, point in pairs(common.point_pixels(layout, frame) or {}) do
    fields.point_pixels = fields.point_pixels or {}
    local at = made_of("Vector2", { point.x - frame.pivot_x, point.y - frame.pivot_y })
    fields.point_pixels[name] = { at = at, in_front = point.inFront }
  end
  fields.stamp = stamp
    and {
      page = stamp.page - 1,
      region = made_of("Rect2", { stamp.x, stamp.y, stamp.width, stamp.height }),
      origin = made_of("Vector2", { stamp.pivot_x or 0, stamp.pivot_y or 0 }),
      height_range = made_of("Vector2", { stamp.z0 or 0, stamp.z1 or 0 }),
    }
  return fields
end

---@param add fun(format: string, ...: any)
---@param layout gmm.Layout
---@param frame gmm.Frame
---@param page_format string
local function add_region(add, layout, frame, page_format)
  local x, width = centred(frame.offset_x, frame.source_width, frame.pivot_x)
  local y, height = centred(frame.offset_y, frame.source_height, frame.pivot_y)
  add("atlas = " .. page_format, frame.page)
  add("region = Rect2(%d, %d, %d, %d)", frame.x, frame.y, frame.width, frame.height)
  add("margin = Rect2(%d, %d, %d, %d)", x, y, width - frame.width, height - frame.height)
  if frame.borders then
    add("metadata/borders = Vector4i(%s)", table.concat(frame.borders, ", "))
  end
  for field, value in pairs(baked_fields(layout, frame)) do
    add("metadata/%s = %s", field, godot_text.value(value))
  end
end

---@param layout gmm.Layout
---@param base string
---@param frame gmm.Frame
---@return string
local function atlas_texture(layout, base, frame)
  local lines, add = common.lines()
  local up = ("../"):rep(select(2, frame.name:gsub("/", "")) + 1)
  add('[gd_resource type="AtlasTexture" format=3]\n')
  local page_format = declare_pages(add, layout, up .. path.base(base), { [frame.page] = true })
  add("\n[resource]")
  add_region(add, layout, frame, page_format)
  return table.concat(lines)
end

---@param layout gmm.Layout
---@param base string
---@return string
local function sprite_frames(layout, base)
  local used, ids, pages, entries, motions = {}, {}, {}, {}, {}
  for name, animation in pairs(layout.animations) do
    local steps = {}
    for i, duration in ipairs(common.durations(animation)) do
      local frame = layout.by_name[animation.frames[i]]
      if not ids[frame] then
        used[#used + 1], ids[frame], pages[frame.page] = frame, #used + 1, true
      end
      local length = duration * animation.fps / 1000
      steps[i] = ('{"duration": %.6g, "texture": SubResource("frame_%d")}'):format(length, ids[frame])
    end
    local entry = '{\n"frames": [%s],\n"loop": %s,\n"name": &%s,\n"speed": %.6g\n}'
    table.insert(entries, entry:format(table.concat(steps, ",\n"), animation.loop, quote(name), animation.fps))
    motions[name] = common.motion(layout, animation)
  end
  local lines, add = common.lines()
  add('[gd_resource type="SpriteFrames" format=3]\n')
  local page_format = declare_pages(add, layout, path.base(base), pages)
  for id, frame in ipairs(used) do
    add('\n[sub_resource type="AtlasTexture" id="frame_%d"]', id)
    add_region(add, layout, frame, page_format)
  end
  add("\n[resource]\nanimations = [%s]", table.concat(entries, ", "))
  if next(motions) then
    add("metadata/playback = %s", json.encode(motions))
  end
  return table.concat(lines)
end

--- The camera, the slots, and the texture of every layer of every page.
---@param layout gmm.Layout
---@param name string of the atlas's files
---@return string
local function atlas_info(layout, name)
  local lines, add = common.lines()
  local function texture(file)
    add('[ext_resource type="Texture2D" path=%s id="%d"]', quote(file), #lines)
    return godot_text.literal('ExtResource("%d")', #lines - 1)
  end
  add('[gd_resource type="Resource" format=3]\n')
  local info = { camera = common.camera(layout), slots = common.slots(layout), pages = {} }
  for page in ipairs(layout.pages) do
    info.pages[page] = {}
    for _, layer in ipairs(layout.layers) do
      info.pages[page][layer] = texture(layout:page_file(name, page, layer))
    end
  end
  for page in ipairs(layout.stamps) do
    info.stamps = info.stamps or {}
    info.stamps[page] = texture(layout:page_file(name, page, "stamp"))
  end
  add("\n[resource]")
  for field, value in pairs(info) do
    add("metadata/%s = %s", field, godot_text.value(value))
  end
  return table.concat(lines)
end

--- Godot takes ASTC that is not marked as sRGB to be HDR, which most phones must unpack to eight times the size.
---@param settings gmm.PackSettings
local function adapt(settings)
  if settings.image_format == "astc" then
    settings.marked_srgb = true
    if settings.astc_block ~= 4 and settings.astc_block ~= 8 then
      check.fail("Godot reads ASTC only in blocks of 4 or 8 pixels, not %d", settings.astc_block)
    end
  end
end

---@type gmm.Exporter
return {
  name = "godot",
  adapt = adapt,
  separator = "_", -- its folder would otherwise be named like a page
  files = function(layout, base)
    local files = { [base .. ".tres"] = next(layout.animations) and sprite_frames(layout, base) }
    files[base .. ".info.tres"] = layout.info.camera and atlas_info(layout, path.base(base))
    local strips = {}
    for _, frame in ipairs(layout.frames) do
      files[common.file_for(files, base, frame, "tres")] = atlas_texture(layout, base, frame)
      if frame.sort_y then
        strips[frame.meta.strip_of] = strips[frame.meta.strip_of] or {}
        table.insert(strips[frame.meta.strip_of], frame)
      end
    end
    for name, list in pairs(strips) do
      files[path.member(files, base, name .. ".tscn")] = godot_text.strips_scene(name, list)
    end
    return files
  end,
}
