--- What Godot's text resources share.

local common = require("ops.export.common")
local path = require("engine.path")

---@class gmm.export.godot_text
local godot_text = {}

local LITERAL = {}

---@param value string
---@return string
function godot_text.quote(value)
  local escaped = value:gsub('[\\"]', "\\%0"):gsub("%c", function(control)
    return ("\\u%04x"):format(control:byte())
  end)
  return '"' .. escaped .. '"'
end

--- A name without what a node's cannot hold.
---@param name string
---@return string
function godot_text.node_name(name)
  return name == "" and "_" or (name:gsub('[.:@/"%%%c]', "_"))
end

--- Text that godot_text.value writes as it is.
---@param format string
---@param ... any
---@return table
function godot_text.literal(format, ...)
  return setmetatable({ format:format(...) }, LITERAL)
end

--- A value that is made of numbers, such as a Vector3 or a PackedFloat32Array.
---@param kind string
---@param numbers number[]
---@return table
function godot_text.made_of(kind, numbers)
  local words = {}
  for i, number in ipairs(numbers) do
    words[i] = ("%.7g"):format(number + 0.0)
  end
  return godot_text.literal("%s(%s)", kind, table.concat(words, ", "))
end

--- A list that stays one when it is empty, which other tables do not.
---@param items any[]
---@return table
function godot_text.list(items)
  return items[1] ~= nil and items or godot_text.literal("[]")
end

--- Plain data as Godot reads it. Floats stay floats.
---@param value any
---@return string
function godot_text.value(value)
  if type(value) == "string" then
    return godot_text.quote(value)
  elseif math.type(value) == "float" then
    return (("%.7g"):format(value):gsub("^%-?%d+$", "%0.0"))
  elseif type(value) ~= "table" then
    return tostring(value)
  elseif getmetatable(value) == LITERAL then
    return value[1]
  end
  local parts, listed = {}, value[1] ~= nil
  for key, item in pairs(value) do
    parts[#parts + 1] = (listed and "" or godot_text.quote(tostring(key)) .. ": ") .. godot_text.value(item)
  end
  return (listed and "[%s]" or "{%s}"):format(table.concat(parts, ", "))
end

---@class gmm.export.GodotTexture
---@field color string a path from the resource's folder
---@field normal? string

--- Declares textures. With normal maps, each becomes a CanvasTexture.
---@param add fun(format: string, ...: any)
---@param textures table<integer, gmm.export.GodotTexture>
---@return string format refers to a texture, given its number
function godot_text.declare(add, textures)
  local format = 'ExtResource("page_%d")'
  for number, files in pairs(textures) do
    add('[ext_resource type="Texture2D" path=%s id="page_%d"]', godot_text.quote(files.color), number)
    if files.normal then
      add('[ext_resource type="Texture2D" path=%s id="normal_%d"]', godot_text.quote(files.normal), number)
    end
  end
  for number, files in pairs(textures) do
    if files.normal then
      add('\n[sub_resource type="CanvasTexture" id="lit_%d"]', number)
      add('diffuse_texture = ExtResource("page_%d")\nnormal_texture = ExtResource("normal_%d")', number, number)
      format = 'SubResource("lit_%d")'
    end
  end
  return format
end

--- A scene of a sprite's strips. Each node stands at its sort origin, and its picture is moved back from there.
---@param name string the sprite's
---@param strips gmm.Frame[]
---@return string
function godot_text.strips_scene(name, strips)
  local lines, add = common.lines()
  add("[gd_scene format=3]\n")
  for i, strip in ipairs(strips) do
    add(
      '[ext_resource type="Texture2D" path=%s id="strip_%d"]',
      godot_text.quote(path.portable(path.base(strip.name) .. ".tres")),
      i
    )
  end
  add('\n[node name=%s type="Node2D"]\ny_sort_enabled = true', godot_text.quote(godot_text.node_name(name)))
  for i, strip in ipairs(strips) do
    add('\n[node name="strip_%d" type="Sprite2D" parent="."]\ntexture = ExtResource("strip_%d")', i, i)
    add(
      "position = Vector2(%d, %d)\noffset = Vector2(%d, %d)",
      strip.sort_x,
      strip.sort_y,
      -strip.sort_x,
      -strip.sort_y
    )
  end
  return table.concat(lines)
end

return godot_text
