-- For pipelines that hold a dress to whole bakes. The spec and the benchmark both use it.
local gmm = require("gmm")

local dressing = {}

-- Out of 255. Smaller differences are hard to see side by side.
local TOLERANCE = 16

--- Every choice of an option or of none for each slot; or, past `most`, that many at random.
function dressing.outfits(slots, most)
  local all = { {} }
  for slot, options in pairs(slots) do
    for i = 1, #all do
      for _, option in ipairs(options) do
        local outfit = { [slot] = option }
        for other, worn in pairs(all[i]) do
          outfit[other] = worn
        end
        table.insert(all, outfit)
      end
    end
  end
  while #all > (most or #all) do
    table.remove(all, math.random(#all))
  end
  return all
end

function dressing.unworn(slots, outfit)
  local parts = {}
  for slot, options in pairs(slots) do
    for _, option in ipairs(options) do
      parts[#parts + 1] = outfit[slot] ~= option and option or nil
    end
  end
  return parts[1] and parts
end

-- Both sprites in one box, with their pivots together.
local function aligned(a, b)
  local left, top = math.max(a.pivot_x, b.pivot_x), math.max(a.pivot_y, b.pivot_y)
  local width = left + math.max(a.width - a.pivot_x, b.width - b.pivot_x)
  local height = top + math.max(a.height - a.pivot_y, b.height - b.pivot_y)
  return a:crop(a.pivot_x - left, a.pivot_y - top, width, height),
    b:crop(b.pivot_x - left, b.pivot_y - top, width, height)
end

local function unlike(a, b, layer, tolerance)
  a, b = aligned(a, b)
  return a:compare(b, { layer = layer, tolerance = tolerance }).pixels
end

local function covered(sprite)
  return unlike(sprite, sprite:crop(sprite.width, 0, 1, 1):with_pivot(0, 0), "color", 0)
end

--- Adds to a tally of pixels: all, those of the wrong surface or colour, and the same for shadows.
function dressing.tally(tally, worn, whole)
  local function add(field, count)
    tally[field] = (tally[field] or 0) + count
  end
  worn:start()
  for _, name in ipairs(whole:start().names) do
    local ours, theirs = worn:get(name), whole:get(name)
    local pixels, wrong = covered(theirs), unlike(ours, theirs, "color", TOLERANCE)
    if name:find("%.shadow$") then
      add("shadow", pixels)
      add("shadow_wrong", wrong)
      add("blotched", #ours:pixels():gsub("...(.)", "%1"):gsub("[\0\80]", ""))
    else
      add("frames", 1)
      add("pixels", pixels)
      add("color", wrong)
      add("surface", unlike(ours, theirs, "normal", 2))
      tally.worst = math.max(tally.worst or 0, wrong / pixels)
    end
  end
  return tally
end

function dressing.with(options, more)
  local all = {}
  for _, some in ipairs({ options, more }) do
    for key, value in pairs(some) do
      all[key] = value
    end
  end
  return all
end

--- The tally of a model whose options are all parts, over some outfits.
function dressing.measure(model, slots, look, shade, most)
  local set, tally = gmm.iso.dress(model, dressing.with(look, { slots = slots, shade = shade })), {}
  for _, outfit in ipairs(dressing.outfits(slots, most)) do
    local whole = gmm.iso.bake(model, dressing.with(look, { without = dressing.unworn(slots, outfit) }))
    dressing.tally(tally, gmm.iso.wear(set, outfit), whole)
  end
  tally.sprites = #set.names
  return tally, set
end

-- The cannon passes through the packs, and the strap and the belt each go over and under the other.
dressing.SLOTS = {
  arm = { "cannon", "lance" },
  back = { "pack", "tanks" },
  head = { "hat" },
  strap = { "sash" },
  waist = { "belt" },
}

function dressing.soldier(frames)
  local function build(m, p)
    local function part(name, shape, options)
      m:part(name, function()
        m[shape](m, options)
      end)
    end
    local sway = 0.2 * p.phase
    m:cylinder({ radius = 0.22, height = 1, material = "#6080c0" })
    m:sphere({ at = { 0, 0, 1.18 }, radius = 0.2, material = "#f0c8a0" })
    part("hat", "cone", { at = { 0, 0, 1.28 }, radius = 0.42, height = 0.3, material = "#c0a050" })
    part("pack", "box", { at = { -0.36, 0, 0.45 }, size = { 0.3, 0.6, 0.55 }, material = "#906040" })
    part("tanks", "cylinder", { at = { -0.36, 0.1, 0.3 }, radius = 0.18, height = 0.85, material = "#50a070" })
    part(
      "cannon",
      "tube",
      { from = { -0.7, 0.2, 0.8 }, to = { 0.7, 0.35, 1 + sway }, radius = 0.09, material = "#999" }
    )
    part(
      "lance",
      "tube",
      { from = { -0.6, -0.1, 0.2 }, to = { 0.5, 0.5, 1.6 - sway }, radius = 0.04, material = "#ddd" }
    )
    part("belt", "ring", { at = { 0.02, 0, 0.55 }, radius = 0.27, thickness = 0.06, height = 0.12, material = "#333" })
    part(
      "sash",
      "disc",
      { at = { 0, 0, 0.58 }, rotate = { 35, 0, 0 }, radius = 0.32, thickness = 0.1, material = "#c33" }
    )
  end
  local function leaning(m, p)
    m:group({ rotate = { 0, 10 * p.phase, 0 } }, function()
      build(m, p)
    end)
  end
  return gmm.iso.model({ name = "soldier", frames = frames, build = leaning })
end

--- The turret stands off the middle, with its shaft sunk in the deck and a cab in its way.
function dressing.tank(degrees)
  local function build(m)
    m:box({ size = { 1.7, 0.9, 0.4 }, material = "#8a9a5b" })
    m:box({ at = { 0.6, 0.15, 0.4 }, size = { 0.35, 0.35, 0.6 }, material = "#a89868" })
    m:group({ at = { -0.35, 0, 0.4 }, rotate = degrees }, function()
      m:point("turret", { 0, 0, 0 })
      m:part("gun", function()
        m:cylinder({ at = { 0, 0, -0.1 }, radius = 0.3, top = 0.24, height = 0.34, material = "#7c8c50" })
        m:tube({ from = { 0.2, 0, 0.12 }, to = { 0.75, 0, 0.14 }, radius = 0.06, material = "#444" })
        m:point("muzzle", { 0.75, 0, 0.14 })
      end)
    end)
  end
  return gmm.iso.model({ name = "tank", build = build })
end

--- The tally of the tank in each of its turns, with its turret at these of 8 facings.
function dressing.measure_tank(look, shade, facings)
  local slots, tally = { turret = { options = { "gun" }, turns = 8 } }, {}
  local set = gmm.iso.dress(dressing.tank(0), dressing.with(look, { slots = slots, shade = shade }))
  for _, facing in ipairs(facings) do
    local worn = gmm.iso.wear(set, { turret = { option = "gun", turn = facing } })
    for turn = 0, look.turns - 1 do
      local whole = gmm.iso.bake(dressing.tank(45 * facing - 360 * turn / look.turns), look)
      dressing.tally(tally, worn, whole:filter("tank#" .. turn .. "*"))
    end
  end
  tally.sprites = #set.names
  return tally, set
end

return dressing
