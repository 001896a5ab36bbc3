--- The sprites and stamps that a world's scenes use, on as many pages as they need.

local Layout = require("ops.pack.layout")
local frames = require("ops.pack.frames")
local image = require("native.image")
local native = require("native.web")
local pack = require("ops.pack")
local sprites = require("engine.set")
local step = require("native.step")

local USUAL_SIDE, MAX_SIDE = 2048, 4096 -- every device with WebGL2 takes the first

--- The step that each layer's values are rounded to. Only HD sprites have the last.
local STEPS = { albedo = 4, normal = 8, height = 64, material = 8, orm = 4 }
local HD_NORMAL_STEP = 2 -- a glint shows coarser normals as grain

---@param frame gmm.Frame
---@return number[]
local function rect_of(frame)
  local x, y = frames.from_pivot(frame)
  local page = frame.page > 1 and frame.page - 1 or nil
  return { frame.x, frame.y, frame.width, frame.height, -x, -y, frame.z0 or 0, frame.z1 or 0, page }
end

---@param set gmm.Set
---@param side? integer
---@param layers? string[]
---@return gmm.Layout
local function atlas_of(set, side, layers)
  local needed = USUAL_SIDE
  for _, name in ipairs(side and {} or set.names) do
    local picture = set:get(name)
    needed = math.max(picture.width, picture.height) > USUAL_SIDE and MAX_SIDE or needed
  end
  local options = { layers = layers, max_size = side or needed, padding = 0, bleed = false, animations = false }
  return pack(set, options):layout()
end

--- The names of the looks that walkers and the visitor wear.
---@param data table<string, any>
---@return table<string, true>
local function walking_looks(data)
  local worn = {}
  for _, walker in ipairs(data.walkers) do
    for _, leg in ipairs(walker.legs) do
      worn[leg.look] = true
    end
  end
  for _, names in pairs(data.player or {}) do
    for _, name in ipairs(names) do
      worn[name] = true
    end
  end
  return worn
end

--- Adds a scene's sprites and stamps under its number, and says whether any sprite is HD.
---@param set gmm.Set
---@param stamps gmm.Set
---@param i integer
---@param scene gmm.Scene
---@param data table<string, any>
---@return boolean
local function gather(set, stamps, i, scene, data)
  local polished = false
  for _, look in pairs(data.looks) do
    for _, frame in ipairs(look.frames) do
      if not set:has(i .. "/" .. frame) then
        set:add(i .. "/" .. frame, (scene.set:get(frame)))
        step.start((scene.set:get(frame))) -- they bake together, while one is asked for its layers
      end
    end
  end
  for _, look in pairs(data.looks) do
    for _, layer in ipairs(scene.set:get(look.frames[1]).layers) do
      polished = polished or layer == "orm"
    end
  end
  for name in pairs(walking_looks(data)) do
    for j, frame in ipairs(data.looks[name].frames) do
      local stamp = select(2, scene.set:get(frame)).stamp
      if stamp then
        stamps:add(("%d:%d/%s"):format(i, j, name), stamp)
      end
    end
  end
  local casting = {}
  for _, piece in ipairs(data.pieces) do
    casting[piece.look] = casting[piece.look] or piece.casts
  end
  for _, turns in pairs(data.stock) do
    for _, model in ipairs(turns) do
      casting[model.piece.look] = casting[model.piece.look] or model.piece.casts
    end
  end
  for name in pairs(casting) do
    stamps:add(i .. "/" .. name, scene:stamp_of(data.looks[name]))
  end
  return polished
end

--- Packs the sprites of the scenes' looks, and puts their rectangles in their place.
---@param scenes gmm.Scene[]
---@param described table[]
---@param side? integer of a page, at most
---@return table<string, gmm.Image> images "albedo", "albedo-1" and so on, for each layer
return function(scenes, described, side)
  -- A walker without a stamp casts the shadow of a post, whose one texel is filled from bottom to top.
  local set, stamps = sprites.new(), sprites.new():add("post", image.blank(1, 1, "#ff0000"))
  local layers = { "albedo", "height", "material", "normal" }
  for i, scene in ipairs(scenes) do
    layers[5] = gather(set, stamps, i, scene, described[i]) and "orm" or layers[5]
  end

  local atlas, from_above = atlas_of(set, side, layers), atlas_of(stamps, side)
  for i, data in ipairs(described) do
    local lights, walking = data.carried, walking_looks(data)
    data.post, data.carried = rect_of(from_above.by_name.post), nil
    for name, look in pairs(data.looks) do
      local rects, bodies, stamp = {}, {}, from_above.by_name[i .. "/" .. name]
      for j, frame in ipairs(look.frames) do
        rects[j] = rect_of(atlas.by_name[i .. "/" .. frame])
        local body = from_above.by_name[("%d:%d/%s"):format(i, j, name)]
        bodies[j] = body and rect_of(body) or false
      end
      local top = look.meta.bounds.max[3]
      data.looks[name] = { frames = rects, fps = look.fps, top = top, stamp = stamp and rect_of(stamp) }
      data.looks[name].lights, data.looks[name].stamps = lights[name], walking[name] and bodies
    end
  end
  local images = {}
  for i, page in ipairs(from_above.pages) do
    images[Layout.page_name("stamps", i)] = native.coarsen(page.images.color, 1)
  end
  for i, page in ipairs(atlas.pages) do
    for _, layer in ipairs(layers) do
      local rounding = layer == "normal" and page.images.orm and HD_NORMAL_STEP or STEPS[layer]
      images[Layout.page_name(layer, i)] = native.coarsen(page.images[layer], rounding, layer == "height")
    end
  end
  return images
end
