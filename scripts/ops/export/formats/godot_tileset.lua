--- A Godot 4 TileSet: NAME.tileset.tres, and its pages in NAME.tileset/.

local cliff_tiles = require("ops.export.cliff_tiles")
local common = require("ops.export.common")
local frames = require("ops.pack.frames")
local godot_sources = require("ops.export.godot_sources")
local godot_text = require("ops.export.godot_text")
local grid = require("ops.pack.grid")
local ground = require("ops.level.ground")
local path = require("engine.path")
local plan = require("ops.level.plan")

local DIAMOND_CORNERS = { "top", "right", "bottom", "left" }
local SQUARE_CORNERS = { "top_left", "top_right", "bottom_right", "bottom_left" }
local DIAMOND_SIDES = { "top_right", "bottom_right", "bottom_left", "top_left" }
local SQUARE_SIDES = { "top", "right", "bottom", "left" }
local MATCH_CORNERS, MATCH_SIDES, FLOAT, STRING = 1, 2, 3, 4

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

---@class gmm.export.GodotWriting
---@field add fun(format: string, ...: any) to the sources
---@field add_occluder fun(format: string, ...: any)
---@field camera gmm.Camera?
---@field corners string[]
---@field sides string[]
---@field places table<string, integer> of terrains
---@field uppers table<string, table<string, gmm.Terrain>>
---@field kinds table<string, integer> the places of the kinds of cliff
---@field cliff_set integer their terrain set

---@param job gmm.export.GodotWriting
---@param set fun(format: string, ...: any)
---@param tile gmm.CliffTile
local function add_cliff(job, set, tile)
  local joins, values = cliff_tiles.joins(tile), cliff_tiles.values(tile)
  if joins then
    set("terrain_set = %d", job.cliff_set)
    set("terrain = %d", job.kinds[tile.kind] - 1)
  end
  for i, joined in ipairs(joins or {}) do
    if joined then
      set("terrains_peering_bit/%s_side = %d", job.sides[i], job.kinds[tile.kind] - 1)
    end
  end
  if tile.toward then
    set("probability = 0.0")
  end
  for i, field in ipairs(cliff_tiles.FIELDS) do
    local value = values[field[1]]
    if value then
      set("custom_data_%d = %s", i, field[2] and ("%.4f"):format(value) or godot_text.quote(tostring(value)))
    end
  end
end

---@param job gmm.export.GodotWriting
---@param id integer
---@param source gmm.export.GodotSource
---@param tile gmm.export.GodotTile
---@param alternative integer 0 for the tile itself
---@param middle? gmm.Terrain
local function add_alternative(job, id, source, tile, alternative, middle)
  local frame, rows = tile.frames[1], tile.rows
  local meta, x, y = frame.meta, pivot_in_cell(frame, job.camera)
  local function set(format, ...)
    job.add("0:%d/%d/" .. format, tile.row, alternative, ...)
  end
  local function points(polygon)
    local numbers = {}
    for i, point in ipairs(polygon) do
      local across, down = plan.project(job.camera --[[@as gmm.Camera]], point)
      numbers[i] = ("%.6g, %.6g"):format(x + across, y + down)
    end
    return ("PackedVector2Array(%s)"):format(table.concat(numbers, ", "))
  end
  job.add("0:%d/%d = 0", tile.row, alternative)
  local origin_x, origin_y = -tile.left - source.width // 2 - x, -tile.top - rows * source.height // 2 - y
  set("texture_origin = Vector2i(%d, %d)", origin_x, origin_y)
  set("y_sort_origin = %d", frame.pivot_x and y + (frame.sort_y or 0) or 0)
  for i, polygon in ipairs(job.camera and plan.occluders(meta) or {}) do
    local name = ("occluder_%d_%d_%d_%d"):format(id, tile.row, alternative, i)
    job.add_occluder('\n[sub_resource type="OccluderPolygon2D" id="%s"]\npolygon = %s', name, points(polygon))
    if i == 1 then
      set('occlusion_layer_0/polygon = SubResource("%s")', name) -- all that Godot reads before 4.4
    end
    set('occlusion_layer_0/polygon_%d/polygon = SubResource("%s")', i - 1, name)
  end
  for i, polygon in ipairs(job.camera and plan.collision(meta, job.camera) or {}) do
    set("physics_layer_0/polygon_%d/points = %s", i - 1, points(polygon))
  end
  if middle then
    set("terrain_set = 0")
    set("terrain = %d", job.places[middle.name] - 1)
    for i, terrain in ipairs(meta.corners) do
      set("terrains_peering_bit/%s_corner = %d", job.corners[i], job.places[terrain.name] - 1)
    end
  end
  set("custom_data_0 = %s", godot_text.quote(frame.name))
  if meta.cliff then
    add_cliff(job, set, meta.cliff)
  end
end

--- Godot's painter matches a tile's middle too, and gives a corner to the terrain of the four middles round it. So a
--- border's middle is always its upper terrain. A lone cell of that has none of its corners yet: it is an alternative
--- of the lower terrain's tile.
---@param job gmm.export.GodotWriting
---@param id integer
---@param source gmm.export.GodotSource
---@param tile gmm.export.GodotTile
local function add_tile(job, id, source, tile)
  local meta = tile.frames[1].meta
  job.add("0:%d/size_in_atlas = Vector2i(1, %d)", tile.row, tile.rows)
  for i, duration in ipairs(tile.durations or {}) do
    job.add("0:%d/animation_frame_%d/duration = %.6g", tile.row, i - 1, duration / 1000)
  end
  local whole, alternative = meta.corners and not meta.upper and meta.corners[1], 0
  add_alternative(job, id, source, tile, 0, meta.upper or whole)
  for _, upper in pairs(whole and job.uppers[whole.name] or {}) do
    alternative = alternative + 1
    add_alternative(job, id, source, tile, alternative, upper)
  end
end

--- For each terrain, those that lie over it at a border.
---@param list gmm.Frame[]
---@return table<string, table<string, gmm.Terrain>>
local function uppers_of(list)
  local uppers = {}
  for _, frame in ipairs(list) do
    local upper = frame.meta.upper
    for _, terrain in ipairs(upper and frame.meta.corners or {}) do
      if terrain.name ~= upper.name then
        uppers[terrain.name] = uppers[terrain.name] or {}
        uppers[terrain.name][upper.name] = upper
      end
    end
  end
  return uppers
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
  image_formats = { "png", "webp" },
  rotation = "any",
  pages = false,
  files = function(layout, base)
    local camera = grid.of(layout)
    camera = camera and camera.tile[2] > 0 and camera or nil -- a view from the side shows no ground
    layout = cliff_tiles.hung(layout, camera)
    local files, textures, sources, pages = {}, {}, godot_sources(layout)
    local isometric, terrains, places = camera and camera.right[2] ~= 0, ground.terrains_of(layout.frames)
    for i, page in ipairs(pages) do
      textures[i] = {}
      for kind, picture in pairs(page.images) do
        local ending = (".tileset/page-%d%s.png"):format(i, kind == "color" and "" or ".normal")
        textures[i][kind], files[base .. ending] = path.base(base) .. ending, picture
      end
    end
    local head, add_head = common.lines()
    local body, add = common.lines()
    add_head('[gd_resource type="TileSet" format=3]\n')
    local texture = godot_text.declare(add_head, textures)
    local job =
      { add = add, add_occluder = add_head, camera = camera, places = places, uppers = uppers_of(layout.frames) }
    job.corners = isometric and DIAMOND_CORNERS or SQUARE_CORNERS
    local kinds, kind_places = cliff_tiles.kinds_of(layout.frames)
    job.sides, job.kinds, job.cliff_set =
      isometric and DIAMOND_SIDES or SQUARE_SIDES, kind_places, terrains[1] and 1 or 0
    for id, source in pairs(sources) do
      local window, name = source.window, godot_text.quote(source[1].frames[1].name)
      add('\n[sub_resource type="AtlasTexture" id="window_%d"]\natlas = ' .. texture, id, window.page)
      add("region = Rect2(%d, %d, %d, %d)", window.x, window.y, window.width, window.height)
      add("margin = Rect2(0, %d, 0, %d)", source.above, source.above)
      add('\n[sub_resource type="TileSetAtlasSource" id="source_%d"]', id)
      add('resource_name = %s\ntexture = SubResource("window_%d")', name, id)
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
