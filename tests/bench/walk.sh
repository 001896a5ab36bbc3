# shellcheck shell=bash
# The plan checker and a scene's data on large hilly maps with 1,000 walkers and 100 doors.

rm -rf pipelines
mkdir pipelines
cp "$root/tests/support/valley_kit.lua" kit.lua
cat >pipelines/terraces.lua <<'LUA'
local gmm, kit = require("gmm"), require("kit")
local side, stage = gmm.param("side", 512), gmm.param("stage", "place")
local s = kit.plain({ size = { side, side } })
s:ground(nil, { height = function(x, y) return (x // 16 + y // 16) % 2 end })
for along = 4, side - 1, 16 do
  for across = 15, side - 3, 16 do
    s:ramp({ from = { across, along } })
    s:stairs({ from = { along, across } })
  end
end
for y = 1, side - 1, 2 do
  for x = 1, side - 1, 5 do
    if y % 16 ~= 15 and x % 16 ~= 4 and x % 16 ~= 15 then s:place("tree", x, y) end
  end
end
for _ = 1, 1000 do
  local x, y = math.random(0, side // 16 - 2) * 16 + 4, math.random(0, side // 16 - 2) * 16 + 4
  s:walker("villager", { { x, y }, { x + 16, y }, { x + 16, y + 16 }, { x, y + 16 } })
end
for i = 0, 99 do s:door(i * 4, side - 2, "elsewhere") end
assert(stage ~= "check" or #s:check() == 0)
gmm.output("count.txt", tostring(stage == "data" and #s:data().pieces or #s.pieces))
LUA
forget() { rm -rf assets; }

for side in 512 1024; do
  for stage in place check data; do
    measure "$side tiles a side: $stage" 3 forget "$gmm" build pipelines/terraces.lua -D side=$side -D stage=$stage
  done
done
