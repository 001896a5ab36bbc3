# How often `gmm verify`'s tolerance fails published shaders: on other drivers, and after real changes.
# shellcheck source=/dev/null
source "$root/tests/bench/support/published.sh"
node "$root/tests/bench/shade/corpus.mjs" "$gmm" package/gl-transitions.json "${published[@]}" >/dev/null
cp "$root"/tests/bench/pins/*.lua .
"$gmm" build draw.lua -o llvmpipe
"$gmm" build draw.lua -o next -D frame=46
"$gmm" build draw.lua -o later -D frame=60
LP_NATIVE_VECTOR_WIDTH=128 "$gmm" build draw.lua -o narrow
GALLIUM_DRIVER=softpipe "$gmm" build draw.lua -o softpipe
"$gmm" build judge.lua -o judged --no-cache
