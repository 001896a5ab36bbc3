--- Reads the `.atlas` text of libGDX and Spine, in its old and new spellings.

local atlas = require("ops.import.atlas")
local check = require("engine.check")
local sources = require("engine.sources")

--- Each name, with the fields that follow it. A blank line comes before each page.
---@param file string|gmm.Bytes
---@return { name: string, where: string, is_page: boolean, fields: table<string, any[]> }[]
local function read_entries(file)
  local entries, number, is_page, shown = {}, 0, true, sources.name(file)
  for line in (sources.read_text(file) .. "\n"):gmatch("([^\n]*)\n") do
    number = number + 1
    local trimmed = line:match("^%s*(.*%S)")
    local key, values = (trimmed or ""):match("^([^:]-)%s*:(.*)")
    if not trimmed then
      is_page = true
    elseif not key then
      table.insert(entries, { name = trimmed, where = shown .. ":" .. number, is_page = is_page, fields = {} })
      is_page = false
    elseif entries[1] then
      local list = {}
      for value in values:gmatch("[^,%s]+") do
        table.insert(list, tonumber(value) or value)
      end
      entries[#entries].fields[key] = list
    end
  end
  return entries
end

--- Offsets and origins count from the bottom, and rotation is anticlockwise.
---@param fields table<string, any[]>
---@return table region
local function region_of(fields)
  local function pair(newer, at, older, fallback)
    local list = fields[newer] and { table.unpack(fields[newer], at, at + 1) } or fields[older] or fallback or {}
    local name = fields[older] and older or newer
    return check.number(list[1], name), check.number(list[2], name)
  end
  local x, y = pair("bounds", 1, "xy")
  local width, height = pair("bounds", 3, "size")
  local left, bottom = pair("offsets", 1, "offset", { 0, 0 })
  local whole_width, whole_height = pair("offsets", 3, "orig", { width, height })
  local turns = { ["false"] = 0, ["true"] = 3, [0] = 0, [90] = 3, [180] = 2, [270] = 1 }
  local region = {
    rect = { x, y, width, height },
    source = { left, whole_height - bottom - height, whole_width, whole_height },
    turns = turns[fields.rotate and fields.rotate[1] or 0] or check.fail("it is not rotated by a right angle"),
    meta = {},
  }
  if fields.origin then
    local across, up = pair("origin", 1, "origin")
    region.pivot = { across, whole_height - up }
  end
  for i, at in ipairs(fields.split and { 1, 3, 2, 4 } or {}) do
    region.meta.borders = region.meta.borders or {}
    region.meta.borders[i] = check.integer(fields.split[at], "split", 0, 16384)
  end
  return region
end

---@param file string|gmm.Bytes
---@return gmm.Set
return function(file)
  local regions, runs, page = {}, {}, nil
  for _, entry in ipairs(read_entries(file)) do
    if entry.is_page then
      local premultiplied = entry.fields.pma and entry.fields.pma[1] == "true"
      page = { layers = { { name = "color", file = atlas.beside(file, entry.name) } }, premultiplied = premultiplied }
    else
      local region = atlas.about(entry.where, entry.name, region_of, entry.fields)
      local index = math.tointeger(entry.fields.index and entry.fields.index[1]) or -1
      region.name, region.where, region.page = index < 0 and entry.name or entry.name .. "_" .. index, entry.where, page
      table.insert(regions, region)
      if index >= 0 then
        runs[entry.name] = runs[entry.name] or {}
        runs[entry.name][index] = region.name
      end
    end
  end
  local set = atlas.set_of(regions)
  for name, run in pairs(runs) do
    local frames = {}
    for _, frame in pairs(run) do
      table.insert(frames, frame)
    end
    set:animate(name, frames)
  end
  return set
end
