--- Changes to the edits file, and uploads. Neither ever overwrites what its sender has not seen.

local check = require("engine.check")
local edits = require("engine.edits")
local host = require("native.host")
local json = require("native.json")
local path = require("engine.path")
local project = require("host.project")
local text = require("native.text")

--- Swapping `from` and `to` undoes it.
---@class gmm.EditChange
---@field path string[] a section, then keys
---@field from? any what the sender saw there; nil for nothing
---@field to? any nil removes it

local MAX_DEPTH = 16
local UPLOADS = "uploads"
local MEDIA = "png jpg jpeg webp gif bmp ase aseprite psd psb kra ora mp4 webm mov mkv"

---@class gmm.studio.changes
local changes = {}

---@param a any
---@param b any
---@return boolean
local function same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then
    return a == b
  end
  for _, pair in ipairs({ { a, b }, { b, a } }) do
    for key, value in pairs(pair[1]) do
      if pair[2][key] == nil or pair[1] == a and not same(value, b[key]) then
        return false
      end
    end
  end
  return true
end

--- Objects on the way are made as they are needed, and removed as they are emptied.
---@param holder table
---@param change gmm.EditChange
---@param depth integer
local function apply_at(holder, change, depth)
  local key, place = check.name(change.path[depth], "a key"), table.concat(change.path, "/", 1, depth)
  if depth == #change.path then
    if not same(holder[key], change.from) and not same(holder[key], change.to) then
      error({ status = 409, message = place .. " was changed elsewhere, so this edit was not made" })
    end
    holder[key] = change.to
    return
  end
  local inner = holder[key] or {}
  if type(inner) ~= "table" or inner[1] ~= nil then
    check.fail("%s is not an object", place)
  end
  apply_at(inner, change, depth + 1)
  holder[key] = next(inner) and inner or nil
end

--- Makes the changes to the content, or raises.
---@param content gmm.Edits
---@param list gmm.EditChange[]
---@return string text of the changed content
function changes.apply(content, list)
  for _, change in ipairs(check.list(list, "the changes", 1, 100000)) do
    check.list(check.options(change, { "path", "from", "to" }).path, "a change's path", 2, MAX_DEPTH)
    apply_at(content, json.decode(json.encode(change)), 1) -- a copy, since later changes may reach into it
  end
  local changed = json.encode(content)
  edits.parse(changed, "the edit")
  return changed
end

--- The content of an edits file, which need not exist.
---@param file string
---@return gmm.Edits
function changes.stored(file)
  return edits.parse(host.kind(file) and host.read(file), file)
end

--- The error that some edits bring, unless the stored ones bring it too.
---@param trying string as `apply` gives it
---@param examine fun(trying?: string): string[] what goes wrong with those edits, or with the stored ones
---@return string? problem
function changes.try(trying, examine)
  local problem = examine(trying)[1]
  for _, known in ipairs(problem and examine() or {}) do
    if known == problem then
      return nil
    end
  end
  return problem
end

--- Makes the changes to an edits file, or raises.
---@param file string
---@param list gmm.EditChange[]
---@return string text as `apply` gives it
function changes.save(file, list)
  local saved
  project.update_edits(file, function(content)
    saved = changes.apply(content, list)
  end)
  return saved
end

--- Keeps a picture or a clip in the project's uploads/. If the name is taken by other bytes, it gets another.
---@param root string
---@param name string the file's own
---@param bytes string
---@return string path from the root
function changes.upload(root, name, bytes)
  local ending = path.ending(check.name(name, "the file's name"))
  if not (" " .. MEDIA .. " "):find(" " .. ending .. " ", 1, true) then
    check.fail("%s: an upload is a picture or a clip: %s", name, (MEDIA:gsub(" ", ", ")))
  elseif bytes == "" then
    check.fail("%s is empty", name)
  end
  local stem = path.stem((name:gsub("\\", "/"))):gsub("^%.+", ""):gsub("[{}]", "_")
  stem = stem == "" and "upload" or stem:sub(1, (utf8.offset(stem, 49) or #stem + 1) - 1)
  local folder, hash = path.join(root, UPLOADS), text.hash(bytes)
  host.make_folder(folder)
  local _ <close> = host.lock(folder)
  for _, choice in ipairs({ stem, stem .. "-" .. hash:sub(1, 8), stem .. "-" .. hash }) do
    local file = path.join(folder, path.portable(choice .. "." .. ending))
    if not host.kind(file) and not host.is_link(file) then
      host.replace(file, bytes)
    end
    if host.kind(file) == "file" and host.hash(file) == hash then
      return path.inside(root, file) --[[@as string]]
    end
  end
  return check.fail("%s: its name is taken in %s/", name, UPLOADS)
end

return changes
