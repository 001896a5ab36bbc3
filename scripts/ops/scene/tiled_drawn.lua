--- Tiles that were drawn by hand, and name no sprite. One in a corner set stands for the set's terrains of the same
--- names. Any other is painted on the shape that its outline gives: ground, a mark on the ground, or a block.

local bake = require("ops.iso.bake")
local check = require("engine.check")
local ground = require("ops.level.ground")
local image = require("ops.image")
local model = require("ops.iso.model")
local native = require("native.level")
local path = require("engine.path")
local sprites = require("engine.set")
local tiled_file = require("ops.scene.tiled_file")

--- In shares of a cell's height, how far tufts may stand over it; and how much of a shape a picture must cover.
local TUFTS, FILLED = 0.5, 0.85
local LOOK = { outline = false, antialias = false, ground = false, shadow = false }
--- Tiled draws the nearer of two tiles over the other. Ground that leans this many degrees away does the same by depth.
local LEAN = 0.5
local MATERIAL = { color = "#b4b4b4", grime = 0 }

--- A tileset as it was read.
---@class gmm.scene.Tileset
---@field content table
---@field folder string that its images' paths start from
---@field tiles table<integer, table> those that it lists, by id
---@field alignment? number[]
---@field terrains? table<integer, string> the sprite or animation that each tile of a corner set stands for
---@field drawn table<integer, string> sprites by id

---@class gmm.scene.tiled_drawn
local tiled_drawn = {}

---@param set gmm.Set
---@param tileset gmm.scene.Tileset
---@return table<integer, string>
local function terrain_tiles(set, tileset)
  local by_corners, found = {}, {}
  for key, tiles in pairs(set.info.terrains or {}) do
    by_corners[key:lower()] = tiles
  end
  for _, wang in ipairs(tiled_file.list(tileset.content, "wangsets")) do
    local names, known = {}, true
    for i, color in ipairs(tiled_file.list(wang, "colors")) do
      local name = tostring(color.name):lower()
      names[i], known = name, known and by_corners[ground.key({ name, name, name, name })] ~= nil
    end
    for _, tile in ipairs(known and tiled_file.list(wang, "wangtiles") or {}) do
      local at, id = check.list(tile.wangid, "a wangid"), check.integer(tile.tileid, "a tileid")
      local corners = { names[at[8]] or "", names[at[2]] or "", names[at[4]] or "", names[at[6]] or "" }
      local tiles = by_corners[ground.key(corners)]
      found[id] = tiles and tiles[id % #tiles + 1] or found[id]
    end
  end
  return found
end

--- The sprite of the set's terrains that has the tile's corners.
---@param set gmm.Set
---@param tileset gmm.scene.Tileset
---@param id integer
---@return string?
function tiled_drawn.terrain(set, tileset, id)
  tileset.terrains = tileset.terrains or terrain_tiles(set, tileset)
  local name = tileset.terrains[id]
  name = name and set.animations[name] and set.animations[name].frames[1] or name
  return name and set:has(name) and name or nil
end

---@param tileset gmm.scene.Tileset
---@param id integer
---@return gmm.Image
local function picture_of(tileset, id)
  local content = tileset.content
  local holder = content.image and content or tileset.tiles[id] or check.fail("its tileset has no tile %d", id)
  local picture = image.load(path.join(tileset.folder, check.type(holder.image, "a tileset's image", "string")))
  if holder == content then
    local width, height =
      check.integer(content.tilewidth, "tilewidth", 1), check.integer(content.tileheight, "tileheight", 1)
    local margin, gap =
      check.integer(content.margin or 0, "margin", 0), check.integer(content.spacing or 0, "spacing", 0)
    local columns = math.max((picture.width - margin + gap) // (width + gap), 1)
    local y = margin + id // columns * (height + gap)
    if y + height > picture.height then
      check.fail(
        "%s has no tile %d; it holds %d",
        content.image,
        id,
        (picture.height - margin + gap) // (height + gap) * columns
      )
    end
    picture = picture:crop(margin + id % columns * (width + gap), y, width, height)
  elseif holder.width and holder.height then
    picture = picture:crop(holder.x or 0, holder.y or 0, holder.width, holder.height)
  end
  local hex = tostring(holder.transparentcolor):match("^#?(%x%x%x%x%x%x)$")
  if not hex then
    return picture
  end
  local clear = { [string.pack(">I3B", tonumber(hex, 16), 255)] = "\0\0\0\0" }
  return image.from_bytes(picture.width, picture.height, (picture:pixels():gsub("....", clear)))
end

--- What a picture's outline shows.
---@param picture gmm.Image
---@param x number the cell's middle in it
---@param y number
---@param cell number[]
---@return number over how far it stands over its cell, in pixels
---@return "block"|"ground"|"mark" kind
local function survey(picture, x, y, cell)
  local pixels, width, over, inside, above, all = picture:pixels(), picture.width, 0, 0, 0, 0
  for at = 0, #pixels // 4 - 1 do
    if pixels:byte(4 * at + 4) >= 128 then
      local down, reach = at // width + 0.5 - y, cell[2] * (0.5 - math.abs(at % width + 0.5 - x) / cell[1])
      over, all = math.max(over, -down - math.max(reach, 0)), all + 1
      inside, above = inside + (math.abs(down) < reach and 1 or 0), above + (reach > 0 and down < -reach and 1 or 0)
    end
  end
  local enough = FILLED * cell[1] * cell[2] / 2
  local is_block = inside >= enough and over > 2 and above >= FILLED * cell[1] * over
  return over, is_block and "block" or all >= enough and "ground" or "mark"
end

--- A plain box of that kind, baked like the set.
---@param finder gmm.scene.TiledSprites
---@param kind "block"|"ground"|"mark"
---@param height number a block's
---@return gmm.Image
---@return table<string, any>
local function box(finder, kind, height)
  local name = kind == "block" and ("block %g"):format(height) or kind
  local shape = kind == "block" and { size = { 1, 1, height } }
    or kind == "ground" and { size = { 1, 1, 1e-5 }, rotate = { -LEAN, LEAN, 0 } }
    or { size = { 0.8, 0.8, 0.03 } }
  shape.material = MATERIAL
  finder.boxes = finder.boxes or { set = sprites.new(), add = bake.matching(finder.given, LOOK) }
  if not finder.boxes.set:has(name) then
    local function build(m)
      m:box(shape)
    end
    finder.boxes.add(finder.boxes.set, model.declare({ name = name, category = "drawn", build = build }), {})
  end
  return finder.boxes.set:get(name)
end

--- A tile's picture with depth, at the size of the set's tiles.
---@param finder gmm.scene.TiledSprites
---@param tileset gmm.scene.Tileset
---@param id integer
---@return gmm.Image
---@return table<string, any> meta
local function sprite_of(finder, tileset, id)
  local picture, cell, camera = picture_of(tileset, id), finder.cell, finder.set.info.camera
  local offset = check.type(tileset.content.tileoffset or {}, "tileoffset", "table")
  local x = cell[1] / 2 - check.number(offset.x or 0, "the offset's x")
  local y = picture.height - cell[2] / 2 - check.number(offset.y or 0, "the offset's y")
  local over, kind = survey(picture, x, y, cell)
  if over > TUFTS * cell[2] and kind ~= "block" then
    local format = "tile %d of %s is a drawing that stands %.0f pixels over its cell and is no plain block, so a scene "
      .. 'cannot tell its depth. Set its property "name" to a baked sprite, or its layer\'s "scene" to false'
    check.fail(format, id, tileset.content.name or "its tileset", over)
  end
  local across, down = camera.tile[1] / cell[1], camera.tile[2] / cell[2]
  local function round(value)
    return math.floor(value + 0.5)
  end
  local size =
    { width = math.max(round(picture.width * across), 1), height = math.max(round(picture.height * down), 1) }
  local shape, meta = box(finder, kind, math.max(round(over * down), 1) / camera.rise)
  return native.paint(picture:resize(size), shape, round(x * across), round(y * down)), meta
end

--- Adds a tile's picture, or its animation's, to the finder's set.
---@param finder gmm.scene.TiledSprites
---@param tileset gmm.scene.Tileset
---@param id integer
---@return string sprite the first
function tiled_drawn.add(finder, tileset, id)
  local set, steps = finder.set, tiled_file.list(tileset.tiles[id] or {}, "animation")
  local name, frames, durations = ("drawn tile %d"):format(#set.names), {}, {}
  for i, step in ipairs(steps[2] and steps or { { tileid = steps[1] and steps[1].tileid or id } }) do
    frames[i], durations[i] = steps[2] and ("%s/%d"):format(name, i - 1) or name, step.duration
    set:add(frames[i], sprite_of(finder, tileset, check.integer(step.tileid, "a frame's tile", 0)))
  end
  if frames[2] then
    set:animate(name, frames, { durations = durations })
    finder.animations[frames[1]] = name
  end
  return frames[1]
end

return tiled_drawn
