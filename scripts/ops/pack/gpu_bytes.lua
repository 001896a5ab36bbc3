--- What a page takes in GPU memory.

local BLOCK_BYTES = 16
local BLOCK_SIDES = { bc3 = 4, basis = 4 }

---@param format string an image format
---@param width integer
---@param height integer
---@param mipmaps? integer|boolean if it is not 0, the page has every level down to one pixel
---@param astc_block? integer 4 by default
---@return integer
return function(format, width, height, mipmaps, astc_block)
  local side, total = format == "astc" and (astc_block or 4) or BLOCK_SIDES[format], 0
  while true do
    total = total + (side and -(-width // side) * -(-height // side) * BLOCK_BYTES or width * height * 4)
    if not mipmaps or mipmaps == 0 or width * height == 1 then
      return total
    end
    width, height = math.max(width // 2, 1), math.max(height // 2, 1)
  end
end
