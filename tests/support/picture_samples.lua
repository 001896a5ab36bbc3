-- Tagged, turned and animated files by name. It runs inside gmm, which encodes the WebPs' pixels.

local gmm = require("gmm")
local pictures = require("support.pictures")
local step = library("native.step")

local chunk, icc, jpeg, png, webp = pictures.chunk, pictures.profiles, pictures.jpeg, pictures.png, pictures.webp
local CARD = "\200\60\40\255\60\170\80\255\50\80\190\128\8\8\8\255"
local P3 = { 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000 }

local function card(tags)
  return png({ CARD, width = 4, tags = tags })
end

local function as_webp(frame, quality)
  local image = gmm.image.from_bytes(frame.width, frame.height, frame[1])
  frame[1] = step.bytes(image:webp({ quality = quality }))
  return frame
end

-- A patch of one colour, with a clear pixel in its corner.
local function patch(color, frame)
  frame.width, frame.height = frame.width or 4, frame.height or 2
  frame[1] = "\0\0\0\0" .. color:rep(frame.width * frame.height - 1)
  return frame
end

local RED, GREEN, VEIL = "\200\60\40\255", "\60\170\80\255", "\50\80\190\128"
local first = patch(RED, { width = 6, height = 4, delay = { 1, 20 } })
local indexed = { "\0\1", width = 2, kind = 3, tags = chunk("PLTE", "\1\2\3\200\60\40") .. chunk("tRNS", "\0") }
local turned = { CARD, width = 4, tags = pictures.iccp(icc.p3) .. chunk("eXIf", pictures.exif(6)) }

local samples = {
  ["p3.png"] = card(pictures.iccp(icc.p3) .. pictures.gamma(100000)),
  ["adobe.png"] = card(pictures.iccp(icc.adobe)),
  ["codes.png"] = card(chunk("cICP", "\12\13\0\1") .. pictures.iccp(icc.adobe)),
  ["codes_2020.png"] = card(chunk("cICP", "\9\1\0\1")),
  ["linear.png"] = card(pictures.gamma(100000)),
  ["primaries.png"] = card(pictures.gamma(45455, table.unpack(P3))),
  ["grey.png"] = png({ "\8\255\128\128", width = 2, kind = 4, tags = pictures.iccp(icc.grey) }),
  ["p3.bmp"] = pictures.bmp(CARD, icc.p3),
  ["p3.webp"] = webp({ as_webp({ CARD, width = 4, height = 1 }), width = 4, height = 1, icc = icc.p3 }),
  ["p3.jpg"] = jpeg({ { 200, 60, 40 }, { 60, 170, 80 }, adobe = 0, icc = icc.p3 }),
  ["grey.jpg"] = jpeg({ { 8 }, { 128 }, icc = icc.grey }),
  ["cmyk.jpg"] = jpeg({ { 255, 60, 40, 255 }, { 30, 255, 90, 255 }, adobe = 0, icc = icc.ink }),
  ["ycck.jpg"] = jpeg({ { 100, 90, 170, 255 }, adobe = 2, icc = icc.ink }),
  ["plain_cmyk.jpg"] = jpeg({ { 255, 60, 40, 200 }, adobe = 0 }),
  ["kept_srgb.png"] = card(pictures.iccp(icc.srgb)),
  ["kept_intent.png"] = card(chunk("sRGB", "\0") .. pictures.gamma(100000)),
  ["kept_gamma.png"] = card(pictures.gamma(45455)),
  ["kept_damaged.png"] = card(pictures.iccp(icc.p3:sub(1, 200))),
  ["kept_misfit.png"] = card(pictures.iccp(icc.grey)),
  ["kept_zeros.bmp"] = pictures.bmp(CARD),
  ["film_every.png"] = png(first, {
    first,
    patch(VEIL, { x = 1, y = 1, blend = 1, dispose = 2, delay = { 3, 0 } }),
    patch(GREEN, { x = 2, dispose = 1, delay = { 250, 1000 } }),
    patch(VEIL, { y = 1, blend = 1 }),
    patch(VEIL, { x = 2, y = 2 }),
  }),
  ["film_hidden.png"] = png(
    first,
    { patch(GREEN, { width = 6, height = 4, dispose = 2 }), patch(VEIL, { blend = 1 }) },
    1
  ),
  ["film_indexed.png"] = png(indexed, { indexed, { "\1\0", width = 2, blend = 1 } }),
  ["film_turned.png"] = png(turned, { turned, { GREEN, width = 1, x = 3 } }),
  ["film_every.webp"] = webp({
    as_webp(patch(RED, { width = 6, height = 4, milliseconds = 50 })),
    as_webp(patch(VEIL, { x = 2, milliseconds = 30, flags = 1 })),
    as_webp(patch(GREEN, { y = 2, milliseconds = 250 }), 90),
    as_webp(patch(VEIL, { y = 2, milliseconds = 100, flags = 2 })),
    width = 6,
    height = 4,
  }),
  -- Its one frame is larger than its header says.
  ["larger.gif"] = "GIF89a\1\0\1\0\x80\0\0\1\2\3\200\60\40,\1\0\0\0\1\0\1\0\0\2\2\x4c\1\0;",
}
for n = 1, 8 do
  samples[("turned_%d.png"):format(n)] = png({ CARD, width = 2, height = 2, tags = chunk("eXIf", pictures.exif(n)) })
  samples[("turned_%d.jpg"):format(n)] = jpeg({ { 8 }, { 200 }, exif = pictures.exif(n) })
end
return samples
