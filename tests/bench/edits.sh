# shellcheck shell=bash
# What an edit to one model costs, against a cold build of both homestead atlases; how much of a cold build runs on
# one thread; and a saved model in the studio. EDITS_PARTS picks some of: atlases threads studio.
# EDITS_PROGRAM measures another gmm in the first two.

program=${EDITS_PROGRAM:-$gmm}
rm -rf project
mkdir project
cp -r "$root/models" "$root/pipelines" project/
cd project || exit
atlases=("$program" build pipelines/homestead.lua --only 'atlas/**')
edits=0

cold() { rm -rf .gmm assets; }
# At the top, so that every line of the model moves.
comment() { sed -i "1i -- Comment $((++edits))." models/buildings/barn.lua; }
colour() {
  local paint
  printf -v paint '#%02x433a' $((100 + ++edits))
  sed -i "s/paint = \"#[0-9a-f]*\"/paint = \"$paint\"/" models/buildings/barn.lua
}
share() {
  LC_ALL=C printf '%-52s %9.1f %% wall %8.1f %% CPU\n' "  of cold" \
    "$(awk "BEGIN { print 100 * $wall / $cold_wall }")" "$(awk "BEGIN { print 100 * $cpu / $cold_cpu }")"
}

part_atlases() {
  measure "The whole homestead, cold" 3 cold "$program" build pipelines/homestead.lua
  measure "Both atlases, cold" 7 cold "${atlases[@]}"
  cold_wall=$wall cold_cpu=$cpu
  sleep 2 # a file as young as this is hashed again, where an older one is known by its times
  measure "A comment in one model" 11 comment "${atlases[@]}" && share
  measure "One model's colour" 11 colour "${atlases[@]}" && share
}

part_threads() {
  need_packages python3
  local sampler=(python3 "$root/tests/bench/support/one_thread.py")
  cold
  printf '%-52s %s\n' "On one thread: the whole homestead, cold" \
    "$("${sampler[@]}" "$program" build pipelines/homestead.lua -j 64)"
  cold
  printf '%-52s %s\n' "On one thread: both atlases, cold" "$("${sampler[@]}" "${atlases[@]}" -j 64)"
}

part_studio() {
  need_packages chromium
  need_node_modules "$root"
  (cd "$root" && node tests/bench/live/save.mjs)
}

for part in ${EDITS_PARTS:-atlases threads studio}; do
  "part_$part"
done
