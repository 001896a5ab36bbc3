# shellcheck shell=bash
# Large hilly maps in C: building the scene, a frame beside one of the farm, and the whole map in tiles.

rm -rf models pipelines
mkdir pipelines
cp -r "$root/models" "$root/tests/bench/worlds/wide.lua" .
cold() { rm -rf .gmm assets; }

# The camera walks, and each frame has its own hour and its own G-buffer, as in a game.
cat "$root/pipelines/homestead.lua" - >pipelines/worlds.lua <<'LUA'
local side, frames, night = gmm.param("side", 0), gmm.param("frames", 0), gmm.param("night", 0)
local function scene()
  return side == 0 and scenes().farm or require("wide")(side, side > 512 and 4096 or 1000, 1000)
end
gmm.output("frames.json", function()
  local s, hashes = scene(), {}
  local middle = s:data().size[1] / 2
  for i = 1, frames do
    local at = { middle - 10 + i / 10, middle }
    hashes[i] = gmm.light.render(s, { time = 0.3 + night / 2 + i / 1100, seconds = i / 10, look_at = at }):hash()
  end
  return hashes
end)
gmm.output("checked.json", function() return { #scene():check() } end)
gmm.output("tiles", function() return side > 0 and gmm.light.tiles(scene()) or {} end)
LUA
job() { measure "$1" 3 cold "$gmm" build pipelines/worlds.lua --no-cache --only "${@:2}"; }

for side in 512 1024; do
  job "a map of $side, built with its models" frames.json -D "side=$side"
  job "  and through the plan checker" checked.json -D "side=$side"
done
for night in 0 1; do
  for side in 0 512; do
    job "" frames.json -D "side=$side" -D "night=$night" -D frames=1 >/dev/null
    one_wall=$wall one_cpu=$cpu
    job "" frames.json -D "side=$side" -D "night=$night" -D frames=201 >/dev/null
    label="a frame of the $( ((side)) && echo "map of 512" || echo farm) by $( ((night)) && echo night || echo day)"
    awk "BEGIN { printf \"%-52s %9.1f ms wall %7.1f ms CPU\n\", \"$label\", ($wall - $one_wall) * 5, ($cpu - $one_cpu) * 5 }"
  done
done
measure "the map of 512 in tiles, 16,384 pixels wide" 1 cold "$gmm" build pipelines/worlds.lua --only 'tiles/**' -D side=512
