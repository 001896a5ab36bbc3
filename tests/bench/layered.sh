# A large PSD, made on the spot: its stored picture, its layers flattened, and each layer as a PNG.
mkdir -p pipelines
python=(/usr/bin/python3 -B "$root/tests/bench/layered/peer.py")
[[ -f art.psd ]] || "${python[@]}" make art.psd
echo "3072x2048, 24 layers, $(($(stat -c %s art.psd) / 1000000)) MB"

pipeline() {
  printf 'local gmm = require("gmm")\n%s\n' "$2" >"pipelines/$1.lua"
}
pipeline stored 'print(gmm.image.load("art.psd"):hash())'
pipeline flatten 'print(gmm.image.flatten("art.psd", { verify = false }):hash())'
pipeline split 'gmm.output("layers", gmm.image.layered("art.psd"))'

race() {
  local job=$1 label=$2
  shift 2
  measure "$label: gmm" 3 clean "$gmm" build "pipelines/$job.lua" --no-cache
  local ours=$cpu
  measure "  ImageMagick" 1 true /usr/bin/convert "$@"
  ratio "    its CPU time over gmm's" "$cpu" "$ours"
  measure "  psd-tools" 1 true "${python[@]}" "$job" art.psd
  ratio "    its CPU time over gmm's" "$cpu" "$ours"
}
clean() { rm -rf assets; }
race stored "the stored picture" 'art.psd[0]' null:
race flatten "flattened from layers" 'art.psd[1-24]' -background none -layers flatten null:
race split "each layer as a PNG" 'art.psd[1-24]' 'magick_%d.png'
