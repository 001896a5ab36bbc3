--- A PSD layer's effects. Strokes, shadows, glows and overlays are drawn, and the rest are named.

local read_gradient = require("ops.import.layered.psd_gradient")
local tree = require("ops.import.layered.tree")
local values = require("ops.import.layered.psd_values")

local WIDEST, FARTHEST = 250, 30000
--- Photoshop blurs by a triangle as wide as the size each way, whose deviation is this share of it.
local DEVIATION = math.sqrt(1 / 6)

--- From the bottom up: the key for one, the key for a list of them, and the name.
local KINDS = {
  { "DrSh", "dropShadowMulti", "a drop shadow" },
  { "OrGl", "", "an outer glow" },
  { "patternFill", "", "a pattern overlay" },
  { "GrFl", "gradientFillMulti", "a gradient overlay" },
  { "SoFi", "solidFillMulti", "a colour overlay" },
  { "ChFX", "", "a satin effect" },
  { "IrGl", "", "an inner glow" },
  { "IrSh", "innerShadowMulti", "an inner shadow" },
  { "FrFX", "frameFXMulti", "a stroke effect" },
  { "ebbl", "", "a bevel" },
}

---@param given table
---@param key string
---@param most number
---@return number
local function amount(given, key, most)
  return math.max(math.min(values.number(given, key, 0), most), 0)
end

---@param contour any
---@return boolean
local function is_straight(contour)
  local points = type(contour) == "table" and contour["Crv "]
  for i, point in ipairs(type(points) == "table" and points or {}) do
    local x = values.number(point, "Hrzn", 0)
    if x ~= values.number(point, "Vrtc", 0) or i == 1 and x ~= 0 or i == #points and x ~= 255 then
      return false
    end
  end
  return true
end

---@param given table
---@param place "under"|"within"
---@return table? fields
---@return string? lack
local function soft(given, place)
  if not is_straight(given.TrnS) or amount(given, "Nose", 100) > 0 then
    return nil, "with a contour or noise"
  end
  local size = amount(given, "blur", WIDEST)
  local grow = math.floor(size * amount(given, "Ckmt", 100) / 100 + 0.5)
  local deviation = size > grow and (size - grow) * DEVIATION or 0
  return { place = place, spread = { inward = place == "within", grow = grow, deviation = deviation, gain = 1 } }
end

---@param given table
---@param place "under"|"within"
---@param light number the file's own angle
---@return table?
---@return string?
local function shadow(given, place, light)
  local fields, lack = soft(given, place)
  local angle = math.rad(given.uglg ~= false and light or values.number(given, "lagl", 120))
  if fields then
    local distance = amount(given, "Dstn", FARTHEST)
    fields.x, fields.y = math.floor(0.5 - distance * math.cos(angle)), math.floor(0.5 + distance * math.sin(angle))
    fields.shows_through = given.layerConceals == false
  end
  return fields, lack
end

---@param given table
---@param place "under"|"within"
---@return table?
---@return string?
local function glow(given, place)
  if given.GlwT ~= "SfBL" or given.glwS == "SrcC" then
    return nil, "that is precise, or comes from the centre"
  end
  local fields, lack = soft(given, place)
  if fields then
    fields.spread.gain, fields.shows_through = 100 / math.max(values.number(given, "Inpr", 100), 1), true
  end
  return fields, lack
end

--- A stroke is a part outside the shape, a part inside it, or both.
---@param given table
---@return table[]?
---@return string?
local function stroke(given)
  if given.PntT ~= "SClr" then
    return nil, "of a gradient or a pattern"
  end
  local size, parts = amount(given, "Sz  ", WIDEST) / (given.Styl == "CtrF" and 2 or 1), {}
  parts[1] = given.Styl ~= "InsF" and { place = "round", spread = { grow = size } } or nil
  parts[#parts + 1] = given.Styl ~= "OutF"
      and { place = "within", spread = { grow = size, inward = true }, knocks_out = not given.overprint }
    or nil
  return parts
end

---@param key string
---@param given table
---@param light number
---@return table[]? parts
---@return string? lack
local function parts_of(key, given, light)
  if key == "FrFX" then
    return stroke(given)
  end
  local fields, lack = (key == "SoFi" or key == "GrFl") and { place = "within" } or nil, nil
  if key == "DrSh" or key == "IrSh" then
    fields, lack = shadow(given, key == "DrSh" and "under" or "within", light)
  elseif key == "OrGl" or key == "IrGl" then
    fields, lack = glow(given, key == "OrGl" and "under" or "within")
  end
  return fields and { fields }, lack
end

---@param file gmm.PsdFile
---@param kind string[]
---@param given table
---@param content gmm.LayerContent
local function add_effect(file, kind, given, content)
  local parts, lack = parts_of(kind[1], given, file.light)
  local color = values.color(given["Clr "], file)
  local paint
  if kind[1] == "GrFl" then
    paint, lack = read_gradient(file, given)
    parts = paint and parts
  elseif parts and not (color and not file.gamma) then
    parts, lack = nil, given["Clr "] and "in a colour of another mode" or "of a gradient"
  end
  if not parts then
    return tree.lack(content, kind[3] .. (lack and " " .. lack or ""))
  end
  for _, part in ipairs(parts) do
    part.color, part.paint, part.mode = color, paint, values.mode(given["Md  "])
    part.opacity = math.min(values.number(given, "Opct", 100) / 100, 1)
    table.insert(content.effects, part)
  end
end

---@param file gmm.PsdFile
---@param blocks table<string, gmm.Cursor>
---@param content gmm.LayerContent
return function(file, blocks, content)
  local block = blocks.lmfx or blocks.lfx2 or blocks.lfxs
  local style = block and values.descriptor(block:from(4)) or {}
  if not block and blocks.lrFX then
    tree.lack(content, "effects from before Photoshop 6")
  end
  content.effects = {}
  for _, kind in ipairs(style.masterFXSwitch ~= false and KINDS or {}) do
    local list = type(style[kind[2]]) == "table" and style[kind[2]] or { style[kind[1]] }
    for i = math.min(#list, 10), 1, -1 do -- which is the most that Photoshop allows
      if type(list[i]) == "table" and list[i].enab and values.number(list[i], "Opct", 100) > 0 then
        add_effect(file, kind, list[i], content)
      end
    end
  end
end
