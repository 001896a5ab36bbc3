local fonts = require("support.fonts")

return function(fuzz, gmm)
  local function build(file, options)
    local font = gmm.font.load(file, options)
    fuzz.write("font", font)
    return gmm.font.text("AV O+", { font = font, wrap = 30 })
  end
  local kerned = fonts.sample({ gpos = { { "A", "V", -120 }, { "O", "V", "A", -80 } }, rise = 80 })
  local old = fonts.sample({ kern = { { "A", "V", -120 } }, family = "Old" })
  local pixels = { units = 800, glyphs = { A = fonts.blocks({ ".#.", "###", "#.#" }, 100) } }
  local cases = {
    { "a.ttf", fonts.ttf(kerned), { size = 12, field = "msdf", face = "Bold" } },
    { "b.ttc", fonts.collection(kerned, old), { size = 10, face = "Old", outline = "#000", shadow = "#00000088" } },
    { "c.woff", fonts.woff(old), { size = 9, smooth = false, ranges = { "all" } } },
    { "e.woff2", fonts.woff2(kerned), { size = 9, face = "Bold" } },
    { "d.ttf", fonts.ttf(pixels), { size = 8, outline = "#000", fallback = { "a.ttf" } } },
  }
  for _, case in ipairs(cases) do
    fuzz.file(case[1], case[2], function(file)
      return build(file, case[3])
    end)
  end
  local texts = {
    ["t.json"] = '{"a": "A\\u4e2d\\ud83d\\ude00\\\\", "b": ["V\\""]}',
    ["t.po"] = '# note\nmsgid ""\nmsgstr "head"\n\nmsgid "A"\nmsgstr ""\n"中\\n"\n',
    ["t.xml"] = "<a>&#x4e2d;&#25991;&amp;\\u{41}\\U0001f600</a>",
    ["t.csv"] = "\xff\xfeA\0,\0\x3d\xd8\x00\xde\r\0\n\0",
  }
  for name, content in pairs(texts) do
    fuzz.file(name, content, function(file)
      return gmm.font.load("d.ttf", { text = { file } }):glyphs():start()
    end)
  end
  fuzz.natives("font")
  fuzz.call("font.load", build, "a.ttf", {
    size = 8,
    chars = "AV+",
    ranges = { "20-7E" },
    axes = { wght = 500 },
    fallback = { { file = "b.ttc", face = "Old" } },
    shadow = "#000",
    shadow_offset = { -1, 2 },
    shadow_blur = 1,
    spacing = 1,
  })
end
