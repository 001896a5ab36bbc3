return function(fuzz, gmm)
  fuzz.natives("texture")
  local dot = gmm.image.new(6, 5, function(x, y)
    return 40 * x, 50 * y, 0, x * y % 3 * 120
  end)
  fuzz.offer(dot)

  for _, options in ipairs({
    { image_format = "bc3", mipmaps = 1, premultiply = true },
    { image_format = { "astc", "png" }, astc_block = 4, texture_quality = "fast" },
  }) do
    library("engine.outputs").expand_one("a", fuzz.call("pack", gmm.pack, { dot = dot }, options))
  end
end
