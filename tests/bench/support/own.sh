# shellcheck shell=bash
# What a frame costs gmm itself. perf samples the CPU time of gmm and of all that it starts, in the kernel too, which it
# must be allowed to, as it is for root. The time of llvmpipe's drawing threads is the shader's,
# and that of ffmpeg its own. All the rest is gmm's, with the driver's setting up, uploading and reading back.
need_packages linux-perf

# sampled COMMAND...: prints the milliseconds of gmm, of the kernel within that, of the shader and of ffmpeg.
sampled() {
  rm -rf frames cache
  perf record -q -c 500000 -e cpu-clock -o .perf -- "$@" -o frames --cache cache >.log 2>&1 || { cat .log >&2 && return 1; }
  perf script -i .perf -F comm,ip,dso 2>/dev/null | awk '
    $1 ~ /^(ffmpeg|av:|dec[0-9]|dmx[0-9]|vf#|mux|enc[0-9])/ { ffmpeg++; next }
    $1 ~ /^llvmpipe/ { shader++; next }
    { own++; kernel += $NF ~ /kernel/ }
    END { print own / 2, kernel / 2, shader / 2, ffmpeg / 2 }'
}

own_heading() {
  printf '%-44s %7s %8s %7s %7s %7s %7s\n' "ms of CPU a 640x360 frame" gmm "(system)" shader ffmpeg start "KB"
}

# own LABEL ARGUMENT...: gmm's arguments, with COUNT for the number of frames. A frame's cost is the difference between
# 310 frames and 10, and the start is what gmm takes once. A first run fills Mesa's cache. OWN_RUNS asks for a median.
own() {
  local label=$1 few many bytes
  shift
  sampled "${gmm:?}" "${@//COUNT/10}" >/dev/null
  few=$(sampled "$gmm" "${@//COUNT/10}")
  many=$(for _ in $(seq "${OWN_RUNS:-1}"); do sampled "$gmm" "${@//COUNT/310}"; done | sort -g | sed -n "$((${OWN_RUNS:-1} / 2 + 1))p")
  bytes=$(find frames -name '*.png' -exec cat {} + | wc -c)
  LC_ALL=C awk -v label="$label" -v bytes="$bytes" '{
    printf "%-44s %7.2f %8.2f %7.2f %7.2f %7.0f %7.1f\n", label, ($5 - $1) / 300, ($6 - $2) / 300, ($7 - $3) / 300,
      ($8 - $4) / 300, $1 - ($5 - $1) / 30, bytes / 310e3 }' <<<"${few:?} ${many:?}"
  rm -rf frames cache
}
