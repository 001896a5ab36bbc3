-- Writes small glTF and VOX files.

local json = require("dkjson")

local models = {}

-- FRONT looks straight at the model's front, at 16 pixels a tile. at() takes tiles right and up from the pivot.
models.PRELUDE = [[local iso = gmm.iso; local FRONT = { yaw = 0, pitch = 0, tile = 16 }
  local function first(model, options) local set = iso.bake(model, options or FRONT) return set:get(set.names[1]) end
  local function at(sprite, x, z, layer)
    x, z = (sprite.pivot_x + 16 * x) // 1, (sprite.pivot_y - 16 * z) // 1
    local inside = x >= 0 and z >= 0 and x < sprite.width and z < sprite.height
    local r, g, b, a = table.unpack(inside and { sprite:pixel(x, z, layer or "albedo") } or {})
    return inside and a > 0 and { r, g, b } or false
  end
  local function bounds(model) local _, meta = first(model) return { meta.bounds.min, meta.bounds.max } end
  local function track(model, action, read)
    local set, list = iso.bake(model, FRONT), {}
    for i, name in ipairs(set.animations[model.name .. "/" .. action].frames) do
      list[i] = read(select(2, set:get(name)))
    end
    return list
  end
]]

local Gltf = {}
Gltf.__index = Gltf

local KINDS = { "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4" }

function models.gltf()
  local root = { asset = { version = "2.0" }, scene = 0, scenes = { { nodes = {} } } }
  return setmetatable({ root = root, bytes = "" }, Gltf)
end

-- Adds to one of the root's lists, and returns the index.
function Gltf:add(list, item)
  self.root[list] = self.root[list] or {}
  table.insert(self.root[list], item)
  return #self.root[list] - 1
end

function Gltf:view(bytes)
  local view = self:add("bufferViews", { buffer = 0, byteOffset = #self.bytes, byteLength = #bytes })
  self.bytes = self.bytes .. bytes .. ("\0"):rep(-#bytes % 4)
  return view
end

function Gltf:accessor(numbers, width, format, normalized)
  local view = self:view(string.pack("<" .. (format or "f"):rep(#numbers), table.unpack(numbers)))
  local component = ({ i1 = 5120, I1 = 5121, i2 = 5122, I2 = 5123, I4 = 5125, f = 5126 })[format or "f"]
  local accessor = { bufferView = view, componentType = component, count = #numbers // width, type = KINDS[width] }
  accessor.normalized = normalized
  return self:add("accessors", accessor)
end

-- Changes some rows of an accessor, or of a new one that has no view.
function Gltf:sparse(accessor, rows, numbers)
  accessor.sparse = {
    count = #rows,
    indices = { bufferView = self:view(string.char(table.unpack(rows))), componentType = 5121 },
    values = { bufferView = self:view(string.pack(("<f"):rep(#numbers), table.unpack(numbers))) },
  }
  return accessor
end

function Gltf:texture(image, sampler)
  local source = self:add("images", image)
  return { index = self:add("textures", { source = source, sampler = sampler and self:add("samplers", sampler) }) }
end

-- A primitive: a box between two corners. Its vertices count through x, then y, then z.
function Gltf:box(low, high, material)
  local positions = {}
  for i = 0, 7 do
    for axis = 1, 3 do
      table.insert(positions, (i >> axis - 1 & 1 == 1 and high or low)[axis])
    end
  end
  -- stylua: ignore
  local faces = {
    0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5,
  }
  local attributes = { POSITION = self:accessor(positions, 3) }
  return { attributes = attributes, indices = self:accessor(faces, 1, "I2"), material = material }
end

-- A primitive: an upright square of side 1 that faces +z, with a whole picture on it.
function Gltf:card(material)
  local attributes = {
    POSITION = self:accessor({ -0.5, 0, 0, 0.5, 0, 0, 0.5, 1, 0, -0.5, 1, 0 }, 3),
    TEXCOORD_0 = self:accessor({ 0, 1, 1, 1, 1, 0, 0, 0 }, 2),
  }
  return { attributes = attributes, indices = self:accessor({ 0, 1, 2, 0, 2, 3 }, 1, "I2"), material = material }
end

function Gltf:paint(name, color)
  return self:add("materials", { name = name, pbrMetallicRoughness = { baseColorFactor = color } })
end

-- A node in the scene or under another, with a mesh if primitives are given.
function Gltf:node(node, primitives, parent)
  node.mesh = primitives and self:add("meshes", { primitives = primitives })
  local index, holder = self:add("nodes", node), parent and self.root.nodes[parent + 1]
  if holder then
    holder.children = holder.children or {}
  end
  table.insert(holder and holder.children or self.root.scenes[1].nodes, index)
  return index
end

-- Each channel is { node, path, times, values, interpolation }.
function Gltf:clip(name, channels)
  local clip = { name = name, samplers = {}, channels = {} }
  for i, channel in ipairs(channels) do
    local node, path, times, values, mode = table.unpack(channel)
    local output = type(values) == "number" and values
      or self:accessor(values, ({ rotation = 4, weights = 1 })[path] or 3)
    clip.samplers[i] = { input = self:accessor(times, 1), output = output, interpolation = mode }
    clip.channels[i] = { sampler = i - 1, target = { node = node, path = path } }
  end
  self:add("animations", clip)
end

-- The JSON, whose buffer is self.bytes in the file uri.
function Gltf:text(uri)
  self.root.buffers = { { byteLength = #self.bytes, uri = uri } }
  return json.encode(self.root)
end

function Gltf:glb()
  local text = self:text()
  local chunks = string.pack("<I4c4", #text + -#text % 4, "JSON") .. text .. (" "):rep(-#text % 4)
  chunks = chunks .. string.pack("<I4c4", #self.bytes, "BIN") .. self.bytes
  return string.pack("<c4I4I4", "glTF", 2, #chunks + 12) .. chunks
end

-- A .vox chunk. Numbers are 32 bits, tables are dictionaries and strings are bytes.
function models.chunk(kind, ...)
  local body = ""
  for _, item in ipairs({ ... }) do
    if type(item) == "table" then
      local count, entries = 0, ""
      for key, value in pairs(item) do
        count, entries = count + 1, entries .. string.pack("<s4s4", key, value)
      end
      item = string.pack("<i4", count) .. entries
    end
    body = body .. (type(item) == "number" and string.pack("<i4", item) or item)
  end
  return string.pack("<c4I4I4", kind, #body, 0) .. body
end

-- A model's two chunks. color(x, y, z) gives a palette number or nothing.
function models.voxels(width, depth, height, color)
  local voxels = {}
  for i = 0, width * depth * height - 1 do
    local x, y, z = i % width, i // width % depth, i // (width * depth)
    voxels[#voxels + 1] = color(x, y, z) and string.char(x, y, z, color(x, y, z)) or nil
  end
  return models.chunk("SIZE", width, depth, height) .. models.chunk("XYZI", #voxels, table.concat(voxels))
end

function models.vox(chunks)
  local body = table.concat(chunks)
  return string.pack("<c4I4c4I4I4", "VOX ", 150, "MAIN", 0, #body) .. body
end

return models
