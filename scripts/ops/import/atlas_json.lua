--- Reads TexturePacker's JSON (hash and array) and its relatives: Phaser's multi-atlas, Aseprite's, and gmm's own.

local ANIMATE = require("engine.set.options").animate
local add_tag = require("ops.import.timeline")
local atlas = require("ops.import.atlas")
local check = require("engine.check")
local json = require("native.json")
local sources = require("engine.sources")
local path = require("engine.path")
local slices = require("ops.import.slices")
local text = require("native.text")

local CARRIED =
  { "bounds", "category", "duration", "floors", "footprint", "front", "lights", "marks", "points", "role" }
local LAYER_ORDER = { color = 1, albedo = 2, normal = 3, height = 4, material = 5, screen_normal = 6 }
local SOURCE_ENDINGS =
  { png = true, jpg = true, jpeg = true, webp = true, bmp = true, gif = true, psd = true, tga = true }

---@class gmm.JsonSheet
---@field file string|gmm.Bytes
---@field frames table
---@field meta table<string, any>
---@field content table<string, any>
---@field names string[] of its sprites, in order
---@field durations number[]

---@param value any
---@return table
local function as_table(value)
  return type(value) == "table" and value or {}
end

---@param file string|gmm.Bytes
---@param sheets gmm.JsonSheet[] added to
---@param seen table<string, boolean>
local function read_sheets(file, sheets, seen)
  local shown = sources.name(file)
  if seen[shown] then
    return
  end
  seen[shown] = true
  local content = as_table(json.decode(sources.read_text(file), shown))
  for _, sheet in ipairs(type(content.textures) == "table" and content.textures or { content }) do
    if type(as_table(sheet).frames) ~= "table" then
      check.fail('%s:1: this is not an atlas: it has no "frames" or "textures"', shown)
    end
    local meta = sheet == content and as_table(content.meta) or sheet
    table.insert(
      sheets,
      { file = file, frames = sheet.frames, meta = meta, content = content, names = {}, durations = {} }
    )
  end
  for _, other in ipairs(as_table(as_table(content.meta).related_multi_packs)) do
    read_sheets(atlas.beside(file, other), sheets, seen)
  end
end

---@param sheet gmm.JsonSheet
---@return gmm.AtlasPage
local function page_of(sheet)
  local meta, layers = sheet.meta, {}
  local named = as_table(meta.layers)
  if #check.keys(named) == 0 then -- Aseprite's "layers" is a list, and names no files
    named = { color = meta.image or path.stem(sources.name(sheet.file)) .. ".png", normal = meta.normalMap }
  end
  for i, name in ipairs(check.keys(named)) do
    layers[i] = { name = name, file = atlas.beside(sheet.file, named[name]) }
  end
  table.sort(layers, function(a, b)
    return (LAYER_ORDER[a.name] or math.huge) < (LAYER_ORDER[b.name] or math.huge)
  end)
  local premultiplied = meta.premultipliedAlpha == true
  return { layers = layers, premultiplied = premultiplied, world_normals = meta.camera ~= nil }
end

--- Other packers leave the source file's ending on a name.
---@param sheet gmm.JsonSheet
---@param name any
---@return string
local function sprite_name(sheet, name)
  check.type(name, "its name", "string")
  return sheet.meta.app ~= "gmm" and SOURCE_ENDINGS[path.ending(name)] and path.without_ending(name) or name
end

---@param entry table<string, any>
---@return table region
local function region_of(entry)
  local frame, inner = check.type(entry.frame, "frame", "table"), as_table(entry.spriteSourceSize)
  local whole = entry.trimmed ~= false and type(entry.sourceSize) == "table" and entry.sourceSize or frame
  local source = whole == frame and { 0, 0, frame.w, frame.h } or { inner.x or 0, inner.y or 0, whole.w, whole.h }
  local region = { rect = { frame.x, frame.y, frame.w, frame.h }, source = source, turns = entry.rotated and 1 or 0 }
  local meta, anchor = { shadow_of = entry.shadowOf }, entry.pivotPixels or entry.anchor or entry.pivot
  -- Other packers write a pivot in the middle of every sprite that was given none.
  if type(anchor) == "table" and not (anchor == entry.pivot and anchor.x == 0.5 and anchor.y == 0.5) then
    local scale = entry.pivotPixels and { w = 1, h = 1 } or whole
    local x, y = check.number(anchor.x, "the pivot"), check.number(anchor.y, "the pivot")
    region.pivot = { x * check.number(scale.w, "the width"), y * check.number(scale.h, "the height") }
  end
  local sides, centre = entry.borders, entry.scale9Borders
  if type(sides) == "table" then
    meta.borders = { sides.left, sides.top, sides.right, sides.bottom }
  elseif type(centre) == "table" then
    local x, y = check.number(centre.x, "a border"), check.number(centre.y, "a border")
    meta.borders =
      { x, y, whole.w - x - check.number(centre.w, "a border"), whole.h - y - check.number(centre.h, "a border") }
  end
  for i = 1, meta.borders and 4 or 0 do
    meta.borders[i] = check.integer(meta.borders[i], "a border", 0, 16384)
  end
  for _, key in ipairs(CARRIED) do
    meta[key] = entry[key]
  end
  meta.strip_of = as_table(entry.points).sort_origin and entry.stripOf
  region.mesh = entry.triangles and { points = entry.verticesUV, triangles = entry.triangles }
  region.meta, region.heights = meta, entry.heightRange and check.list(entry.heightRange, "heightRange", 2, 2)
  return region
end

--- gmm's picture of a model from above, which has pages of its own.
---@param sheet gmm.JsonSheet
---@param stamp table<string, any>
---@return gmm.AtlasRegion
local function stamp_of(sheet, stamp)
  local region = region_of({ frame = stamp.frame, pivotPixels = stamp.origin, heightRange = stamp.heightRange })
  local page = as_table(as_table(sheet.meta.stamps)[check.integer(stamp.page, "the stamp's page") + 1])
  region.page = { layers = { { name = "color", file = atlas.beside(sheet.file, page.image) } } }
  return region
end

---@param holder any
---@param ... string
---@return integer ...
local function integers(holder, ...)
  local values = {}
  for i, field in ipairs({ ... }) do
    values[i] = check.integer(as_table(holder)[field], "a slice's " .. field)
  end
  return table.unpack(values)
end

--- Aseprite's JSON lists its slices apart from the frames.
---@param sheet gmm.JsonSheet
---@return gmm.Slice[]
local function slices_of(sheet)
  local all = {}
  for i, slice in ipairs(as_table(sheet.meta.slices)) do
    all[i] = { name = check.name(as_table(slice).name, "a slice's name"), keys = {} }
    for j, given in ipairs(as_table(slice.keys)) do
      local key = { frame = integers(given, "frame") }
      key.x, key.y, key.width, key.height = integers(given.bounds, "x", "y", "w", "h")
      key.borders = given.center and slices.borders(key, integers(given.center, "x", "y", "w", "h"))
      key.pivot = given.pivot and { integers(given.pivot, "x", "y") }
      all[i].keys[j] = key
    end
  end
  return all
end

---@param sheet gmm.JsonSheet
---@param regions gmm.AtlasRegion[] added to
---@param taken table<string, boolean>
local function add_regions(sheet, regions, taken)
  local page, where, cut = page_of(sheet), sources.name(sheet.file), atlas.cutter()
  local keys, sliced = check.keys(sheet.frames), nil
  table.sort(keys, text.natural_less)
  for i = 1, keys[1] and #keys or #sheet.frames do
    local entry = as_table(sheet.frames[keys[i] or i])
    -- gmm's Aseprite export numbers its frames, and repeats those that several animations share.
    local own = sheet.meta.app == "gmm" and entry.name
    local given = keys[i] or own or entry.filename
    atlas.about(where, given or i, function()
      local region = region_of(entry)
      region.name, region.where, region.page = sprite_name(sheet, given), where, page
      sliced = sliced or slices_of(sheet)
      local pivot = slices.describe(region.meta, sliced, i - 1, region.source[3], region.source[4])
      region.pivot = region.pivot or pivot
      region.meta.model = sheet.meta.camera and region.name:match("^[^#]*") -- its numbers are turns, not frames
      region.meta.stamp = type(entry.stamp) == "table" and cut(stamp_of(sheet, entry.stamp)) or nil
      regions[#regions + 1] = not (own and taken[own]) and region or nil
      sheet.names[i], sheet.durations[i], taken[region.name] = region.name, entry.duration or 100, true
      return true
    end)
  end
end

---@param set gmm.Set
---@param sheet gmm.JsonSheet
local function add_animations(set, sheet)
  for name, listed in pairs(as_table(sheet.content.animations)) do
    local frames = {}
    for i, frame in ipairs(as_table(listed)) do
      frames[i] = sprite_name(sheet, frame)
    end
    if frames[1] and not set.animations[name] then
      set:animate(name, frames, ANIMATE:pick(as_table(as_table(sheet.content.playback)[name])))
    end
  end
  for _, tag in ipairs(sheet.names[1] and as_table(sheet.meta.frameTags) or {}) do
    local direction = tostring(check.type(tag, "a tag", "table").direction)
    add_tag(set, tag.name, {
      from = check.integer(tag.from, "a tag's from", 0, #sheet.names - 1),
      to = check.integer(tag.to, "a tag's to", 0, #sheet.names - 1),
      reverse = direction:find("reverse") ~= nil,
      pingpong = direction:find("pingpong") ~= nil,
      repeats = check.integer(tonumber(tag["repeat"]) or 0, "a tag's repeat", 0),
    }, sheet.names, sheet.durations)
  end
end

---@param sheet gmm.JsonSheet
---@return table?
local function camera_of(sheet)
  local camera = sheet.meta.camera
  for _, name in ipairs(camera and { "right", "down", "tile" } or {}) do
    local pair = as_table(as_table(camera)[name])
    if not (math.type(pair[1]) and math.type(pair[2]) and math.type(camera.rise)) then
      check.fail('%s:1: the camera needs a "rise", and two numbers as "%s"', sources.name(sheet.file), name)
    end
  end
  return camera or nil
end

---@param file string|gmm.Bytes
---@return gmm.Set
return function(file)
  local sheets, regions, taken = {}, {}, {}
  read_sheets(file, sheets, {})
  for _, sheet in ipairs(sheets) do
    add_regions(sheet, regions, taken)
  end
  local set = atlas.set_of(regions)
  for _, sheet in ipairs(sheets) do
    local ok, problem = pcall(add_animations, set, sheet)
    if not ok then
      check.fail("%s: in its animations: %s", sources.name(sheet.file), problem)
    end
    set.info.camera = set.info.camera or camera_of(sheet)
  end
  return set
end
