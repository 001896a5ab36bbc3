--- Lays a rig's edits over its script's choices. In the result, every part goes by its own name.

local CHOICES = require("ops.rig.choices.options")
local check = require("engine.check")
local edits = require("engine.edits")
local outputs = require("engine.outputs")
local presets = require("ops.rig.presets")
local roles = require("ops.rig.roles")

--- Internal.
---@class gmm.RigSettings: gmm.RigChoicesRead
---@field root string the root bone's name
---@field restacked boolean whether the order comes from the edits

--- Objects are merged; lists and plain values replace.
---@param under any
---@param over any
---@return any
local function merge(under, over)
  if type(under) ~= "table" or type(over) ~= "table" or under[1] ~= nil or over[1] ~= nil then
    return over
  end
  for key, value in pairs(over) do
    under[key] = merge(under[key], value)
  end
  return under
end

--- Rewrites every reference in the choices to what it means, and drops those that mean nothing.
---@param choices table
---@param known table<string, table<string, string>> for each kind of reference, what each name means
---@param missing fun(kind: string, name: string, at: string)
local function resolve(choices, known, missing)
  local function find(kind, name, at)
    return name and (known[kind][name] or missing(kind, name, at))
  end
  local function rekey(holder, field, kind, at)
    local renamed = holder[field] and {}
    for name, value in pairs(holder[field] or {}) do
      renamed[find(kind, name, at or field) or false] = value
      renamed[false] = nil
    end
    holder[field] = renamed
  end
  local function relist(holder, field, kind, at)
    local found = {}
    for _, name in ipairs(holder[field] or {}) do
      found[#found + 1] = find(kind, name, at)
    end
    holder[field] = found[1] and found
  end
  local function each(field, visit)
    for name, entry in pairs(choices[field] or {}) do
      if type(entry) == "table" then
        visit(entry, field .. "." .. name)
      end
    end
  end
  for _, field in ipairs({ "hints", "placements", "names", "hidden", "meshes" }) do
    rekey(choices, field, "part")
  end
  relist(choices, "order", "part", "order")
  rekey(choices, "bones", "bone")
  rekey(choices, "textures", "target")
  for target, variant in pairs(choices.textures or {}) do
    choices.textures[target] = find("variant", variant, "textures." .. target)
  end
  each("bones", function(bone, at)
    bone.parent = bone.parent ~= known.root.name and find("part", bone.parent, at .. ".parent")
  end)
  each("ik", function(ik, at)
    ik.bone, ik.target = find("part", ik.bone, at .. ".bone"), find("part", ik.target, at .. ".target")
  end)
  each("meshes", function(mesh, at)
    relist(mesh, "bones", "bone", at .. ".bones")
  end)
  each("animations", function(animation, at)
    rekey(animation, "bones", "bone", at .. ".bones")
  end)
  each("variants", function(variant, at)
    variant.from = find("variant", variant.from, at .. ".from")
    rekey(variant, "parts", "target", at .. ".parts")
  end)
end

---@param parts gmm.Set
---@param layers table[] the script's choices, then the edits
---@return table<string, table<string, string>>
local function names_in(parts, layers)
  local known = { part = {}, bone = {}, target = { ["*"] = "*", left = "left", right = "right" } }
  known.variant, known.root = { original = "original" }, { name = "root" }
  for _, role in ipairs(roles.NAMES) do
    known.target[role] = role
  end
  local function add(alias, name)
    known.part[alias], known.bone[alias], known.target[alias] = name, name, name
  end
  for _, layer in ipairs(layers) do
    for name, alias in pairs(layer.names or {}) do
      if parts:has(name) then
        add(alias, name)
      end
    end
  end
  for _, name in ipairs(parts.names) do
    add(name, name)
  end
  while known.part[known.root.name] do
    known.root.name = "_" .. known.root.name
  end
  known.bone[known.root.name] = known.root.name
  for _, layer in ipairs(layers) do
    for name in pairs(layer.ik or {}) do
      if known.part[name] or name == known.root.name then
        check.fail('the IK "%s" has the name of a bone; its target needs a name of its own', name)
      end
      known.bone[name] = name
    end
    for name in pairs(layer.variants or {}) do
      if name == "default" or name == "original" then
        check.fail('a variant cannot be called "%s"', name)
      end
      known.variant[name] = name
    end
  end
  return known
end

---@param name string the rig's
---@param parts gmm.Set
---@param script gmm.RigChoices
---@return gmm.RigSettings
return function(name, parts, script)
  local read, edited = pcall(CHOICES.ALL.given, CHOICES.ALL, edits.section("rigs")[name] or {}, "rigs." .. name)
  if not read then
    check.fail("%s:1: %s", edits.file, edited)
  end
  script = CHOICES.ALL:given(script) -- a copy, to change
  local known = names_in(parts, { script, edited })
  resolve(script, known, function(kind, word, at)
    check.unknown(
      ("%s in %s"):format(kind == "target" and "part, role or side" or kind, at),
      word,
      check.keys(known[kind])
    )
  end)
  resolve(edited, known, function(_, word, at)
    outputs.warn(
      ('%s: nothing is called "%s" any more; its edit in rigs.%s.%s is kept'):format(edits.file, word, name, at)
    )
  end)
  local settings = CHOICES.ALL:given(CHOICES.ALL:read()) -- a copy of the defaults
  settings.root, settings.restacked = known.root.name, edited.order ~= nil
  for _, preset in ipairs(presets.NAMES) do
    settings.animations[preset] = preset ~= "fly" and {} or nil -- which waits to see if there are wings
  end
  for ik, given in pairs(script.ik or {}) do
    if given and not given.bone then
      check.fail("ik.%s needs a bone", ik)
    end
  end
  merge(merge(settings, script), edited)
  local x, y = table.unpack(settings.origin or { 0, 0 })
  if x > 0 and x < 1 and y >= 0 and y <= 1 then
    outputs.warn(("%s: the origin is in pixels of the reference, but (%g, %g) looks like fractions"):format(name, x, y))
  end
  local owners = {}
  for _, part in ipairs(parts.names) do
    local label = settings.names[part] or part
    if owners[label] then
      check.fail('the parts "%s" and "%s" would both be called "%s"', owners[label], part, label)
    end
    owners[label] = part
  end
  return settings
end
