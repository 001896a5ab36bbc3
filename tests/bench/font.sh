# gmm font beside msdf-bmfont-xml: 3,000 Chinese glyphs as multi-channel distance fields, 32 pixels to the em, with a
# range of 4. The peer is slow, so it runs once. It is 2.7.0 because the msdfgen in 2.8.0 needs a newer glibc than
# Debian 12 has, and two of its libraries are pinned because it fails with their latest versions.

peers=$root/tests/bench/font
need_packages fonts-droid-fallback
command -v npm >/dev/null || need_packages nodejs npm ca-certificates
[[ -d $peers/node_modules ]] || (cd "$peers" && npm install --no-package-lock --no-audit --no-fund --loglevel=error >&2)

cp /usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf font.ttf
# The commonest characters are the first level of GB 2312.
node -e 'const codes = Array.from({ length: process.argv[1] }, (_, i) => [0xb0 + Math.floor(i / 94), 0xa1 + (i % 94)]);
  process.stdout.write(new TextDecoder("gbk").decode(Uint8Array.from(codes.flat())))' 3000 >text.txt

cold() { rm -rf out cache; }
ours=("$gmm" font font.ttf --chars " " --text text.txt --cache cache)
measure "gmm, plain glyphs" 3 cold "${ours[@]}" --size 32 -o out/font
measure "gmm, distance fields" 3 cold "${ours[@]}" --size 32 --field msdf --range 4 -o out/font
ours_wall=$wall ours_cpu=$cpu
mkdir -p peer
measure "msdf-bmfont-xml" 1 true node "$peers/peer.mjs" font.ttf text.txt peer/font
ratio "  its time over gmm's" "$wall" "$ours_wall"
ratio "  its CPU time over gmm's" "$cpu" "$ours_cpu"

node -e 'process.stdout.write(fs.readFileSync("text.txt", "utf8").slice(0, 100))' >some.txt
"$gmm" font font.ttf --chars " " --text some.txt --size 256 -o truth/font --cache cache >/dev/null
node "$peers/sharpness.mjs" truth/font.xml out/font.xml peer/font.xml
