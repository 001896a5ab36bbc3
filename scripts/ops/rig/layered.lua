--- A rig's parts, and their layout, from an artist's layered file.

local layered = require("ops.import.layered")
local meanings_of = require("ops.rig.names")
local outputs = require("engine.outputs")
local sprites = require("engine.set")

--- A group is one part if its name says what it is, and no name inside it does: "arm", of "ink" and "colour".
---@param group gmm.FileLayer
---@return boolean
local function is_one_part(group)
  local function names_a_part(layer)
    return meanings_of({ layer.name })[1].role ~= nil and not layer.clipped and layer.mode == "normal"
  end
  local function holds_parts(layer)
    for _, child in ipairs(layer.children or {}) do
      if child.visible and (names_a_part(child) or holds_parts(child)) then
        return true
      end
    end
    return false
  end
  return meanings_of({ group.name })[1].role ~= nil and not holds_parts(group)
end

--- The name of each part: its layer's, after those of as many of its groups as it takes to tell it from the rest.
---@param paths string[]
---@return table<string, string>
local function short_names(paths)
  local uses, names, taken = {}, {}, {}
  local function endings(layer_path)
    local list, ending = {}, nil
    for word in layer_path:reverse():gmatch("[^/]+") do
      ending = word:reverse() .. (ending and "_" .. ending or "")
      table.insert(list, ending)
    end
    return list
  end
  for _, layer_path in ipairs(paths) do
    for _, ending in ipairs(endings(layer_path)) do
      uses[ending] = (uses[ending] or 0) + 1
    end
  end
  for _, layer_path in ipairs(paths) do
    local unique = {}
    for _, ending in ipairs(endings(layer_path)) do
      unique[#unique + 1] = uses[ending] == 1 and ending or nil
    end
    local name = unique[1] or layer_path:gsub("/", "_")
    for i = #unique, 1, -1 do
      name = meanings_of({ unique[i] })[1].role and unique[i] or name
    end
    while taken[name] or name == "root" do
      name = name .. "_"
    end
    names[layer_path], taken[name] = name, true
  end
  return names
end

--- Whether it is the paper that the character was drawn on.
---@param image gmm.Image
---@param file gmm.LayeredFile
---@return boolean
local function is_backdrop(image, file)
  for _, corner in ipairs({ { 0, 0 }, { 0, 1 }, { 1, 0 }, { 1, 1 } }) do
    local fills = image.width == file.width and image.height == file.height
    if not fills or select(4, image:pixel(corner[1] * (file.width - 1), corner[2] * (file.height - 1))) < 255 then
      return false
    end
  end
  return true
end

---@param source gmm.FileSource
---@param options? table as for gmm.image.layered
---@return gmm.Set parts
---@return table layout
return function(source, options)
  local file = layered.open(source)
  local chosen = options and (options.merge or options.depth)
  local set, kept = layered.split(file, options, not chosen and is_one_part or nil), {}
  for i, name in ipairs(set.names) do
    if i == 1 and set.names[2] and not (options and options.layers) and is_backdrop((set:get(name)), file) then
      outputs.warn(('%s: the layer "%s" fills the canvas, and is left out as a background'):format(file.name, name))
    else
      table.insert(kept, name)
    end
  end
  local parts, names, layout =
    sprites.new(), short_names(kept), { width = file.width, height = file.height, parts = {} }
  for z, name in ipairs(kept) do
    local image, meta = set:get(name)
    parts:add(names[name], image)
    layout.parts[names[name]] = { cx = meta.x + image.width / 2, cy = meta.y + image.height / 2, z = z }
  end
  return parts, layout
end
