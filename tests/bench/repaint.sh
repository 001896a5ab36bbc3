# gmm pack after one sprite is repainted, and on ten times the sprites.

source "$root/tests/bench/support/game_art.sh"
need_packages imagemagick
fetch large

rm -rf edited
cp -r "large/art{tps}" edited
sleep 3 # gmm reads a file in full while it is only seconds old
repaint() { mogrify -channel R -evaluate add 1% edited/human-loyalists/spearman.png; }
measure "large: cold" 5 cold "$gmm" pack edited -o out/atlas --rotate --cache cache
cold_wall=$wall
measure "large: one sprite repainted" 5 repaint "$gmm" pack edited -o out/atlas --rotate --cache cache
ratio "  repainted over cold" "$wall" "$cold_wall"

if [[ ! -d many/assets/80000 ]]; then
  mkdir -p many
  cp "$root/tests/bench/pack/many.lua" many/
  for count in 8000 80000; do
    "$gmm" build many/many.lua -D "count=$count" -o "many/assets/$count" --no-cache 2>.log
  done
fi
measure "8,000 sprites" 3 cold "$gmm" pack many/assets/8000 -o out/atlas --cache cache
few_wall=$wall
measure "80,000 sprites" 3 cold "$gmm" pack many/assets/80000 -o out/atlas --cache cache
ratio "  80,000 over 8,000" "$wall" "$few_wall"
