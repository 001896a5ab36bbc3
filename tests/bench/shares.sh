# Where the CPU time of the main jobs goes, in percent, over gmm and the processes that it starts. perf must be allowed
# to sample the kernel, as it is for root.
need_packages linux-perf binutils
source "$root/tests/bench/support/jobs.sh"

nm -l "$gmm" >.symbols
LIMITS="decode rays deflate Lua shader lighting keyer kernel other"

# shares LABEL ARGUMENT...
shares() {
  cold
  perf record -q -F 1000 -e cpu-clock -o .perf -- "$gmm" "${@:2}" --cache cache >.log 2>&1 || { cat .log >&2 && return 1; }
  perf script -i .perf -F comm,ip,sym,dso 2>/dev/null | awk -v label="$1" -v limits="$LIMITS" '
    function limit(program, file, source) {
      if (file ~ /kernel/) return "kernel"
      if (program ~ /^ffmpeg/ || file ~ /lib(z\.|png|jpeg|assimp)/ || source ~ /png_quick|runtime\/media\/(yuv|.*decode)/) return "decode"
      if (program ~ /^llvmpipe/ || file ~ /_dri|LLVM|gallium/) return "shader"
      if (file ~ /lib(deflate|isal)/ || source ~ /png_(encode|filter|form)|runtime\/deflate\//) return "deflate"
      if (source ~ /raster\/occlusion|light\/(field|volume|shadows)/) return "rays"
      if (source ~ /runtime\/light\//) return "lighting"
      if (source ~ /runtime\/key\//) return "keyer"
      # The Lua library is linked in without its sources.
      return file ~ /\/gmm\)/ && (source == "" || source ~ /runtime\/lua\//) ? "Lua" : "other"
    }
    FILENAME == ".symbols" { sources[$3] = $4; next }
    { samples[limit($1, $NF, sources[$(NF - 1)])]++; total++ }
    END {
      printf "%-32s", label
      for (i = 1; i <= split(limits, names); i++) printf " %8.0f", 100 * samples[names[i]] / total
      printf " %7.2f\n", total / 1000
    }' .symbols -
}

# shellcheck disable=SC2086 # a word for each column
printf '%-32s%s   CPU s\n' "" "$(printf ' %8s' $LIMITS)"
shares "the homestead's atlases" build pipelines/homestead.lua --only 'atlas/*' -o out
shares "the whole homestead" build pipelines/homestead.lua -o out
for job in "pack:10,000 sprites" "import:200,000 triangles" "key:600 frames" "shade:300 frames" "fx:600 frames"; do
  command_for "${job%:*}" large
  shares "${job/:/, }" "${line[@]}"
done
cold
