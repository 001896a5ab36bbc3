--- What can be said about a rig. A script's options and the edits file say it in the same form.

local check = require("engine.check")
local parents = require("ops.rig.parents")
local presets = require("ops.rig.presets")
local step = require("native.step")

---@class gmm.RigBone
---@field role? gmm.RigRole
---@field side? "left"|"right"
---@field parent? string|false false for the root
---@field joint? number[] where it turns, as fractions of the part's image
---@field tip? number[] where its bone ends, likewise
---@field offset? { x?: number, y?: number, rotation?: number } added to the setup pose; children follow

---@class gmm.RigIk
---@field bone string the lower of the two bones
---@field target? string a part to follow; by default a new bone at the tip, named as the IK is
---@field mix? number from 0 to 1; 1
---@field bend? "clockwise"|"counterclockwise" how the lower bone turns from the upper; as it is drawn by default

---@class gmm.RigWave
---@field amplitude? number pixels at the tip; 6% of the part's length
---@field cycles? number waves along the part; 0.75
---@field period? number seconds, fitted to each animation; 0.8

---@class gmm.RigMeshOptions
---@field grid? integer[] columns and rows, up to 16; 6 by 6
---@field bones? string[] those that pull on it; its own, its parent and its children by default
---@field wave? gmm.RigWave|boolean

---@class gmm.RigKey
---@field time number seconds
---@field angle? number
---@field x? number
---@field y? number
---@field curve? "linear"|"stepped"|"smooth"|"in"|"out"|"strike"|number[] eases the way to the next key

---@class gmm.RigAnimation
---@field preset? "idle"|"walk"|"run"|"wave"|"jump"|"attack"|false the animation's own name, if that is a preset's
---@field amplitude? number of the preset, from 0.1 to 4
---@field duration? number seconds
---@field loop? boolean true
---@field bones? table<string, table<"rotate"|"translate"|"scale", gmm.RigKey[]|false>> each replaces the preset's track

---@class gmm.RigVariant
---@field parts? table<string, { image?: gmm.Image, file?: string, recolor?: gmm.Recolor }> by part, role, side or "*"
---@field from? string the variant that it changes; the original by default
---@field note? string

---@class gmm.RigChoices
---@field hints? table<string, number[]|false> for a part, a box { x, y, width, height } round where it lies
---@field placements? table<string, table|"auto"|"missing"|false> cx, cy, scale, rotation, mirrored, z; false unplaces
---@field order? string[] parts from the back
---@field names? table<string, string> new names for parts
---@field hidden? table<string, boolean> parts that keep their bones but are not drawn
---@field facing? "left"|"right" found by default
---@field origin? number[] where the root lies in the reference; the middle of its bottom edge
---@field fps? integer the grid that keys lie on; 30
---@field bones? table<string, gmm.RigBone>
---@field ik? table<string, gmm.RigIk|false>
---@field meshes? table<string, gmm.RigMeshOptions|boolean>
---@field animations? table<string, gmm.RigAnimation|false> added to the six presets; false removes one
---@field variants? table<string, gmm.RigVariant|false> each is exported as a skin
---@field textures? table<string, string> the variant that a part, role, side or "*" shows by default, or "original"

---@alias gmm.Rule fun(value: any, at: string): any checks a value and returns a copy

local FAR = 1e5

---@return gmm.Rule
local function number(min, max, checker)
  return function(value, at)
    return (checker or check.number)(value, at, min, max)
  end
end

---@return gmm.Rule
local function choice(...)
  local names = { ... }
  return function(value, at)
    for _, name in ipairs(names) do
      if name == value then
        return value
      end
    end
    return check.unknown(at, value, names)
  end
end

---@return gmm.Rule
local function list(each, min, max)
  return function(value, at)
    local copy = {}
    for i, item in ipairs(check.list(value, at, min, max)) do
      copy[i] = each(item, ("%s[%d]"):format(at, i))
    end
    return copy
  end
end

---@param fields table<string, gmm.Rule>|gmm.Rule a rule for each field, or one for a table of any names
---@param ... string fields that are required
---@return gmm.Rule
local function record(fields, ...)
  local required = { ... }
  return function(value, at)
    local copy, prefix = {}, at == "" and "" or at .. "."
    for key, item in pairs(check.type(value, at, "table")) do
      check.name(key, "a name in " .. at)
      local rule = type(fields) == "function" and fields
        or check.member(fields --[[@as table]], key, at == "" and "option" or "field of " .. at)
      copy[key] = rule(item, prefix .. key)
    end
    for _, key in ipairs(required) do
      if copy[key] == nil then
        check.fail("%s needs a %s", at, key)
      end
    end
    return copy
  end
end

--- The rule, or one of a few plain values.
---@return gmm.Rule
local function either(rule, ...)
  local plain = { ... }
  return function(value, at)
    for _, allowed in ipairs(plain) do
      if value == allowed then
        return value
      end
    end
    return rule(value, at)
  end
end

---@type gmm.Rule
local function boolean(value, at)
  return check.type(value, at, "boolean")
end

---@type gmm.Rule
local function picture(value, at)
  return step.is_image(value) and value or check.fail("%s must be an image, not %s", at, type(value))
end

---@type gmm.Rule
local function curve(value, at)
  if type(value) ~= "table" then
    return choice("linear", "stepped", "smooth", "in", "out", "strike")(value, at)
  end
  local points = list(number(-2, 3), 4, 4)(value, at)
  check.number(points[1], at .. "[1]", 0, 1)
  check.number(points[3], at .. "[3]", 0, 1)
  return points
end

local name, pixels, degrees, side = check.name, number(-FAR, FAR), number(-FAR, FAR), choice("left", "right")
local fractions, seconds, factor = list(number(-10, 10), 2, 2), number(0, 60), number(0.001, 100)

---@return gmm.Rule
local function track(fields)
  fields.time, fields.curve = seconds, curve
  return either(list(record(fields, "time"), 0, 20000), false)
end

-- stylua: ignore
local FIELDS = {
  hints = record(either(list(pixels, 4, 4), false)),
  placements = record(either(record({
    cx = pixels, cy = pixels, scale = factor, rotation = degrees, mirrored = boolean, z = number(-FAR, FAR),
    visible = number(0, 1), confidence = number(0, 1), sure = boolean, twin = boolean,
  }), "auto", "missing", false)),
  order = list(name, 0, 1000),
  names = record(name),
  hidden = record(boolean),
  facing = side,
  origin = list(pixels, 2, 2),
  fps = number(1, 120, check.integer),
  bones = record(record({
    role = choice(table.unpack(parents.ROLES)), side = side, parent = either(name, false),
    joint = fractions, tip = fractions, offset = record({ x = pixels, y = pixels, rotation = degrees }),
  })),
  ik = record(either(record({
    bone = name, target = name, mix = number(0, 1), bend = choice("clockwise", "counterclockwise"),
  }), false)),
  meshes = record(either(record({
    grid = list(number(1, 16, check.integer), 2, 2), bones = list(name, 1, 256),
    wave = either(record({
      amplitude = number(0, FAR), cycles = number(0, 8), period = number(0.1, 600),
    }), true, false),
  }), true, false)),
  animations = record(either(record({
    preset = either(choice(table.unpack(presets.NAMES)), false),
    amplitude = number(0.1, 4), duration = number(0.1, 60), loop = boolean,
    bones = record(record({
      rotate = track({ angle = degrees }),
      translate = track({ x = pixels, y = pixels }),
      scale = track({ x = factor, y = factor }),
    })),
  }), false)),
  variants = record(either(record({
    from = name, note = function(value, at) return check.type(value, at, "string") end,
    parts = record(record({
      image = picture, file = name,
      recolor = record({
        hue = number(-360, 360), saturation = number(0, 10), lightness = number(-1, 1),
        contrast = number(0, 10), brightness = number(-1, 1),
      }),
    })),
  }), false)),
  textures = record(name),
}

return { FIELDS = FIELDS, read = record(FIELDS) }
