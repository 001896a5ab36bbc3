--- The formats that pages are saved in.

--- Internal.
---@class gmm.pack.ImageFormat
---@field ending string
---@field encode? gmm.pack.PageEncoder without it or its result, a page is saved as any image with that ending
---@field lossless? string if it is lossy, the format for heights, ids and stamps
---@field block? fun(settings: gmm.PackSettings): integer a GPU texture's; the side of its blocks

---@alias gmm.pack.LayerKind "color"|"normal"|"exact"
---@alias gmm.pack.PageEncoder
---| fun(page: gmm.Page, layer: string, settings: gmm.PackSettings, kind: gmm.pack.LayerKind): gmm.Bytes?

---@return integer
local function four()
  return 4
end

---@param ending string
---@param block fun(settings: gmm.PackSettings): integer
---@return gmm.pack.ImageFormat
local function texture(ending, block)
  local function encode(page, layer, settings, kind)
    return require("native.texture").encode(page.drawn[layer], {
      format = settings.image_format,
      block = block(settings),
      quality = settings.texture_quality,
      mipmaps = settings.mipmaps,
      color = kind == "color",
      premultiply = kind == "color" and settings.premultiply,
      marked_srgb = settings.marked_srgb,
    })
  end
  return { ending = ending, block = block, lossless = "png", encode = encode }
end

--- Normals would suffer most from the halved resolution of colour, so only colours are lossy.
---@type gmm.pack.PageEncoder
local function lossy_webp(page, layer, settings, kind)
  local quality = kind == "color" and settings.webp_quality
  return quality and require("native.media").webp(page.images[layer], quality, settings.optimize, true) or nil
end

---@type table<string, gmm.pack.ImageFormat>
return {
  png = { ending = "png" },
  webp = { ending = "webp", encode = lossy_webp },
  astc = texture("ktx", function(settings)
    return settings.astc_block
  end),
  bc3 = texture("dds", four),
  basis = texture("ktx2", four),
}
