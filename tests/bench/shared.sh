# The homestead through a shared cache: nginx on loopback, and the same 30 ms away.
need_packages nginx-light nodejs

store=$(mktemp -d)
read -r port nginx < <("$root/tests/support/nginx.sh" "$store")
exec {relayed}< <(exec node "$root/tests/support/relay.mjs" "$port" 30)
relay=$!
trap 'kill "$nginx" "$relay"; rm -rf "$store"' EXIT
read -r far_port <&"$relayed"
export no_proxy=127.0.0.1 GMM_SHARED_CACHE_TOKEN=WRITE-TOKEN
near=(env "GMM_SHARED_CACHE=http://127.0.0.1:$port/farm" "$gmm")
far=(env "GMM_SHARED_CACHE=http://127.0.0.1:$far_port/farm" "$gmm")

rm -rf first copy shard{1,2,3,4}
for folder in first copy shard{1,2,3,4}; do
  mkdir "$folder"
  cp -r "$root/models" "$root/pipelines" "$folder/"
done
cold() { rm -rf {copy,shard?}/{.gmm,assets}; }
empty() { cold && rm -rf "$store/data/farm"; }
same() { diff -r -x '.*' first/assets copy/assets; }
copy=(build copy/pipelines/homestead.lua)

"$gmm" build first/pipelines/homestead.lua 2>.log
measure "cold, with no store" 3 cold "$gmm" "${copy[@]}"
cold_wall=$wall cold_cpu=$cpu
measure "cold, publishing to an empty store" 3 empty "${near[@]}" "${copy[@]}" --publish
measure "cold, reading an empty store 30 ms away" 3 empty "${far[@]}" "${copy[@]}"
measure "publishing a full local cache" 3 empty "${near[@]}" build first/pipelines/homestead.lua --publish
echo "the store holds $(du -sm "$store/data" | cut -f1) MB in $(find "$store/data" -type f | wc -l) objects"
measure "a copy, from the store" 5 cold "${near[@]}" "${copy[@]}"
same
ratio "from the store / cold, wall (goal: under 0.30)" "$wall" "$cold_wall"
ratio "from the store / cold, CPU" "$cpu" "$cold_cpu"
measure "a copy, from the store 30 ms away" 5 cold "${far[@]}" "${copy[@]}"
same
ratio "from the store 30 ms away / cold, wall" "$wall" "$cold_wall"

# shards HOW: four shards, "at once" or "in turn", and then the build that gathers them.
shards() {
  local started=() total
  empty
  for i in 1 2 3 4; do
    /usr/bin/time -o "shard$i/.time" -f '%U %S' "${near[@]}" build "shard$i/pipelines/homestead.lua" --shard "$i/4" \
      2>"shard$i/.log" &
    started+=($!)
    [[ $1 == "at once" ]] || wait $!
  done
  for shard in "${started[@]}"; do wait "$shard"; done
  echo "four shards $1, s CPU: $(awk '{ printf "%.2f ", $1 + $2 }' shard?/.time)"
  total=$(awk '{ sum += $1 + $2 } END { print sum }' shard?/.time)
  measure "the build that gathers them" 1 true "${near[@]}" "${copy[@]}"
  same
  ratio "four shards $1 / cold, CPU (goal: under 1.3)" "$total" "$cold_cpu"
  ratio "the same with the gathering build" "($total + $cpu)" "$cold_cpu"
}
shards "at once"
shards "in turn"
