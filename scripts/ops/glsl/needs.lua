--- What a shader needs from outside, read from its code.

local job = require("ops.glsl.job")
local json = require("native.json")
local link = require("ops.glsl.link")
local source = require("ops.glsl.source")

---@class gmm.ShaderNeeds
---@field passes string[]
---@field channels { pass: string, name: string, type: string, file?: string, missing: boolean }[]
---@field uniforms table<string, string> their types, by name
---@field keyboard boolean
---@field mouse boolean
---@field vr boolean
---@field sound boolean
---@field feedback boolean

---@param shader gmm.Shader
---@return gmm.ShaderNeeds
return function(shader)
  local needs = { passes = json.array({}), channels = json.array({}), uniforms = {} }
  needs.keyboard, needs.mouse, needs.vr, needs.sound = false, false, false, shader.sound ~= nil
  local passes, reads = { table.unpack(shader.passes) }, {}
  if shader.sound and passes[1] and passes[1].code == shader.sound.code then
    passes[1] = shader.sound.code:find("mainImage") and passes[1] or shader.sound
  else
    table.insert(passes, shader.sound)
  end
  for i, pass in ipairs(passes) do
    local prepared = source.prepare(shader.common and { shader.common, pass } or { pass }, pass.kind, {}, {}, {})
    needs.passes[i], reads[i] = pass.name, { inputs = pass.channels }
    needs.mouse = needs.mouse or prepared.uses.iMouse ~= nil
    needs.vr = needs.vr or prepared.functions.mainVR ~= nil
    for name in pairs(prepared.uses) do
      local kind, said = prepared.uniforms[name], pass.channels[name]
      if name:find("^iChannel[0-3]$") or kind and kind:find("^sampler") then
        table.insert(needs.channels, {
          pass = pass.name,
          name = name,
          type = said and said.type or "texture",
          file = said and not said.pass and said.file or nil,
          missing = not (said and link.is_provided(shader, said)),
        })
        needs.keyboard = needs.keyboard or said ~= nil and said.type == "keyboard"
      else
        needs.uniforms[name] = kind
      end
    end
  end
  needs.feedback = job.has_feedback({ name = shader.name, passes = reads, files = {} })
  return needs
end
