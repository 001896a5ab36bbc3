return function(fuzz, gmm)
  local function swatch(model, count)
    return string.pack(">I2s4", 1, "\0\2\0a\0\0" .. model .. string.pack(">f", 0.5):rep(count) .. "\0\2")
  end
  for name, content in pairs({
    ["a.gpl"] = "GIMP Palette\nName: a\nChannels: RGBA\n#\n1 2 3 255 one\n200 100 0 0\n",
    ["a.hex"] = "ff8800\n#123\n",
    ["a.txt"] = ";note\nFF102030\n",
    ["jasc.pal"] = "JASC-PAL\r\n0100\r\n1\r\n1 2 3\r\n",
    ["riff.pal"] = "RIFF\0\0\0\0PAL more\1\0\0\0a\0data" .. string.pack("<s4", "\0\3\1\0abc\0"),
    ["corel.pal"] = '"Black" 0 0 0 100\r\n"Red"  0 100 60 0\r\n',
    ["vga.pal"] = ("\1\2\63"):rep(256),
    ["a.act"] = ("\1\2\200"):rep(256) .. "\0\2\0\0",
    ["a.ase"] = "ASEF\0\1\0\0\0\0\0\4" .. swatch("RGB ", 3) .. swatch("LAB ", 3) .. swatch("CMYK", 4) .. swatch(
      "Gray",
      1
    ),
  }) do
    fuzz.file(name, content, gmm.palette.load)
  end
end
