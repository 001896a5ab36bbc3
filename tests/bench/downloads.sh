# --optimize beside oxipng -o2 and free-tex-packer-core, and lossy WebP, on three kinds of other games' art.
# Debian 12 has no oxipng. Put it on the PATH or name it in OXIPNG; without it, its rows are left out.

source "$root/tests/bench/support/game_art.sh"
need_peers
oxipng=${OXIPNG:-$(command -v oxipng || true)}

mkdir -p pipelines
cat >pipelines/again.lua <<'LUA'
local gmm = require("gmm")
for _, file in ipairs(gmm.glob("usual/*.png")) do
  gmm.output(file:match("[^/]+$"), gmm.image.load(file))
end
LUA

# compare NAME ART
compare() {
  local usual_area ours_area ours_bytes ours_wall ours_cpu
  rm -rf usual
  measure "$1: gmm pack" 1 cold "$gmm" pack "$2" -o out/atlas --rotate --no-cache
  pages
  usual_area=$area
  mkdir usual && mv out/* usual

  measure "  its pages again, with --optimize" 3 cold "$gmm" build pipelines/again.lua -o out --optimize --no-cache
  pages
  ours_bytes=$bytes ours_wall=$wall ours_cpu=$cpu
  if [[ $oxipng ]]; then
    measure "  $("$oxipng" --version) -o2" 3 cold "$oxipng" -o2 --dir out usual/*.png
    pages
    ratio "  its bytes over gmm's, in percent" $((100 * bytes)) "$ours_bytes"
    ratio "  its time over gmm's" "$wall" "$ours_wall"
    ratio "  its CPU time over gmm's" "$cpu" "$ours_cpu"
  fi

  measure "  gmm pack --optimize" 1 cold "$gmm" pack "$2" -o out/atlas --rotate --optimize --no-cache
  pages
  "$gmm" diff usual/atlas.json out/atlas.json --check --no-cache 2>.log
  ours_area=$area
  ratio "  the usual area over this, in percent" $((100 * usual_area)) "$ours_area"
  measure "  free-tex-packer-core" 1 cold node "$peers/peer.mjs" ftp "$2" out
  pages
  ratio "  its area over gmm's, in percent" $((100 * area)) "$ours_area"

  measure "  gmm pack, as WebP of quality 80" 1 cold \
    "$gmm" pack "$2" -o out/atlas --rotate --image-format webp --webp-quality 80 --no-cache
  echo "  $(cat out/*.webp | wc -c) bytes of WebP"
}

fetch small
fetch large
fetch_package interface pingus-data pingus/data/images/core
compare "painted" "small/art{tps}"
compare "pixel art" "large/art{tps}/undead"
compare "interface" "interface/art{tps}"
