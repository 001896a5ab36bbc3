local Project = require("support.project")

local PRELUDE = [[local iso, looking = gmm.iso, require("looking")
  local with, reader, hex = looking.with, looking.reader, looking.hex
  local function sprite(build, options) return looking.sprite(build, with({ style = "pixel" }, options or {})) end
  local SIDE = { yaw = 0, pitch = 0, outline = false }
  local function toy(m)
    m:sphere({ at = { 0, 0, 0.9 }, radius = 0.37, material = "#d09060" })
    m:sphere({ at = { 0.25, 0.25, 0.98 }, radius = 0.03, material = "#102030" })
    m:box({ size = { 0.55, 0.4, 0.6 }, rotate = 17, material = "brick" })
    m:tube({ from = { 0.3, 0, 0.3 }, to = { 0.9, 0.1, 0.8 }, radius = 0.008, material = "steel" })
  end
]]

describe("the pixel style", function()
  local project = Project.new()
  project:sh("cp " .. Project.quote(Project.checkout .. "/tests/support/looking.lua") .. " .")
  local function eval(code)
    return project:eval(PRELUDE .. code)
  end
  local function count(set)
    local size = 0
    for _ in pairs(set) do
      size = size + 1
    end
    return size
  end

  it("keeps what glows bright at night, and takes its light from a fill where there is no sun", function()
    local found = eval(
      [[local function middle(material, options)
        local function ball(m) m:sphere({ radius = 0.5, material = with({ color = "#e09040" }, material) }) end
        return { reader(sprite(ball, options))(0, 0) }
      end
      local night = { light = "night" }
      return { glowing = middle({ emissive = 1 }, night), unlit = middle({ unlit = true }, night),
        lit = middle({}, night), filled = middle({}, { sky = "#000", sun_strength = 0, fill = 1, fill_around = 0 }) }]]
    )
    assert.same({ 0xe0, 0x90, 0x40, 255 }, found.glowing)
    assert.same(found.glowing, found.unlit)
    assert.is_true(found.lit[1] < 128 and found.filled[1] > 128)
  end)

  it("keeps the pixels of what only moves, dither and all", function()
    local found = eval([[local function pictures(options)
        local set, seen = looking.set(function(m, p)
          m:group({ at = { 0.071 * p.frame, -0.033 * p.frame ^ 1.5, 0.2 * math.sin(p.frame) ^ 2 } },
            function() toy(m) end)
        end, with({ style = "pixel", turns = 3, crease_lines = true }, options), 12), {}
        for _, name in ipairs(set.names) do seen[set:get(name):layer("color"):pixels()] = true end
        local count = 0
        for _ in pairs(seen) do count = count + 1 end
        return count
      end
      return { pictures({}), pictures({ dither = 1, outline_side = "outside", tile = 50 }),
        pictures({ snap = false }) }]])
    assert.same({ 3, 3, 36 }, found)
  end)

  it("keeps them beside parts that turn, stand still, or come and go", function()
    local found = eval([[local set = looking.set(function(m, p)
        for i = 1, p.frame % 3 do m:box({ at = { -2, 0, i / 4 + p.phase }, size = 0.1 }) end
        m:box({ at = { -1.03, 0, 0.21 }, size = 0.33, rotate = 10, material = "plank" })
        m:box({ at = { 1.5, 0, 1 }, size = { 0.8, 0.1, 0.1 }, rotate = { 0, 40 * p.frame, 0 } })
        m:group({ at = { 0, 0, 0.047 * p.frame } }, function() m:sphere({ at = { 0, 0, 0.5 }, radius = 0.31 }) end)
      end, with(SIDE, { style = "pixel", sun = { 0, 1, 1 }, reach = 0.1 }), 8)
      local still, ball = {}, {}
      for frame = 0, 7 do
        local rows, top = { {}, {} }, nil
        looking.each(set:get("it/" .. frame), "color", function(x, y, ...)
          if math.abs(x) < 12 then
            top = top or y
            table.insert(rows[2], x .. " " .. y - top .. hex(...))
          elseif x < 0 and x > -48 then
            table.insert(rows[1], x .. " " .. y .. hex(...))
          end
        end)
        still[table.concat(rows[1])], ball[table.concat(rows[2])] = true, true
      end
      return { still, ball }]])
    assert.same({ 1, 1 }, { count(found[1]), count(found[2]) })
  end)

  it("gives each pixel a shade of its own material's ramp, which the ramp layer names", function()
    local found = eval(
      [[local ramps, wrong, used = { { "#201030", "#803050", "#f0a060" }, iso.ramp("#4080c0"), iso.ramp("#4484c4") }, 0,
        {}
      local made = sprite(function(m)
        m:sphere({ at = { 0, 0, 0.5 }, radius = 0.5, material = { from = "brass", ramp = ramps[1], swap = 1 } })
        m:box({ at = { 0.5, 0, 0 }, size = 0.6, material = { from = "brick", color = "#4080c0", swap = 2 } })
        m:cone({ at = { 0, 0.6, 0 }, radius = 0.3, height = 0.7, material = { color = "#4484c4", swap = 3 } })
      end, { tile = 64, ramp_layer = true, dither = 0.5, part_lines = true, crease_lines = true })
      local at = reader(made)
      looking.each(made, "ramp", function(x, y, step, swap)
        wrong, used[swap .. " " .. step] = wrong + (hex(at(x, y)) == ramps[swap][step + 1] and 0 or 1), true
      end)
      return { wrong = wrong, used = used, made = ramps[2], flat = iso.ramp("#808080", { shades = 3,
        hue_shift = 0 }) }]]
    )
    assert.equal(0, found.wrong)
    assert.is_true(count(found.used) >= 11)
    assert.equal("#4080c0", found.made[4])
    assert.equal(3, #found.flat)
    for _, grey in ipairs(found.flat) do
      assert.matches("^#(..)%1%1$", grey)
    end
  end)

  it("cools its shades and warms its lights", function()
    local ramp = eval([[return iso.ramp("#808080")]])
    local function warmth(color)
      return tonumber(color:sub(2, 3), 16) - tonumber(color:sub(6, 7), 16)
    end
    assert.is_true(warmth(ramp[1]) < -5 and warmth(ramp[2]) < -5 and warmth(ramp[5]) > 3)
  end)

  it("takes ramps from a palette without mixing hues", function()
    local found =
      eval([[local palette = { "#301010", "#702020", "#c04040", "#f09080", "#103010", "#206020", "#40a040", "#a0e080" }
      local function ball(color)
        return looking.colors(sprite(function(m) m:sphere({ radius = 0.8, material = color }) end,
          { palette = palette }))
      end
      local red, green, owners = ball("#b04848"), ball("#489848"), {}
      for i, color in ipairs(palette) do owners[i] = (red[color] and "r" or "") .. (green[color] and "g" or "") end
      return { table.concat(owners, " "), red, green }]])
    assert.same({ "r r r r g g g g", 4, 4 }, { found[1], count(found[2]), count(found[3]) })
  end)

  it("gives a texture a few ramps, the same from every side", function()
    local colors = eval([[local texture = gmm.image.new(64, 64, function(x, y)
        local tone = 150 + y + math.random(-8, 8)
        return table.unpack(x < 32 and { tone, tone // 3, 40 } or { 40, tone // 2, tone })
      end)
      local set, colors = looking.set(function(m)
        m:box({ size = 1, fit = true, material = { color = "#fff", texture = texture, multiply = true } })
      end, { style = "pixel", turns = 7 }), {}
      for _, name in ipairs(set.names) do looking.colors(set:get(name), "color", colors) end
      return colors]])
    assert.is_true(count(colors) >= 8 and count(colors) <= 6 * 5, count(colors))
  end)

  it("outlines inside or outside, one pixel wide with no doubled corners", function()
    local found = eval([[local function ball(m) m:sphere({ radius = 0.45, sides = 32, rings = 16 }) end
      local bare, found = reader(sprite(ball, { outline = false, tile = 48 })), {}
      for _, side in ipairs({ "inside", "outside" }) do
        local made = sprite(ball, { outline_color = "#010203", outline_side = side, tile = 48 })
        local at, tally = reader(made), { ink = 0, wrong_side = 0, doubled = 0, gaps = 0 }
        local function ink(x, y) return hex(at(x, y)) == "#010203" end
        looking.each(made, "color", function(x, y)
          if ink(x, y) then
            tally.ink = tally.ink + 1
            tally.wrong_side = tally.wrong_side + ((hex(bare(x, y)) == nil) == (side == "inside") and 1 or 0)
            tally.doubled = tally.doubled + ((ink(x - 1, y) or ink(x + 1, y)) and (ink(x, y - 1) or ink(x, y + 1))
              and 1 or 0)
          elseif not (hex(at(x - 1, y)) and hex(at(x + 1, y)) and hex(at(x, y - 1)) and hex(at(x, y + 1))) then
            tally.gaps = tally.gaps + 1
          end
        end)
        found[side] = tally
      end
      return found]])
    for _, tally in pairs(found) do
      assert.is_true(tally.ink > 70)
      assert.same({ 0, 0, 0 }, { tally.wrong_side, tally.doubled, tally.gaps })
    end
  end)

  it("draws inner lines by depth, by crease and by part", function()
    local found = eval([[local function inked(build, options)
        return looking.colors(sprite(build, with(with(SIDE, { outline_color = "#010203" }), options)))["#010203"] or 0
      end
      local function steps(depth)
        return function(m)
          m:box({ from = { -0.5, -1, 0 }, to = { 0, 0, 0.5 } })
          m:box({ from = { 0, -1, 0 }, to = { 0.5, depth, 0.5 } })
        end
      end
      local function valley(m) m:extrude({ outline = { { -0.5, 0.5 }, { 0, 0 }, { 0.5, 0.5 }, { 0, -1 } },
        length = 0.5 }) end
      return { inked(steps(0.5), {}), inked(steps(0.5), { depth_lines = false }), inked(steps(0), {}),
        inked(steps(0), { part_lines = true }), inked(valley, {}), inked(valley, { crease_lines = true }) }]])
    assert.same({ 16, 0, 0, 16, 0, 16 }, found)
  end)

  it("draws a blade and an eye that are under a pixel wide, wherever they fall", function()
    local found = eval([[local found = { blade = {}, eye = {}, missed = 0 }
      for i = 1, 12 do
        local x, z = math.random() / 32, math.random() / 32
        local function blade(m) m:beam({ from = { x, 0, z }, to = { x + i / 20, 0, z + 1 }, size = { 0.006,
          0.006 } }) end
        local rows = {}
        looking.each(sprite(blade, SIDE), "color", function(_, y) rows[y] = (rows[y] or 0) + 1 end)
        for y = -31, -2 do found.blade[tostring(rows[y])] = true end
        local function face(m)
          m:box({ from = { -0.5, -1, 0 }, to = { 0.5, 0, 1 }, material = "#f0c090" })
          m:sphere({ at = { x, 0, 0.5 + z }, radius = 0.009, material = { color = "#000000", ramp = { "#010203" } } })
        end
        found.eye[tostring(looking.colors(sprite(face, SIDE))["#010203"])] = true
        found.missed = found.missed + (looking.colors(sprite(face, with(SIDE, { details = false })))["#010203"] and 0
          or 1)
      end
      return found]])
    assert.same({ { ["1"] = true }, { ["1"] = true } }, { found.blade, found.eye })
    assert.is_true(found.missed >= 6)
  end)

  it("leaves no stray pixel", function()
    local found = eval([[local function strays(tidy)
        local made = sprite(function(m) m:rock({ radius = 0.9, height = 1.2, material = "gravel" }) end,
          { tile = 48, tidy = tidy, outline = false, depth_lines = false, details = false })
        local at, count = reader(made), 0
        looking.each(made, "color", function(x, y, ...)
          local alike = 0
          for i = 0, 8 do alike = alike + (hex(at(x + i % 3 - 1, y + i // 3 - 1)) == hex(...) and 1 or 0) end
          count = count + (alike == 1 and 1 or 0)
        end)
        return count
      end
      return { strays(false), strays(true) }]])
    assert.is_true(found[1] > 20)
    assert.equal(0, found[2])
  end)

  it("cuts a model into solid slices for a stack", function()
    local found = eval([[local set = looking.set(function(m)
        m:box({ from = { -0.5, -0.25, 0 }, to = { 0.5, 0.25, 0.25 }, material = "#c04040" })
        m:box({ from = { 0.25, 0, 0.25 }, to = { 0.5, 0.25, 0.5 }, material = "#4040c0" })
      end, { style = "pixel", slices = true, tile = 16 })
      local found = {}
      for i, name in ipairs(set.animations.it.frames) do
        local area, x, y = 0, 0, 0
        looking.each(set:get(name), "color", function(px, py) area, x, y = area + 1, x + px + 0.5, y + py + 0.5 end)
        found[i] = { area, x / area, y / area }
      end
      return { slices = found, top = looking.colors((set:get("it/7"))) }]])
    assert.equal(8, #found.slices)
    for level, slice in ipairs(found.slices) do
      assert.same(level <= 4 and { 128, 0, 0 } or { 16, 6, 2 }, slice)
    end
    assert.same({ ["#4040c0"] = 16 }, found.top)
  end)
end)
