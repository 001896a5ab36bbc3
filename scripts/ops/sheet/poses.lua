--- Groups a picture's islands into poses, and those into the lines that they were drawn in.

local check = require("engine.check")
local islands = require("ops.sheet.islands")
local stats = require("ops.sheet.stats")

--- Its extent and centre are its body's.
---@class gmm.DrawnPose: gmm.Island
---@field pieces gmm.Island[] the body, and then what is loose

---@alias gmm.Doubt fun(message: string)

local poses = {}

local MOST = 256
local SURE, ALIKE = 0.55, 0.5 -- a body's area over a typical one's, and the colours that they share
local TWIN = 0.85 -- the colours that two poses of one figure share
local SPECK = 0.002

---@param it gmm.Extent
---@return integer
local function width(it)
  return it.right - it.left
end

---@param it gmm.Extent
---@return integer
local function height(it)
  return it.bottom - it.top
end

---@param it gmm.Island
---@return number
local function across(it)
  return it.x
end

---@param a gmm.Extent
---@param b gmm.Extent
---@return integer x negative where they overlap
---@return integer y
local function gaps(a, b)
  return math.max(a.left, b.left) - math.min(a.right, b.right), math.max(a.top, b.top) - math.min(a.bottom, b.bottom)
end

---@param a gmm.Island
---@param b gmm.Island
---@return boolean
local function stacked(a, b)
  local x, y = gaps(a, b)
  return -x > 0.3 * math.min(width(a), width(b)) and -y < 0.3 * math.min(height(a), height(b))
end

--- A line may rise and fall, as a jump does, but no pose in it stands over another.
---@param bodies gmm.DrawnPose[]
---@param lines? gmm.DrawnPose[][] to add to
---@return gmm.DrawnPose[][]
local function lines_of(bodies, lines)
  lines, bodies = lines or {}, stats.sorted(bodies, function(body)
    return body.y
  end)
  local parted, best, last = 0, 0, nil
  for i = 1, #bodies - 1 do
    parted = parted
      + stats.sum(bodies, function(other, j)
        return stacked(bodies[i], other) and (j > i and 1 or -1) or 0
      end)
    local score = parted * (bodies[i + 1].y - bodies[i].y)
    if score > best then
      best, last = score, i
    end
  end
  if not last then
    table.insert(lines, stats.sorted(bodies, across))
    return lines
  end
  lines_of(table.move(bodies, 1, last, 1, {}), lines)
  return lines_of(table.move(bodies, last + 1, #bodies, 1, {}), lines)
end

--- How far apart poses are drawn.
---@param bodies gmm.DrawnPose[]
---@param typical gmm.Island
---@return number x
---@return number y
local function pitch_of(bodies, typical)
  local xs, ys, lines = {}, {}, lines_of(bodies)
  for row, line in ipairs(lines) do
    ys[#ys + 1] = row > 1 and line[1].y - lines[row - 1][1].y or nil
    for i = 2, #line do
      xs[#xs + 1] = line[i].x - line[i - 1].x
    end
  end
  -- A wide step may have passed over a small pose.
  local x, y = math.min(math.huge, table.unpack(xs)), math.min(math.huge, table.unpack(ys))
  local size = math.max(width(typical), height(typical))
  return xs[1] and math.min(math.max(x, 0.8 * stats.median(xs)), 2 * size) or 1.2 * size,
    math.max(ys[1] and math.min(y, 2 * size) or 1.3 * size, height(typical))
end

--- Low, and black, white or grey.
---@param island gmm.Island
---@param typical gmm.Island
---@return boolean
local function may_be_writing(island, typical)
  local grey = island.colors[1] + island.colors[14] + island.colors[27]
  return grey > 0.7 * island.area and height(island) < 0.25 * height(typical)
end

---@param island gmm.Island
---@return gmm.DrawnPose
local function pose_of(island)
  return setmetatable({ pieces = { island } }, { __index = island }) --[[@as gmm.DrawnPose]]
end

--- How far the nearest body is, in steps of x and y.
---@param island gmm.Island
---@param bodies gmm.DrawnPose[]
---@param x number
---@param y number
---@return number
local function room(island, bodies, x, y)
  return (
    select(
      2,
      stats.least(bodies, function(body)
        return math.max(math.abs(body.x - island.x) / x, math.abs(body.y - island.y) / y)
      end)
    )
  )
end

--- Islands that a chain of small gaps connects, each group with its largest first.
---@param list gmm.Island[]
---@param gap number
---@return gmm.Island[][]
local function clusters_of(list, gap)
  local clusters, taken = {}, {}
  for _, first in ipairs(list) do
    local cluster = { not taken[first] and first or nil }
    clusters[#clusters + 1], taken[first] = cluster[1] and cluster, true
    for _, member in ipairs(cluster) do
      for _, other in ipairs(list) do
        if not taken[other] and math.max(gaps(member, other)) < gap then
          cluster[#cluster + 1], taken[other] = other, true
        end
      end
    end
  end
  return clusters
end

--- Splashes and sparks have no bodies, but come in clouds of one size. Returns the largest island of each.
---@param found gmm.Islands
---@return table<gmm.Island, true>?
local function cloud_cores(found)
  local typical, list, cores, sides = found.typical, {}, {}, {}
  for i = 1, math.min(#found.list, MOST) do
    list[i] = found.list[i].area >= 0.01 * typical.area and found.list[i] or nil
  end
  local clouds = clusters_of(list, 0.4 * math.max(width(typical), height(typical)))
  for _, cloud in ipairs(clouds) do
    local box, largest = islands.box(cloud), stats.sorted(cloud, function(island)
      return -island.area
    end)
    if largest[2] and largest[2].area > 0.7 * cloud[1].area and largest[2].area > 0.7 * typical.area and #cloud < 8 then
      return nil
    end
    cores[cloud[1]] = true
    table.move({ box.width, box.height }, 1, 2, #sides + 1, sides)
  end
  local scattered = stats.sum(clouds, function(cloud)
    return cloud[1].area / stats.sum(cloud, function(island)
      return island.area
    end)
  end) < 0.75 * #clouds
  local even = math.max(table.unpack(sides)) < 2 * math.min(table.unpack(sides))
  return #clouds > 1 and #list > 4 * #clouds and scattered and even and cores or nil
end

--- The share of an island that every body has too, by colour. A beam can outweigh the figure that casts it, but is
--- not in every pose.
---@param island gmm.Island
---@param bodies gmm.DrawnPose[]
---@return number
local function share_in_all(island, bodies)
  return stats.sum(island.colors, function(area, i)
    for _, body in ipairs(bodies) do
      area = math.min(area, body.colors[i])
    end
    return area / island.area
  end)
end

---@param island gmm.Island
---@param typical gmm.Island
---@return boolean
local function has_full_height(island, typical)
  return height(island) > 0.75 * height(typical) and island.area > 0.1 * typical.area
end

--- The islands that have at least that share of the typical one's area.
---@param found gmm.Islands
---@param share number
---@return gmm.Island[]
local function larger_than(found, share)
  local list = {}
  for i = 1, math.min(#found.list, MOST) do
    local island = found.list[i]
    list[#list + 1] = island.area >= share * found.typical.area and not may_be_writing(island, found.typical) and island
      or nil
  end
  return list
end

--- Whether they stand in straight, evenly spaced columns, in two lines or more.
---@param list gmm.Island[]
---@return boolean
local function fills_grid(list)
  local lines = lines_of(list --[[@as gmm.DrawnPose[] ]])
  local first, last = lines[1], lines[#lines]
  if #lines < 2 or #first < 3 then
    return false
  end
  local x, y = (first[#first].x - first[1].x) / (#first - 1), (last[1].y - first[1].y) / (#lines - 1)
  for row, line in ipairs(lines) do
    for column, island in ipairs(line) do
      local off = math.abs((island.x - first[1].x) / x - column + 1)
      local above = row > 1 and lines[row - 1][column]
      local close = above and island.top - above.bottom < 0.1 * math.min(height(island), height(above))
      if #line ~= #first or close or off > 0.12 or math.abs((island.y - first[1].y) / y - row + 1) > 0.3 then
        return false
      end
    end
  end
  return true
end

--- Whether most look like no other, as props or icons do. Poses come in twins.
---@param list gmm.Island[]
---@return boolean
local function are_assorted(list)
  local twins = stats.sum(list, function(island)
    local _, unlike = stats.least(list, function(other)
      return other == island and 1 or 1 - islands.likeness(island, other)
    end)
    return unlike < 1 - TWIN and 1 or 0
  end)
  return #list > 2 and twins * 2 < #list or #list == 2 and twins == 0 and list[2].area > 0.4 * list[1].area
end

--- Islands that are frames whatever they look like.
---@param found gmm.Islands
---@return table<gmm.Island, true>
local function exhibits(found)
  local small, large, set = larger_than(found, 0.03), larger_than(found, 0.12), {}
  for _, island in ipairs(small[1] and fills_grid(small) and small or are_assorted(large) and large or {}) do
    set[island] = true
  end
  return set
end

--- Islands that resemble the typical one are bodies. Any other is one only if it has a place of its own among them.
---@param found gmm.Islands
---@param doubt gmm.Doubt
---@return gmm.DrawnPose[] bodies
---@return gmm.Island[] loose
local function find_bodies(found, doubt)
  local typical, bodies, others, loose = found.typical, {}, {}, {}
  local function add(island)
    if #bodies == MOST then
      check.fail("the picture has over %d poses", MOST)
    end
    table.insert(bodies, pose_of(island))
  end
  local cores, shown = cloud_cores(found), exhibits(found)
  for _, island in ipairs(found.list) do
    local like = shown[island]
      or island.area >= SURE * typical.area and islands.likeness(island, typical) >= ALIKE
      or bodies[1] and has_full_height(island, typical) and share_in_all(island, bodies) > 0.75
    if cores and cores[island] or not cores and like and room(island, bodies, width(island), height(typical)) > 0.4 then
      add(island)
    else
      table.insert(others, island)
    end
  end
  local x, y = pitch_of(bodies, typical)
  for _, island in ipairs(others) do
    local share, like = island.area / typical.area, islands.likeness(island, typical) >= ALIKE
    local _, clearance = stats.least(bodies, function(body)
      return stacked(body, island) and select(2, gaps(body, island)) or math.huge
    end)
    local detached = not like and clearance < 0.1 * height(typical) -- as a head that floats over its shoulders
    if cores or detached or room(island, bodies, x, y) < ((like or share >= SURE) and 0.7 or 0.85) then
      table.insert(loose, island)
    elseif
      may_be_writing(island, typical) or share < 0.25 and (share < 0.01 or room(island, bodies, math.huge, y) > 0.4)
    then
      if share >= SPECK then
        doubt("left out marks that belong to no pose")
      end
    else
      add(island)
      if not like and share < SURE then
        doubt("a small shape that stands apart became a frame, but may belong to a pose")
      end
    end
  end
  return bodies, loose
end

--- Makes the two nearest neighbours one pose, until there are so many.
---@param lines gmm.DrawnPose[][]
---@param count integer
local function join_down_to(lines, count)
  while true do
    local neighbours = {}
    for _, line in ipairs(lines) do
      for i = 2, #line do
        table.insert(neighbours, { line = line, i = i })
      end
    end
    if #neighbours + #lines <= count or not neighbours[1] then
      return
    end
    local pair = stats.least(neighbours, function(it)
      return (gaps(it.line[it.i - 1], it.line[it.i]))
    end)
    local lesser = table.remove(pair.line, pair.line[pair.i].area > pair.line[pair.i - 1].area and pair.i - 1 or pair.i)
    local pieces = pair.line[pair.i - 1].pieces
    table.move(lesser.pieces, 1, #lesser.pieces, #pieces + 1, pieces)
  end
end

--- The pose whose cell holds a loose piece. Poses that throw are drawn to one side of their cells, so a border need
--- not be halfway between two bodies. Where the cells are not even, the picture's margins show which side it is.
---@param piece gmm.Island
---@param line gmm.DrawnPose[]
---@param picture_width integer
---@return gmm.DrawnPose
---@return boolean sure
local function owner_in(piece, line, picture_width)
  local lean = (picture_width - line[#line].right - line[1].left) / 2
  local pitch, even = picture_width / #line, true
  for i, pose in ipairs(line) do
    even = even and pose.left >= (i - 1) * pitch and pose.right <= i * pitch
  end
  for i = 1, #line - 1 do
    local from, to = line[i].right, line[i + 1].left
    local half = math.abs(to - from) / 2
    -- A margin that could hold a pose is an empty cell.
    local border = even and i * pitch or (from + to) / 2 + (math.abs(lean) < half and lean or 0)
    if piece.x < math.max(from, to) then
      return line[piece.x < border and i or i + 1], math.abs(piece.x - border) > 0.15 * half
    end
  end
  return line[#line], true
end

--- One of the marks beside a pose, if they are a caption: grey, or three of any colour on one baseline.
---@param marks gmm.Island[]
---@param typical gmm.Island
---@return gmm.Island?
local function letter_among(marks, typical)
  for i = 1, math.min(#marks, MOST) do
    local mark = marks[i]
    local letters = stats.sum(marks, function(other)
      local level = math.abs(other.bottom - mark.bottom) <= 0.1 * height(mark) and height(mark) > 4
      return level and gaps(mark, other) < 2 * height(mark) and 1 or 0
    end)
    if may_be_writing(mark, typical) or letters >= 3 then
      return mark
    end
  end
end

--- A line has captions if most of its poses do, or most of all poses.
---@param marks table<gmm.DrawnPose, gmm.Island[]> what is low, and over or under the pose's line
---@param lines gmm.DrawnPose[][]
---@param typical gmm.Island
---@return table<gmm.DrawnPose[], gmm.Island?> letters one from each such line
local function captions_of(marks, lines, typical)
  local letters, counts, surplus = {}, {}, 0
  for i, line in ipairs(lines) do
    counts[i] = stats.sum(line, function(pose)
      local letter = letter_among(marks[pose] or {}, typical)
      letters[line] = letter or letters[line]
      return letter and 1 or 0
    end)
    surplus = surplus + counts[i] - #line / 2
  end
  for i, line in ipairs(lines) do
    if counts[i] <= math.max(#line / 2, 1) and (#lines == 1 or surplus <= 0) then
      letters[line] = nil
    end
  end
  return letters
end

---@param loose gmm.Island[]
---@param lines gmm.DrawnPose[][]
---@param found gmm.Islands
---@param doubt gmm.Doubt
local function attach(loose, lines, found, doubt)
  local typical, bands, claims, marks = found.typical, {}, {}, {}
  for i, line in ipairs(lines) do
    local box = islands.box(line)
    bands[i] = { line = line, left = 0, right = 0, top = box.y, bottom = box.y + box.height }
  end
  for i, piece in ipairs(loose) do
    local band, beyond = stats.least(bands, function(it)
      return (select(2, gaps(it, piece)))
    end)
    local pose, sure = owner_in(piece, band.line, found.picture.width)
    local mark = beyond >= 0 and height(piece) < 0.25 * height(typical)
    claims[i] = { pose = pose, line = band.line, sure = sure, mark = mark }
    if mark then
      marks[pose] = marks[pose] or {}
      table.insert(marks[pose], piece)
    end
  end
  local letters, assorted = captions_of(marks, lines, typical), are_assorted(larger_than(found, 0.12))
  for i, piece in ipairs(loose) do
    local claim = claims[i]
    local pose, gap = claim.pose, math.max(gaps(piece, claim.pose))
    local letter = claim.mark and letters[claim.line]
    if letter and (may_be_writing(piece, typical) or select(2, gaps(piece, letter)) < height(letter)) then
      doubt("left out what looks like captions")
    elseif piece.area >= SPECK * typical.area or gap < 0.15 * height(typical) then
      table.insert(pose.pieces, piece)
      if has_full_height(piece, typical) and not stacked(piece, pose) then
        doubt("a shape as tall as a pose was taken for a loose part of one")
      elseif not claim.sure and piece.area > 0.02 * typical.area then
        doubt("a loose shape lies midway between two poses, and may have gone to the wrong one")
      elseif assorted and gap > 0 and piece.area > 0.03 * typical.area and not stacked(piece, pose) then
        doubt("a small shape was taken for part of its neighbour; if it is an object of its own, give frames")
      end
    end
  end
end

--- A picture's poses, by what they look like and how they are spaced.
---@param found gmm.Islands
---@param count? integer of poses in all, or in each line
---@param doubt gmm.Doubt
---@return gmm.DrawnPose[][] lines
function poses.find(found, count, doubt)
  local bodies, loose = find_bodies(found, doubt)
  -- The count may call for poses that were too small or too near to be taken for any.
  while count and #bodies < count and loose[1] and loose[1].area >= 0.01 * found.typical.area do
    table.insert(bodies, pose_of(table.remove(loose, 1)))
  end
  local lines = lines_of(bodies)
  if count then
    join_down_to(lines, #bodies >= count * #lines and count * #lines or count)
  end
  attach(loose, lines, found, doubt)
  return lines
end

--- The poses in the cells of an even grid. Each island goes, whole, to the cell that holds its centre.
---@param found gmm.Islands
---@param grid integer[] columns and rows
---@return gmm.DrawnPose[][] lines
function poses.in_grid(found, grid)
  local cells, lines = {}, {}
  for _, island in ipairs(found.list) do
    local cell = island.y * grid[2] // found.picture.height * grid[1] + island.x * grid[1] // found.picture.width
    if cells[cell] then
      table.insert(cells[cell].pieces, island)
    elseif island.area >= SPECK * found.typical.area then
      cells[cell] = pose_of(island)
    end
  end
  for row = 0, grid[2] - 1 do
    local line = {}
    for column = 0, grid[1] - 1 do
      line[#line + 1] = cells[row * grid[1] + column]
    end
    lines[#lines + 1] = line[1] and line or nil
  end
  return lines
end

return poses
