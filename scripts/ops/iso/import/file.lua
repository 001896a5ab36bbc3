--- Reading a model file, and finding the files that it refers to.

local FORMATS = require("ops.iso.import.formats")
local check = require("engine.check")
local import = require("ops.import.files")
local json = require("native.json")
local native = require("native.import")
local native_files = require("native.files")
local outputs = require("engine.outputs")
local path = require("engine.path")
local picture = require("native.picture")
local sources = require("engine.sources")
local step = require("native.step")

--- Internal: what a reader says beside the scene.
---@class gmm.AboutModel
---@field nodes string[] their names
---@field materials table[]
---@field clips? table[]
---@field images? table[] those that are embedded
---@field targets? table<string, string[]> the names of morph targets, by their node's number
---@field variants? string[]
---@field unread? table<string, true> what the scene goes without
---@field more_frames? boolean

--- Internal.
---@class gmm.ModelFile
---@field name string as messages show it
---@field source string|gmm.Bytes
---@field format "gltf"|"glb"|"fbx"|"obj"|"vox"
---@field scene gmm.native.Scene3d
---@field about gmm.AboutModel
---@field allow_missing? boolean
---@field materials table<integer, gmm.FileMaterial> as far as they have been needed
---@field textures table<string, gmm.Image|false>
local File = {}
File.__index = File

local MAX_READINGS, MOST_LISTED = 64, 500

--- A path as it is, or with its file's name in another case, as on the system where it was made.
---@param name string
---@return string?
local function existing(name)
  if native_files.refusal(name) then
    return nil
  elseif native_files.kind(name) == "file" then
    return name
  end
  local folder, wanted = path.folder(name), path.base(name):lower()
  for _, other in
    ipairs(
      not native_files.refusal(folder) and native_files.kind(folder) == "folder" and native_files.glob(folder, "*")
        or {}
    )
  do
    if other:lower() == wanted then
      return path.join(folder, other)
    end
  end
end

--- Models often hold the paths of the machine that exported them, so the bare name is tried in the usual places too.
---@param self gmm.ModelFile
---@param reference string
---@return string|gmm.Bytes|nil
local function locate(self, reference)
  local folder, written = path.folder(self.name), reference:gsub("%s+$", ""):gsub("\\+", "/")
  local decoded = written:gsub("%%([2-9a-fA-F]%x)", function(hex)
    return string.char(tonumber(hex, 16))
  end)
  local base, absolute = path.base(decoded), written:find("^/") or written:find("^%a+:")
  local places = { base, "textures/" .. base, "Textures/" .. base, path.stem(self.name) .. ".fbm/" .. base }
  if not absolute then
    places = { decoded, written, table.unpack(places) }
  end
  local made = type(self.source) ~= "string"
  for _, place in ipairs(places) do
    local found = made and sources.beside(self.source, place) or not made and existing(path.join(folder, place))
    if found then
      return found
    end
  end
  return path.is_absolute(written) and existing(written) or nil
end

--- The bytes of a file that the model refers to. Nothing if it is missing and that is allowed.
---@param self gmm.ModelFile
---@param reference string
---@param noun "texture"|"material file"|"buffer"
---@return gmm.Bytes?
local function open(self, reference, noun)
  local found = locate(self, reference)
  if found then
    return sources.open(found)
  end
  local shown = reference:gsub("%c", "?")
  local in_project = type(self.source) == "string"
  local advice = in_project and "put it beside the model" or "add it to the program's outputs"
  local refusal = in_project and native_files.refusal(path.join(path.folder(self.name), (shown:gsub("\\+", "/"))))
  local message = ('%s: the %s "%s" %s'):format(self.name, noun, shown, refusal or "is missing")
  if refusal and (noun == "buffer" or not self.allow_missing) then
    check.fail("%s", message)
  elseif noun == "buffer" then
    check.fail("%s; %s", message, advice)
  elseif not self.allow_missing then
    check.fail("%s; %s, or go without it by allow_missing (--allow-missing)", message, advice)
  end
  outputs.warn(message)
end

--- The texture that a material names: "*N" for the Nth embedded one, or a path, whose file may be embedded too.
---@param reference string?
---@param data? boolean whether it holds numbers, to which no colour profile applies
---@return gmm.Image?
function File:texture(reference, data)
  if reference and self.textures[reference] == nil then
    local base, bytes = reference:match("[^/\\]*$"), nil
    for i, image in ipairs(self.about.images) do
      local named = self.format == "fbx" and image.size > 0 and image.name:match("[^/\\]*$") == base
      if reference == "*" .. i - 1 or named and (not bytes or image.name == reference) then
        bytes = self.scene:image(image.first, image.size, ("%s, texture %d"):format(self.name, i))
      end
    end
    local file = not bytes and open(self, reference, "texture")
    -- glTF says that a texture's colour profile and gamma must be ignored.
    data = data or self.format:find("^gl") ~= nil
    self.textures[reference] = bytes and picture.decode(bytes, data)
      or file and import.still(file, data, step.label(file))
      or false
  end
  return reference and self.textures[reference] or nil
end

---@param self gmm.ModelFile
---@param variant? string
local function check_variant(self, variant)
  local names = self.about.variants or {}
  for _, name in ipairs(names) do
    if name == variant then
      return
    end
  end
  if variant then
    local known = names[1] and "it has " .. table.concat(names, ", "):gsub("%c", "?") or "it has none"
    check.fail('%s has no variant "%s"; %s', self.name, variant, known)
  end
end

---@class gmm.iso.import.file
local file = {}

---@param name string
---@return boolean
function file.is_model(name)
  return FORMATS[path.ending(name)] ~= nil
end

--- The reader sees only the files that it is handed, and asks for the others. So each is a tracked input of its step.
---@param source gmm.FileSource
---@param allow_missing? boolean
---@param variant? string of a glTF's materials
---@return gmm.ModelFile
function file.read(source, allow_missing, variant)
  source = sources.check(source, "the file")
  local name = sources.name(source)
  local self = setmetatable({ name = name, source = source, allow_missing = allow_missing }, File)
  self.textures, self.materials = {}, {}
  if not file.is_model(name) then
    check.fail("%s: models are imported from .gltf, .glb, .vrm, .fbx, .obj and .vox files", self.name)
  end
  self.format = FORMATS[path.ending(name)]
  local inputs, names = { sources.open(source) }, (variant or "") .. "\0model." .. self.format .. "\0"
  for _ = 1, MAX_READINGS do
    local scene, about = native.open(native.read(inputs, names))
    about = json.decode(about)
    if not about.wants then
      self.scene, self.about = scene, about
      check_variant(self, variant)
      return self
    end
    for _, wanted in ipairs(about.wants) do
      table.insert(
        inputs,
        open(self, wanted, self.format == "obj" and "material file" or "buffer") or step.constant("\n")
      )
      names = names .. wanted .. "\0"
    end
  end
  return check.fail("%s: it names over %d material files, which is the limit", self.name, MAX_READINGS - 1)
end

--- Nothing else shows what a file calls things, so a wrong name lists the right ones, even a library's hundreds.
---@param source gmm.ModelFile
---@param noun string
---@param name any
---@param names string[]
---@return any never
function file.unknown(source, noun, name, names)
  local listed = file.clean_name(table.concat(names, ", ", 1, math.min(#names, MOST_LISTED)), "none")
  local more = #names > MOST_LISTED and (" and %d more"):format(#names - MOST_LISTED) or ""
  check.fail('%s has no %s "%s"; it has %s%s', source.name, noun, name, listed, more)
end

--- Warns of what the file holds that would change the picture, and that gmm goes without.
---@param source gmm.ModelFile
function file.warn_of_unread(source)
  local unread = table.concat(check.keys(source.about.unread or {}), ", ")
  if unread ~= "" then
    outputs.warn(("%s may look different, since gmm passes over %s"):format(source.name, file.clean_name(unread, "?")))
  end
  if source.about.more_frames then
    outputs.warn(("%s is animated, and only its first frame is read"):format(source.name))
  end
end

--- A name from a file, made fit for a manifest.
---@param name any
---@param fallback string
---@return string
function file.clean_name(name, fallback)
  name = type(name) == "string" and name:gsub("%c", " ") or ""
  name = utf8.len(name) and name or name:gsub("[\128-\255]", "_")
  return name:find("%S") and name or fallback
end

return file
