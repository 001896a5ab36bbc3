# Rigs each character under the folder $RIGS, and compares the skeleton with its artist's; rig/skeletons.lua says what the
# folder holds. $SHOW=1 lists every miss. $PLACED=1 gives gmm the artist's placements, and $NAMELESS=1 hides the names.
[[ ${RIGS:-} ]] || { echo "skipped: RIGS names no folder" && return; }
mkdir -p pipelines
cp "$root"/tests/bench/rig/{skeletons,gaps}.lua pipelines/
"$gmm" build pipelines/skeletons.lua --allow-read "$RIGS" \
  -D "folder=$RIGS" -D "show=${SHOW:-0}" -D "placed=${PLACED:-0}" -D "nameless=${NAMELESS:-0}"
