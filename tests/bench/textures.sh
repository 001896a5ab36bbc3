# GPU textures beside the encoders' own programs, on a page of each of two games' art from Debian. gmm starts from the
# sprites, and the programs from its finished page. Then one sprite is edited, after which a program must start again.

source "$root/tests/bench/support/game_art.sh"
source "$root/scripts/setup/basisu.sh"
need_packages astcenc imagemagick python3-numpy python3-pil
need_basisu
PATH=$root/build/tools/basisu:$PATH

# Changes one sprite's colours and not its outline, so that the layout stays.
edit() { convert "$edited" -channel R -evaluate multiply 0.9 "PNG32:$edited"; }

# compare NAME FOLDER
compare() {
  local format ending cold_cpu edit_cpu edited
  rm -rf art && cp -r "$2" art
  edited=$(find art -name '*.png' | sort | sed -n 1p)
  for format in astc:ktx bc3:dds basis:ktx2; do
    ending=${format#*:} format=${format%:*}
    local pack=("$gmm" pack art -o out/a --image-format "$format" --cache cache)
    "$gmm" pack art -o page/a --image-format png,bc3 --texture-quality fast --no-cache >.log 2>&1 # the same layout
    measure "$1, $format: gmm" 1 cold "${pack[@]}"
    cold_cpu=$cpu
    cp "out/a.$ending" "gmm.$ending"
    measure "$1, $format: gmm after an edit" 1 edit "${pack[@]}"
    edit_cpu=$cpu
    measure "$1, $format: the program" 1 true bash "$root/tests/support/textures/peer.sh" page/a.png "program.$ending" 4
    ratio "  its CPU time over gmm's" "$cpu" "$cold_cpu"
    ratio "  and over gmm's for the edit" "$cpu" "$edit_cpu"
    /usr/bin/python3 "$root/tests/bench/textures/score.py" page/a.png {gmm,program}."$ending"
  done
}

fetch small
fetch large
compare "SuperTux" "small/art{tps}"
compare "Wesnoth" "large/art{tps}/human-loyalists"
