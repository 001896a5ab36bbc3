# The HD style beside Cycles: eight sides at 256 pixels of each GLB in GMM_MODELS, or of two stock models. GMM_JUDGED lists
# the sides that are held to 2,048 samples, which take a minute or two each and are kept. GMM_DENOISER names Open Image
# Denoise's oidnDenoise.
need_packages blender python3-numpy python3-pil python3-scipy
peer=$root/tests/bench/hd
read -ra judged <<<"${GMM_JUDGED:-1}"

cycles() { blender -b --factory-startup --python-exit-code 1 -P "$peer/cycles.py" -- "$folder/model.glb" "$folder" "$1" >/dev/null 2>&1; }
cold() { rm -rf "$folder/assets"; }

compare() {
  mkdir -p "$folder/pipelines"
  cp "$1" "$folder/model.glb"
  cp "$peer/bake.lua" "$folder/pipelines/"
  for side in "${judged[@]}"; do
    [[ -f $folder/seconds-$side.json ]] || cycles "$side"
    if [[ -n ${GMM_DENOISER:-} ]]; then
      measure "  denoising side $side" 1 true "$GMM_DENOISER" --hdr "$folder/color-$side.pfm" \
        --alb "$folder/albedo-$side.pfm" --nrm "$folder/normal-$side.pfm" -o "$folder/denoised-$side.pfm"
    fi
  done
  cycles timed
  measure "  gmm, from the file to eight PNGs" 5 cold "$gmm" build "$folder/pipelines/bake.lua" --no-cache -o "$folder/assets"
  ratio "  Cycles' rendering at 64 samples / gmm, CPU time" "$(<"$folder/seconds-timed.json")" "$cpu"
  /usr/bin/python3 "$peer/score.py" "$folder" "${judged[@]}"
}

if [[ -z ${GMM_MODELS:-} ]]; then
  "$gmm" build "$peer/stock.lua" --no-cache -o stock
  /usr/bin/python3 "$peer/stock.py" stock/*.mesh
fi
for model in "${GMM_MODELS:-stock}"/*.glb; do
  folder=$PWD/$(basename "$model" .glb)
  echo "${model##*/}"
  compare "$model"
done
