# Every feature through its command, Lua and the studio, at a small size, a usual one and ten times that.
# SCALE_JOBS picks some of the features, and SCALE_WAYS some of: command lua studio.
source "$root/tests/bench/support/jobs.sh"
need_node
sleep 3 # gmm reads a file in full while it is only seconds old

undo_edit() { [[ ! -f .unedited ]] || mv .unedited "$edited"; }
trap undo_edit EXIT

# built JOB WAY: cold at each size; the growth from usual to large; and the large job with nothing changed, and edited.
built() {
  local size cells=()
  for size in small usual large; do
    "${2}_for" "$1" "$size"
    ((${#line[@]})) || return 0
    measure "" 1 cold "$gmm" "${line[@]}" --cache cache >/dev/null
    cells+=("$wall" "$cpu" "$peak")
  done
  for column in 3 4 5; do cells+=("$(awk "BEGIN { print ${cells[column + 3]} / (${cells[column]} + 1e-3) }")"); done
  measure "" 1 true "$gmm" "${line[@]}" --cache cache >/dev/null
  LC_ALL=C printf '%-8s %-7s' "$1" "$2"
  LC_ALL=C printf ' | %6.3f %5.2f %4.0f' "${cells[@]:0:9}"
  LC_ALL=C printf ' | %4.1f %4.1f %4.1f | %5.3f' "${cells[@]:9}" "$wall"
  if [[ -f $changed && ($2 == lua || $edited != */knob.lua) ]]; then
    mv "$edited" .unedited && cp "$changed" "$edited"
    measure "" 1 true "$gmm" "${line[@]}" --cache cache >/dev/null
    undo_edit
    LC_ALL=C printf ' | %6.3f %5.2f' "$wall" "$cpu"
  fi
  echo
}

# shown JOB: at each size, the seconds from starting the studio to a picture, and from an edit to the new picture.
shown() {
  local size
  [[ $1 != diff ]] || return 0
  printf '%-8s %-7s' "$1" studio
  for size in small usual large; do
    lua_for "$1" "$size"
    cold
    [[ ! -f $changed ]] || cp -p "$edited" .unedited
    node "$root/tests/bench/scale/studio.mjs" "$edited" "$changed" "$gmm" studio "${line[@]:1}" --cache cache
    undo_edit
  done
  echo
}

printf '%-16s | %-17s | %-17s | %-17s | %-14s | %-5s | %s\n' "" small usual "ten times" growth no-op "an edit" \
  "" "wall s   CPU   MB" "wall s   CPU   MB" "wall s   CPU   MB" "wall  CPU   MB" "    s" "wall s   CPU"
echo "(the studio's rows have the seconds to the first picture, and from an edit to its picture)"
for job in ${SCALE_JOBS:-$(cut -d ' ' -f 1 <<<"$TABLE")}; do
  for way in ${SCALE_WAYS:-command lua studio}; do
    if [[ $way == studio ]]; then shown "$job"; else built "$job" "$way"; fi
  done
done
cold
