--- Numbers of bytes, as people write them.

local check = require("engine.check")

---@class gmm.sizes
local sizes = {}

local UNITS = { [""] = 1, b = 1, kb = 1e3, mb = 1e6, gb = 1e9, kib = 1 << 10, mib = 1 << 20, gib = 1 << 30 }
local LARGEST = 1e15

--- The bytes that a number, or a text such as "8 MB" or "1.5MiB", stands for.
---@param size any
---@param name string
---@return integer
function sizes.parse(size, name)
  local number, unit = size, ""
  if type(size) == "string" then
    number, unit = size:lower():match("^%s*([%d.]+)%s*(%a*)%s*$")
  end
  local count = UNITS[unit] and tonumber(number) and tonumber(number) * 1.0 * UNITS[unit]
  if not (count and count >= 0 and count <= LARGEST) then
    local given = type(size) == "string" and '"' .. size .. '"'
      or math.type(size) and tostring(size)
      or check.kind(size)
    check.fail('%s takes a size such as "8 MB", in B, kB, MB, GB, KiB, MiB or GiB, not %s', name, given)
  end
  return math.floor(count + 0.5)
end

--- To three figures, in powers of 1000.
---@param count integer
---@return string
function sizes.format(count)
  local value, unit = count + 0.0, "B"
  for _, larger in ipairs({ "kB", "MB", "GB" }) do
    if value >= 999.5 then
      value, unit = value / 1000, larger
    end
  end
  local decimals = (unit == "B" or value >= 99.95) and 0 or value >= 9.995 and 1 or 2
  return ("%." .. decimals .. "f %s"):format(value, unit)
end

return sizes
