--- Aseprite's slices, as its files and its JSON both have them.

---@class gmm.Slice
---@field name string
---@field keys gmm.SliceKey[]

---@class gmm.SliceKey
---@field frame integer from 0
---@field x integer
---@field y integer
---@field width integer
---@field height integer
---@field borders? integer[]
---@field pivot? integer[] from the slice's corner

---@class gmm.import.slices
local slices = {}

--- The borders round a 9-slice's centre.
---@param key gmm.SliceKey
---@param x integer
---@param y integer
---@param width integer
---@param height integer
---@return integer[]
function slices.borders(key, x, y, width, height)
  return { x, y, math.max(key.width - x - width, 0), math.max(key.height - y - height, 0) }
end

--- The key that holds on a frame, unless the slice is absent there.
---@param slice gmm.Slice
---@param frame integer from 0
---@return gmm.SliceKey?
function slices.key_at(slice, frame)
  local found
  for _, key in ipairs(slice.keys) do
    found = key.frame <= frame and key or found
  end
  return found and found.width > 0 and found.height > 0 and found or nil
end

--- Whether it is a 9-slice inside a larger picture, which is of use only as a sprite of its own.
---@param key gmm.SliceKey
---@param width integer of the canvas
---@param height integer
---@return boolean
function slices.is_panel(key, width, height)
  return key.borders ~= nil and (key.x ~= 0 or key.y ~= 0 or key.width ~= width or key.height ~= height)
end

--- Adds the slices to a frame's metadata, with the borders of one that covers it.
---@param meta table<string, any>
---@param all gmm.Slice[]
---@param frame integer from 0
---@param width integer of the canvas
---@param height integer
---@return integer[]? pivot from the first slice that has one
function slices.describe(meta, all, frame, width, height)
  local pivot
  for _, slice in ipairs(all) do
    local key = slices.key_at(slice, frame)
    if key then
      meta.slices = meta.slices or {}
      meta.slices[slice.name] = { x = key.x, y = key.y, width = key.width, height = key.height }
    end
    if key and not slices.is_panel(key, width, height) then
      meta.borders = meta.borders or key.borders
      pivot = pivot or key.pivot and { key.x + key.pivot[1], key.y + key.pivot[2] }
    end
  end
  return pivot
end

return slices
