# Puts tests through gmm.exe under Wine. Sourced by scripts/test.

# The Linux programs that the tests have gmm run.
BRIDGED=(ffmpeg rsvg-convert sh convert cat cp env python3 sleep true false tr echo head)

prepare_windows() {
  source scripts/setup/cross.sh
  source scripts/setup/wine.sh
  compile build
  compile_for windows
  local bridges=$root/build/wine/bridges name
  rm -rf "$bridges" && mkdir -p "$bridges"
  x86_64-w64-mingw32-windres -I runtime/platform/windows runtime/platform/windows/gmm.rc "$bridges/manifest.o"
  for name in act bridge; do
    x86_64-w64-mingw32-gcc-posix -O1 -s -Wall -Werror -DBRIDGE_SCRIPT="\"$root/tests/windows/bridge.sh\"" \
      -o "$bridges/$name.exe" "tests/windows/$name.c" "$bridges/manifest.o" -lws2_32
  done
  for name in "${BRIDGED[@]}"; do ln "$bridges/bridge.exe" "$bridges/$name.exe"; done
  export WINEPATH=Z:$bridges GMM_EXE=$root/build/windows/gmm.exe GMM_TESTED=$root/tests/windows/gmm.sh
  start_wine
}

# The fuzzer needs the sanitizers, and the other two install and start Linux programs.
windows_specs() {
  files 'tests/windows/*_spec.lua' 'tests/spec/*_spec.lua' | grep -vE '/(fuzz|install|launcher)_spec'
}

tidy_windows() {
  files '*/windows/*.c' | xargs -P "$(nproc)" -I{} clang-tidy --quiet {} -- --target=x86_64-w64-mingw32 -D_GNU_SOURCE \
    -DBRIDGE_SCRIPT='""' -I runtime -isystem build/windows/libraries/include 2> >(grep -v ' generated\.$' >&2)
}

test_windows() {
  prepare_windows
  (($#)) || tidy_windows
  (($#)) || mapfile -t all < <(windows_specs && files tests/browser/{studio{,_edits,_review,_server},rig_bench,mcp}.test.mjs)
  local specs pages status=0
  mapfile -t specs < <(printf '%s\n' "${@:-${all[@]}}" | grep '\.lua$')
  mapfile -t pages < <(printf '%s\n' "${@:-${all[@]}}" | grep '\.mjs$')
  ((${#specs[@]} == 0)) || BUSTED_OPTIONS=--helper=tests/windows/skipping.lua run_specs "${specs[@]}" || status=1
  ((${#pages[@]} == 0)) || node --test "${pages[@]}" || status=1
  return "$status"
}
