--- Files to sets: which files count, and what their sprites are called.

local OPTIONS = require("ops.import.options")
local check = require("engine.check")
local files = require("engine.files")
local folders = require("engine.folder")
local native_files = require("native.files")
local overlay = require("engine.overlay")
local path = require("engine.path")
local picture = require("native.picture")
local sources = require("engine.sources")
local sprites = require("engine.set")
local step = require("native.step")
local warn_unread = require("ops.import.unread")

---@class gmm.FoundPicture
---@field file string|gmm.Bytes
---@field name string
---@field bytes? gmm.Bytes if its content says how to decode it
---@field source? string the ending of a layered file or a drawing

---@class gmm.import.files
local import = {}

--- The endings of files that hold a picture or an animation. Their content, not the ending, says how to decode them.
local STILL = { png = true, jpg = true, jpeg = true, jfif = true, webp = true, bmp = true, tga = true }
import.STILL = STILL
local PICTURES = overlay(STILL, { gif = true, apng = true })
local ASEPRITE = { ase = true, aseprite = true }
--- What artists work in. A folder often has the exported pictures too, which are then the ones that are meant.
local LAYERED, DRAWINGS = { psd = true, psb = true, kra = true, krz = true, ora = true }, { svg = true, svgz = true }
import.LAYERED = overlay(LAYERED, ASEPRITE)
local READABLE = "gmm reads PNG, JPEG, WebP, GIF, BMP, TGA, SVG, Aseprite, Photoshop, Krita and OpenRaster files"
local MANIFESTS = { json = "ops.import.atlas_json", atlas = "ops.import.atlas_text", txt = "ops.import.atlas_text" }

---@param schema gmm.Schema
---@param options? table|integer
---@return table
local function read_options(schema, options)
  -- A name that gsub made brings its count along.
  return schema:read(type(options) ~= "number" and options or nil --[[@as table?]])
end

---@param bytes gmm.Bytes
---@param name string
---@param data boolean
---@return gmm.Set
local function read_film(bytes, name, data)
  local set, frames, durations, loops = sprites.new(), picture.frames(bytes, data)
  if not frames[2] then
    return set:add(name, frames[1])
  end
  for i, frame in ipairs(frames) do
    set:add(("%s/%d"):format(name, i - 1), frame, { duration = durations[i] })
  end
  return set:animate(name, table.move(set.names, 1, #frames, 1, {}), { durations = durations, loop = loops })
end

---@param file string|gmm.Bytes
---@param name string
---@param data boolean
---@return gmm.Set
local function read_aseprite(file, name, data)
  return require("ops.import.aseprite")(file, { name = name, data = data })
end

--- The picture of a file that may be layered or a drawing, as its ending says.
---@param file string|gmm.Bytes
---@param data boolean
---@param name? string if the bytes have none
---@return gmm.Image
function import.still(file, data, name)
  name = name or sources.name(file)
  if DRAWINGS[path.ending(name)] then
    return (require("ops.import.svg").load(file, import.first))
  end
  local bytes = sources.open(file)
  return LAYERED[path.ending(name)] and require("ops.import.layered").picture(bytes, name, data)
    or picture.decode(bytes, data)
end

---@param holders table<string, string|gmm.Bytes> files by the names they have taken
---@param name string
---@param file string|gmm.Bytes
local function claim(holders, name, file)
  if holders[name] and holders[name] ~= file then
    check.fail('%s and %s would both be named "%s"', sources.name(holders[name]), sources.name(file), name)
  end
  holders[name] = file
end

--- Adobe's swatch files end in .ase too.
---@param file string|gmm.Bytes
---@param ending string
---@return boolean
local function is_swatches(file, ending)
  return ending == "ase" and sources.read(file):find("^ASEF") ~= nil
end

--- Leaves out the working files that lie among exported pictures, unless they are asked for. No name tells that
--- walk.psd is the source of walk_1.png, and not one more frame.
---@param found gmm.FoundPicture[]
---@param asked table<string, boolean> the endings that were asked for by name
---@param all_asked boolean
---@return gmm.FoundPicture[]
local function without_sources(found, asked, all_asked)
  local exported, kept, twins, unasked = {}, {}, {}, {}
  for _, item in ipairs(found) do
    exported[item.name] = not item.source or exported[item.name]
  end
  for _, item in ipairs(found) do
    if item.source and exported[item.name] then
      table.insert(twins, sources.name(item.file))
    elseif item.source and next(exported) and not (all_asked or asked[item.source]) then
      table.insert(unasked, sources.name(item.file))
    else
      table.insert(kept, item)
    end
  end
  warn_unread(twins, "the picture of the same name is taken")
  warn_unread(
    unasked,
    "among exported pictures, layered files and SVG are taken only by a glob that names their ending, "
      .. "or by `working_files` (gmm pack --working-files)"
  )
  return kept
end

--- The files that hold pictures. Only its content says whether a file is animated, so they are all read at once.
---@param folder string|gmm.Folder a path ends with "/", or is empty
---@param names string[]
---@param working_files boolean
---@param pattern? string that matched them
---@return gmm.FoundPicture[]
local function open_pictures(folder, names, working_files, pattern)
  local found, passed_over, asked = {}, {}, {}
  for ending in (pattern and pattern:match("^.*/(.*)") or pattern or ""):lower():gmatch("[.{,](%w+)%f[},\0]") do
    asked[ending] = true
  end
  for _, relative in ipairs(names) do
    local file = type(folder) == "string" and folder .. relative or sources.check(folder.open(relative), "the file")
    local name, ending = path.split(relative)
    if ASEPRITE[ending] then
      found[#found + 1] = not is_swatches(file, ending) and { file = file, name = name } or nil
    elseif LAYERED[ending] or DRAWINGS[ending] then
      found[#found + 1] = { file = file, name = name, source = ending }
    elseif PICTURES[ending] or file == pattern then
      found[#found + 1] = { file = file, name = name, bytes = sources.open(file) }
    elseif asked[ending] then
      check.fail("%s cannot be read as a picture; %s", sources.name(file), READABLE)
    else
      table.insert(passed_over, sources.name(file))
    end
  end
  for i = 1, #found do -- together, or each would have to wake a thread
    if found[i].bytes then
      step.start(found[i].bytes)
    end
  end
  warn_unread(passed_over, READABLE)
  return without_sources(found, asked, working_files)
end

---@param pictures gmm.FoundPicture[]
---@param where string what to call the place when it holds no image
---@param data boolean
---@return gmm.Set
local function collect(pictures, where, data)
  local set, holders, animators = sprites.new(), {}, {}
  for _, source in ipairs(pictures) do
    local file, name, bytes = source.file, source.name, source.bytes
    if source.source or bytes and not picture.is_film(bytes) then
      claim(holders, name, file)
      set:add(name, bytes and picture.decode(bytes, data) or import.still(file, data))
    else
      local part = bytes and read_film(bytes, name, data) or read_aseprite(file, name, data)
      for _, frame in ipairs(part.names) do
        claim(holders, frame, file)
        set:add(frame, part:get(frame))
      end
      for key, animation in pairs(part.animations) do
        claim(animators, key, file)
        set.animations[key] = animation
      end
    end
  end
  if #set.names == 0 then
    check.fail("there are no images %s", where)
  end
  return set
end

---@param pattern string|gmm.Folder
---@param options? gmm.LoadAllOptions
---@return gmm.Set
function import.matching(pattern, options)
  ---@cast pattern string
  if folders.is(pattern) or native_files.kind(check.type(pattern, "the pattern", "string")) == "folder" then
    return import.under(pattern, options)
  end
  local how, paths, names = read_options(OPTIONS.load_all, options), files.find(pattern)
  local pictures = step.here(open_pictures, paths[1]:sub(1, -#names[1] - 1), names, how.working_files, pattern)
  return step.here(collect, pictures, ('among the files that match "%s"'):format(pattern), how.data)
end

---@param folder string|gmm.Folder a path is taken as it is, not as a glob
---@param options? gmm.LoadAllOptions
---@return gmm.Set
function import.under(folder, options)
  local how = read_options(OPTIONS.load_all, options)
  if folders.is(folder) then
    return collect(open_pictures(folder, folder.names, how.working_files), "in " .. folder.label, how.data)
  end
  ---@cast folder string
  local kind = native_files.kind(check.type(folder, "the folder", "string"))
  if kind ~= "folder" then
    check.fail("%s: %s", native_files.name(folder), kind and "this is a file, not a folder" or "no such folder")
  end
  local pictures = step.here(open_pictures, path.join(folder, ""), files.under(folder, "**"), how.working_files)
  return step.here(collect, pictures, "in " .. native_files.name(folder), how.data)
end

---@param manifest gmm.FileSource
---@return gmm.Set
function import.atlas(manifest)
  manifest = sources.check(manifest, "the manifest")
  local reader = MANIFESTS[path.ending(sources.name(manifest))]
  if not reader then
    check.fail("%s: an atlas is unpacked from its .json or .atlas file", sources.name(manifest))
  end
  local set = require(reader)(manifest)
  return set.names[1] and set or check.fail("%s: the atlas has no sprites", sources.name(manifest))
end

--- What a command line names: a folder, an image file or an atlas's manifest.
---@param source string
---@param options? gmm.LoadAllOptions for folders and images
---@return gmm.Set
function import.operand(source, options)
  local kind = native_files.kind(source)
  if not kind then
    check.fail("%s: no such %s", native_files.name(source), path.ending(source) == "" and "folder" or "file")
  end
  return kind == "file" and MANIFESTS[path.ending(source)] and import.atlas(source) or import.matching(source, options)
end

--- A file's picture, or its first frame.
---@param file gmm.FileSource
---@param options? gmm.LoadOptions
---@return gmm.Image
function import.first(file, options)
  file = sources.check(file, "the file")
  local data = read_options(OPTIONS.load, options).data
  if ASEPRITE[path.ending(sources.name(file))] then
    local set = read_aseprite(file, "first", data)
    return (set:get(set.names[1]))
  end
  return (import.still(file, data))
end

--- The set of a file's frames, if it has several. An Aseprite file with several tags plays from end to end.
---@param file string|gmm.Bytes
---@return gmm.Set?
function import.animation(file)
  local shown = sources.name(file)
  local ending, set = path.ending(shown), nil
  if type(file) == "string" then
    set = (PICTURES[ending] or ASEPRITE[ending]) and native_files.kind(file) == "file" and import.matching(file)
  elseif PICTURES[ending] or ASEPRITE[ending] then
    local source = { file = file, name = path.stem(shown), bytes = PICTURES[ending] and file }
    set = collect({ source }, "in " .. shown, false)
  end
  if not (set and set.names[2]) then
    return nil
  elseif #check.keys(set.animations) > 1 then
    local durations = {}
    for i, name in ipairs(set.names) do
      durations[i] = math.max(select(2, set:get(name)).duration, 1)
    end
    set.animations = {}
    set:animate("all", table.move(set.names, 1, #set.names, 1, {}), { durations = durations })
  end
  return set
end

--- Whether it is a GIF, PNG or WebP with several frames.
---@param file string
---@return boolean
function import.is_animated(file)
  return PICTURES[path.ending(file)] ~= nil and import.animation(file) ~= nil
end

return import
