--- Unpacks atlases: each sprite comes back upright, at its size before trimming.

local check = require("engine.check")
local draw = require("native.draw")
local media = require("native.media")
local native = require("native.image")
local path = require("engine.path")
local picture = require("native.picture")
local sources = require("engine.sources")
local sprites = require("engine.set")
local step = require("native.step")

---@class gmm.AtlasPage
---@field layers { name: string, file: string|gmm.Bytes }[]
---@field premultiplied? boolean
---@field world_normals? boolean

---@class gmm.AtlasMesh
---@field points number[][] on the page
---@field triangles integer[][]

--- A sprite as a manifest describes it. Its numbers are not yet checked.
---@class gmm.AtlasRegion
---@field name string
---@field where string the manifest, and the line if it has lines
---@field page gmm.AtlasPage
---@field rect integer[] x, y, and the width and height before rotation
---@field source integer[] the offset from the top left, and the size before trimming
---@field turns integer quarter turns clockwise, as stored
---@field mesh? gmm.AtlasMesh
---@field pivot? number[]
---@field heights? number[] z0 and z1
---@field meta table<string, any>

---@class gmm.import.atlas
local atlas = {}

--- Any other layer, such as `material` or `index`, holds ids.
local KINDS = { color = "color", albedo = "color", normal = "normal", screen_normal = "normal", height = "height" }

---@param layer { name: string, file: string|gmm.Bytes }
---@return gmm.Image
local function decode(layer)
  return picture.decode(sources.open(layer.file), KINDS[layer.name] ~= "color")
end

--- The part of a page that lies in a sprite's triangles. Its neighbours may reach into the rest of its rectangle.
---@param page { image: gmm.Image, width: integer, height: integer }
---@param mesh gmm.AtlasMesh
---@param rect integer[] as it lies on the page
---@return gmm.Image
local function cut_mesh(page, mesh, rect)
  local item = { image = page.image, vertices = {}, uvs = {}, triangles = {} }
  for _, point in ipairs(check.list(mesh.points, "verticesUV", 3)) do
    for axis, side in ipairs({ page.width, page.height }) do
      local at = check.number(check.list(point, "a vertex", 2, 2)[axis], "a vertex")
      table.insert(item.vertices, at - rect[axis])
      table.insert(item.uvs, at / side)
    end
  end
  for _, triangle in ipairs(check.list(mesh.triangles, "triangles", 1)) do
    table.move(check.list(triangle, "a triangle", 3, 3), 1, 3, #item.triangles + 1, item.triangles)
  end
  return draw.draw(native.blank(rect[3], rect[4], "#00000000"), { item })
end

--- Makes a function that gives a region's image, and loads each page once.
---@return fun(region: gmm.AtlasRegion): gmm.Image
function atlas.cutter()
  local loaded = {}

  ---@param region gmm.AtlasRegion
  ---@param layer { name: string, file: string|gmm.Bytes }
  ---@param straighten boolean?
  local function cut(region, layer, straighten)
    local file = layer.file
    if not loaded[file] then
      local page = decode(layer)
      loaded[file] =
        { image = straighten and media.unpremultiply(page) or page, width = page.width, height = page.height }
    end
    local page, turns, x, y, width, height = loaded[file], region.turns, table.unpack(region.rect)
    if turns % 2 == 1 then
      width, height = height, width
    end
    if x + width > page.width or y + height > page.height then
      check.fail("it lies outside %s, which is %dx%d", sources.name(file), page.width, page.height)
    elseif width * height == 0 then
      return native.blank(1, 1, "#00000000")
    end
    local image = region.mesh and cut_mesh(page, region.mesh, { x, y, width, height })
      or native.crop(page.image, x, y, width, height)
    image = turns > 0 and native.flip(image, turns <= 2, turns >= 2) or image
    return turns % 2 == 1 and media.transpose(image) or image
  end

  return function(region)
    for i, name in ipairs({ "x", "y", "width", "height" }) do
      region.rect[i] = check.integer(region.rect[i], name, 0, 16384)
      region.source[i] = check.integer(region.source[i], "the source " .. name, i > 2 and 0 or -16384, 16384)
    end
    local layers, page = {}, region.page
    for i, layer in ipairs(page.layers) do
      local kind = layer.name == "normal" and page.world_normals and "world_normal" or KINDS[layer.name] or "id"
      layers[i] = { image = cut(region, layer, page.premultiplied and kind == "color"), name = layer.name, kind = kind }
    end
    local image, x, y, width, height = layers[1].image, table.unpack(region.source)
    if layers[2] or region.heights then
      image = media.stack(layers, table.unpack(region.heights or {}))
    end
    if x ~= 0 or y ~= 0 or width ~= region.rect[3] or height ~= region.rect[4] then
      image = native.crop(image, -x, -y, math.max(width, 1), math.max(height, 1))
    end
    return region.pivot and media.with_pivot(image, region.pivot[1], region.pivot[2]) or image
  end
end

--- Calls fn, and says in any error which sprite of which manifest it concerns.
---@param where string
---@param name any
---@param fn function
---@param ... any
---@return any
function atlas.about(where, name, fn, ...)
  local ok, result = pcall(fn, ...)
  return ok and result or check.fail('%s: the sprite "%s": %s', where, tostring(name), tostring(result))
end

---@param regions gmm.AtlasRegion[]
---@return gmm.Set
function atlas.set_of(regions)
  local set, cut = sprites.new(), atlas.cutter()
  for _, region in ipairs(regions) do
    for _, layer in ipairs(region.page.layers) do
      step.start(decode(layer))
    end
  end
  for _, region in ipairs(regions) do
    atlas.about(region.where, region.name, function()
      return set:add(region.name, cut(region), region.meta)
    end)
  end
  return set
end

--- The file that a manifest names, which lies beside it.
---@param manifest string|gmm.Bytes
---@param name any
---@return string|gmm.Bytes
function atlas.beside(manifest, name)
  if type(name) ~= "string" then
    check.fail("%s: a page has no image", sources.name(manifest))
  end
  local shown, relative = sources.name(manifest), name:gsub("\\", "/")
  local among = type(manifest) == "string" and "" or " among the program's outputs"
  return sources.beside(manifest, relative)
    or check.fail("%s: there is no file %s%s", shown, sources.name(path.join(path.folder(shown), relative)), among)
end

return atlas
