# Draws each layered file under the folder $LAYERED from its layers, and compares that with the picture that its editor
# stored. $SHOW=1 lists every file, and keeps the pictures of those that differ under assets/.
[[ ${LAYERED:-} ]] || { echo "skipped: LAYERED names no folder" && return; }
mkdir -p pipelines
cp "$root/tests/bench/layered/compare.lua" pipelines/
"$gmm" build pipelines/compare.lua --no-cache --allow-read "$LAYERED" \
  -D "folder=$LAYERED" -D "show=${SHOW:-0}"
