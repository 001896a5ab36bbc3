local layered = require("support.layered")

return function(fuzz, gmm)
  fuzz.natives("layered")
  local pixels, blue = "\200\100\50\255\0\0\0\0\9\9\9\128\255\255\255\255", layered.color(0, 0, 255)
  local function read(name)
    return { gmm.image.load(name), gmm.image.layered(name, { approximate = true, hidden = true }) }
  end
  local stop = { class = "null", Lctn = 2048, Mdpn = 30, ["Clr "] = blue }
  local style = layered.effects({
    FrFX = { ["Clr "] = blue, PntT = "SClr", Styl = "CtrF", ["Sz  "] = 2 },
    DrSh = { ["Clr "] = blue, Dstn = 2, blur = 3, Ckmt = 30 },
    IrGl = { ["Clr "] = blue, GlwT = "SfBL", blur = 2, Inpr = 50 },
    GrFl = {

      Angl = 30,
      Grad = { class = "Grdn", GrdF = "CstS", Clrs = { stop, stop }, Trns = { stop } },
    },
    SoFi = { ["Clr "] = blue, Opct = 50 },
  })
  local shape =
    { SoCo = layered.descriptor({ ["Clr "] = blue }), vmsk = layered.polygon({ { 0, 0 }, { 1, 0 }, { 0, 1 } }) }
  local curve = string.pack(">BI2I4I2I2I2I2I2I2I2", 0, 1, 1, 3, 0, 0, 30, 100, 255, 255)
  for compression, depth in ipairs({ 8, 32, 16 }) do
    local file = {
      { pixels, width = 2, x = -1, mask = { "\0\51", density = 200 }, blocks = style, fill = 90 },
      { name = "組", layers = { { pixels, mode = "hue " }, { blocks = shape } }, opacity = 200 },
      { pixels, clipped = true, mode = "vLit", fill = 9 },
      { blocks = { blnc = ("\0\9"):rep(10) } },
      { blocks = { brit = "", CgEd = layered.descriptor({ Brgh = 20, Cntr = 9, useLegacy = false }) } },
      { blocks = { expA = string.pack(">I2fff", 1, 1, 0, 1) } },
      { blocks = { curv = curve } },
      { blocks = { hue2 = string.pack(">I2c8i2i2c86", 2, "", 120, 30, "") } },
      { blocks = { levl = "\0\2" .. string.pack(">I2I2I2I2I2", 0, 200, 0, 100, 150):rep(4) } },
    }
    file.width, file.height, file.stored = 2, 2, pixels
    file.depth, file.compression, file.large = depth, compression, depth == 16
    fuzz.file(depth .. ".psd", layered.psd(file), read)
  end
  for space, layer in pairs({ grey = "\1\2\3\4", cmyk = "\1\2\3\4\5", lab = "\1\2\3\4" }) do
    fuzz.file(space .. ".psd", layered.psd({ { layer }, width = 2, space = space, compression = 0 }), read)
  end
  fuzz.file(
    "indexed.psd",
    layered.psd({ width = 1, space = "indexed", palette = ("\7"):rep(768), clear = "\0\1" }),
    read
  )

  -- An entry is changed and zipped afresh, or nearly every change would stop at its checksum.
  local tree = { { pixels, mask = "\9\200" }, { layers = { { pixels, x = 1, more = 'opacity="0.5"' } } }, width = 4 }
  for name, entries in pairs({ ["a.kra"] = layered.kra(tree), ["a.ora"] = layered.ora(tree) }) do
    fuzz.file(name, layered.zip(entries), read)
    for i = 2, 4 do
      fuzz.file(i .. name, entries[i][2], function(file, bytes)
        local changed = table.move(entries, 1, #entries, 1, {})
        changed[i] = { entries[i][1], bytes }
        fuzz.disk[file] = layered.zip(changed)
        return read(file)
      end)
    end
  end
  fuzz.call("layered", gmm.image.layered, "8.psd", { depth = 1, merge = { "組" }, trim = false, name = "a" })
  fuzz.call("flatten", gmm.image.flatten, "8.psd", { layers = { "組" }, hide = { "layer" }, data = true })

  -- Only gmm's own look at the drawing: recording the step runs no program.
  fuzz.disk["dot.png"] = require("support.pictures").png({ pixels, width = 2 })
  local drawing = [[<svg width="4mm" viewBox="0 0 4 4"><!-- a --><image href="dot.png"/><text fill="url(#a)"/></svg>]]
  fuzz.file("a.svg", drawing, function(name)
    return gmm.image.load(name) and true
  end)
end
