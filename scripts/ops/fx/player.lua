--- One HTML file that plays a shader or an image, through effects. scripts/web/player/types.d.ts describes its data.

local OPTIONS = require("ops.fx.options")
local SHADING = require("ops.glsl.options")
local check = require("engine.check")
local effects = require("ops.fx.effect")
local glsl = require("ops.glsl")
local inline = require("ops.web.inline")
local job = require("ops.glsl.job")
local json = require("native.json")
local load_shader = require("ops.glsl.shadertoy")
local names = require("ops.glsl.names")
local native_image = require("native.image")
local overlay = require("engine.overlay")
local path = require("engine.path")
local sounds = require("ops.glsl.sound")
local soundtrack = require("ops.film.soundtrack")
local sprites = require("engine.set")
local step = require("native.step")
local text = require("native.text")

local MAX_IMAGES = 1024
local ONLY_SHADERS = "a page plays only a shader's"

--- A program as plain data. Its images are added to the list, once each.
---@param program gmm.GlslProgram
---@param images gmm.Image[]
---@param live fun(pass: integer, name: string): string? what the page supplies in place of an input
---@return table
local function describe(program, images, live)
  local function place(image)
    for i, known in ipairs(images) do
      if step.hash(known) == step.hash(image) then
        return i - 1
      end
    end
    table.insert(images, image)
    return #check.list(images, "a player's images", 1, MAX_IMAGES) - 1
  end
  local passes = {}
  for i, pass in ipairs(program.passes) do
    passes[i] = { kind = pass.kind, source = pass.source, inputs = {}, uniforms = {} }
    for name, numbers in pairs(pass.uniforms) do
      passes[i].uniforms[names.of(name)] = numbers[1] and numbers -- WebGL starts the others at 0
    end
    for name, input in pairs(pass.inputs) do
      local data = { live = live(i, name) }
      for key in ("pass fps shape filter wrap vflip srgb"):gmatch("%S+") do
        data[key] = input[key]
      end
      data.images = input.images and not data.live and {} or nil
      for j, image in ipairs(data.images and input.images or {}) do
        data.images[j] = place(image)
      end
      passes[i].inputs[names.of(name)] = data
    end
  end
  local files = {}
  for i, name in ipairs(program.files) do -- a page is published, so it holds none of this machine's folders
    files[i] = path.is_absolute(name) and path.base(name) or name
  end
  return { passes = passes, files = files, feedback = job.has_feedback(program) }
end

local function nothing_live() end
local function trusted() end

---@param source gmm.ShaderSource
---@param options gmm.PlayerOptions
---@param images gmm.Image[]
---@param vet fun(program: gmm.GlslProgram)
---@return table
local function shader_of(source, options, images, vet)
  local shader, program = load_shader(source), glsl.program(source, SHADING.INPUTS:pick(options))
  vet(program)
  local data = describe(program, images, function(pass, name)
    local said = shader.passes[pass].channels[name]
    return said and said.type == "keyboard" and "keyboard" or nil
  end)
  data.opaque = true
  if options.sound then
    local sound = sounds.program(shader, program, options)
    if sound then
      vet(sound)
      data.sound = describe(sound, images, nothing_live)
    end
    for _, film in ipairs(sounds.films(program)) do
      soundtrack.leave_out(film.sound, ONLY_SHADERS)
    end
  end
  return data
end

---@param subject gmm.Image|gmm.Set
---@param options gmm.PlayerOptions
---@param images gmm.Image[]
---@return table
local function picture_of(subject, options, images)
  local source = { code = text.embedded("shaders/player/picture.glsl") }
  local program = glsl.program(source, { channels = { iChannel0 = { subject, filter = "nearest" } } })
  local data, frames = describe(program, images, nothing_live), program.passes[1].inputs.iChannel0.images or {}
  soundtrack.leave_out(options.sound and program.passes[1].inputs.iChannel0.sound, ONLY_SHADERS)
  data.size = { frames[1].width, frames[1].height }
  for _, frame in ipairs(frames) do
    if frame.width ~= data.size[1] or frame.height ~= data.size[2] then
      check.fail("the frames that a player shows must be of one size")
    end
  end
  return data
end

--- The chain's effects, which are on, and then the built-in ones that it lacks.
---@param options gmm.PlayerOptions
---@return table[]
local function effects_of(options)
  local chain, listed, described = effects.chain(options.effects), {}, json.array({})
  local on = #chain
  for _, effect in ipairs(chain) do
    listed[effect.file or check.fail("a Lua function cannot run in a browser; apply it to the image first")] = true
  end
  for _, name in ipairs(options.toggles and effects.NAMES or {}) do
    chain[#chain + 1] = not listed[name] and effects.resolve(name) or nil
  end
  for i, effect in ipairs(chain) do
    local program = glsl.chain_program(effects.add_passes({}, effect))
    if not effect.builtin then
      program.name = effect.file
      job.check(program)
    end
    local data = describe(program, {}, function(pass, name)
      return not program.passes[pass].inputs[name].pass and "picture" or nil
    end)
    described[i] = { name = effect.name, on = i <= on, program = data }
  end
  return described
end

---@param subject? gmm.ShaderSource|gmm.Image|gmm.Set a shader, a preset's name, an image or an animation
---@param options? gmm.PlayerOptions
---@return gmm.Content
return function(subject, options)
  options = OPTIONS.PLAYER:read(options)
  local look = overlay(options.look)
  look.tint = look.tint and ("#%02x%02x%02x"):format(check.color(look.tint))
  subject = sprites.cast(subject or "aurora")
  return function()
    local show, images = { presets = {}, images = json.array({}), look = look }, {}
    for file, code in pairs(inline.embedded("shaders/presets/*")) do
      show.presets[path.stem(file)] = shader_of({ code = code, name = file }, OPTIONS.PLAYER:read(), images, trusted)
    end
    show.opening = show.presets[subject] and subject or "main"
    if step.is_image(subject) or sprites.is_set(subject) then
      show.presets.main = picture_of(subject --[[@as gmm.Image]], options, images)
    elseif show.opening == "main" then
      show.presets.main = shader_of(subject --[[@as gmm.ShaderSource]], options, images, job.check)
    end
    show.effects, show.controls = effects_of(options), options.controls
    show.shaders = inline.embedded("shaders/{player/*,runner/*,cover.vert}")
    for i, image in ipairs(images) do
      show.images[i] = inline.data_url("image/png", native_image.png(image))
    end
    local playing = { show.presets[show.opening], show.look, show.controls }
    for _, effect in ipairs(show.effects) do
      playing[#playing + 1] = effect.on and effect or nil
    end
    -- The user's code and names travel only inside base64 or as character references.
    local title = check.name(options.title or type(subject) == "string" and path.stem(subject) or "gmm", "title")
    return inline.page("player/player", title, {
      imports = inline.json({ imports = inline.imports(inline.embedded("web/player/*.js")) }, 2),
      show = inline.data_url("application/json", json.encode(show)),
    }, { data = { playing, options.toggles }, images = images })
  end
end
