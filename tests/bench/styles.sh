# Each style's cost on the stock models, and on the clip GMM_CLIP of the GLB that GMM_MODEL names.
rm -rf project
mkdir -p project/pipelines
cat >project/pipelines/bake.lua <<'LUA'
local gmm = require("gmm")
local source = gmm.param("source", "")
local models = source:find("glb$") and gmm.iso.import(source, { height = 1.5, turns = 8, clips = { gmm.param("clip", "") } })
  or gmm.iso.load("@stock/" .. source .. ".lua")
gmm.output("atlas", gmm.pack(gmm.iso.bake(models, { style = gmm.param("style", "plain"), tile = gmm.param("tile", 32) })))
LUA

cold() { rm -rf project/assets; }

compare() {
  local label=$1 plain
  shift
  for style in plain pixel hd; do
    measure "$label, $style" 5 cold "$gmm" build project/pipelines/bake.lua --no-cache -D style=$style "$@"
    if [[ $style == plain ]]; then plain=$cpu; else ratio "  against plain, CPU time" "$cpu" "$plain"; fi
  done
}

compare "The outdoor models" -D 'source={ground,buildings,crops,nature,props,people}/*'
compare "The buildings at a tile of 128" -D 'source=buildings/*' -D tile=128
compare "The drake at a tile of 64" -D source=creatures/drake -D tile=64
if [[ -n ${GMM_MODEL:-} ]]; then
  cp "$GMM_MODEL" project/model.glb
  compare "${GMM_MODEL##*/}" -D source=model.glb -D "clip=$GMM_CLIP"
fi
