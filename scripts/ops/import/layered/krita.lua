--- Krita's files: a ZIP file with maindoc.xml, which lists the layers from the top down, and tiles for each.

local modes = require("ops.import.layered.krita_modes")
local native = require("native.layered")
local overlay = require("engine.overlay")
local tree = require("ops.import.layered.tree")

---@class gmm.KritaFormat
---@field space "rgb"|"grey"
---@field sample string
---@field order integer[] where each colour and alpha lie in a pixel
---@field code string for string.unpack
---@field most integer

local BGRA, RGBA, GREY = { 2, 1, 0, 3 }, { 0, 1, 2, 3 }, { 0, 1 }
---@type table<string, gmm.KritaFormat>
local FORMATS = {
  RGBA = { space = "rgb", sample = "u8", order = BGRA, code = "B", most = 255 },
  RGBA16 = { space = "rgb", sample = "u16", order = BGRA, code = "<I2", most = 65535 },
  RGBAF16 = { space = "rgb", sample = "f16", order = RGBA, code = "<I2", most = 0 },
  RGBAF32 = { space = "rgb", sample = "f32", order = RGBA, code = "<f", most = 1 },
  GRAYA = { space = "grey", sample = "u8", order = GREY, code = "B", most = 255 },
  GRAYAU16 = { space = "grey", sample = "u16", order = GREY, code = "<I2", most = 65535 },
}
FORMATS.GRAYAF16 = overlay(FORMATS.RGBAF16, { space = "grey", order = GREY })
FORMATS.GRAYAF32 = overlay(FORMATS.RGBAF32, { space = "grey", order = GREY })
FORMATS.GRAYA16 = FORMATS.GRAYAU16
local MASK = { space = "grey", sample = "u8", order = { 0 }, code = "B", most = 255 }

local UNDRAWN = {
  adjustmentlayer = "a filter",
  generatorlayer = "a generated fill",
  shapelayer = "vector shapes",
  clonelayer = "a clone of another layer",
  filelayer = "a link to another file",
  filtermask = "a filter mask",
  transformmask = "a transform mask",
  colorizemask = "a colorize mask",
}

---@class gmm.KritaFile
---@field zip gmm.Zip
---@field folder string of the layers' entries
---@field canvas gmm.LayerArea
---@field space string Krita's name for it
---@field profile? gmm.ZipEntry
---@field count integer

---@param format gmm.KritaFormat
---@param pixel string
---@param index integer
---@return number
local function sample_of(format, pixel, index)
  local value = string.unpack(format.code, pixel, index * string.packsize(format.code) + 1)
  if format.sample == "f16" then
    local power, fraction = value >> 10, (value & 1023) / 1024
    return power > 30 and 0 or power > 0 and (1 + fraction) * 2.0 ^ (power - 15) or 0
  end
  return value > 0 and math.min(value / format.most, 1) or 0
end

---@param file gmm.KritaFile
---@param entry string
---@param element gmm.XmlElement
---@param format gmm.KritaFormat
---@return gmm.Plane[]
local function read_planes(file, entry, element, format)
  local zip, size = file.zip, #format.order * string.packsize(format.code)
  local x, y = math.floor(zip:number(element, "x", 0)), math.floor(zip:number(element, "y", 0))
  local blank = zip:has(entry .. ".defaultpixel") and zip:read(entry .. ".defaultpixel") or ""
  blank = #blank == size and blank or ("\0"):rep(size)
  local tiles = zip:open(entry)
  local seen = tree.area(zip.name, -x, -y, file.canvas.width, file.canvas.height)
  local area = native.rect(native.tile_bounds(tiles, seen, blank))
  local plane = overlay(area, { x = area.x + x, y = area.y + y, sample = format.sample })
  plane.source, plane.size = native.tiles(tiles, area, blank), area.width * area.height * size
  local planes = tree.planes(plane, format.order)
  for i, index in ipairs(format.order) do
    planes[i].outside = sample_of(format, blank, index)
  end
  return planes
end

---@param file gmm.KritaFile
---@param element gmm.XmlElement
---@param content gmm.LayerContent
local function read_paint(file, element, content)
  local said = element.attributes
  local entry, format = file.folder .. (said.filename or ""), FORMATS[said.colorspacename or file.space]
  local profile, whole = file.zip.entries[entry .. ".icc"], FORMATS[file.space]
  if not (format and whole) then
    return tree.lack(
      content,
      ("the colour space %s"):format(format and file.space or said.colorspacename or file.space)
    )
  elseif format.space ~= whole.space then
    return tree.lack(content, "another colour space than the picture's")
  elseif profile and file.profile and profile.crc ~= file.profile.crc then
    tree.lack(content, "another colour profile than the picture's")
  end
  if said.keyframes then
    tree.lack(content, "an animation")
  end
  content.planes = read_planes(file, entry, element, format)
end

---@param file gmm.KritaFile
---@param element gmm.XmlElement
---@return gmm.LayerContent
local function read_content(file, element)
  local said, content = element.attributes, { masks = {} }
  if said.nodetype == "paintlayer" then
    read_paint(file, element, content)
  elseif said.nodetype ~= "grouplayer" then
    tree.lack(content, UNDRAWN[said.nodetype or ""] or "a kind of content that is new to gmm")
  end
  if said.layerstyle then
    tree.lack(content, "a layer style")
  end
  if (said.channelflags or ""):find("0.") then
    tree.lack(content, "a colour channel turned off")
  end
  for _, mask in ipairs(tree.child(element, "masks") or tree.child(element, "layers") or {}) do -- a group's are there
    local kind = mask.tag == "mask" and mask.attributes.visible ~= "0" and mask.attributes.nodetype
    kind = said.passthrough ~= "1" and kind -- Krita ignores those of a pass-through group
    if kind == "transparencymask" then
      local entry = ("%s%s.pixelselection"):format(file.folder, mask.attributes.filename)
      if file.zip:has(entry) and not mask.attributes.keyframes then
        table.insert(content.masks, read_planes(file, entry, mask, MASK)[1])
      else
        tree.lack(content, "a mask of vector shapes, or an animated one")
      end
    elseif kind and kind ~= "selectionmask" then
      tree.lack(content, UNDRAWN[kind] or "a kind of mask that is new to gmm")
    end
  end
  return content
end

---@param file gmm.KritaFile
---@param holder gmm.XmlElement
---@param depth integer
---@return gmm.FileLayer[]
local function read_layers(file, holder, depth)
  local layers, list = {}, tree.child(holder, "layers") or {}
  for i = #list, 1, -1 do
    local element, said = list[i], list[i].attributes
    file.count = file.count + 1
    tree.check_limits(file.zip.name, file.count, depth)
    local through = said.nodetype == "grouplayer" and said.passthrough == "1"
    local mode, operation = modes(not through and said.compositeop or "normal")
    local inherits_alpha = not through and (said.channelflags or ""):find("0$") or said.nodetype == "adjustmentlayer"
    layers[#layers + 1] = (said.nodetype ~= "referenceimages" and element.tag == "layer" or nil)
      and {
        name = said.name or "",
        visible = said.visible ~= "0",
        opacity = math.max(math.min(file.zip:number(element, "opacity", 255) / 255, 1), 0),
        mode = mode,
        operation = operation or inherits_alpha and "atop" or nil,
        through = through,
        children = said.nodetype == "grouplayer" and read_layers(file, element, depth + 1) or nil,
        read = function()
          return read_content(file, element)
        end,
      }
    if through and element.tag == "layer" then
      tree.pass_opacity_down(layers[#layers])
    end
  end
  return layers
end

--- The colour that the whole picture lies on, as a layer, unless it is clear.
---@param file gmm.KritaFile
---@param image gmm.XmlElement
---@return gmm.FileLayer?
local function read_background(file, image)
  local element, format = tree.child(image, "ProjectionBackgroundColor"), FORMATS[file.space]
  local pixel, color = require("native.text").from_base64(element and element.attributes.ColorData or ""), {}
  if not (format and pixel and #pixel == #format.order * string.packsize(format.code)) then
    return nil
  end
  for i, index in ipairs(format.order) do
    color[i] = sample_of(format, pixel, index)
  end
  local opacity = table.remove(color)
  return opacity > 0 and overlay(tree.plain_layer("canvas", { planes = tree.flat(color) }), { opacity = opacity })
    or nil
end

---@param zip gmm.Zip
---@return gmm.LayeredFile
return function(zip)
  local image = tree.child(zip:xml("maindoc.xml"), "IMAGE") or zip.cursor:fail("the file is damaged: it has no <IMAGE>")
  local width, height = math.floor(zip:number(image, "width")), math.floor(zip:number(image, "height"))
  tree.check_size(zip.name, width, height)
  -- The folder has the picture's name, but not always in the same encoding.
  local folder = ""
  for name in pairs(zip.entries) do
    folder = name:match("^(.*/)layers/[^/]+$") or folder
  end
  local space, icc = image.attributes.colorspacename or "RGBA", folder .. "annotations/icc"
  local canvas, format = { x = 0, y = 0, width = width, height = height }, FORMATS[space] or FORMATS.RGBA
  return {
    name = zip.name,
    width = width,
    height = height,
    space = format.space,
    deep = format.sample ~= "u8",
    icc = zip:has(icc) and zip:open(icc, true) or nil,
    read_layers = function()
      local file = { zip = zip, folder = folder .. "layers/", canvas = canvas, space = space, count = 0 }
      file.profile = zip.entries[icc]
      local layers, background = read_layers(file, image, 0), read_background(file, image)
      return background and table.move(layers, 1, #layers, 2, { background }) or layers
    end,
    stored = zip:merged(),
  }
end
