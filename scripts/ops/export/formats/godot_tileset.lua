--- A Godot 4 TileSet: NAME.tileset.tres, and its images in NAME.tileset/.
---
--- A saved map holds each cell's source (15 bits) and its coordinates in that source's texture, so both come from the
--- tile's id. Sources alone would collide within a few hundred tiles; the row adds 6 bits. Rows are one pixel high
--- and a tile spans many, which wastes little, unless two tiles share a source and the rows must grow to part them.

local cliff_tiles = require("ops.export.cliff_tiles")
local common = require("ops.export.common")
local frames = require("ops.pack.frames")
local godot_text = require("ops.export.godot_text")
local ground = require("ops.level.ground")
local image = require("ops.image")
local path = require("engine.path")
local plan = require("ops.level.plan")
local reshape = require("ops.image.reshape")
local tile_ids = require("ops.export.tile_ids")

local SOURCES, ROWS = 1 << 15, 1 << 6
local DIAMOND_CORNERS = { "top", "right", "bottom", "left" }
local SQUARE_CORNERS = { "top_left", "top_right", "bottom_right", "bottom_left" }
local DIAMOND_SIDES = { "top_right", "bottom_right", "bottom_left", "top_left" }
local SQUARE_SIDES = { "top", "right", "bottom", "left" }
local MATCH_CORNERS, MATCH_SIDES, FLOAT, STRING = 1, 2, 3, 4

---@class gmm.export.GodotTile
---@field frames gmm.Frame[]
---@field durations? number[]
---@field row integer
---@field left integer of the box round its frames, from the pivot
---@field top integer
---@field width integer
---@field height integer

---@class gmm.export.GodotSource
---@field [integer] gmm.export.GodotTile by rising row
---@field width integer of a cell
---@field height integer

---@param value integer
---@return integer
local function even(value)
  return value + value % 2
end

---@param layout gmm.Layout
---@return table<integer, gmm.export.GodotSource>
local function sources_of(layout)
  local animations, later, firsts, sources = common.tile_animations(layout), {}, {}, {}
  for _, animation in pairs(animations) do
    for _, name in ipairs(animation.frames) do
      later[name] = not animations[name]
    end
  end
  for _, frame in ipairs(layout.frames) do
    firsts[#firsts + 1] = not later[frame.name] and frame or nil
  end
  for name, id in pairs(tile_ids.assign(firsts, SOURCES * ROWS)) do
    local animation = animations[name]
    local tile = { frames = {}, row = id // SOURCES, durations = animation and common.durations(animation) }
    for i, frame in ipairs(animation and animation.frames or { name }) do
      tile.frames[i] = layout.by_name[frame]
    end
    tile.left, tile.top, tile.width, tile.height = frames.common_box(tile.frames)
    sources[id % SOURCES] = sources[id % SOURCES] or { width = 1, height = 1 }
    table.insert(sources[id % SOURCES], tile)
  end
  for _, source in pairs(sources) do
    table.sort(source, function(a, b)
      return a.row < b.row
    end)
    for i, tile in ipairs(source) do
      source.width = math.max(source.width, even(tile.width))
      if source[i + 1] then
        source.height = math.max(source.height, even(math.ceil(tile.height / (source[i + 1].row - tile.row))))
      end
    end
  end
  return sources
end

--- Godot centres a tile, so an even height keeps it on whole pixels.
---@param source gmm.export.GodotSource
---@param tile gmm.export.GodotTile
---@return integer
local function rows_of(source, tile)
  return math.ceil(even(tile.height) / source.height)
end

---@param source gmm.export.GodotSource
---@param layer string
---@return gmm.Image
local function texture_of(source, layer)
  local items, columns = {}, 1
  for _, tile in ipairs(source) do
    for i, frame in ipairs(tile.frames) do
      local x, y = frames.from_pivot(frame)
      local picture = frame.layer_count > 1 and frame.image:layer(layer) or layer == "color" and frame.image or nil
      x, y = (i - 1) * source.width + x - tile.left, tile.row * source.height + y - tile.top
      items[#items + 1], columns = picture and { picture, x, y }, math.max(columns, i)
    end
  end
  local last = source[#source]
  local canvas = image.new(columns * source.width, (last.row + rows_of(source, last)) * source.height)
  return image.compose(canvas, items)
end

--- Where the pivot is from the centre of the tile's cell. A footprint covers whole cells, so along an even side the
--- pivot lies between two.
---@param frame gmm.Frame
---@param camera gmm.Camera?
---@return integer x
---@return integer y
local function pivot_in_cell(frame, camera)
  local footprint = frame.meta.footprint
  if not frame.pivot_x then
    return -(frame.source_width // 2), -(frame.source_height // 2)
  elseif not (camera and footprint) then
    return 0, 0
  end
  local x, y = plan.project(camera, { (math.ceil(footprint[1]) + 1) % 2 / 2, (math.ceil(footprint[2]) + 1) % 2 / 2 })
  return common.round(x), common.round(y)
end

--- The terrain at most corners.
---@param corners gmm.Terrain[]
---@return gmm.Terrain
local function main_terrain(corners)
  local counts, main = {}, corners[1]
  for _, terrain in ipairs(corners) do
    counts[terrain.name] = (counts[terrain.name] or 0) + 1
    main = counts[terrain.name] > counts[main.name] and terrain or main
  end
  return main
end

---@class gmm.export.GodotWriting
---@field add fun(format: string, ...: any) to the sources
---@field add_occluder fun(format: string, ...: any)
---@field camera gmm.Camera?
---@field corners string[]
---@field sides string[]
---@field places table<string, integer> of terrains
---@field kinds table<string, integer> the places of the kinds of cliff
---@field cliff_set integer their terrain set

---@param job gmm.export.GodotWriting
---@param set fun(format: string, ...: any)
---@param tile gmm.CliffTile
local function add_cliff(job, set, tile)
  local joins, values = cliff_tiles.joins(tile), cliff_tiles.values(tile)
  if joins then
    set("0/terrain_set = %d", job.cliff_set)
    set("0/terrain = %d", job.kinds[tile.kind] - 1)
  end
  for i, joined in ipairs(joins or {}) do
    if joined then
      set("0/terrains_peering_bit/%s_side = %d", job.sides[i], job.kinds[tile.kind] - 1)
    end
  end
  if tile.toward then
    set("0/probability = 0.0")
  end
  for i, field in ipairs(cliff_tiles.FIELDS) do
    local value = values[field[1]]
    if value then
      set("0/custom_data_%d = %s", i, field[2] and ("%.4f"):format(value) or godot_text.quote(tostring(value)))
    end
  end
end

---@param job gmm.export.GodotWriting
---@param id integer
---@param source gmm.export.GodotSource
---@param tile gmm.export.GodotTile
local function add_tile(job, id, source, tile)
  local frame, rows = tile.frames[1], rows_of(source, tile)
  local meta, x, y = frame.meta, pivot_in_cell(frame, job.camera)
  local function set(format, ...)
    job.add("0:%d/" .. format, tile.row, ...)
  end
  local function points(polygon)
    local numbers = {}
    for i, point in ipairs(polygon) do
      local across, down = plan.project(job.camera --[[@as gmm.Camera]], point)
      numbers[i] = ("%.6g, %.6g"):format(x + across, y + down)
    end
    return ("PackedVector2Array(%s)"):format(table.concat(numbers, ", "))
  end
  set("size_in_atlas = Vector2i(1, %d)", rows)
  for i, duration in ipairs(tile.durations or {}) do
    set("animation_frame_%d/duration = %.6g", i - 1, duration / 1000)
  end
  set("0 = 0")
  local origin_x, origin_y = -tile.left - source.width // 2 - x, -tile.top - rows * source.height // 2 - y
  set("0/texture_origin = Vector2i(%d, %d)", origin_x, origin_y)
  set("0/y_sort_origin = %d", frame.pivot_x and y + (frame.sort_y or 0) or 0)
  for i, polygon in ipairs(job.camera and plan.occluders(meta) or {}) do
    local name = ("occluder_%d_%d_%d"):format(id, tile.row, i)
    job.add_occluder('\n[sub_resource type="OccluderPolygon2D" id="%s"]\npolygon = %s', name, points(polygon))
    if i == 1 then
      set('0/occlusion_layer_0/polygon = SubResource("%s")', name) -- all that Godot reads before 4.4
    end
    set('0/occlusion_layer_0/polygon_%d/polygon = SubResource("%s")', i - 1, name)
  end
  for i, polygon in ipairs(job.camera and plan.collision(meta, job.camera) or {}) do
    set("0/physics_layer_0/polygon_%d/points = %s", i - 1, points(polygon))
  end
  if meta.corners then
    set("0/terrain_set = 0")
    set("0/terrain = %d", job.places[main_terrain(meta.corners).name] - 1)
    for i, terrain in ipairs(meta.corners) do
      set("0/terrains_peering_bit/%s_corner = %d", job.corners[i], job.places[terrain.name] - 1)
    end
  end
  set("0/custom_data_0 = %s", godot_text.quote(frame.name))
  if meta.cliff then
    add_cliff(job, set, meta.cliff)
  end
end

---@param add fun(format: string, ...: any)
---@param number integer
---@param mode integer
---@param terrains { name: string, color: integer[] }[]
local function add_terrain_set(add, number, mode, terrains)
  for i, terrain in ipairs(terrains) do
    local prefix, color = ("terrain_set_%d/terrain_%d"):format(number, i - 1), terrain.color
    if i == 1 then
      add("terrain_set_%d/mode = %d", number, mode)
    end
    add("%s/name = %s", prefix, godot_text.quote(terrain.name))
    add("%s/color = Color(%.3g, %.3g, %.3g, 1)", prefix, color[1] / 255, color[2] / 255, color[3] / 255)
  end
end

---@param add fun(format: string, ...: any)
---@param layout gmm.Layout
---@param camera gmm.Camera?
---@param terrains gmm.Terrain[]
---@param kinds { name: string, color: integer[] }[] of cliff
local function add_settings(add, layout, camera, terrains, kinds)
  local _, _, width, height = frames.common_box(layout.frames)
  if camera then
    width, height = common.round(camera.tile[1]), common.round(camera.tile[2])
  end
  add("tile_size = Vector2i(%d, %d)", width, height)
  add("occlusion_layer_0/light_mask = 1\nphysics_layer_0/collision_layer = 1")
  add_terrain_set(add, 0, MATCH_CORNERS, terrains)
  add_terrain_set(add, terrains[1] and 1 or 0, MATCH_SIDES, kinds)
  local fields = { { "name" } }
  for _, frame in ipairs(layout.frames) do
    table.move(cliff_tiles.FIELDS, 1, frame.meta.cliff and #cliff_tiles.FIELDS or 0, 2, fields)
  end
  for i, field in ipairs(fields) do
    add('custom_data_layer_%d/name = "%s"', i - 1, field[1])
    add("custom_data_layer_%d/type = %d", i - 1, field[2] and FLOAT or STRING)
  end
end

---@type gmm.Exporter
return {
  name = "godot_tileset",
  rotation = "any",
  pages = false,
  files = function(layout, base)
    local camera = reshape.scaled_info(layout.info, layout.scale).camera
    camera = camera and camera.tile[2] > 0 and camera or nil -- a view from the side shows no ground
    layout = cliff_tiles.hung(layout, camera)
    local sources, files, textures = sources_of(layout), {}, {}
    local isometric, terrains, places = camera and camera.right[2] ~= 0, ground.terrains_of(layout.frames)
    for id, source in pairs(sources) do
      textures[id] = {}
      for kind, layer in pairs({ color = layout.layers[1], normal = layout:normal_layer() }) do
        local ending = (".tileset/%d%s.png"):format(id, kind == "color" and "" or ".normal")
        textures[id][kind], files[base .. ending] = path.base(base) .. ending, texture_of(source, layer)
      end
    end
    local head, add_head = common.lines()
    local body, add = common.lines()
    add_head('[gd_resource type="TileSet" format=3]\n')
    local texture = godot_text.declare(add_head, textures)
    local job = { add = add, add_occluder = add_head, camera = camera, places = places }
    job.corners = isometric and DIAMOND_CORNERS or SQUARE_CORNERS
    local kinds, kind_places = cliff_tiles.kinds_of(layout.frames)
    job.sides, job.kinds, job.cliff_set =
      isometric and DIAMOND_SIDES or SQUARE_SIDES, kind_places, terrains[1] and 1 or 0
    for id, source in pairs(sources) do
      add('\n[sub_resource type="TileSetAtlasSource" id="source_%d"]', id)
      add("resource_name = %s\ntexture = " .. texture, godot_text.quote(source[1].frames[1].name), id)
      add("texture_region_size = Vector2i(%d, %d)\nuse_texture_padding = false", source.width, source.height)
      for _, tile in ipairs(source) do
        add_tile(job, id, source, tile)
      end
    end
    add("\n[resource]%s", isometric and "\ntile_shape = 1\ntile_layout = 5" or "") -- isometric, diamond down
    add_settings(add, layout, camera, terrains, kinds)
    for id in pairs(sources) do
      add('sources/%d = SubResource("source_%d")', id, id)
    end
    files[base .. ".tileset.tres"] = table.concat(head) .. table.concat(body)
    return files
  end,
}
