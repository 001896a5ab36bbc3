--- Godot 4 resources: an AtlasTexture for each sprite in NAME/, and the animations as a SpriteFrames in NAME.tres.
--- Paths are relative, so the files work anywhere in a project.

local common = require("ops.export.common")
local godot_text = require("ops.export.godot_text")
local json = require("native.json")
local path = require("engine.path")

local quote = godot_text.quote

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

---@param add fun(format: string, ...: any)
---@param frame gmm.Frame
---@param page_format string
local function add_region(add, frame, page_format)
  local x, width = centred(frame.offset_x, frame.source_width, frame.pivot_x)
  local y, height = centred(frame.offset_y, frame.source_height, frame.pivot_y)
  add("atlas = " .. page_format, frame.page)
  add("region = Rect2(%d, %d, %d, %d)", frame.x, frame.y, frame.width, frame.height)
  add("margin = Rect2(%d, %d, %d, %d)", x, y, width - frame.width, height - frame.height)
  if frame.borders then
    add("metadata/borders = Vector4i(%s)", table.concat(frame.borders, ", "))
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
  add_region(add, frame, page_format)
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
    add_region(add, frame, page_format)
  end
  add("\n[resource]\nanimations = [%s]", table.concat(entries, ", "))
  if next(motions) then
    add("metadata/playback = %s", json.encode(motions))
  end
  return table.concat(lines)
end

---@type gmm.Exporter
return {
  name = "godot",
  files = function(layout, base)
    local files = { [base .. ".tres"] = next(layout.animations) and sprite_frames(layout, base) }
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
