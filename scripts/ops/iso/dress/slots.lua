--- A dress's slots: reading them, and making one model that wears all their options at once.

local OPTIONS = require("ops.iso.dress.options")
local check = require("engine.check")
local file = require("ops.iso.import.file")
local files = require("engine.files")
local import = require("ops.iso.import")
local model = require("ops.iso.model")
local overlay = require("engine.overlay")
local path = require("engine.path")
local text = require("native.text")
local vector = require("ops.iso.vector")

--- Each is a part, a list of parts, a model file or an import. One in the list part is named after its file or first
--- part, and a glob there stands for an option for each file or node that it matches.
---@alias gmm.SlotChoices table<string|integer, string|string[]|gmm.Model>

--- Internal: one option of a slot.
---@class gmm.Gear
---@field id string "SLOT/OPTION"
---@field name string
---@field slot string
---@field slot_number integer
---@field about gmm.Slot
---@field parts string[]
---@field hung? gmm.Model

---@class gmm.iso.slots
local slots = {}

local MAX_GEAR = 255

---@param source gmm.Model
---@param pattern string
---@return string[]
local function expand(source, pattern)
  if not pattern:find("*", 1, true) then
    return { pattern }
  elseif import.is_model(pattern) then
    return (files.find(pattern))
  end
  local found, seen = {}, {}
  for _, piece in ipairs(source.import and source.import.pieces or {}) do
    local node = piece.parts[1]
    found[#found + 1], seen[node] = not seen[node] and text.matches(pattern, node) and node or nil, true
  end
  return found[1] and found or check.fail('"%s" matches no node with a mesh; a glob is for an import', pattern)
end

---@param source gmm.Model
---@param name? string
local function check_node(source, name)
  local own = source.import
  if name and own and not own.nodes[name] then
    file.unknown(own.source, "node", name, check.keys(own.nodes))
  end
end

--- A file of the body's format is taken to be from its pack, so it is scaled as the body was. The materials of
--- any file are read as the body's were.
---@param source gmm.Model
---@param given string
---@return gmm.Model
local function load_gear(source, given)
  local function format(name)
    return (path.ending(name):gsub("glb", "gltf"):gsub("vrm", "gltf"))
  end
  local body = source.import
  local scale = body and format(body.source.name) == format(given) and vector.length(body.place[1]) or nil
  local own = body and body.surfaces.options or {}
  local reading = { allow_missing = own.allow_missing, lit = own.lit, maps = own.maps }
  return import.load(given, overlay(reading, { origin = "file", clips = {}, scale = scale }))
end

---@param source gmm.Model
---@param slot string
---@param name? string
---@param given any
---@return gmm.Gear
local function read_gear(source, slot, name, given)
  local is_file = type(given) == "string" and import.is_model(given)
  local hung = is_file and load_gear(source, given) or model.is_model(given) and given or nil
  if hung and not hung.import then
    check.fail('the slot "%s" takes imports, not models written in Lua; draw this one in an m:part', slot)
  elseif not hung and type(given) ~= "string" and (type(given) ~= "table" or not given[1]) then
    check.fail('an option of the slot "%s" is a part, a list of parts, a file or an import', slot)
  end
  name = check.name(name or hung and hung.name or type(given) == "table" and given[1] or given, "an option's name")
  local gear = { id = slot .. "/" .. name, name = name, slot = slot, hung = hung, parts = {} }
  for _, part in ipairs(hung and {} or type(given) == "string" and { given } or check.list(given, gear.id, 1)) do
    for _, each in ipairs(expand(source, check.name(part, "a part's name"))) do
      table.insert(gear.parts, each)
      check_node(source, each)
    end
  end
  gear.parts[1] = hung and gear.id or gear.parts[1]
  return gear
end

---@param source gmm.Model
---@param slot string
---@param about gmm.Slot
---@return gmm.Gear[]
local function read_slot(source, slot, about)
  local list, any_hung = {}, false
  for key, given in pairs(check.type(about.options, "a slot's options", "table")) do
    local name = type(key) == "string" and key or nil
    for _, each in ipairs(not name and type(given) == "string" and expand(source, given) or { given }) do
      local gear = read_gear(source, slot, name, each)
      list[#list + 1], any_hung = gear, any_hung or gear.hung ~= nil
    end
  end
  if not list[1] then
    check.fail('the slot "%s" has no options', slot)
  elseif about.bone and not any_hung then
    check.fail('the slot "%s" has a bone, but no file or import to hang on it', slot)
  elseif about.mount and not about.turns then
    check.fail('the slot "%s" has a mount, but no turns to make about it', slot)
  end
  return list
end

--- The options of all slots, numbered as the kernel knows them, and that number for each of their parts.
---@param source gmm.Model
---@param given table<string, any>
---@return gmm.Gear[] gear
---@return table<string, integer> numbers
function slots.read(source, given)
  local all, numbers, ids, count = {}, {}, {}, 0
  for slot, about in pairs(check.type(given, "slots", "table")) do
    check.type(about, ('the slot "%s"'):format(check.name(slot, "a slot's name")), "table")
    for _, field in ipairs(OPTIONS.slot.names) do
      if about[field] ~= nil and about.options == nil then
        check.fail('the slot "%s" has %s, so its options go in options = { ... }', slot, field)
      end
    end
    about, count = OPTIONS.slot:read(about.options == nil and { options = about } or about), count + 1
    for _, gear in ipairs(read_slot(source, slot, about)) do
      if ids[gear.id] then
        check.fail('the option "%s" is given twice', gear.id)
      elseif #all == MAX_GEAR then
        check.fail("the slots have over %d options, which is the limit", MAX_GEAR)
      end
      all[#all + 1], ids[gear.id], gear.slot_number, gear.about = gear, true, count, about
      for _, part in ipairs(gear.parts) do
        if all[numbers[part]] and numbers[part] ~= #all then
          check.fail('the part "%s" is in both %s and %s', part, all[numbers[part]].id, gear.id)
        end
        numbers[part] = #all
      end
    end
  end
  return all[1] and all or check.fail("slots is empty; gmm.iso.bake bakes a model whole"), numbers
end

--- What the manifest says of the slots.
---@param all gmm.Gear[]
---@return table<string, { options: string[], turns?: integer }>
function slots.describe(all)
  local described = {}
  for _, gear in ipairs(all) do
    described[gear.slot] = described[gear.slot] or { options = {}, turns = gear.about.turns }
    table.insert(described[gear.slot].options, gear.name)
  end
  return described
end

---@param m gmm.Builder
---@param pose any
---@param gear gmm.Gear
local function hang(m, pose, gear)
  local function draw()
    local outer = m.picture -- the file's nodes may have the names of the body's parts, and are not those
    m.picture = overlay(outer, { gear = outer.gear and { [gear.id] = outer.gear[gear.id] }, without = {} })
    m:import(gear.hung)
    m.picture = outer
  end
  if not gear.about.bone then
    return draw()
  elseif type(pose) ~= "table" then
    check.fail('the slot "%s" has a bone, so build must return the pose that has it', gear.slot)
  end
  m:joint(pose, gear.about.bone, draw)
end

--- The node that is a turret's mount, if it is one.
---@param source gmm.Model
---@param gear gmm.Gear
---@return string?
local function mount_node(source, gear)
  local mount, own = gear.about.mount, source.import
  if not gear.about.turns or type(mount) == "table" or own and own.points[mount or gear.slot] then
    return nil
  end
  return own and mount --[[@as string]] or not mount and (gear.hung and gear.about.bone or own and gear.parts[1]) or nil
end

--- The model with its files hung on it, and with a point for each turret whose mount is a node.
---@param source gmm.Model
---@param all gmm.Gear[]
---@return gmm.Model
function slots.wearing(source, all)
  local needed = false
  for _, gear in ipairs(all) do
    local node = mount_node(source, gear)
    check_node(source, gear.about.bone)
    check_node(source, node)
    needed = needed or gear.hung ~= nil or node ~= nil
  end
  local function build(m, p)
    local pose = source.build(m, p) ---@type any
    for _, gear in ipairs(all) do
      local node = mount_node(source, gear)
      if gear.hung then
        m:part(gear.id, function()
          hang(m, pose, gear)
        end)
      end
      if node then
        m:point(gear.id, pose:position(node))
      end
    end
  end
  return needed and setmetatable(overlay(source, { build = build }), getmetatable(source)) or source
end

--- Where a turret turns in one run of the model. A point inside the option comes before one on the body.
---@param gear gmm.Gear
---@param number integer
---@param notes table[]
---@return gmm.Vec3
function slots.mount(gear, number, notes)
  local mount, found = gear.about.mount or gear.slot, nil
  for _, entry in ipairs(type(mount) == "string" and notes or {}) do
    local name = entry.list == "points" and entry.note.name
    if name == gear.id or name == mount and (entry.gear == number or not entry.gear and not found) then
      found = entry.note.at
    end
  end
  local problem = 'the slot "%s" turns about the point "%s", which the model lacks; call m:point, or give a mount'
  return found or type(mount) == "table" and mount or check.fail(problem, gear.slot, mount)
end

return slots
