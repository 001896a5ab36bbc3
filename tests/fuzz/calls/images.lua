return function(fuzz, gmm)
  fuzz.natives("image picture media step files text json check pack page tiled web draw run")
  local call, image = fuzz.call, gmm.image
  local native, media = library("native.image"), library("native.media")
  local picture = library("native.picture")
  local text = library("native.text")
  local a = call("image.new", image.new, 9, 7, function(x, y)
    return x * 28, y * 36, 80, (x + y) % 3 * 127
  end)
  local b = call("image.from_bytes", image.from_bytes, 2, 2, ("\200\100\50\255"):rep(4))
  local layered = media.stack({ { image = a, name = "color" }, { image = a, name = "normal", kind = "normal" } }, 0, 1)
  local set = gmm.sprites.new()
  fuzz.offer(a, b, layered, set)
  set
    :add("walk/0", a, { duration = 50 })
    :add("walk/1", a:flip())
    :add("deep", layered)
    :animate("walk", { "walk/0", "walk/1" })
  for _, subject in ipairs({ a, layered, set }) do
    call("blend", image.blend, subject, b, { x = 1, y = 1, mode = "multiply", opacity = 0.5 })
    call("blit", image.blit, subject, b, 1, 2)
    call("crop", image.crop, subject, -1, 1, 4, 9)
    call("flip", image.flip, subject, "xy")
    call("layer", image.layer, subject, "color")
    call("quantize", image.quantize, subject, { colors = 4, dither = true })
    call("resize", image.resize, subject, { scale = 2 })
    call("resize", image.resize, subject, { width = 4, height = 3 })
    call("tint", image.tint, subject, { 255, 128, 0 })
    call("tint", image.tint, subject, "#f80", { mask = 2 })
    call("with_pivot", image.with_pivot, subject, 1, 2)
    call("slice", image.slice, subject, { size = { 2, 2 }, margin = 1, spacing = 1 })
  end
  call("pixel", a.pixel, layered, 1, 1, "normal")
  call("pixels", a.pixels, layered, "normal")
  call("compare", image.compare, a, a:flip(), { tolerance = 2 })
  call("webp", image.webp, a, { quality = 50 })
  call("png", image.png, a, { optimize = true })
  call("compose", image.compose, a, { { b, 1, 1 }, { b, -1, 6 } }, "label")
  local gif = call("gif", image.gif, { a, a:flip() }, { delay = { 50, 70 }, dither = true, tolerance = 2 })
  call("gif", image.gif, set, { animation = "walk", fps = 8 })
  call("merge", gmm.sprites.merge, { set, more = set, one = a })
  call("film", gmm.sprites.film, set, "walk")
  call("contact_sheet", gmm.contact_sheet, set, { title = "All", scale = 1, width = 200 })
  call("font.text", gmm.font.text, "Two words\nmore", { align = "center", wrap = 30, outline = "#000", scale = 2 })
  call("font.measure", gmm.font.measure, "text", { mono = true })
  call("font.glyphs", gmm.font.glyphs, { color = "#fff" })
  call("load", image.load, "missing.png")
  call("glob", gmm.glob, "shaders/*.{glsl,json}")
  call("exists", gmm.exists, "shaders")
  call("read", gmm.read, "shaders/fire.glsl")
  call("param", gmm.param, "size", 3)
  call("once", gmm.once, gmm.sprites.new)
  for _, reader in ipairs({ "load_all", "load_folder", "aseprite", "unpack" }) do
    pcall(call, reader, image[reader], "shaders")
  end
  local function on_set(method, ...)
    call("Set:" .. method, function(...)
      local fresh = gmm.sprites.merge({ set })
      fresh[method](fresh, ...)
      return gmm.pack(fresh, { formats = { "json", "godot" } })
    end, ...)
  end
  on_set("add", "new", b, { duration = 20, category = "things" })
  on_set("animate", "run", { "walk/1", "walk/0" }, { fps = 5, loop = false, durations = { 10, 20 } })
  on_set("filter", "walk/*")
  on_set("get", "deep")
  on_set("map", function(sprite)
    return sprite
  end)
  local generator = call("random.new", gmm.random.new, "seed")
  call("random.noise", gmm.random.noise, 1.5, -2, 3)
  call("random.next", gmm.random.next, 1, 6)
  local draws = { int = { 1, 6 }, float = { 0, 2 }, pick = { { 1 } }, chance = { 1 }, spread = { 1 } }
  for method, arguments in pairs(draws) do
    call("Random:" .. method, generator[method], generator, table.unpack(arguments))
  end

  local flat = set:filter("walk/*")
  for _, format in ipairs({ "json", "phaser", "godot", "libgdx", "lua", "c", "css", "aseprite", "grid", "frames" }) do
    local options = { formats = { format }, max_size = { 64, 64 }, padding = 1, pivot = { 0.5, 1 }, scales = { 1, 2 } }
    library("engine.outputs").expand_one("a", call("pack", gmm.pack, flat, options))
  end
  local small = { optimize = true, image_format = { "png", "webp" }, webp_quality = 50 }
  library("engine.outputs").expand_one("a", call("pack", gmm.pack, { a = a, b = b }, small))
  call("budget", function(options)
    local outputs = library("engine.outputs")
    gmm.budget(options)
    local budgets = outputs.budgets
    outputs.budgets = {} -- or they would judge the harness's own build
    return library("ops.costs").count(outputs.expand_one("a.png", a), budgets, false)
  end, { bytes = "1.5 GiB", gpu = 1e9, of = "**" })
  call("pack", gmm.pack, { set, b = b }, { rotate = true, extrude = 1, borders = { b = { 0, 0, 1, 1 } }, colors = 8 })

  picture.is_film(gif)
  picture.stored(picture.frames(gif, false)[1]:flip())
  picture.convert(a, gif, 1.8)
  media.aseprite_blend(a, b, { x = 1, mode = "hue" })
  media.webp(a, 50)
  native.compare(a, a, 1, "color")
  native.size(native.paint(2, 2, function(x)
    return x, 0.5, 255
  end))
  media.changes(a, a:flip(), 1)
  media.sixel(a)
  media.transpose(layered)
  media.unpremultiply(a)
  media.blend(a, b, { x = 1 })
  media.quantize(a, { colors = 3 })
  picture.decode(native.png(a), true)
  native.layer(native.tint(native.resize(native.crop(layered, 0, 0, 3, 3), { scale = 2 }), "#fff"), "normal")
  text.may_match("a/**/{b,c}*", "a/x")
  text.natural_less("a10", "a9")
  gmm.json.decode(gmm.json.encode(gmm.json.ordered({ a = gmm.json.array({}), b = { 1.5, "x" } }, { "b", "a" }), 2))
end
