--- OpenRaster: a ZIP file of PNGs, and stack.xml, which lists them from the top down.

local picture = require("native.picture")
local tree = require("ops.import.layered.tree")

local OPERATIONS = { ["src-atop"] = "atop", ["dst-in"] = "keep", ["dst-out"] = "erase", plus = "plus" }

---@param zip gmm.Zip
---@param element gmm.XmlElement
---@param x integer
---@param y integer
---@return gmm.LayerContent
local function read_content(zip, element, x, y)
  local source = element.attributes.src or ""
  if element.tag == "stack" then
    return {}
  elseif element.tag ~= "layer" or source:lower():find("%.svg$") then
    return { lacks = { element.tag == "layer" and "vector shapes" or ("a <%s> element"):format(element.tag) } }
  end
  local planes = tree.image_planes(zip.name, picture.decode(zip:open(source), false), x, y)
  zip:count(4 * planes[1].width * planes[1].height)
  return { planes = planes }
end

---@param zip gmm.Zip
---@param element gmm.XmlElement
---@return gmm.FileLayer
local function read_layer(zip, element)
  local said = element.attributes
  local written = said["composite-op"] or "svg:src-over"
  local op = written:gsub("^svg:", "")
  local x, y = math.floor(zip:number(element, "x", 0)), math.floor(zip:number(element, "y", 0))
  local layer = {
    name = said.name or "",
    visible = said.visibility ~= "hidden",
    opacity = math.max(math.min(zip:number(element, "opacity", 1), 1), 0),
    mode = (op == "src-over" or OPERATIONS[op]) and "normal" or op ~= written and op:gsub("-", "_") or written,
    operation = OPERATIONS[op] or said["alpha-preserve"] == "true" and "atop" or nil,
    read = function()
      return read_content(zip, element, x, y)
    end,
  }
  if written:find("^krita:") then
    local mode, operation = require("ops.import.layered.krita_modes")(written:sub(#"krita:" + 1))
    layer.mode, layer.operation = mode, operation or layer.operation
  end
  layer.through = said.isolation == "auto" and op == "src-over" and layer.opacity == 1 and not layer.operation
  return layer
end

---@param zip gmm.Zip
---@return gmm.LayeredFile
return function(zip)
  local root, count = zip:xml("stack.xml"), 0
  local width, height = math.floor(zip:number(root, "w")), math.floor(zip:number(root, "h"))
  tree.check_size(zip.name, width, height)
  local function read_stack(stack, depth)
    local layers = {}
    for i = #stack, 1, -1 do
      count = count + 1
      tree.check_limits(zip.name, count, depth)
      local layer = read_layer(zip, stack[i])
      layer.children = stack[i].tag == "stack" and read_stack(stack[i], depth + 1) or nil
      layer.through = layer.children and layer.through
      table.insert(layers, layer)
    end
    return layers
  end
  return {
    name = zip.name,
    width = width,
    height = height,
    space = "rgb",
    read_layers = function()
      return read_stack(tree.child(root, "stack") or {}, 0)
    end,
    stored = zip:merged(),
  }
end
