--- An FBX or OBJ material, from the properties that Assimp gives it.

--- Assimp's numbers for the kinds of texture, the likelier first, and for what lies past a texture's edge.
local KINDS = { color = { 1, 12 }, glow = { 4, 14 }, opacity = { 8 }, normal = { 6, 13 }, metal = { 15 } }
KINDS.roughness, KINDS.occlusion = { 16 }, { 17 }
local WRAPS = { [0] = "repeat", "clamp", "mirror", "clamp" }

---@param own table
---@param key string
---@return number[]
local function numbers(own, key)
  return type(own[key]) == "table" and own[key] or {}
end

---@param own table
---@return table<string, gmm.FileMap>
local function maps_of(own)
  local maps = {}
  for name, kinds in pairs(KINDS) do
    for _, kind in ipairs(kinds) do
      local file = own["$tex.file:" .. kind]
      if type(file) == "string" and file ~= "" and not maps[name] then
        local u, v = numbers(own, "$tex.mapmodeu:" .. kind)[1], numbers(own, "$tex.mapmodev:" .. kind)[1]
        maps[name] = { file = file, wrap_u = WRAPS[u], wrap_v = WRAPS[v] }
      end
    end
  end
  return maps
end

---@param own table
---@return gmm.FileMaterial
return function(own)
  local maps, glow = maps_of(own), numbers(own, "$clr.emissive")
  local given = numbers(own, own["$raw.Diffuse"] and "$raw.Diffuse" or "$clr.diffuse")
  -- Vertex colours stand in for the grey that Assimp gives what has no material.
  local white = own.painted and own["?mat.name"] == "DefaultMaterial" or not given[3]
  local color = white and { 1, 1, 1 } or { given[1], given[2], given[3] }
  -- Exporters disagree on whether 0 is clear or opaque, and nobody models what is wholly clear.
  local opacity = numbers(own, "$mat.opacity")[1]
  color[4] = opacity ~= 0 and opacity or 1
  local shininess = math.max(numbers(own, "$mat.shininess")[1] or 0, 0)
  return {
    name = own["?mat.name"],
    color = color,
    glow = maps.glow and math.max(glow[1] or 0, glow[2] or 0, glow[3] or 0) == 0 and { 1, 1, 1 } or glow,
    metal = numbers(own, "$mat.metallicFactor")[1] or 0,
    roughness = numbers(own, "$mat.roughnessFactor")[1] or (1 - math.sqrt(shininess / 1000)),
    blended = true,
    maps = maps,
  }
end
