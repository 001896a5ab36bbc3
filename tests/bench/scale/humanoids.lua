-- Run by lua5.4: writes a character, and for each size a folder of walks by other skeletons.
local humanoids = require("support.humanoids")

local function write(file, build)
  assert(io.open("others/" .. file, "wb")):write(humanoids.glb(build)):close()
end

math.randomseed(2027)
write("hero.glb", { names = "plain", mesh = true })
for size, count in pairs({ small = 1, usual = 4, large = 40 }) do
  for i = 0, count do
    local file = i == 0 and "edited/clips/walk1" or "clips/walk" .. i
    local names = ({ "mixamo", "unreal", "biped" })[i % 3 + 1]
    write(("%s/%s.glb"):format(size, file), { names = names, walk = "Take 001", thigh = 0.4 + math.random() / 5 })
  end
end
