-- Holds other drivers' pictures, and changed ones, against the signatures of llvmpipe's.
local compare = library("ops.pins.compare")
local gmm = require("gmm")
local signature = library("ops.pins.signature")

local files = gmm.glob("llvmpipe/*.png")

local function from(folder)
  return function(_, name)
    return gmm.exists(folder .. name) and gmm.image.load(folder .. name) or nil
  end
end

local function hashes_with_sin(name)
  return gmm.read("drawn/" .. name:gsub("%.png$", "")):find("fract%s*%([^;]*[sc][io][ns]%s*%(") ~= nil
end

local function tinted(color)
  return function(image)
    return image:tint(color)
  end
end

-- stylua: ignore
local CASES = {
  { "128-bit llvmpipe", from("narrow/"), driver = true },
  { "softpipe", from("softpipe/"), driver = true },
  { "SwiftShader", from("drawn/"), driver = true },
  { "half a second later", from("later/") },
  { "one frame later", from("next/") },
  { "a tenth less red", tinted("#e6ffff") },
  { "5% darker", tinted("#f2f2f2") },
  { "mirrored", function(image) return image:flip("x") end },
  { "upside down", function(image) return image:flip("y") end },
  { "moved 2 pixels", function(image) return image:blit(image, 2, 0) end },
  { "half the resolution", function(image)
    return image:resize({ scale = 0.5 }):resize({ scale = 2, filter = "smooth" })
  end },
}

for _, case in ipairs(CASES) do
  local counts = {}
  for _, file in ipairs(files) do
    local name, image = file:match("[^/]*$"), gmm.image.load(file)
    local other = case[2](image, name)
    -- A change to a shader that is black, still or symmetric may leave its picture as it was.
    if other and (case.driver or image:compare(other).mean >= 1) then
      local share = compare.distance(signature.picture(image), signature.picture(other))
      local kind = case.driver and hashes_with_sin(name) and ", hashing with sin" or ""
      local count = counts[kind] or { all = 0, failed = 0, furthest = 0 }
      counts[kind], count.all, count.failed = count, count.all + 1, count.failed + (share > 1 and 1 or 0)
      count.furthest = math.max(count.furthest, share)
    end
  end
  for kind, count in pairs(counts) do
    local furthest = case.driver and ("; the furthest is %.2f of the tolerance"):format(count.furthest) or ""
    print(("%-36s %3d of %3d fail%s"):format(case[1] .. kind, count.failed, count.all, furthest))
  end
end
gmm.output("judged.txt", "")
