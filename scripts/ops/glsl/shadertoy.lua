--- Reads a shader: a .glsl file, Shadertoy's exported JSON, its API's JSON, or a table of code.

local OPTIONS = require("ops.glsl.options")
local check = require("engine.check")
local files = require("engine.files")
local json = require("native.json")
local native_files = require("native.files")
local path = require("engine.path")

--- What a file says of a channel.
---@class gmm.ShaderChannel
---@field type string Shadertoy's: texture, cubemap, volume, video, webcam, keyboard, music, mic, buffer...
---@field pass? integer the pass that it reads
---@field file? string
---@field filter? string
---@field wrap? string
---@field vflip? boolean
---@field srgb? boolean

---@class gmm.ShaderPass: gmm.GlslFile
---@field kind "image"|"buffer"|"cubemap"|"sound"
---@field channels table<string, gmm.ShaderChannel> by name, such as iChannel0

---@class gmm.Shader
---@field name string
---@field folder string where its media are looked for
---@field common? gmm.GlslFile
---@field passes gmm.ShaderPass[] in drawing order, the image last
---@field sound? gmm.ShaderPass

local ORDER = { buffer = 1, cubemap = 2, image = 3, sound = 4, common = 5 }
-- stylua: ignore
local API_IDS = { [257] = "4dXGR8", [258] = "XsXGR8", [259] = "4sXGR8", [260] = "XdfGR8", [41] = "4dX3Rr" }

---@param id any
---@return string
local function id_of(id)
  return API_IDS[tonumber(id) or 0] or tostring(id)
end

---@param input table
---@param writers table<string, integer>
---@return gmm.ShaderChannel
local function channel_of(input, writers)
  local sampler, kind = input.sampler or {}, input.type or input.ctype
  local pass = (kind == "buffer" or kind == "cubemap") and writers[id_of(input.id)] or nil
  return {
    type = tostring(kind),
    pass = pass,
    file = input.filepath or input.src,
    filter = sampler.filter,
    wrap = sampler.wrap,
    vflip = tostring(sampler.vflip) == "true",
    srgb = tostring(sampler.srgb) == "true",
  }
end

---@param shader gmm.Shader
---@param data any
local function fill_from_json(shader, data)
  data = type(data) == "table" and (data.Shader or data.shaders and data.shaders[1] or data[1] or data)
  if type(data) ~= "table" or type(data.renderpass) ~= "table" then
    check.fail('%s: this is not a Shadertoy export: it has no "renderpass" list', shader.name)
  end
  local entries, writers = data.renderpass, {}
  for i, entry in ipairs(entries) do
    if type(entry) ~= "table" or type(entry.code) ~= "string" or not ORDER[entry.type] then
      check.fail('%s: pass %d needs "code", and a "type" of image, buffer, common, cubemap or sound', shader.name, i)
    end
  end
  table.sort(entries, function(a, b)
    return ORDER[a.type] < ORDER[b.type]
  end)
  for i, entry in ipairs(entries) do
    local output = ORDER[entry.type] < ORDER.image and entry.outputs and entry.outputs[1]
    writers[output and id_of(output.id) or ""] = output and i or nil
  end
  for _, entry in ipairs(entries) do
    local title = (entry.name or "") ~= "" and tostring(entry.name):gsub("%c", " ") or entry.type
    local pass = { name = ("%s (%s)"):format(shader.name, title), kind = entry.type, code = entry.code, channels = {} }
    for i = 0, 3 do
      pass.channels["iChannel" .. i] = { type = "blank" } -- what its author left empty is black
    end
    for _, input in ipairs(check.list(entry.inputs or {}, pass.name .. ": its inputs")) do
      check.type(input, pass.name .. ": an input", "table")
      pass.channels["iChannel" .. check.integer(input.channel, pass.name .. ": a channel", 0, 3)] =
        channel_of(input, writers)
    end
    if entry.type == "common" or entry.type == "sound" then
      shader[entry.type] = pass
    else
      table.insert(shader.passes, pass)
    end
  end
end

--- A shader is a file's path, or { code = "...", name = "..." }.
---@param given gmm.ShaderSource
---@return gmm.Shader
return function(given)
  local shader = { passes = {}, folder = "." }
  local code
  if type(given) == "table" then
    local source = OPTIONS.SOURCE:read(given)
    shader.name, code = source.name, source.code
  else
    ---@cast given string
    code = files.read_text(check.type(given, "the shader", "string"))
    shader.name, shader.folder = native_files.name(given), path.folder(given)
  end
  if path.ending(shader.name) == "json" then
    fill_from_json(shader, json.decode(code, shader.name))
  else
    shader.passes[1] = { name = shader.name, kind = "image", code = code, channels = {} }
    shader.sound = code:find("mainSound") and { name = shader.name, kind = "sound", code = code, channels = {} } or nil
  end
  return shader
end
