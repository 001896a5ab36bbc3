-- The pictures of docs/looks.md: `gmm build pipelines/manual_looks.lua --out docs/images`.
local gmm = require("gmm")
local iso = gmm.iso

local BACKDROP = "#8a9894"

---@param models table
---@param options gmm.BakeOptions
---@param name? string by default the first sprite
---@return gmm.Image
local function baked(models, options, name)
  options.stamp = false
  local set = iso.bake(models, options)
  return (set:get(name or set.names[1]):layer("color"))
end

--- Each item is a sprite, where its pivot goes, and how much to enlarge it.
---@param width integer
---@param height integer
---@param items [gmm.Image, integer, integer, integer][]
---@return gmm.Image
local function arrange(width, height, items)
  local placed = {}
  for i, item in ipairs(items) do
    local sprite, x, y, scale = table.unpack(item)
    placed[i] = { sprite:resize({ scale = scale }), x - scale * sprite.pivot_x, y - scale * sprite.pivot_y }
  end
  return gmm.image.compose(gmm.image.new(width, height, BACKDROP), placed)
end

local STYLES = { { "plain", 2 }, { "hd", 1 }, { "pixel", 2 } } ---@type any[][]
local house, drake = iso.load("models/buildings/farmhouse.lua"), iso.load("models/creatures/drake.lua")

gmm.output("styles.png", function()
  local items = {}
  for i, entry in ipairs(STYLES) do
    local style, scale = table.unpack(entry)
    table.insert(items, { baked(house, { style = style, tile = 56 // scale }), 350 * i - 175, 230, scale })
    table.insert(
      items,
      { baked(drake, { style = style, tile = 128 // scale }, "drake/walk#0/1"), 350 * i - 175, 465, scale }
    )
  end
  return arrange(1050, 490, items)
end)

gmm.output("styles-walk.gif", function()
  local frames = {}
  for frame = 0, 7 do
    local items = {}
    for i, entry in ipairs(STYLES) do
      local options = { style = entry[1], tile = 96 // entry[2], shadow = true }
      for _, ending in ipairs({ ".shadow", "" }) do
        table.insert(items, { baked(drake, options, "drake/walk#0/" .. frame .. ending), 150 * i - 80, 125, entry[2] })
      end
    end
    frames[frame + 1] = arrange(450, 150, items)
  end
  return gmm.image.gif(frames, { delay = 100 })
end)

local still_life = iso.model({
  name = "still_life",
  build = function(m)
    m:cylinder({ at = { 0, 0, -0.08 }, radius = 1.1, height = 0.08, sides = 48, material = "flagstone" })
    m:box({ at = { -0.4, -0.35, 0 }, size = { 0.6, 0.6, 0.75 }, material = "brick" })
    m:box({
      at = { -0.4, -0.35, 0.75 },
      size = 0.3,
      rotate = 20,
      bevel = { width = 0.06, segments = 3 },
      material = "copper",
    })
    m:sphere({ at = { -0.3, 0.6, 0.28 }, radius = 0.28, sides = 32, rings = 16, material = "steel" })
    m:sphere({ at = { 0.45, 0.6, 0.2 }, radius = 0.2, sides = 32, rings = 16, material = "brass" })
    m:sphere({ at = { 0.2, 0.05, 0.1 }, radius = 0.08, material = { glow = { strength = 6 }, glow_color = "#ffb060" } })
    m:lathe({
      at = { 0.65, -0.35, 0 },
      profile = { { 0.2, 0 }, { 0.24, 0.2 }, { 0.22, 0.45 }, { 0.08, 0.62 }, { 0.08, 0.85 } },
      sides = 32,
      material = { color = "#a0e0c0", transmission = 1, roughness = 0.1, reflectance = 3 },
    })
  end,
})

gmm.output("lights.png", function()
  local set = gmm.sprites.new()
  for _, light in ipairs({ "afternoon", "noon", "overcast", "sunset", "night", "studio" }) do
    set:add(light, baked(still_life, { style = "hd", tile = 160, light = light }), { category = "light" })
  end
  return gmm.contact_sheet(set, { scale = 1, width = 860 })
end)

-- stylua: ignore
local PALETTE = { "#1c1828", "#4a2848", "#a03848", "#e07858", "#f8c890", "#fff4d8", "#283868", "#4070b8", "#684030",
  "#d8a848" }

gmm.output("pixel-options.png", function()
  local set, villager = gmm.sprites.new(), iso.load("models/people/villager.lua")
  for _, entry in ipairs({
    { "usual", {} },
    { "3 shades", { shades = 3 } },
    { "dither", { dither = 0.7 } },
    { "palette", { palette = PALETTE } },
    { "outside", { outline_side = "outside", outline_color = "#1c1828" } },
    { "creases", { crease_lines = true } },
    { "parts", { part_lines = true } },
  }) do
    local options = entry[2]
    options.style, options.tile = "pixel", 64
    set:add(entry[1], baked(villager, options, "villager/walk#0/1"), { category = "pixel" })
  end
  return gmm.contact_sheet(set, { scale = 3, width = 900 })
end)

gmm.output("stack.png", function()
  local well, items = iso.load("models/props/well.lua")[1], {}
  for turn = 0, 3 do
    local model = iso.model({
      name = "well",
      build = function(m)
        m:group({ rotate = 25 * turn }, function()
          well.build(m, well.params)
        end)
      end,
    })
    local set = iso.bake(model, { style = "pixel", slices = true, tile = 24 })
    for level, name in ipairs(set.names) do
      table.insert(items, { set:get(name), 440 + 125 * turn, 175 - 3 * level, 3 })
      if turn == 0 and level % 2 == 1 then
        table.insert(items, { set:get(name), 30 + level // 2 % 6 * 62, 32 + level // 12 * 56, 2 })
      end
    end
  end
  return arrange(890, 230, items)
end)
