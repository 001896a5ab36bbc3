-- What the homestead's pictures must show, measured on their pixels. Each check is run twice: on the real thing, and
-- on a control that lacks what it looks for. homestead_light_spec.lua runs this inside the homestead's pipeline.
local gmm = require("gmm")

local render = gmm.light.render
local WINDOW, GROUND = 253, 254 -- the material layer's alpha on buildings and walls, and on the ground

local function count(image, test, other)
  local a, b, total = image:pixels(), (other or image):pixels(), 0
  for i = 1, #a, 4 do
    local r, g, bl = a:byte(i, i + 2)
    total = total + (test(r, g, bl, b:byte(i, i + 2)) and 1 or 0)
  end
  return total
end

local function share(image, test, other)
  return count(image, test, other) / (image.width * image.height)
end

local function changed(r, g, b, r2, g2, b2)
  return math.abs(r - r2) + math.abs(g - g2) + math.abs(b - b2) > 24
end

local function shows(r, g, b)
  return r + g + b > 24
end

local function mean(image)
  return image:compare(gmm.image.new(image.width, image.height, "#000000")).mean * 4 / 3 / 255
end

local function colors(image)
  local bytes, seen, total = image:pixels(), {}, 0
  for i = 1, #bytes, 400 do
    local r, g, b = bytes:byte(i, i + 2)
    local key = r // 8 << 10 | g // 8 << 5 | b // 8
    total, seen[key] = total + (seen[key] and 0 or 1), true
  end
  return total
end

-- How many kinds of the scene's glass have their colour on 20 pixels of sunlit floor, over a morning and an evening.
local function tints_on_floor(scene, glass)
  local pixels = {}
  for _, time in ipairs({ 0.33, 0.67 }) do
    local options = { time = time, term = "sun", cutaway = "hide" }
    local sun, lit = gmm.light.moment(scene, options).sun, render(scene, options):pixels()
    local material = scene:gbuffer({ cutaway = "hide" }):pixels("material")
    for i = 1, #lit, 4 do
      if material:byte(i + 3) == GROUND and math.max(lit:byte(i, i + 2)) > 100 then
        local passed = {}
        for c = 1, 3 do
          local square = (lit:byte(i + c - 1) / 255) ^ 2
          passed[c] = square / (1 - 0.72 * square) / sun[c]
        end
        for kind, want in ipairs(glass) do
          local apart = 0
          for c = 1, 3 do
            local hue = passed[c] / math.max(table.unpack(passed)) - want[c] / math.max(table.unpack(want))
            apart = math.max(apart, math.abs(hue))
          end
          pixels[kind] = (pixels[kind] or 0) + (apart < 0.04 and 1 or 0)
        end
      end
    end
  end
  local found = 0
  for _, total in pairs(pixels) do
    found = found + (total >= 20 and 1 or 0)
  end
  return found
end

local function ghosted(scene)
  local total = 0
  for _, piece in ipairs(scene:data().pieces) do
    total = total + (piece.cutaway and 1 or 0)
  end
  return total
end

local function lights_on(scene, time, windows)
  local total = 0
  for i, color in ipairs(gmm.light.moment(scene, { time = time }).lights) do
    total = total + (color[1] > 0 and (scene:data().lights[i].kind == "window") == windows and 1 or 0)
  end
  return total
end

return function(scenes)
  local farm, house, chapel = scenes.farm, scenes.ground_floor, scenes.chapel
  local black = gmm.image.new(640, 360, "#000000")

  -- A room with no windows, lamps or cutaway, and the farmhouse alone with one villager.
  local function bare_room()
    local s = gmm.scene.new(house.set, { size = house.size, ceiling = house.ceiling, cutaway = {} })
    s:ground(house:data().ground.looks[1])
    s:walls("wall")
    return s
  end
  local sealed, lamplit = bare_room(), bare_room()
  lamplit:light("lamp", 5, 4, 1, { intensity = 10, radius = 12 })
  local function yard(x, y)
    local s = gmm.scene.new(farm.set, { size = { 14, 14 } })
    s:ground("grass_*")
    s:place("farmhouse", 4, 4)
    s:walker(farm.walkers[1].model, { { x, y } })
    return s
  end
  local behind, before = yard(3, 3), yard(11, 11)
  local function cut_away(s)
    return count(render(s, { cutaway = "ghost" }), changed, render(s, { cutaway = "off" }))
  end
  local function part_cut_away(s)
    local material, walls = s:gbuffer({ cutaway = "off" }):pixels("material"), 0
    for i = 4, #material, 4 do
      walls = walls + (material:byte(i) == WINDOW and 1 or 0)
    end
    return cut_away(s) / walls
  end
  local function between(scene, a, b)
    return share(render(scene, { time = a }), changed, render(scene, { time = b }))
  end
  local function sunlit(scene, time)
    return count(render(scene, { time = time, term = "sun", cutaway = "hide" }), function(r, g, b)
      return 0.299 * r + 0.587 * g + 0.114 * b > 90
    end)
  end
  local function darkening(scene)
    return mean(render(scene, { time = 0.27 })) - mean(render(scene, { time = 0.94 }))
  end
  local function worst(s)
    return render(s):compare(render(s, { cutaway = "off" })).largest
  end
  local function moved(seconds)
    return farm
      :gbuffer({ width = 1400, height = 800 })
      :compare(farm:gbuffer({ width = 1400, height = 800, seconds = seconds }), { layer = "height" }).pixels
  end
  local stained = {}
  for _, glass in ipairs(chapel:data().volume.glass) do
    stained[#stained + 1] = math.min(table.unpack(glass)) < 0.5 and glass or nil
  end
  local noon = render(farm, { time = 0.5 })

  -- Name, the least and the most allowed, the value, the control's value.
  return {
    { "the picture is not blank", 0.85, 1, share(noon, shows), share(black, shows) },
    { "it is well exposed", 0.1, 0.85, mean(noon), mean(black) },
    { "it has many colours", 41, 1e9, colors(noon), colors(render(farm, { term = "emissive" })) },
    { "things move in 0.9 s", 100, 1e9, moved(0.9), moved(0) },
    { "the farm changes from morning to evening", 0.15, 1, between(farm, 0.3, 0.7), between(farm, 0.5, 0.505) },
    { "the chapel is large", 100, 1e9, #chapel:data().ground.tiles, #house:data().ground.tiles },
    { "five tints lie on its floor", 5, 5, tints_on_floor(chapel, stained), tints_on_floor(house, stained) },
    { "the dawn sun gets in", 160, 1e9, sunlit(house, 0.27), sunlit(sealed, 0.27) },
    { "the evening sun gets in", 160, 1e9, sunlit(house, 0.72), sunlit(sealed, 0.72) },
    { "the room changes between them", 0.15, 1, between(house, 0.27, 0.72), between(sealed, 0.27, 0.72) },
    { "the night is darker than the dawn", 0.01, 1, darkening(house), darkening(lamplit) },
    { "windows fill the room at noon", 5, 64, lights_on(house, 0.5, true), lights_on(sealed, 0.5, true) },
    { "and not at night", 0, 0, lights_on(house, 0.94, true), lights_on(house, 0.5, true) },
    { "when lamps are lit", 1, 64, lights_on(house, 0.94, false), lights_on(sealed, 0.94, false) },
    { "the near walls are ghosts", 8, 1e9, ghosted(house), ghosted(sealed) },
    { "which show the room", 10000, 1e9, cut_away(house), cut_away(sealed) },
    { "with nobody hidden, cutaway changes nothing", 0, 0, cut_away(before), cut_away(behind) },
    { "a villager behind the house shows", 31, 1e9, cut_away(behind), cut_away(before) },
    { "clearly", 61, 255, worst(behind), worst(before) },
    { "through a small part of it", 0, 0.35, part_cut_away(behind), part_cut_away(house) },
    { "most of a room is in shade", 0, 0.25, sunlit(house, 0.33) / (640 * 360), sunlit(farm, 0.33) / (640 * 360) },
  }
end
