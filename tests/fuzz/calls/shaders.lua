local CODE = [[uniform vec3 light;
void mainImage(out vec4 color, vec2 at) { color = texture(iChannel0, at / iResolution.xy) + vec4(light, 0.); }]]

return function(fuzz, gmm)
  fuzz.natives("glsl fx")
  local call, picture = fuzz.call, gmm.image.new(6, 4, "#c04020")
  local channels, uniforms = { [0] = { picture, filter = "nearest", wrap = "repeat" } }, { light = { 1, 0, 0 } }
  local options = { width = 6, height = 4, time = 1, channels = channels, uniforms = uniforms, mouse = { 1, 1, 0, 0 } }
  call("glsl.image", gmm.glsl.image, { code = CODE }, options)
  local film = { width = 4, height = 4, frames = 2, loop = true, fps = 5 }
  call("glsl.frames", gmm.glsl.frames, "shaders/fire.glsl", film):start()
  call("glsl.program", gmm.glsl.program, { code = CODE }, { channels = channels, uniforms = uniforms })
  call("glsl.check", gmm.glsl.check, { code = CODE })
  call("glsl.chain", gmm.glsl.chain, { { code = CODE, uniforms = uniforms, scale = 0.5, filter = "linear" } })
  call("a chain", gmm.glsl.chain({ { code = CODE, uniforms = uniforms } }), picture, { time = 1, alpha = "opaque" })
  call("fx.bloom", gmm.fx.bloom, picture, { reach = 2 })
  call("fx.apply", gmm.fx.apply, picture, { "light", { "crt", barrel = 0 }, "bloom" }, { time = 1 })
  call("fx.apply", gmm.fx.apply, picture, function(r, g, b, a)
    return b, g, r, a
  end)
  call("fx.frames", gmm.fx.frames, picture, { "heat", shift = { 2, 0.5 } }, { frames = 2, fps = 8, name = "hot" })
  call("fx.shader", gmm.fx.shader, { "bloom", threshold = { 0.3, 0.8 }, reach = 8 })
  call("fx.player", function(...)
    fuzz.write("page.html", gmm.fx.player(...))
  end, picture, { title = "A page", effects = { "crt" }, controls = false })
end
