# shellcheck shell=bash
# A 640x360 frame of homestead.html in Chromium. Without a GPU it draws in software, as the baseline's figure was taken.

"$gmm" build "$root/pipelines/homestead.lua" --only homestead.html -o "$work/out" >/dev/null
printf '%-52s %9d bytes\n' homestead.html "$(stat -c %s out/homestead.html)"
need_packages chromium
need_node_modules "$root"
node "$root/tests/bench/support/page.mjs" "$work/out/homestead.html"
