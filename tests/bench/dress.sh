# A dress beside baking its layers by hand, and how close its outfits come to whole bakes.
rm -rf project
mkdir -p project/pipelines
cp "$root/tests/support/dressing.lua" project/
cat >project/pipelines/layers.lua <<'LUA'
local gmm = require("gmm")
local dressing = require("dressing")

local model, look, way = dressing.soldier(16), { tile = 96, turns = 8, shadow = true }, gmm.param("way", "gear")
local parts, layers = dressing.unworn(dressing.SLOTS, {}), {}
if way == "by_hand" then
  layers.body = gmm.iso.bake(model, dressing.with(look, { without = parts }))
  for _, part in ipairs(parts) do
    local others = { table.unpack(parts) }
    for i = #others, 1, -1 do
      if others[i] == part then
        table.remove(others, i)
      end
    end
    layers[part] = gmm.iso.bake(model, dressing.with(look, { only = part, without = others }))
  end
else
  layers = gmm.iso.dress(model, dressing.with(look, { slots = dressing.SLOTS, shade = way }))
end
gmm.output("soldier", gmm.pack(layers))
LUA
cat >project/pipelines/close.lua <<'LUA'
local gmm = require("gmm")
local dressing = require("dressing")

local look = { tile = 64, turns = 8, shadow = true, stamp = false }
local function report(label, it)
  local line = "%-20s other surface %5.2f%%, other colour %5.2f%% (worst frame %4.1f%%), shadow %5.2f%%, blotches %d"
  local surface, color, shadow = it.surface / it.pixels, it.color / it.pixels, it.shadow_wrong / it.shadow
  print(line:format(label, 100 * surface, 100 * color, 100 * it.worst, 100 * shadow, it.blotched))
end
for _, shade in ipairs({ "none", "body", "gear" }) do
  report("soldier, " .. shade, dressing.measure(dressing.soldier(), dressing.SLOTS, look, shade))
end
for _, shade in ipairs({ "gear", "facings" }) do
  report("tank, " .. shade, dressing.measure_tank(look, shade, { 0, 1, 2, 3, 4, 5, 6, 7 }))
end
gmm.output("done.json", {})
LUA

cold() { rm -rf project/.gmm project/assets; }
for way in by_hand none body gear; do
  measure "7 options in 128 frames, $way" 5 cold "$gmm" build project/pipelines/layers.lua -D way=$way
done
"$gmm" build project/pipelines/close.lua
