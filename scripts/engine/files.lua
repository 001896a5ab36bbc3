--- Reading the project's files. Relative paths start from the project's root.

local bytes = require("engine.bytes")
local check = require("engine.check")
local folders = require("engine.folder")
local native = require("native.files")
local outputs = require("engine.outputs")
local path = require("engine.path")
local sources = require("engine.sources")

---@class gmm.files
local files = { read = sources.read, read_text = sources.read_text }

--- Whether a file or a folder is there.
---@param name string
---@return boolean
function files.exists(name)
  return native.kind(name) ~= nil
end

--- Internal: the files that match under a folder, whose own name is no glob. Warns of links that lead nowhere.
---@param folder string
---@param pattern string
---@return string[] names from the folder
function files.under(folder, pattern)
  local names = {}
  for _, name in ipairs(native.glob(folder, pattern)) do
    if name:sub(-1) == "/" then
      local link = native.name(folder == "" and name:sub(1, -2) or path.join(folder, name:sub(1, -2)))
      outputs.warn(("%s is a link that leads nowhere, so it is left out"):format(link))
    else
      names[#names + 1] = name
    end
  end
  return names
end

--- The files that match, in natural order. `*` stays within a folder, `**` crosses folders, `{a,b}` is a choice.
---@param pattern string
---@return string[] paths
---@return string[] names the same files, from the last folder before any wildcard
function files.glob(pattern)
  check.type(pattern, "the pattern", "string")
  local folder = path.plain_folder(pattern)
  local names, paths = files.under(folder, pattern:sub(#folder + 1)), {}
  for i, name in ipairs(names) do
    paths[i] = folder .. name
  end
  return paths, names
end

--- Like glob, but finding nothing is an error, and a file's own name is taken as it is.
---@param pattern string
---@return string[] paths
---@return string[] names
function files.find(pattern)
  if native.kind(pattern) == "file" then
    return { pattern }, { path.base(pattern) }
  end
  local paths, names = files.glob(pattern)
  if #paths == 0 then
    check.fail('no file matches "%s"', pattern)
  end
  return paths, names
end

--- Like find, but a folder's name stands for all the files under it.
---@param pattern string
---@return string[] paths
---@return string[] names
function files.gather(pattern)
  if native.kind(pattern) ~= "folder" then
    return files.find(pattern)
  end
  local names, paths = files.under(pattern, "**"), {}
  for i, name in ipairs(names) do
    paths[i] = path.join(pattern, name)
  end
  return paths, names
end

--- A file of the project as it is, for an output or a program's input. It is read only when it is needed.
---@param name string
---@return gmm.Bytes
function files.file(name)
  local kind = native.kind(check.type(name, "the file", "string"))
  if kind ~= "file" then
    check.fail("%s: %s", native.name(name), kind and "this is a folder, which gmm.folder takes" or "no such file")
  end
  return bytes.at(native.open(name), { path = name })
end

--- The project's files under a folder, or those that match a glob, as they are.
---@param pattern string
---@return gmm.Folder
function files.folder(pattern)
  local paths, names = files.gather(check.type(pattern, "the folder", "string"))
  local prefix = paths[1] and paths[1]:sub(1, -#names[1] - 1)
  return folders.new({
    label = pattern,
    list = function()
      return names
    end,
    open = function(name)
      return files.file(prefix .. name)
    end,
  })
end

return files
