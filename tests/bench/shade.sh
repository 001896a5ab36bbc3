# A shader to PNG frames on disk, beside Chromium; then how many published shaders draw as they do in Chromium.
# shellcheck source=/dev/null
source "$root/tests/bench/support/published.sh"
echo 'void mainImage(out vec4 o, vec2 p) { o = vec4(.5 + .5 * cos(iTime + (p / iResolution.xy).xyx + vec3(0, 2, 4)), 1); }' \
  >gradient.glsl
for shader in watercaustic fractalland; do
  cp "$(find kodi -name "$shader.frag.glsl" | sort | head -n 1)" "$shader.glsl"
done
sed -i 's/texture\(2D\)\?( *iChannel[0-3] *,/silence(/g; 1i #define silence(at) vec4(0)' fractalland.glsl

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
