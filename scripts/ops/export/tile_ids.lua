--- A tile's id comes from its name alone, so saved maps stay right when other tiles come and go, with or without a
--- cache. The edits file can give a sprite the id of another name, "tile_ids": { "NEW": "OLD" }, or say which of two
--- names with one id keeps it: { "NAME": true }.

local check = require("engine.check")
local edits = require("engine.edits")
local json = require("native.json")
local outputs = require("engine.outputs")
local step = require("native.step")
local text = require("native.text")

---@class gmm.export.tile_ids
local tile_ids = {
  --- A Tiled map has 28 bits for the ids of all its tilesets, so this leaves room for a few.
  LIMIT = 1 << 26,
}

local used ---@type table<string, boolean>?

local function report_unused()
  for name in pairs(edits.section("tile_ids")) do
    if not (used and used[name]) then
      outputs.warn(('%s: "tile_ids" names "%s", which is in no tileset; the entry is kept'):format(edits.file, name))
    end
  end
end

--- A sprite's claim to an id.
---@class gmm.export.Claim
---@field name string
---@field key string the name that its id comes from
---@field entry integer 2 if the edits file names it, 1 if that names its model or folder, or else 0
---@field pinned? integer its meta.tile_id
---@field origin? string

--- The entry for a model holds for its numbered variants, actions, turns and frames too.
---@param name string
---@return gmm.export.Claim
local function claim_of(name)
  local entries, claim = edits.section("tile_ids"), { name = name, key = name, entry = 0 }
  if not used then
    used = {}
    table.insert(outputs.afterwards, report_unused)
  end
  local stem = next(entries) and name
  while stem do
    local former = entries[stem]
    if former ~= nil then
      if former ~= true and type(former) ~= "string" then
        check.fail('%s:1: in "tile_ids", "%s" must be given its former name, or true', edits.file, stem)
      end
      used[stem], claim.entry = true, math.max(claim.entry, stem == name and 2 or 1)
      if former ~= true then
        claim.key = former .. name:sub(#stem + 1)
        break
      end
    end
    stem = stem:match("^(.+)[_#]%d+$") or stem:match("^(.+)/[^/]*$")
  end
  return claim
end

---@param key string
---@return integer
local function hashed(key)
  return tonumber(text.hash(key):sub(1, 8), 16) % tile_ids.LIMIT
end

--- The id that a name has unless another keeps it.
---@param name string
---@return integer
function tile_ids.of(name)
  return hashed(claim_of(name).key)
end

--- With nothing else to go by, the earlier in a numbered run is likelier to be on a map already.
---@param a gmm.export.Claim
---@param b gmm.export.Claim
---@return boolean
local function precedes(a, b)
  if (a.pinned == nil) ~= (b.pinned == nil) then
    return a.pinned ~= nil
  elseif a.entry ~= b.entry then
    return a.entry > b.entry
  end
  return #a.key < #b.key or #a.key == #b.key and a.key < b.key
end

--- Each claim gets its own id unless another precedes it there, and then one from its name and a number.
---@param claims gmm.export.Claim[]
---@param limit integer
---@param spare integer where the ids of those that yield start
---@return table<string, integer> ids by name
---@return gmm.export.Claim[][] clashes the one that keeps the id, and the one that yields
local function settle(claims, limit, spare)
  local holders, yielding, ids, clashes = {}, {}, {}, {}
  for _, claim in ipairs(claims) do
    local id = (claim.pinned or hashed(claim.key)) % limit
    local other = holders[id]
    ids[claim.name], holders[id] = id, other and not precedes(claim, other) and other or claim
    yielding[#yielding + 1] = other and (holders[id] == claim and other or claim)
  end
  table.sort(yielding, precedes)
  for i, claim in ipairs(yielding) do
    local id, number = ids[claim.name], 1
    clashes[i] = { holders[id], claim }
    while holders[id] do
      number = number + 1
      id = spare + hashed(("%s %d"):format(claim.key, number)) % limit
    end
    ids[claim.name], holders[id] = id, claim
  end
  return ids, clashes
end

--- The ids that a Tiled tileset of these sprites has, if none sets its own.
---@param names string[]
---@return table<string, integer>
function tile_ids.of_all(names)
  local claims = {}
  for i, name in ipairs(names) do
    claims[i] = claim_of(name)
  end
  return (settle(claims, tile_ids.LIMIT, 0))
end

--- Nothing says which of two sprites a map was painted with, so every clash is told until the edits file settles it.
--- One that the project itself has asked for is an error.
---@param clashes gmm.export.Claim[][]
---@param editor string
local function report(clashes, editor)
  local refused, renamings, open, keepers, origin = {}, {}, {}, {}, nil
  for _, clash in ipairs(clashes) do
    local keeper, other = clash[1], clash[2]
    local kept, yielded = json.encode(keeper.name), json.encode(other.name)
    if other.pinned or other.entry == 2 or other.key == keeper.key then
      origin = origin or other.origin
      table.insert(refused, ("%s has the same tile id as %s"):format(yielded, kept))
      renamings[#renamings + 1] = not other.pinned and ("%s: %s"):format(yielded, json.encode(other.name .. " 2"))
        or nil
    elseif keeper.entry <= other.entry then
      table.insert(open, ("%s and %s"):format(kept, yielded))
      keepers[#keepers + 1], keepers[kept] = not keepers[kept] and kept .. ": true" or nil, true
    end
  end
  local file = edits.file ~= "" and edits.file or "a pipeline's edits file"
  if refused[1] then
    local advice = renamings[1] and (', in %s: "tile_ids": { %s }'):format(file, table.concat(renamings, ", "))
    local format = "the sprite %s. Give the one that no map uses yet another%s"
    step.within(origin or "", check.fail, format, table.concat(refused, "; "), advice or " meta.tile_id")
  elseif open[1] then
    local format = "these sprites have one tile id in %s, so the second of each pair is given another: %s. "
      .. 'Name the one that your maps already use, or else the first, in %s: "tile_ids": { %s }'
    outputs.warn(format:format(editor, table.concat(open, "; "), file, table.concat(keepers, ", ")))
  end
end

--- How many ids an editor's maps have, a power of two, and where those of sprites that yield their own start.
local SPACES = { Tiled = { tile_ids.LIMIT, 0 }, Godot = { 1 << 21, 1 << 21 } }

---@param list gmm.Frame[]
---@param editor "Tiled"|"Godot"
---@return table<string, integer> by name
function tile_ids.assign(list, editor)
  local claims = {}
  for i, frame in ipairs(list) do
    claims[i] = claim_of(frame.name)
    claims[i].pinned = frame.meta.tile_id and check.integer(frame.meta.tile_id, "tile_id", 0, tile_ids.LIMIT - 1)
    claims[i].origin = frame.origin
  end
  local ids, clashes = settle(claims, table.unpack(SPACES[editor]))
  report(clashes, editor)
  return ids
end

return tile_ids
