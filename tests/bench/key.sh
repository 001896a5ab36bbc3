# Keying clips of 1080p and one of 768x768, against ffmpeg's faster keyer. Both use one thread for the cost a frame.
mkdir -p pipelines
clip() {
  [[ -f $1 ]] || ffmpeg -v error -f lavfi -i color=0x30e828:s=1920x1080:r=30 -i figure.png -frames:v "$2" \
    -filter_complex 'overlay=x=660+200*sin(t):y=60' -pix_fmt yuv420p -preset ultrafast "$1"
}
[[ -f figure.png ]] || convert -seed 1 -size 600x960 plasma:orange-brown -blur 0x2 \
  \( -size 600x960 xc:black -fill white -draw 'ellipse 300,480 280,460 0,360' \) \
  -alpha off -compose CopyOpacity -composite -depth 8 figure.png
clip short.mp4 60
[[ -f minute.mp4 ]] || { clip turn.mp4 188 && ffmpeg -v error -stream_loop 9 -i turn.mp4 -frames:v 1800 -c copy minute.mp4; }
keyer=format=rgba,colorkey=0x30e828:0.3:0.1,despill=green

cat >pipelines/frames.lua <<'LUA'
local gmm = require("gmm")
local frames = gmm.video.open("short.mp4"):frames()
frames = gmm.param("key", true) and gmm.key(frames) or frames
for _, name in ipairs(frames.names) do
  assert(frames:get(name).width == 1920)
end
LUA
difference() { awk "BEGIN { print $1 - $2 }"; }
fresh() { rm -rf keyed && mkdir keyed; }

measure "gmm, 60 frames decoded" 3 true "$gmm" build pipelines/frames.lua --no-cache -j 1 -D key=false
plain=$cpu
measure "gmm, decoded and keyed" 3 true "$gmm" build pipelines/frames.lua --no-cache -j 1
ours=$(difference "$cpu" "$plain")
measure "ffmpeg, decoded" 3 true ffmpeg -i short.mp4 -filter_threads 1 -vf format=rgba -f null -
plain=$cpu
measure "ffmpeg, decoded and keyed" 3 true ffmpeg -i short.mp4 -filter_threads 1 -vf "$keyer" -f null -
ratio "CPU time to key, ffmpeg over gmm" "$(difference "$cpu" "$plain")" "$ours"

clip long.mp4 300
lion=$root/../shared/data/greenscreen/lion_green.mp4
[[ ! -f $lion ]] || cp --no-preserve=mode "$lion" lion.mp4
[[ -f square.mp4 ]] || ffmpeg -v error -f lavfi -i color=0x30e828:s=768x768:r=30 -i figure.png -frames:v 120 \
  -filter_complex '[1]scale=-1:680[small];[0][small]overlay=x=170+100*sin(t):y=44' -pix_fmt yuv420p square.mp4
for name in square short long lion; do
  [[ -f $name.mp4 ]] || { echo "skipped: there is no $lion" && continue; }
  [[ $name != lion ]] || keyer=${keyer/30e828/36ff1f}
  measure "gmm, $name clip to keyed PNGs" 3 fresh "$gmm" key $name.mp4 -o keyed --cache keyed/.cache
  ours=$wall our_cpu=$cpu
  measure "ffmpeg, $name clip to keyed PNGs" 1 fresh ffmpeg -i $name.mp4 -vf "$keyer" keyed/%04d.png
  ratio "wall time, ffmpeg over gmm" "$wall" "$ours"
  ratio "CPU time, ffmpeg over gmm" "$cpu" "$our_cpu"
  [[ $name == lion ]] || continue
  # Its pixels are not square. gmm stretches them, and ffmpeg does so only when it is told to.
  measure "ffmpeg, stretching the pixels as gmm does" 1 fresh ffmpeg -i lion.mp4 -vf "scale=1092:1823,$keyer" keyed/%04d.png
  ratio "wall time, ffmpeg over gmm, at the same size" "$wall" "$ours"
  ratio "CPU time, ffmpeg over gmm, at the same size" "$cpu" "$our_cpu"
done
measure "gmm, a minute of 1080p to keyed PNGs" 1 fresh "$gmm" key minute.mp4 -o keyed --cache keyed/.cache
fresh
