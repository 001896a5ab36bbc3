--- A tile's id comes from its name alone, so saved maps stay right when other tiles come and go, with or without a
--- cache. The edits file can give a sprite the id of another name: "tile_ids": { "NEW": "OLD" }.

local check = require("engine.check")
local edits = require("engine.edits")
local frames = require("ops.pack.frames")
local json = require("native.json")
local outputs = require("engine.outputs")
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

--- The entry for a model holds for its numbered variants, actions, turns and frames too.
---@param name string
---@return integer
function tile_ids.of(name)
  local former, stem = edits.section("tile_ids"), name
  if not used then
    used = {}
    table.insert(outputs.afterwards, report_unused)
  end
  while stem and former[stem] == nil do
    stem = stem:match("^(.+)[_#]%d+$") or stem:match("^(.+)/[^/]*$")
  end
  if stem then
    if type(former[stem]) ~= "string" then
      check.fail('%s:1: in "tile_ids", "%s" must be given its former name', edits.file, stem)
    end
    used[stem], name = true, former[stem] .. name:sub(#stem + 1)
  end
  return tonumber(text.hash(name):sub(1, 8), 16) % tile_ids.LIMIT
end

---@param list gmm.Frame[]
---@param limit integer how many ids the format has; a power of two
---@return table<string, integer> by name
function tile_ids.assign(list, limit)
  local ids, holders = {}, {}
  for _, frame in ipairs(list) do
    local id = check.integer(frame.meta.tile_id or tile_ids.of(frame.name), "tile_id", 0, tile_ids.LIMIT - 1) % limit
    if holders[id] then
      local format =
        'has the same tile id as "%s". Give the one that no map uses yet another, in %s: "tile_ids": { %s: %s }'
      local file = edits.file ~= "" and edits.file or "a pipeline's edits file"
      frames.refuse(frame, format, holders[id], file, json.encode(frame.name), json.encode(frame.name .. " 2"))
    end
    ids[frame.name], holders[id] = id, frame.name
  end
  return ids
end

return tile_ids
