# A shader to PNG frames on disk: gmm's own cost, and the time beside Chromium's; then how many published shaders draw
# as they do in Chromium. OWN_ONLY=1 stops after the first.
# shellcheck source=/dev/null
source "$root/tests/bench/support/published.sh"
echo 'void mainImage(out vec4 o, vec2 p) { o = vec4(.5 + .5 * cos(iTime + (p / iResolution.xy).xyx + vec3(0, 2, 4)), 1); }' \
  >gradient.glsl
for shader in watercaustic fractalland blobs cellular rgbplasma; do
  cp "$(find kodi -name "$shader.frag.glsl" | sort | head -n 1)" "$shader.glsl"
done
sed -i 's/texture\(2D\)\?( *iChannel[0-3] *,/silence(/g; 1i #define silence(at) vec4(0)' fractalland.glsl

# shellcheck source=/dev/null
source "$root/tests/bench/support/own.sh"
mkdir -p pipelines
cat >pipelines/frames.lua <<'END'
local gmm = require("gmm")
local options = { frames = gmm.param("frames", 1), cache = gmm.param("cache", true) }
gmm.output("made", gmm.glsl.frames("watercaustic.glsl", options))
END
own_heading
for shader in gradient watercaustic blobs cellular rgbplasma; do
  own "$shader" shade "$shader.glsl" --frames COUNT
done
for alpha in straight glow; do
  own "watercaustic, $alpha" shade watercaustic.glsl --frames COUNT --alpha "$alpha"
done
own "watercaustic in Lua, cache = false" build pipelines/frames.lua -D frames=COUNT -D cache=false
own "watercaustic in Lua" build pipelines/frames.lua -D frames=COUNT
[[ -z ${OWN_ONLY:-} ]] || return 0

cold() { rm -rf frames cache; }
for job in gradient:30 gradient:300 watercaustic:30 watercaustic:300 fractalland:30; do
  shader=${job%:*}.glsl count=${job#*:}
  runs=$([[ $job == gradient:* || $job == watercaustic:30 ]] && echo 3 || echo 1)
  measure "$shader, $count frames" "$runs" cold env MESA_SHADER_CACHE_DISABLE=true \
    "$gmm" shade "$shader" --frames "$count" -o frames --cache cache
  ours=$wall
  measure "  in Chromium" "$runs" cold node "$root/tests/bench/shade/frames.mjs" "$shader" "$count" frames
  ratio "  Chromium / gmm" "$wall" "$ours"
done
measure "gradient.glsl, 1000 frames" 1 cold "$gmm" shade gradient.glsl --frames 1000 -o frames --cache cache
for count in 300 1000; do
  measure "gradient.glsl, $count frames to MP4" 1 cold "$gmm" shade gradient.glsl --frames $count -o frames/a.mp4 --cache cache
done
cold

node "$root/tests/bench/shade/corpus.mjs" "$gmm" package/gl-transitions.json "${published[@]}"
