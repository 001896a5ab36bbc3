# gmm pack beside free-tex-packer-core and AssetPack, on two games' art from Debian: pages up to 2048, 2 px between
# sprites, trimmed and rotated.

source "$root/tests/bench/support/game_art.sh"
need_peers

# compare NAME RUNS: RUNS is how often each peer runs.
compare() {
  local art="$1/art{tps}" ours_wall ours_peak ours_area ours_bytes peer
  measure "$1: gmm" 5 cold "$gmm" pack "$art" -o out/atlas --rotate --cache cache
  pages
  node "$peers/check.mjs" "$art" out/atlas.json
  ours_wall=$wall ours_peak=$peak ours_area=$area ours_bytes=$bytes
  for peer in ftp assetpack; do
    [[ $peer == ftp ]] || art=$1
    measure "$1: ${peer/ftp/free-tex-packer-core}" "$2" cold node "$peers/peer.mjs" "$peer" "$art" out
    pages
    ratio "  its time over gmm's" "$wall" "$ours_wall"
    ratio "  its memory over gmm's" "$peak" "$ours_peak"
    ratio "  its area over gmm's" "$area" "$ours_area"
    ratio "  its bytes over gmm's" "$bytes" "$ours_bytes"
  done
}

fetch small
fetch large
compare small 3
compare large 1
