# shellcheck shell=bash
# Frames of 640x360 in Chromium, and the cost of a change at run time: homestead.html, and a hilly map of 512 tiles with
# 1,000 lights and 1,000 walkers. Without a GPU it draws in software, as the baseline's figure was taken.

rm -rf models pipelines
mkdir pipelines
cp -r "$root/models" "$root/tests/bench/worlds/wide.lua" .
cat "$root/pipelines/homestead.lua" - >pipelines/page.lua <<'LUA'
for side, lights in pairs({ [512] = 1000, [1024] = 4096 }) do
  local scene = gmm.once(function()
    local s = require("wide")(side, lights, 1000)
    s.name = "map of " .. side
    return s
  end)
  gmm.output(side .. ".html", function() return gmm.web.page(scene()) end)
end
LUA
for page in 1024 512; do
  measure "the page of the map of $page, built with its models" 1 true "$gmm" build pipelines/page.lua --no-cache \
    --only "$page.html" -o "$work/$page"
done
"$gmm" build pipelines/page.lua --only homestead.html -o "$work/homestead" >/dev/null
pages=("$work/homestead/homestead.html" "$work/512/512.html" "$work/1024/1024.html")
for page in "${pages[@]}"; do
  printf '%-52s %9d bytes\n' "${page##*/}" "$(stat -c %s "$page")"
done
need_packages chromium
need_node_modules "$root"
node "$root/tests/bench/support/page.mjs" "${pages[@]}"
