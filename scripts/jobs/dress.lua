--- What `gmm bake` does when it is given slots.

local check = require("engine.check")
local gmm = require("gmm")
local import = require("ops.iso.import")
local native_files = require("native.files")
local overlay = require("engine.overlay")
local sprites = require("engine.set")

---@class gmm.jobs.dress
local dress = {}

local FIELDS = { bone = "bone", mount = "mount", slot_turns = "turns" }
local PREVIEW_OUTFITS, PREVIEW_FRAMES = 12, 8

--- Nothing if no flag asks for a dress.
---@param models gmm.Model|gmm.Model[]
---@param options gmm.BakeOptions
---@param flags table<string, any>
---@return gmm.Set?
function dress.bake(models, options, flags)
  if not flags.slot then
    return next(flags) and check.fail("--%s needs a --slot", next(flags):gsub("_", "-")) or nil
  elseif options.only then
    check.fail("give --slot or --parts, not both")
  end
  local slots = {}
  for name, choices in pairs(flags.slot) do
    slots[name] = { options = {} }
    for _, choice in ipairs(choices) do
      local parts = {}
      for part in choice:gmatch("[^+]+") do
        table.insert(parts, part)
      end
      local own = import.is_model(choice) and native_files.name(choice) or parts[2] and parts or choice
      table.insert(slots[name].options, own)
    end
  end
  for flag, field in pairs(FIELDS) do
    for name, value in pairs(flags[flag] or {}) do
      check.member(slots, name, "slot")[field] = value
    end
  end
  return gmm.iso.dress(models, overlay(options, { slots = slots, shade = flags.shade }))
end

--- The nth option of every slot, with turrets aimed another way from the second on. Outfit 0 is bare.
---@param slots table<string, { options: string[], turns?: integer }>
---@param n integer
---@return gmm.Outfit
local function outfit(slots, n)
  local worn = {}
  for name, slot in pairs(n > 0 and slots or {}) do
    local turn = slot.turns and n > 1 and (n - 1) * slot.turns * 3 // 8 % slot.turns or nil
    worn[name] = { option = slot.options[(n - 1) % #slot.options + 1], turn = turn }
  end
  return worn
end

--- A row of facings for the bare body and for enough outfits to show each option, then a few frames of each action.
---@param set gmm.Set
---@return gmm.Set
function dress.preview(set)
  local few, first = sprites.new(), set.names[1]
  local meta, outfits = select(2, set:get(first)), 1
  local function add(label, worn, name)
    for _, suffix in ipairs(worn:has(name .. ".shadow") and { "", ".shadow" } or { "" }) do
      few:add(label .. suffix, (worn:get(name .. suffix)))
    end
  end
  for _, slot in pairs(meta.dress.slots) do
    outfits = math.min(math.max(outfits, #slot.options, slot.turns and 3 or 1), PREVIEW_OUTFITS)
  end
  for n = 0, outfits do
    local worn, count = gmm.iso.wear(set, outfit(meta.dress.slots, n)), math.min(meta.turns, PREVIEW_FRAMES)
    for i = 0, count - 1 do
      local turn = i * meta.turns // count
      add(("%s#%d"):format(n > 0 and "outfit " .. n or "bare", turn), worn, (first:gsub("#0", "#" .. turn)))
    end
  end
  local worn = gmm.iso.wear(set, outfit(meta.dress.slots, 1))
  for animation, playback in pairs(worn.animations) do
    local frames = playback.frames
    local count = select(2, set:get(frames[1])).turn == 0 and math.min(#frames, PREVIEW_FRAMES) or 0
    for i = 0, count - 1 do
      add(animation .. "/" .. i * #frames // count, worn, frames[i * #frames // count + 1])
    end
  end
  return few
end

return dress
