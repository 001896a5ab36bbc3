# shellcheck shell=bash
# One interior frame, and the whole homestead.

rm -rf models pipelines
mkdir pipelines
cp -r "$root/models" .
cp "$root/pipelines/homestead.lua" pipelines/
cold() { rm -rf .gmm assets; }

# Frames are lit one after another. Each has its own time and its own G-buffer, as it would in a game.
for count in 1 101; do
  cat pipelines/homestead.lua - >"pipelines/frames_$count.lua" <<LUA
gmm.output("frames.json", function()
  local hashes = {}
  for i = 1, $count do
    local options = { time = 0.26 + i * 0.0047, seconds = i / 10, width = 640, height = 360 }
    hashes[i] = gmm.light.render(scenes().ground_floor, options):hash()
  end
  return hashes
end)
LUA
done
measure "the ground floor, baked, with 1 frame" 3 cold "$gmm" build pipelines/frames_1.lua --only frames.json --no-cache
one_wall=$wall one_cpu=$cpu
measure "the same with 101 frames" 3 cold "$gmm" build pipelines/frames_101.lua --only frames.json --no-cache
awk "BEGIN { printf \"%-52s %9.1f ms wall %7.1f ms CPU\n\", \"a 640x360 interior frame\", \
  ($wall - $one_wall) * 10, ($cpu - $one_cpu) * 10 }"

measure "both atlases, cold" 3 cold "$gmm" build pipelines/homestead.lua --only 'atlas/*'
measure "the whole homestead, cold" 3 cold "$gmm" build pipelines/homestead.lua
sleep 2 # until then, gmm compares the content of files that it has just written
"$gmm" build pipelines/homestead.lua >/dev/null 2>&1
measure "the whole homestead, nothing changed" 9 true "$gmm" build pipelines/homestead.lua
