--- The clips that a character can play: its own and those of other files, each under a name of its own.

local check = require("engine.check")
local file = require("ops.iso.import.file")
local files = require("engine.files")
local native_files = require("native.files")
local path = require("engine.path")
local sources = require("engine.sources")

--- Internal.
---@class gmm.ListedClip
---@field source gmm.ModelFile
---@field number integer in that file

--- Internal.
---@class gmm.ClipList
---@field named table<string, gmm.ListedClip>
---@field aliases table<string, gmm.ListedClip> by their names in their files, alone or as "FILE:NAME"

--- In seconds. Mixamo gives a character one clip of two frames, which only holds its T pose.
local INSTANT = 0.1

---@param name string
---@return string
local function action_name(name)
  return (file.clean_name(name, "clip"):gsub("[/\\#]", "_"))
end

--- Exporters put the rig's name before a clip's and a layer's after it, and Mixamo calls every clip after itself.
---@param name string
---@return string
local function short_name(name)
  name = name:gsub("|Base ?Layer$", ""):gsub("|Layer%d*$", ""):match("[^|]*$")
  return name ~= "mixamo.com" and name or ""
end

--- Unity's files are called CHARACTER@CLIP.
---@param source string|gmm.Bytes
---@return string
local function stem_of(source)
  local stem = path.stem(sources.name(source))
  return action_name(stem:match("@(.+)$") or stem)
end

--- Internal.
---@class gmm.ClipFile
---@field source string|gmm.Bytes
---@field matched boolean by a glob or a folder, so it need hold no clips

---@param character gmm.ModelFile
---@param given gmm.FileSource|gmm.FileSource[]
---@return gmm.ClipFile[]
local function find_files(character, given)
  local found, seen = {}, { [character.name] = true }
  for _, entry in
    ipairs(type(given) == "table" and not getmetatable(given) and check.list(given, "clips_from") or { given })
  do
    entry = sources.check(entry, "clips_from")
    local matched, any = type(entry) == "string" and native_files.kind(entry) ~= "file", false
    for _, source in
      ipairs(matched and files.gather(entry --[[@as string]]) or { entry })
    do
      local name = sources.name(source)
      if not matched or file.is_model(name) then
        found[#found + 1] = not (type(source) == "string" and seen[name]) and { source = source, matched = matched }
          or nil
        seen[name], any = true, true
      end
    end
    if not any then
      check.fail('no glTF or FBX file matches "%s"', sources.name(entry))
    end
  end
  return found
end

--- A folder of hundreds costs nothing if each clip that is wanted is the only one in a file of its name.
---@param found gmm.ClipFile[]
---@param wanted? string[]
---@return gmm.ModelFile[]
local function read_files(found, wanted)
  local by_stem, read, few = {}, {}, {}
  local function open(entry)
    entry.read = entry.read or file.read(entry.source, true)
    return entry.read
  end
  for i = #found, 1, -1 do
    by_stem[stem_of(found[i].source)] = found[i]
  end
  for i, name in ipairs(wanted or {}) do
    local source = #few == i - 1 and by_stem[name] and open(by_stem[name])
    few[i] = source and #(source.about.clips or {}) == 1 and source or nil
  end
  if wanted and #few == #wanted then
    return few
  end
  for _, entry in ipairs(found) do
    local source = open(entry)
    if (source.about.clips or {})[1] then
      table.insert(read, source)
    elseif not entry.matched then
      check.fail("%s: the file has no clips", source.name)
    end
  end
  return (read[1] or not found[1]) and read or check.fail("none of the files in clips_from has a clip")
end

---@param list gmm.ClipList
---@param source gmm.ModelFile
---@param number integer
---@param name string
---@param qualifier string goes before the name if another file has taken it
local function add(list, source, number, name, qualifier)
  local clip, written, holder = { source = source, number = number }, source.about.clips[number].name, list.named[name]
  local stem = holder and holder.source ~= source and qualifier ~= name and qualifier .. "_" .. name or name
  local free, copy = stem, 1
  while list.named[free] do
    free, copy = stem .. "_" .. copy + 1, copy + 1
  end
  list.named[free] = clip
  for _, alias in ipairs({ written, short_name(written), stem_of(source.source) .. ":" .. name }) do
    list.aliases[alias] = list.aliases[alias] or clip
  end
end

--- Where names clash, a file of one clip comes first, then the other files in order, and last the character.
---@param character gmm.ModelFile
---@param given? gmm.FileSource|gmm.FileSource[]
---@param wanted? string[] the only clips that will be looked up
---@return gmm.ClipList
return function(character, given, wanted)
  local list, others, listed =
    { named = {}, aliases = {} }, given and read_files(find_files(character, given), wanted) or {}, {}
  for _, source in ipairs(others) do
    if #source.about.clips == 1 and not listed[source] then
      add(list, source, 1, stem_of(source.source), action_name(path.base(path.folder(source.name))))
      listed[source] = true
    end
  end
  for _, source in ipairs(others) do
    for number, clip in ipairs(listed[source] and {} or source.about.clips) do
      local name, stem = short_name(clip.name), stem_of(source.source)
      add(list, source, number, name == "" and stem or action_name(name), stem)
    end
  end
  for number, clip in ipairs(character.about.clips or {}) do
    local name = (character.format == "fbx" or clip.name == "mixamo.com") and short_name(clip.name) or clip.name
    if not (others[1] and name == "" and clip.seconds < INSTANT) then
      add(list, character, number, action_name(name), stem_of(character.source))
    end
  end
  return list
end
