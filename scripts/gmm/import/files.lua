--- Image files to sets: which files count, and what they are called.

local check = require("gmm.check")
local files = require("gmm.files")
local native = require("gmm.native.image")
local native_files = require("gmm.native.files")
local path = require("gmm.path")
local sprites = require("gmm.sprites")

---@class gmm.import.files
local import = {}

--- The endings of files that hold one picture. Their content, not the ending, says how to decode them.
local STILL = { png = true, jpg = true, jpeg = true, jfif = true, webp = true, bmp = true, gif = true }

---@param folder string ends with "/", or is empty
---@param names string[]
---@param where string what to call the place when it holds no image
---@param outright? boolean the one file was named, so its ending does not matter
---@return gmm.Set
local function collect(folder, names, where, outright)
  local set, source = sprites.new(), {}
  for _, relative in ipairs(names) do
    local file, name = folder .. relative, path.without_ending(relative)
    if STILL[path.ending(relative)] or outright then
      if source[name] then
        check.fail('%s and %s would both be named "%s"', native_files.name(source[name]), native_files.name(file), name)
      end
      source[name] = file
      set:add(name, native.decode(native_files.open(file)))
    end
  end
  if #set.names == 0 then
    check.fail("there are no images %s", where)
  end
  return set
end

---@param pattern string
---@return gmm.Set
function import.matching(pattern)
  if native_files.kind(check.type(pattern, "the pattern", "string")) == "folder" then
    return import.under(pattern)
  end
  local paths, names = files.find(pattern)
  local where = ('among the files that match "%s"'):format(pattern)
  return collect(paths[1]:sub(1, -#names[1] - 1), names, where, paths[1] == pattern)
end

---@param folder string taken as it is, not as a glob
---@return gmm.Set
function import.under(folder)
  local kind = native_files.kind(check.type(folder, "the folder", "string"))
  if kind ~= "folder" then
    check.fail("%s: %s", native_files.name(folder), kind and "this is a file, not a folder" or "no such folder")
  end
  return collect(path.join(folder, ""), native_files.glob(folder, "**"), "in " .. native_files.name(folder))
end

return import
