-- Whether two posed pictures come within some distance of each other, by their own pixels.
local matrix = library("ops.rig.matrix")

local gaps, NONE = {}, {}

-- The pixels that are at least half opaque, and the middles of those at the rim.
function gaps.mask(picture)
  local width, height, alphas = picture.width, picture.height, picture:pixels():gsub("...(.)", "%1")
  local function solid(x, y)
    return x >= 0 and y >= 0 and x < width and y < height and alphas:byte(y * width + x + 1) > 127
  end
  local rim = {}
  for start, after in alphas:gmatch("()[\128-\255]+()") do
    for i = start - 1, after - 2 do
      local x, y = i % width, i // width
      if not (solid(x - 1, y) and solid(x + 1, y) and solid(x, y - 1) and solid(x, y + 1)) then
        rim[#rim + 1] = { x + 0.5, y + 0.5 }
      end
    end
  end
  return { solid = solid, rim = rim, cells = {}, last = {} }
end

-- The rim, sorted into squares of that side.
local function cells_of(mask, side)
  if not mask.cells[side] then
    local cells = {}
    for _, point in ipairs(mask.rim) do
      local key = point[2] // side * 65536 + point[1] // side
      cells[key] = cells[key] or {}
      table.insert(cells[key], point)
    end
    mask.cells[side] = cells
  end
  return mask.cells[side]
end

local function is_near(mask, x, y, reach)
  if mask.solid(math.floor(x), math.floor(y)) then
    return true
  end
  local side = math.ceil(reach)
  local cells = cells_of(mask, side)
  for i = 0, 8 do
    for _, point in ipairs(cells[(y // side + i // 3 - 1) * 65536 + x // side + i % 3 - 1] or NONE) do
      if (point[1] - x) ^ 2 + (point[2] - y) ^ 2 <= reach ^ 2 then
        return true
      end
    end
  end
  return false
end

-- Frames are alike, so the search starts where the last one ended.
local function rim_reaches(a, at, b, other, reach)
  local m = matrix.multiply(matrix.invert(other), at)
  reach = reach / math.sqrt(math.abs(other[1] * other[4] - other[2] * other[3]))
  for i = 0, #a.rim - 1 do
    local index = ((a.last[b] or 0) + i) % #a.rim
    local x, y = matrix.apply(m, table.unpack(a.rim[index + 1]))
    if is_near(b, x, y, reach) then
      a.last[b] = index
      return true
    end
  end
  return false
end

-- Each mask comes with the matrix that poses it.
function gaps.within(a, at, b, other, reach)
  if #b.rim < #a.rim then
    a, at, b, other = b, other, a, at
  end
  return rim_reaches(a, at, b, other, reach) or rim_reaches(b, other, a, at, reach)
end

return gaps
