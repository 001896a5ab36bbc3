--- What every layered format is read into, and which of its layers are to be drawn.

local check = require("engine.check")
local native = require("native.image")
local native_layered = require("native.layered")
local overlay = require("engine.overlay")
local step = require("native.step")

local MOST_LAYERS, MOST_NESTED, MOST_SIDE, FAR = 8000, 24, 16384, 1 << 19
local MOST_NAMED, MOST_UNPACKED = 40, 1 << 32

---@class gmm.LayerArea
---@field x integer
---@field y integer
---@field width integer
---@field height integer

--- One channel of a layer or a mask: runtime/layered/plane.h has the other fields.
---@class gmm.Plane: gmm.LayerArea
---@field source? gmm.Bytes|gmm.Image
---@field packing? string
---@field size? integer its bytes in the source
---@field lookup? number[]
---@field inside? number
---@field outside? number
---@field inverted? boolean within its rectangle
---@field floor? number
---@field feather? number the deviation of a mask's blur

---@class gmm.Adjustment
---@field kind "tables"|"map"|"hsl"|"colorize"
---@field tables number[][] one for each colour

--- What an effect makes of its layer's shape.
---@class gmm.Spread
---@field grow number
---@field inward? boolean
---@field deviation? number of a blur
---@field gain? number

--- Gives the planes that cover an area. It may ask for the box round its layer's pixels.
---@alias gmm.Paint fun(area: gmm.LayerArea, find_box: fun(): gmm.LayerArea): gmm.Plane[]

--- A colour or a gradient that is drawn with a layer.
---@class gmm.LayerEffect
---@field place "under"|"round"|"within" the layer's shape
---@field color? number[]
---@field paint? gmm.Paint
---@field mode string
---@field opacity number
---@field spread? gmm.Spread without one, it is everywhere
---@field x? integer
---@field y? integer
---@field shows_through? boolean where the layer's fill lets it
---@field knocks_out? boolean it replaces the layer

--- What only a layer that is drawn needs.
---@class gmm.LayerContent
---@field planes? gmm.Plane[] one for each colour, and alpha
---@field matted? boolean the colours were blended with white
---@field outlined? boolean its pixels include a shape's outline, which belongs over what is drawn on them
---@field adjustment? gmm.Adjustment
---@field masks? gmm.Plane[]
---@field effects? gmm.LayerEffect[] bottom first
---@field lacks? string[] what it has that cannot be drawn, each to follow "has"

---@class gmm.TreeLayer
---@field name string
---@field visible boolean
---@field reference? boolean never part of the picture
---@field parent? gmm.TreeLayer
---@field children? gmm.TreeLayer[] bottom first

---@class gmm.FileLayer: gmm.TreeLayer
---@field parent? gmm.FileLayer
---@field children? gmm.FileLayer[]
---@field mode string gmm's name for it, or the file's if gmm has none
---@field operation? "atop"|"keep"|"erase"|"plus"
---@field opacity number
---@field fill? number
---@field glows? boolean its alpha counts as fill does, as in Clip Studio's "Add (Glow)"
---@field through? boolean a group whose layers blend with what is under it
---@field clipped? boolean it shows only on the nearest layer below that is not
---@field clips_apart? boolean the layers clipped to it do not take its blend mode
---@field read fun(): gmm.LayerContent
---@field content? gmm.LayerContent once read
---@field path? string what its sprite is called
---@field original? gmm.FileLayer if this is a changed copy

---@class gmm.LayeredFile
---@field name string
---@field width integer
---@field height integer
---@field space "rgb"|"grey"|"cmyk"|"lab"
---@field deep? boolean
---@field gamma? number if it has no profile
---@field icc? gmm.Bytes
---@field read_layers fun(): gmm.FileLayer[] bottom first
---@field stored? fun(data: boolean): gmm.Image the picture that the editor saved beside the layers
---@field doubted? boolean the editor may have left that blank

---@class gmm.layered.tree
local tree = { EVERYWHERE = { x = -FAR, y = -FAR, width = 2 * FAR, height = 2 * FAR } }

tree.COLORS = { rgb = 3, grey = 1, cmyk = 4, lab = 3 }
--- The levels by which a pixel may be off, and still look the same.
tree.TOLERANCE = 8

--- The share of pixels that look different.
---@param a gmm.Image
---@param b gmm.Image
---@return number
function tree.mismatch(a, b)
  return (string.unpack("d", step.bytes(native_layered.mismatch(a, b, tree.TOLERANCE))))
end

---@param name string of the file
---@param bytes integer
function tree.check_unpacked(name, bytes)
  if bytes > MOST_UNPACKED then
    check.fail("%s: it unpacks to over %d GiB, which is the limit", name, MOST_UNPACKED >> 30)
  end
end

---@param name string of the file
---@param count integer layers so far
---@param depth integer groups round this one
function tree.check_limits(name, count, depth)
  if count > MOST_LAYERS then
    check.fail("%s: it has over %d layers, which is the limit", name, MOST_LAYERS)
  elseif depth > MOST_NESTED then
    check.fail("%s: its groups are nested over %d deep, which is the limit", name, MOST_NESTED)
  end
end

---@param name string
---@param width integer
---@param height integer
function tree.check_size(name, width, height)
  if math.min(width, height) < 1 or math.max(width, height) > MOST_SIDE then
    check.fail("%s: it is %dx%d; the limit is 1 to %d pixels a side", name, width, height, MOST_SIDE)
  end
end

---@param name string of the file
---@param x integer
---@param y integer
---@param width integer
---@param height integer
---@return gmm.LayerArea
function tree.area(name, x, y, width, height)
  if width <= 0 or height <= 0 then
    return { x = 0, y = 0, width = 0, height = 0 }
  elseif math.min(x, y) < -FAR or math.max(x, y, width, height) > FAR then
    check.fail("%s: a layer reaches over %d pixels from the canvas, which is the limit", name, FAR)
  end
  return { x = x, y = y, width = width, height = height }
end

--- A name as UTF-8. One that is not is taken to be Latin-1.
---@param name string
---@return string
function tree.text(name)
  return utf8.len(name) and name or utf8.char(name:byte(1, 1024))
end

---@param element gmm.XmlElement
---@param tag string
---@return gmm.XmlElement?
function tree.child(element, tag)
  for _, child in ipairs(element) do
    if child.tag == tag then
      return child
    end
  end
  return nil
end

--- As many of the items as a message has room for.
---@param items string[]
---@param separator string
---@return string
function tree.some(items, separator)
  local more = #items > MOST_NAMED and ("%sand %d more"):format(separator, #items - MOST_NAMED) or ""
  return table.concat(items, separator, 1, math.min(#items, MOST_NAMED)) .. more
end

--- A layer that the file does not list, such as its background.
---@param name string
---@param content gmm.LayerContent
---@return gmm.FileLayer
function tree.plain_layer(name, content)
  local function read()
    return content
  end
  return { name = name, path = name, visible = true, mode = "normal", opacity = 1, read = read }
end

--- Adds to the list of what a layer has that cannot be drawn.
---@param content gmm.LayerContent
---@param what string
function tree.lack(content, what)
  content.lacks = content.lacks or {}
  table.insert(content.lacks, what)
end

--- Whether it only changes what is under it, and so makes no sprite of its own.
---@param layer gmm.FileLayer
---@return boolean
function tree.modifies(layer)
  return layer.clipped or layer.operation ~= nil and layer.operation ~= "plus"
end

--- The planes of pixels whose samples lie side by side.
---@param common gmm.Plane|table what they share
---@param order integer[] the place of each in a pixel, from 0
---@return gmm.Plane[]
function tree.planes(common, order)
  local planes = {}
  for i, index in ipairs(order) do
    planes[i] = overlay({ packing = "pixels", sample = "u8", count = #order }, common, { index = index })
  end
  return planes
end

---@param name string of the file
---@param image gmm.Image
---@param x integer
---@param y integer
---@return gmm.Plane[]
function tree.image_planes(name, image, x, y)
  local size = native.info(image)
  local plane = { source = image, size = 4 * size.width * size.height }
  return tree.planes(overlay(tree.area(name, x, y, size.width, size.height), plane), { 0, 1, 2, 3 })
end

---@param plane gmm.Plane
---@return gmm.Plane
function tree.inverted(plane)
  return overlay(plane, { inverted = not plane.inverted, outside = 1 - (plane.outside or 0) })
end

--- The planes of a flat colour.
---@param color number[]
---@return gmm.Plane[]
function tree.flat(color)
  local planes = {}
  for i = 1, #color + 1 do
    planes[i] = { x = 0, y = 0, width = 0, height = 0, outside = color[i] or 1 }
  end
  return planes
end

--- Krita fades each layer of a pass-through group, and not their result.
---@param layer gmm.FileLayer changed
---@param by? number
function tree.pass_opacity_down(layer, by)
  layer.opacity = layer.opacity * (by or 1)
  for _, child in ipairs(layer.through and layer.children or {}) do
    tree.pass_opacity_down(child, layer.opacity)
  end
  layer.opacity = layer.through and 1 or layer.opacity
end

--- Pairs each layer that is not clipped with those that are clipped to it.
---@param layers gmm.FileLayer[] bottom first
---@return { base: gmm.FileLayer, clipped: gmm.FileLayer[] }[]
function tree.runs(layers)
  local runs = {}
  for _, layer in ipairs(layers) do
    if layer.clipped then
      table.insert(runs[#runs].clipped, layer)
    else
      table.insert(runs, { base = layer, clipped = {} })
    end
  end
  return runs
end

--- Lists the layers, each group before its own, and gives each its parent and a path that no other has.
---@param roots gmm.FileLayer[]
---@return gmm.FileLayer[]
function tree.list(roots)
  local all = {}
  local function add(layers, parent)
    local uses = {}
    for _, layer in ipairs(layers) do
      local plain = layer.name:gsub("%c", " "):gsub("[/\\]", "_"):gsub("^ +", ""):match("^.*[^ ]") or "layer"
      local stem = plain:gsub("^%.", "_")
      local name, first = stem, stem:lower()
      while uses[name:lower()] do
        uses[first] = uses[first] + 1
        name = ("%s_%d"):format(stem, uses[first])
      end
      uses[name:lower()] = 1
      layer.parent, layer.path, all[#all + 1] = parent, parent and parent.path .. "/" .. name or name, layer
      add(layer.children or {}, layer)
    end
  end
  add(roots)
  return all
end

--- The layers that have one of these names or paths.
---@param layers gmm.TreeLayer[] each group before its own
---@param names? string[]
---@return table<gmm.TreeLayer, boolean>
function tree.named(layers, names)
  local by_name, paths, found = {}, {}, {}
  for _, layer in ipairs(names and layers or {}) do
    paths[layer] = (layer.parent and paths[layer.parent] .. "/" or "") .. layer.name
    local own = rawget(layer, "path")
    for _, name in ipairs(own and { own, layer.name } or { paths[layer], layer.name }) do
      by_name[name] = by_name[name] or {}
      table.insert(by_name[name], layer)
    end
  end
  for _, name in ipairs(names or {}) do
    for _, layer in ipairs(check.member(by_name, name, "layer")) do
      found[layer] = true
    end
  end
  return found
end

--- The layers to draw: those that the file shows, or those that are asked for with what they show.
---@param layers gmm.TreeLayer[] each group before its own
---@param options { layers?: string[], hide?: string[] }
---@param also? fun(layer: any): boolean whether a hidden layer counts as shown
---@return table<gmm.TreeLayer, boolean>
function tree.shown(layers, options, also)
  local asked, hidden, shown = tree.named(layers, options.layers), tree.named(layers, options.hide), {}
  for _, layer in ipairs(layers) do
    local inherited = layer.parent and shown[layer.parent] or not layer.parent and not options.layers
    local visible = (layer.visible or also and also(layer)) and not layer.reference
    hidden[layer] = hidden[layer] or layer.parent and hidden[layer.parent]
    shown[layer] = not hidden[layer] and (asked[layer] or inherited and visible) or false
  end
  return shown
end

return tree
