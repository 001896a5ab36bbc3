--- Reading the project's files. Relative paths start from the project's root.

local check = require("engine.check")
local native = require("native.files")
local outputs = require("engine.outputs")
local path = require("engine.path")

---@class gmm.files
local files = { read = native.read }

--- Whether a file or a folder is there.
---@param name string
---@return boolean
function files.exists(name)
  return native.kind(name) ~= nil
end

--- A text file's content, without a byte order mark.
---@param name string
---@return string
function files.read_text(name)
  local text = native.read(name)
  if text:find("^\xff\xfe") or text:find("^\xfe\xff") then
    check.fail("%s:1: the file is UTF-16; save it as UTF-8", native.name(name))
  end
  return (text:gsub("^\xef\xbb\xbf", ""))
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
  local folder = pattern:match("^[^*?{]*/") or ""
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

return files
