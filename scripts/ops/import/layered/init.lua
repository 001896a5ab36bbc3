--- Photoshop, Krita, OpenRaster and Aseprite files, as one picture or as a set of their layers.

local OPTIONS = require("ops.import.options")
local check = require("engine.check")
local new_cursor = require("ops.import.layered.cursor")
local new_drawing = require("ops.import.layered.draw")
local outputs = require("engine.outputs")
local sources = require("engine.sources")
local tree = require("ops.import.layered.tree")

local MOST_MISMATCH = 0.01

---@class gmm.import.layered
local layered = {}

--- A file is told by its content. Its ending only says that it is worth a look.
---@param cursor gmm.Cursor
---@return gmm.LayeredFile?
local function recognise(cursor)
  local start = cursor:from(0):take(math.min(cursor:left(), 8))
  if start:find("^8BPS") then
    return require("ops.import.layered.psd")(cursor)
  elseif start:find("^....\xe0\xa5") then
    return require("ops.import.layered.aseprite")(cursor)
  elseif start:find("^PK") then
    local zip = require("ops.import.layered.zip")(cursor)
    return zip:has("maindoc.xml") and require("ops.import.layered.krita")(zip)
      or zip:has("stack.xml") and require("ops.import.layered.openraster")(zip)
      or check.fail("%s: this ZIP file is neither Krita's nor OpenRaster", cursor.name)
  end
  return nil
end

---@param source gmm.FileSource
---@return gmm.LayeredFile
function layered.open(source)
  source = sources.check(source, "the file")
  local cursor = new_cursor(sources.open(source), sources.name(source))
  local file = recognise(cursor)
  if not file and cursor:take(math.min(cursor:left(), 23)) == "version https://git-lfs" then
    cursor:fail("this is a Git LFS pointer; `git lfs pull` fetches the image")
  end
  return file or check.fail("%s: not a Photoshop, Krita, OpenRaster or Aseprite file", cursor.name)
end

--- What only changes other layers goes along with them, whether or not it was asked for.
---@param layers gmm.FileLayer[]
---@param options table with `layers`, `hide` and `hidden`
---@return table<gmm.TreeLayer, boolean>
local function choose(layers, options)
  local shown = tree.shown(layers, options, function(layer)
    return options.hidden == true and not tree.modifies(layer)
  end)
  local hidden, open, carried = tree.named(layers, options.hide), {}, {}
  for i = #layers, 1, -1 do
    local layer = layers[i]
    open[layer.parent or false] = open[layer.parent or false] or open[layer] or shown[layer]
  end
  for _, layer in ipairs(layers) do
    local parent = layer.parent
    open[layer] = not hidden[layer] and (open[layer] or layer.visible and (not parent or open[parent]))
    carried[layer] = open[layer] and layer.visible and (tree.modifies(layer) or parent and carried[parent])
    shown[layer] = shown[layer] or carried[layer] or false
  end
  return shown
end

---@param drawing gmm.LayerDrawing
---@return string
local function lacking(drawing)
  return ("%s: %s, which gmm cannot draw"):format(drawing.file.name, tree.some(drawing.lacks, "; "))
end

---@param drawing gmm.LayerDrawing
---@param approximate boolean
local function own_up(drawing, approximate)
  if drawing.lacks[1] and approximate then
    outputs.warn(lacking(drawing) .. " and leaves out")
  elseif drawing.lacks[1] then
    local advice = "rasterise or merge it in the editor, or go without it by `approximate` (--approximate)"
    check.fail("%s; %s", lacking(drawing), advice)
  end
end

--- Draws all that the file shows.
---@param file gmm.LayeredFile
---@param roots gmm.FileLayer[]
---@param data boolean
---@return gmm.Image
---@return gmm.LayerDrawing
local function draw_all(file, roots, data)
  local drawing = new_drawing(file, data, choose(tree.list(roots), {}))
  return drawing:whole(roots), drawing
end

--- Editors have more settings than any reader knows. The picture that one stored shows whether they count here.
---@param file gmm.LayeredFile
---@param roots gmm.FileLayer[]
---@param data boolean
local function verify(file, roots, data)
  if not file.stored or file.doubted then
    return
  end
  local picture, drawing = draw_all(file, roots, data)
  local share = drawing.lacks[1] and 0 or tree.mismatch(picture, file.stored(data))
  if share > MOST_MISMATCH then
    local format = "%s: drawn from its layers, %.1f%% of it is over %d levels from the picture that its editor stored"
    outputs.warn(format:format(file.name, 100 * share, tree.TOLERANCE))
  end
end

--- The picture as its editor shows it: the one that it saved, or else the layers drawn.
---@param bytes gmm.Bytes
---@param name string
---@param data boolean
---@return gmm.Image? nothing if the content is not a layered file's
function layered.picture(bytes, name, data)
  local file = recognise(new_cursor(bytes, name))
  if not file or file.stored and not file.doubted then
    return file and file.stored(data)
  end
  local picture, drawing = draw_all(file, file.read_layers(), data)
  if not drawing.lacks[1] then
    return picture
  elseif file.stored then
    outputs.warn(
      lacking(drawing) .. "; it takes the picture that is stored with the layers, which some editors leave blank"
    )
    return file.stored(data)
  end
  local advice = 'save it with one (in Photoshop, "Maximize Compatibility"; in Krita, as .kra)'
  return check.fail("%s, and the file has no finished picture; %s", lacking(drawing), advice)
end

---@param source gmm.FileSource
---@param options? gmm.FlattenOptions
---@return gmm.Image
function layered.flatten(source, options)
  local how, file = OPTIONS.flatten:read(options), layered.open(source)
  local roots = file.read_layers()
  local drawing = new_drawing(file, how.data, choose(tree.list(roots), how))
  local picture = drawing:whole(roots)
  own_up(drawing, how.approximate)
  if how.verify then
    verify(file, roots, how.data)
  end
  return picture
end

---@param file gmm.LayeredFile
---@param options? gmm.LayeredOptions
---@param is_whole? fun(group: gmm.FileLayer): boolean whether a group is merged, besides those of the options
---@return gmm.Set
function layered.split(file, options, is_whole)
  local how, roots = OPTIONS.layered:read(options), file.read_layers()
  local layers = tree.list(roots)
  local drawing, merged = new_drawing(file, how.data, choose(layers, how)), tree.named(layers, how.merge)
  local set = require("ops.import.layered.split")(drawing, roots, how, function(group, depth)
    return merged[group] or depth == how.depth or is_whole ~= nil and is_whole(group)
  end)
  own_up(drawing, how.approximate)
  if how.verify then
    verify(file, roots, how.data)
  end
  return set.names[1] and set or check.fail("%s: no layer shows anything", file.name)
end

return layered
