--- The format of NAME.edits.json, which holds people's decisions beside a pipeline.

local check = require("engine.check")
local json = require("native.json")

local VERSION = 1

---@class gmm.Edits
---@field version integer
---@field tweaks table<string, gmm.Tweak>
---@field paint_overs? table<string, gmm.PaintRecord>

---@class gmm.edits
local edits = {
  file = "", --- the running pipeline's edits file, as messages name it
}

local current = {} ---@type table<string, any>
local claimed = {} ---@type table<string, table<string, boolean>>

--- Sections that this gmm does not know are kept as they are.
---@param text string? nil for a file that does not exist yet
---@param name string?
---@return gmm.Edits
function edits.parse(text, name)
  local content = text and json.decode(text, name) or { version = VERSION }
  if type(content) ~= "table" or math.type(content.version) ~= "integer" then
    check.fail('%s:1: an edits file is an object with "version": %d', name, VERSION)
  elseif content.version > VERSION then
    check.fail("%s:1: it has version %d, from a newer gmm; this one reads %d", name, content.version, VERSION)
  end
  content.tweaks = content.tweaks or {}
  for key, tweak in pairs(type(content.tweaks) == "table" and content.tweaks or { false }) do
    if type(key) ~= "string" or type(tweak) ~= "table" or tweak.value == nil then
      check.fail('%s:1: each tweak is written "NAME": { "value": NEW, "was": OLD }; see "%s"', name, key)
    end
  end
  return content
end

--- Makes these the running pipeline's edits.
---@param content gmm.Edits
---@param file string
function edits.use(content, file)
  current, edits.file = content, file
end

--- One section of the running pipeline's edits, by stable name. Its owner checks the entries.
---@param name string
---@return table<string, any>
function edits.section(name)
  local section = current[name] or {}
  if type(section) ~= "table" or section[1] ~= nil then
    check.fail('%s:1: "%s" must be an object', edits.file, name)
  end
  return section
end

--- Takes the entry of a section that one thing, such as a rig, has to itself. False if it was taken already.
---@param section string
---@param name string
---@return boolean
function edits.claim(section, name)
  claimed[section] = claimed[section] or {}
  local free = not claimed[section][name]
  claimed[section][name] = true
  return free
end

--- The entries of a section that nothing has claimed.
---@param section string
---@return string[]
function edits.unclaimed(section)
  local names = {}
  for name in pairs(edits.section(section)) do
    names[#names + 1] = not (claimed[section] or {})[name] and name or nil
  end
  return names
end

return edits
