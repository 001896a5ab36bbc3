--- The model of every cliff, ramp and stair tile. A side is drawn as the +y side and turned into place. It lies just
--- outside the tile and runs a little past both its ends, so it meets whatever is beside it with no piece between.

local materials = require("ops.iso.materials")
local overlay = require("engine.overlay")
local parcel = require("native.parcel")
local plan = require("ops.level.plan")

--- One side. Its top is at z = slope * x, and its foot at -depth.
---@class gmm.level.Face
---@field depth number
---@field slope number
---@field capped boolean
---@field over number how far the noses of stairs stand over that line
---@field seen boolean it faces the camera
---@field turns boolean whether the side past its -x end drops too

---@class gmm.level.Work
---@field m gmm.Builder
---@field kind gmm.CliffKind
---@field across number a pixel, in tiles over the ground
---@field up number and upward
---@field face gmm.MaterialLike
---@field rim gmm.MaterialLike
---@field tread gmm.MaterialLike

local ROCK = { color = "#94897b", pattern = { grain = 0.035, grain_size = { 0.3, 0.08 } }, bump = 0.15 }
local EARTH = { from = "path", color = "#c4a67a" }
local TONES = { 0.82, 0.92, 1, 1.08 }
local BULGE, COPING, UNDER, RISER = 0.2, 0.07, 0.004, 0.17

---@param material gmm.MaterialLike
---@param tone number
---@return gmm.Material
local function toned(material, tone)
  return { from = material, tone = tone, grime = 0 }
end

--- The material with bricks of a size that repeats with the tiles and the courses.
---@param material gmm.MaterialLike
---@param course number
---@return gmm.Material
local function coursed(material, course)
  local pattern, fitted = materials.resolve(material).pattern, toned(material, 1)
  if pattern.kind ~= "plain" then
    local size = type(pattern.size) == "table" and pattern.size or { pattern.size, pattern.size }
    local along, up = table.unpack(pattern.upright and { course, 1 } or { 1, course })
    local rows = math.max(math.floor(up / size[2] + 0.5), 1)
    local width = size[1] > 0 and along / math.max(math.floor(along / size[1] + 0.5), 1) or 0
    local stagger = pattern.stagger > 0 and rows > 1 and (rows // 2) / rows or pattern.stagger
    fitted.pattern = overlay(pattern, { size = { width, up / rows }, stagger = stagger })
  end
  return fitted
end

--- Joins rings of as many points each into a faceted skin, and closes the last.
---@param m gmm.Builder
---@param rings gmm.Vec3[][]
---@param material gmm.MaterialLike
---@param top? gmm.MaterialLike for the last band and the lid
local function loft(m, rings, material, top)
  local count = #rings[1]
  for level = 2, #rings do
    local vertices, faces = table.move(rings[level], 1, count, count + 1, { table.unpack(rings[level - 1]) }), {}
    for i = 1, count do
      faces[i] = { i, i % count + 1, count + i % count + 1, count + i }
    end
    if level == #rings then
      faces[count + 1] = {}
      for i = 1, count do
        faces[count + 1][i] = count + i
      end
    end
    m:triangles({ vertices = vertices, faces = faces, material = level == #rings and top or material })
  end
end

--- A slab that leans on the wall between two places along it.
---@param work gmm.level.Work
---@param rock { from: number, to: number, foot: number, top: number, out: number, slope: number, back: number }
local function slab(work, rock)
  local random, rough = work.m.random, work.kind.rough
  local width, height, lean = rock.to - rock.from, rock.top - rock.foot, random:spread(0.1) * rough
  local outline = {
    { 0, 0 },
    { random:float(0.08, 0.22), random:float(0.6, 0.9) },
    { random:float(0.35, 0.65), 1 },
    { random:float(0.78, 0.92), random:float(0.6, 0.95) },
    { 1, 0 },
  }
  local bevel, tilt =
    math.min(random:float(0.06, 0.13), height / 2),
    random:spread(rock.top > 0 and rock.back > 0.02 and 0.05 or 0.2) * rough
  local rings = {}
  for level, ring in ipairs({ { 0, 1, 1 }, { 1 - bevel / height, 0.94, 0.86 }, { 1, 0.72, 0.5 } }) do
    local up, wide, deep = table.unpack(ring)
    rings[level] = {}
    for i, point in ipairs(outline) do
      local share = 0.5 + (point[1] - 0.5) * (point[2] == 0 and (1 + wide) / 2 or wide)
      local x = rock.from + width * share + lean * (up - 0.5)
      local crown = rock.slope * math.max(math.min(x, 0.5), -0.5)
        - math.abs(tilt) * width * (tilt > 0 and share or 1 - share)
      crown = crown - (level == 3 and point[2] == 0 and bevel / 3 or 0)
      local z = level == 1 and rock.foot or math.max(rock.foot + height * up + crown, rock.foot)
      rings[level][i] = { x, 0.5 + (point[2] == 0 and -rock.back or rock.out * point[2] * deep), z }
    end
  end
  local tone = random:pick(TONES)
  loft(work.m, rings, toned(work.face, tone), toned(work.face, tone * 1.1))
end

--- Places along a side that cut it into uneven lengths.
---@param random gmm.Random
---@param count integer
---@return number[]
local function cuts(random, count)
  local places = { -0.5 - random:float(0.02, 0.1) }
  for i = 1, count - 1 do
    places[i + 1] = (i + random:spread(0.3)) / count - 0.5
  end
  places[count + 1] = 0.5 + random:float(0.02, 0.1)
  return places
end

--- Tall slabs, and lower ones before them. Those of a body reach up into the course above, and so hide the joint.
---@param work gmm.level.Work
---@param face gmm.level.Face
local function rocks(work, face)
  local random, turfed = work.m.random, work.kind.rim ~= nil
  local bulge, foot = BULGE * (0.35 + 0.65 * work.kind.rough), -face.depth
  local tiers = math.max(math.floor(face.depth / 0.6 + 0.5), 1)
  for tier = 1, tiers do
    local places, level = cuts(random, random:pick({ 1, 2, 2, 2, 3 })), foot * (tier - 1) / tiers
    local crowning = face.capped and tier == 1
    for i = 2, #places do
      local rock = { from = places[i - 1] - 0.02, to = places[i] + 0.02, foot = foot * tier / tiers, back = 0.02 }
      rock.slope, rock.out = tier == 1 and face.slope or 0, bulge * random:float(0.55, 0.85)
      rock.top = level + random:float(0.03, 0.24)
      if crowning and turfed and face.over == 0 then
        rock.top = face.seen and -random:float(0.01, 0.08) or random:float(0.03, 0.11)
      elseif crowning then
        rock.top, rock.back = face.over + random:float(0.03, 0.08), random:float(0.02, 0.1)
      end
      rock.out = crowning and not face.seen and bulge * random:float(0.85, 1) or rock.out
      slab(work, rock)
    end
  end
  for _ = 1, face.seen and face.depth > 0.2 and random:int(1, 2) or 0 do
    local middle, half = random:spread(0.36), random:float(0.16, 0.3)
    local top = foot + (face.depth + face.slope * middle) * random:float(0.35, 0.75)
    slab(work, { from = middle - half, to = middle + half, foot = foot, top = top, out = bulge, slope = 0, back = 0 })
  end
  if face.turns then
    local top, half = not face.capped and random:spread(0.18) or turfed and -0.03 or 0.05, random:float(0.16, 0.3)
    work.m:group({ at = { -0.5, 0.5, 0 }, rotate = 45 + random:spread(25) }, function()
      work.m:group({ at = { 0, -0.56, 0 } }, function()
        local out = bulge * random:float(0.7, 1.1) + 0.04
        slab(
          work,
          { from = -half, to = half, foot = foot, top = math.max(top, foot / 2), out = out, slope = 0, back = 0 }
        )
      end)
    end)
  end
end

--- A ragged lip that hangs over the rocks. On a far side it is narrow and dark, to stand out from the ground below.
---@param work gmm.level.Work
---@param face gmm.level.Face
local function turf(work, face)
  local random, count = work.m.random, 9
  local wide = face.seen and BULGE * (0.25 + 0.45 * work.kind.rough) or math.max(0.06, work.across)
  local vertices, tops, drips = {}, {}, {}
  for i = 0, count do
    local inner = i > 0 and i < count
    local x = (1 + 1.2 * wide) * ((i + (inner and random:spread(0.3) or 0)) / count - 0.5)
    local z, out =
      face.slope * math.max(math.min(x, 0.5), -0.5) + UNDER / 2, wide * (inner and random:float(0.6, 1.1) or 0.6)
    local drip = math.min(inner and i % 2 == 1 and random:float(0.08, 0.2) or random:float(0.04, 0.08), face.depth + z)
    table.move({
      { x, 0.5 - work.across, z },
      { x, 0.5 + out * 0.7, z },
      { x, 0.5 + out + 0.015, z - math.min(0.035, drip) },
      { x, 0.5 + out + 0.03, z - drip },
    }, 1, 4, 4 * i + 1, vertices)
    local a = 4 * i
    tops[#tops + 1] = i > 0 and { a - 3, a - 2, a + 2, a + 1 } or nil
    tops[#tops + 1] = i > 0 and { a - 2, a - 1, a + 3, a + 2 } or nil
    drips[#drips + 1] = i > 0 and { a - 1, a, a + 4, a + 3 } or nil
  end
  work.m:triangles({ vertices = vertices, faces = tops, material = toned(work.rim, face.seen and 1 or 0.72) })
  work.m:triangles({ vertices = vertices, faces = drips, material = toned(work.rim, 0.86) })
end

--- The wall behind all else. Sprites land on whole pixels, so it overlaps its neighbours; and it has no ends, which
--- would show among them.
---@param work gmm.level.Work
---@param face gmm.level.Face
---@param material gmm.MaterialLike
local function wall(work, face, material)
  local reach, foot, inner = 0.5 + work.across / 3, -face.depth - work.up, 0.5 - work.across
  local left, right = { -reach, reach, -face.slope / 2 - UNDER }, { reach, reach, face.slope / 2 - UNDER }
  work.m:polygon({ points = { { -reach, reach, foot }, left, right, { reach, reach, foot } }, material = material })
  if face.capped then
    local lid = { left, { -reach, inner, left[3] }, { reach, inner, right[3] }, right }
    work.m:polygon({ points = lid, material = material })
  end
end

---@param work gmm.level.Work
---@param face gmm.level.Face
local function coping(work, face)
  local thickness, outline = math.min(math.max(0.1, 2 * work.up), face.depth + 0.03) + face.over, {}
  for i, x in ipairs({ -0.5 - COPING, -0.5, 0.5, 0.5 + COPING }) do
    local z = 0.03 + face.over + face.slope * math.max(math.min(x, 0.5), -0.5)
    outline[i], outline[9 - i] = { x, z }, { x, z - thickness }
  end
  local material = toned(work.rim, 1)
  work.m:extrude({ at = { 0, 0.5, 0 }, axis = "y", outline = outline, length = 2 * COPING, material = material })
end

---@param work gmm.level.Work
---@param face gmm.level.Face
local function side(work, face)
  local clean = work.kind.rough == 0
  wall(work, face, clean and coursed(work.face, work.kind.step) or toned(work.face, 0.55))
  if not clean then
    rocks(work, face)
  end
  if face.capped and clean then
    coping(work, face)
  elseif face.capped and work.kind.rim and face.over == 0 then
    turf(work, face)
  end
end

---@param tile gmm.CliffTile
---@return integer
local function steps_of(tile)
  return tile.part == "stairs" and math.max(math.floor(tile.rise / RISER + 0.5), 2) or 0
end

--- A wedge or a flight that rises toward -y. Risers stand in the middle of each step's length, so that a flight stays
--- close to the plane that is walked on, and begins and ends level with the ground.
---@param work gmm.level.Work
---@param tile gmm.CliffTile
local function incline(work, tile)
  local m, half, lap = work.m, tile.rise / 2, 1.5 * work.across
  local steps = steps_of(tile)
  local path = { { 0.5 + lap, -half - UNDER }, { 0.5, -half } }
  for i = 1, steps do
    local y = 0.5 - (i - 0.5) / steps
    path[#path + 1] = { y, tile.rise * (i - 1) / steps - half }
    path[#path + 1] = { y, tile.rise * i / steps - half }
  end
  table.move({ { -0.5, half }, { -0.5 - lap, half - UNDER } }, 1, 2, #path + 1, path)
  local reach, outline = 0.5 + work.across / 4, { table.unpack(path, 2, #path - 1) }
  table.move({ { -0.5, -half - 1.5 * work.up }, { 0.5, -half - 1.5 * work.up } }, 1, 2, #outline + 1, outline)
  m:extrude({ axis = "x", outline = outline, length = 2 * reach, material = toned(work.face, 0.9) })
  for i = 2, #path do
    local a, b = path[i - 1], path[i]
    if a[1] ~= b[1] then
      local points = { { -reach, a[1], a[2] }, { reach, a[1], a[2] }, { reach, b[1], b[2] }, { -reach, b[1], b[2] } }
      m:polygon({ points = points, material = toned(work.tread, 1) })
    end
  end
end

---@param m gmm.Builder
---@param p gmm.ModelParams
local function build(m, p)
  local kind, tile = p.kind, p.tile
  local work = { m = m, kind = kind, across = p.view.across, up = p.view.up, face = kind.face or ROCK }
  work.rim = kind.rim or toned(work.face, 1.15)
  work.tread = kind.tread or (kind.rough == 0 or tile.part == "stairs") and toned(work.face, 1.2) or EARTH
  if tile.sides == 0 and not tile.toward then -- what an editor's brush puts inside a plateau
    m.mesh:hold_out(true)
    return m:box({ from = { -0.5, -0.5, -0.1 }, to = { 0.5, 0.5, 0 } })
  end
  for i = 1, 4 do
    local before, after = plan.SIDES[(i - 2) % 4 + 1], plan.SIDES[i % 4 + 1]
    m:group({ rotate = 90 * (i + 1) }, function()
      if tile.toward == plan.SIDES[(i + 1) % 4 + 1].name then
        incline(work, tile)
      end
      if tile.sides >> i - 1 & 1 == 1 then
        side(work, {
          depth = tile.depth or tile.rise / 2,
          slope = tile.toward == before.name and tile.rise or tile.toward == after.name and -tile.rise or 0,
          capped = tile.part ~= "body",
          over = tile.part == "stairs" and tile.rise / steps_of(tile) / 2 or 0,
          seen = p.view.faced >> i - 1 & 1 == 1,
          turns = tile.sides >> i % 4 & 1 == 1,
        })
      end
    end)
  end
end

parcel.share("ops.level.rockwork", { build = build })

return build
