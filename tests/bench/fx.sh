# gmm's own cost for a frame of a clip; each effect over 30 frames of 640x360, to PNG files; then bloom as its reach
# grows, and a chain over a film. OWN_ONLY=1 stops after the first.
need_packages ffmpeg

ffmpeg -v error -y -f lavfi -i testsrc2=size=640x360:rate=30 -frames:v 120 clip.mp4
ffmpeg -v error -y -i clip.mp4 -frames:v 1 still.png

# shellcheck source=/dev/null
source "$root/tests/bench/support/own.sh"
for count in 10 310; do
  [[ -f grain$count.mp4 ]] && continue
  ffmpeg -v error -y -f lavfi -i testsrc2=size=640x360:rate=30 -frames:v $count -preset veryfast "plain$count.mp4"
  ffmpeg -v error -y -i "plain$count.mp4" -vf gblur=sigma=2,noise=alls=12:allf=t -preset veryfast "grain$count.mp4"
done
mkdir -p pipelines
cat >pipelines/frames.lua <<'END'
local gmm = require("gmm")
gmm.output("made", gmm.fx.apply(gmm.video.open(gmm.param("clip", "")):frames(), "heat"))
END
own_heading
own "grayscale" fx plainCOUNT.mp4 grayscale
own "heat" fx plainCOUNT.mp4 heat
own "heat, on grainy footage" fx grainCOUNT.mp4 heat
own "heat in Lua" build pipelines/frames.lua -D clip=plainCOUNT.mp4
own "fog, rain and crt" fx plainCOUNT.mp4 fog rain crt
own "heat on a still" fx still.png heat --frames COUNT
[[ -z ${OWN_ONLY:-} ]] || return 0

cold() { rm -rf frames film.mp4 cache; }
for effect in rain fog crt pixelate neon heat nightvision glitch grayscale bloom bloom:reach=32 bloom:reach=64; do
  measure "$effect, 30 frames" 1 cold "$gmm" fx still.png "$effect" --frames 30 -o frames --cache cache
done
measure "portal and light, 120 frames of a clip" 1 cold "$gmm" fx clip.mp4 portal light -o frames --cache cache
measure "fog, rain and crt, 120 frames to MP4" 1 cold "$gmm" fx clip.mp4 fog rain crt -o film.mp4 --cache cache
cold
