--- Gives a character the clips that were chosen from other files, and says which bones were left out.

local check = require("engine.check")
local native = require("native.import")
local outputs = require("engine.outputs")
local pairing = require("ops.iso.import.pairing")

local MOST_NAMED = 6

---@param names string[]
---@return string
local function listed(names)
  local more = #names > MOST_NAMED and (" and %d more"):format(#names - MOST_NAMED) or ""
  return (table.concat(names, ", ", 1, math.min(#names, MOST_NAMED)):gsub("%c", " ")) .. more
end

---@param character gmm.ModelFile
---@param partners gmm.Partners
---@return string? nothing if all have partners
local function describe_left_over(character, partners)
  local parts = { partners.unheeded[1] and "its " .. listed(partners.unheeded) }
  parts[#parts + 1] = partners.idle[1] and ("%s of %s"):format(listed(partners.idle), character.name)
  return parts[1] and "no partner was found for " .. table.concat(parts, ", nor for ")
end

--- Files of one skeleton share a warning.
---@param complaints { text: string, files: string[] }[]
local function warn(complaints)
  for _, complaint in ipairs(complaints) do
    local files = complaint.files
    local where = files[2] and ("%s and %d more files"):format(files[1], #files - 1) or files[1]
    outputs.warn(("%s: %s; pair them in bones (--bones), or set them to false there"):format(where, complaint.text))
  end
end

--- Returns a scene with the character's own clips and then these, whose `number` and `start` are set to suit.
---@param character gmm.ModelFile
---@param place gmm.Transform
---@param clips gmm.Clip3d[] those from other files
---@param map table<string, string|false>
---@return gmm.native.Scene3d
return function(character, place, clips, map)
  local scenes, partners_in, complaints, by_text, found = { character.scene:bytes() }, {}, {}, {}, {}
  for i, clip in ipairs(clips) do
    local source = clip.source
    local partners = partners_in[source] or pairing.bones(character, place, source, map, found)
    local plan, text = partners.plan, describe_left_over(character, partners)
    plan.morphs = pairing.morphs(character, source, select(2, source.scene:moved(clip.number)))
    if not (plan.links[1] or plan.morphs[1]) or text and partners.misfit then
      local advice = text and text .. "; pair them in bones (--bones)" or "it moves nothing that has a partner there"
      check.fail("%s does not fit %s: %s", source.name, character.name, advice)
    elseif text and not partners_in[source] then
      complaints[#complaints + 1] = not by_text[text] and { text = text, files = {} } or nil
      by_text[text] = by_text[text] or complaints[#complaints]
      table.insert(by_text[text].files, source.name)
    end
    plan.clip, plan.start, plan.seconds = clip.number, clip.start, clip.seconds
    partners_in[source], scenes[i + 1] = partners, native.retarget(scenes[1], source.scene:bytes(), plan)
    clip.number, clip.start = #(character.about.clips or {}) + i, 0
  end
  for name, partner in pairs(map) do
    if not found[partner or name] then
      outputs.warn(('bones names "%s", which no file of the chosen clips has'):format(partner or name))
    end
  end
  warn(complaints)
  return (native.open(native.with_clips(scenes)))
end
