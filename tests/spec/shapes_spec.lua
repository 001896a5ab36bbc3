-- Bevels, solids combined, keys and skins, as a model calls them. tests/unit holds their meshes to exact geometry.
local Project = require("support.project")

-- front(draw) is a sprite of 16 pixels to the tile, seen from +y; at(sprite, x, z) is its colour there, or false.
local PRELUDE = [[local iso = gmm.iso
  local FRONT = { yaw = 0, pitch = 0, tile = 16, rays = 16, stamp = false }
  local function front(draw, look)
    return (iso.bake(iso.model({ name = "it", build = draw, look = look }), FRONT):get("it"))
  end
  local function at(sprite, x, z)
    x, z = sprite.pivot_x + math.floor(16 * x), sprite.pivot_y + math.floor(-16 * z)
    if x < 0 or z < 0 or x >= sprite.width or z >= sprite.height then return false end
    local r, g, b, a = sprite:pixel(x, z, "albedo")
    return a > 0 and ("%02x%02x%02x"):format(r, g, b)
  end
  local function box(options) return function(m) m:box(options) end end
  local arm = iso.figure({
    { name = "left_root", at = { 0, 0, 0 } },
    { name = "left_elbow", parent = "left_root", at = { 0, 0, 1 } },
    { name = "left_hand", parent = "left_elbow", at = { 0, 0, 1 } },
    { name = "right_root", at = { 0, 0, 0 } },
  })
  local function round(v)
    return { (v[1] * 1000 + 0.5) // 1 / 1000, (v[2] * 1000 + 0.5) // 1 / 1000, (v[3] * 1000 + 0.5) // 1 / 1000 }
  end
]]
local RED, GREEN, BLUE = "ff0000", "00ff00", "0000ff"

local project = Project.new()
local function eval(code)
  return project:eval(PRELUDE .. code)
end

describe("a shape", function()
  it("is beveled at the edges asked for, in the material asked for", function()
    local seen = eval([[
      local seen = {}
      for _, edges in ipairs({ false, "top", { "bottom", "sides" } }) do
        local bevel = { width = 0.5, edges = edges, material = "#0f0" }
        local it = front(box({ size = 2, material = "#f00", bevel = bevel }))
        seen[#seen + 1] = { at(it, 0.9, 1.9), at(it, 0.9, 0.1), at(it, 0, 1.8), at(it, 0.8, 1), at(it, 0, 1) }
      end
      local can = front(function(m)
        m:cylinder({ radius = 1, height = 2, bevel = 0.5, material = "#f00", ends = "#00f" })
      end)
      return { seen, { at(can, 0.9, 1.9), at(can, 0, 1.8), at(can, 0, 1) } }]])
    assert.same({
      { false, false, GREEN, GREEN, RED },
      { false, RED, GREEN, RED, RED },
      { GREEN, false, RED, GREEN, RED },
    }, seen[1])
    assert.same({ false, BLUE, RED }, seen[2])
  end)

  it("is trimmed to another, fused with others, and cut again", function()
    local seen = eval(
      [[
      local red = box({ from = { -1, -1, 0 }, to = { 0.5, 1, 1 }, material = "#f00" })
      local green = box({ from = { -0.5, -1, 0 }, to = { 1, 0, 2 }, material = "#0f0" })
      local plain = box({ from = { -0.5, -1, 0 }, to = { 1, 0, 2 } })
      local both, bare = front(function(m) m:intersect(red, green) end), front(function(m) m:intersect(red, plain) end)
      local nest = front(function(m)
        m:subtract(function() m:union(red, green) end, function() m:intersect(plain, box({ size = { 9, 9, 0.5 } })) end)
      end)
      local apart = front(function(m) red(m) green(m) end, { outline = true })
      local fused = front(function(m) m:union(red, green) end, { outline = true })
      return { at(both, 0, 0.5), at(both, 0.7, 0.5), at(both, 0, 1.5), at(bare, 0, 0.5),
        at(nest, 0.7, 0.2), at(nest, 0.7, 0.8), at(nest, 0, 0.2), at(apart, 0, 1.03) ~= "00ff00", at(fused, 0, 1.03) }]]
    )
    assert.same({ GREEN, false, false, RED, false, GREEN, RED, true, GREEN }, seen)
  end)

  it("is a skin that follows its joints, mirrored, painted and carved", function()
    local seen = eval([[
      local blobs = {
        { path = { "left_root", "left_elbow", "left_hand" }, radius = 0.25 },
        { joint = "left_root", at = { 1, 0, 0 }, radius = 0.3, mirror = "x", material = "#00f" },
        { joint = "left_hand", radius = 0.4, mode = "paint", material = "#0f0" },
        { at = { 0, 0.3, 0.5 }, radius = 0.2, mode = "carve", material = "#00f" },
      }
      local it = front(function(m)
        local pose = arm:pose({ left_elbow = { 0, 90, 0 }, right_root = { at = { 0, 0, 2 } } })
        m:skin({ pose = pose, blobs = blobs, material = "#f00", detail = 0.08 })
      end)
      return { at(it, 0, 1.8), at(it, 0.4, 1), at(it, 1, 1), at(it, 1, 0),
        at(it, -1, 0), at(it, -1, 2), at(it, 0, 0.5) }]])
    assert.same({ false, RED, GREEN, BLUE, false, BLUE, BLUE }, seen)
  end)
end)

describe("a figure's keys", function()
  it("ease, loop or hold, and never overshoot", function()
    local seen = eval([[
      local function heights(options, times, ...)
        local keys, seen = {}, {}
        for i, time in ipairs(times) do
          keys[i] = { time = time, pose = { left_root = { at = { 0, 0, math.min(i - 1, 2) } } } }
        end
        for i, phase in ipairs({ ... }) do
          seen[i] = round(arm:keys(keys, options):pose(phase):position("left_root"))[3]
        end
        return seen
      end
      return {
        heights({ curve = "linear" }, { 0.25, 0.5 }, 0.375, 0.875, 0, 1.375, -0.5),
        heights({ curve = "linear", loop = false }, { 0.25, 0.5 }, -1, 0.375, 2),
        heights({ curve = "stepped" }, { 0, 0.5 }, 0.49, 0.5),
        heights({ curve = { 0.25, 0.1, 0.25, 1 }, loop = false }, { 0, 1 }, 0.5, 1),
        heights({ loop = false }, { 0, 0.25, 0.5, 1 }, 0.125, 0.25, 0.375, 0.75),
        heights(nil, { 0.5 }, 0.1),
      }]])
    assert.same({ 0.5, 0.5, 0.333, 0.5, 1 }, seen[1])
    assert.same({ 0, 0.5, 1 }, seen[2])
    assert.same({ 0, 1 }, seen[3])
    assert.same({ 0.802, 1 }, seen[4]) -- CSS's `ease`
    assert.same({ 0.375, 1, 1.625, 2 }, seen[5])
    assert.same({ 0 }, seen[6])
  end)

  it("show each key's pose, and turn evenly by the short way", function()
    local seen = eval([[
      local moves = { left_root = { 20, -70, 130 },
        left_elbow = { at = { 1, 0, 0 }, rotate = 40, scale = { 1, 2, 3 } } }
      local keyed = arm:keys({ { time = 0 }, { time = 0.5, pose = moves } }):pose(0.5)
      local function turning(curve, phase)
        local keys = { { time = 0, pose = { left_root = { 0, 0, 135 } } },
          { time = 1, pose = { left_root = { 0, 0, -105 } } } }
        return round(arm:keys(keys, { loop = false, curve = curve }):pose(phase):position("left_root", { 1, 0, 0 }))
      end
      return { round(keyed:position("left_hand", { 1, 1, 1 })),
        round(arm:pose(moves):position("left_hand", { 1, 1, 1 })),
        turning("linear", 0.375), turning("spline", 0.5) }]])
    assert.same(seen[2], seen[1])
    assert.same({ -1, 0, 0 }, seen[3])
    assert.same({ -0.966, -0.259, 0 }, seen[4])
  end)

  it("carry a hand along a straight line, level, and can be planted", function()
    local seen = eval([[
      local keys = arm:keys({
        { time = 0, reach = { left_hand = { 1, 0, 1 } }, bend = { left_hand = { 0, 0, -1 } } },
        { time = 0.5, reach = { left_hand = { 1, 0, -1 } }, bend = { left_hand = { 0, 0, -1 } } },
        { time = 0.75 },
      }, { curve = "linear" })
      local pose = keys:pose(0.25)
      return { round(pose:position("left_hand", { 0, 0, 1 })), round(pose:position("left_elbow")),
        round(keys:pose(0.75):position("left_hand")), round(pose:plant({ "left_elbow" }):position("left_hand")) }]])
    assert.same({ { 1, 0, 1 }, { 0.5, 0, -0.866 }, { 0, 0, 2 }, { 1, 0, 0.866 } }, seen)
  end)

  it("reach their end in the last frame, and leave a model cached", function()
    local own = Project.new({
      ["p.lua"] = 'local gmm = require("gmm") '
        .. PRELUDE
        .. [[
        local keys = arm:keys({ { time = 0 }, { time = 1, pose = { left_elbow = { 0, 90, 0 } } } }, { loop = false })
        local set = iso.bake(iso.model({ name = "it", frames = 2, build = function(m)
          local pose = m:pose(keys)
          print("hand at " .. round(pose:position("left_hand"))[1])
          local blobs = { { joint = "left_hand", radius = 0.3 } }
          m:union(function() m:skin({ pose = pose, detail = 0.2, blobs = blobs }) end)
          m:box({ size = 1, bevel = 0.1 })
        end }), FRONT)
        gmm.output("it", gmm.pack(set))]],
    })
    assert.matches("hand at 0.0.*hand at 1.0", (select(2, own:ok("build", "p.lua"))))
    own:write("p.lua", own:read("p.lua") .. "\n")
    assert.not_matches("hand at", (select(2, own:ok("build", "p.lua"))))
  end)
end)

describe("a wrong call", function()
  it("is told what is wrong", function()
    local unsaid = eval([[
      local function skin(blob, pose) return function(m) m:skin({ blobs = { blob }, pose = pose }) end end
      local function keys(...) local list = { ... } return function() arm:keys(list) end end
      local unsaid = {}
      for words, draw in pairs({
        ["the widest that fits is 0.25"] = box({ size = { 1, 1, 0.5 }, bevel = 0.3 }),
        ["only at its top and bottom"] = function(m)
          m:disc({ radius = 1, bevel = { width = 0.01, edges = "sides" } })
        end,
        ["takes two functions"] = function(m) m:intersect(print, print, print) end,
        ["only solids can cut"] = function(m) m:intersect(box({ size = 1 }), function() m:pane({ size = 1 }) end) end,
        ["so the skin needs a pose"] = skin({ joint = "left_hand", radius = 1 }),
        ['did you mean "left_hand"'] = skin({ joint = "left_hnad", radius = 1 }, arm:pose()),
        ["a ball has one radius"] = skin({ radius = { 1, 2 } }),
        ["needs a blob that adds"] = skin({ radius = 1, mode = "carve" }),
        ["detail must be 0.004 or more"] = function(m) m:skin({ blobs = { { radius = 1 } }, detail = 0.001 }) end,
        ["in order of time"] = keys({ time = 0.5 }, { time = 0.2 }),
        ["leave out the key at 1"] = keys({ time = 0 }, { time = 1 }),
        ["needs two joints above it"] = keys({ time = 0, reach = { left_elbow = { 0, 0, 0 } } }),
        ["but no reach"] = keys({ time = 0, bend = { left_hand = { 0, 0, 1 } } }),
      }) do
        local _, message = pcall(front, draw)
        unsaid[#unsaid + 1] = not tostring(message):find(words, 1, true) and words .. ": " .. tostring(message) or nil
      end
      return unsaid]])
    assert.same({}, unsaid)
  end)
end)
