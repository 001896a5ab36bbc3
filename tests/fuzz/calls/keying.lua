return function(fuzz, gmm)
  fuzz.natives("key figure video mp4 signature")
  local call, frames = fuzz.call, {}
  for i = 1, 8 do
    frames[i] = gmm.image.new(32, 32, "#20e030"):blit(gmm.image.new(6 + i % 4 * 2, 16, "#c04020"), 10, 8)
    fuzz.write(("clip/%d.png"):format(i), frames[i])
  end
  local mask = gmm.image.new(32, 32):blit(gmm.image.new(4, 4, "#fff"), 12, 12)
  local options = { color = "#20e030", tolerance = 20, soft = 2, despill = 1, shrink = 1, keep = mask, drop = mask }
  local keyed = call("key", gmm.key, frames[1], options)
  call("key", gmm.key, gmm.sprites.merge({ a = frames[1] }), { holes = true, shadows = true })
  call("key.frames", gmm.key.frames, { frames[1], frames[2] }, {})
  call("key.preview", gmm.key.preview, keyed)
  call("key.report", gmm.key.report, keyed)
  local strip = gmm.image.compose(gmm.image.new(64, 32), { { frames[1], 0, 0 }, { frames[2], 32, 0 } })
  fuzz.write("strip.png", strip)
  fuzz.write("a", call("sheet", gmm.sheet, "strip.png", { cell = 16, margin = 1 }))
  call("sheet", gmm.sheet, strip, { cell = 16, grid = { 2, 1 }, rows = { "hit" }, once = true })
  local figure = library("native.figure")
  figure.islands(keyed, { { x = 12, y = 10, width = 3, height = 3 } }, true)
  local clip = call("video.open", gmm.video.open, "clip", { fps = 8 })
  fuzz.offer(clip, keyed)
  call("Clip:frames", clip.frames, clip, { count = 2, size = 16, inset = 0.1 })
  call("Clip:images", clip.images, clip, { indexes = { 1, 2 } })
  fuzz.write(
    "b",
    call("sheet", gmm.sheet, { S = clip }, { frames = 2, cell = { 16, 24 }, loop = { start = 1, period = 4 } })
  )
  fuzz.write("c", call("sheet", gmm.sheet, clip, { frames = 2, cell = 16, pixel_art = 4 }))
  local signature = library("native.signature")
  signature.cells(keyed, 4, 4)
  signature.loudness(library("native.step").constant(("\1\2\3\4"):rep(64)), 8)
  call("sheet.turn", gmm.sheet.turn, clip, { cell = 16, picks = { NE = 3 } })
end
