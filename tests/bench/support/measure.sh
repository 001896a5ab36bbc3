# shellcheck shell=bash disable=SC2034
# For benchmarks. Each runs in a folder of its own under build/bench/, which lasts between runs.

gmm=${root:?}/build/gmm

# measure LABEL RUNS PREPARE COMMAND...: runs PREPARE (a function, or `true`) and then times COMMAND, RUNS times.
# Prints the run with the median wall time, and leaves it in $wall and $cpu (seconds) and $peak (MB).
measure() {
  local label=$1 runs=$2 prepare=$3 rows=() start end user system kilobytes
  shift 3
  for ((run = 0; run < runs; run++)); do
    "$prepare"
    start=${EPOCHREALTIME/[.,]/}
    /usr/bin/time -o .time -f '%U %S %M' "$@" >.log 2>&1 || { cat .log >&2 && return 1; }
    end=${EPOCHREALTIME/[.,]/}
    read -r user system kilobytes <.time
    rows+=("$(awk "BEGIN { print ($end - $start) / 1e6, $user + $system, $kilobytes * 1024 / 1e6 }")")
  done
  read -r wall cpu peak < <(printf '%s\n' "${rows[@]}" | sort -g | sed -n "$((runs / 2 + 1))p")
  LC_ALL=C printf '%-52s %9.3f s wall %8.2f s CPU %6.0f MB\n' "$label" "$wall" "$cpu" "$peak"
}

# ratio LABEL A B: prints A / B.
ratio() {
  LC_ALL=C printf '%-52s %9.2f x\n' "$1" "$(awk "BEGIN { print $2 / $3 }")"
}
