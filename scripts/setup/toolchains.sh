# shellcheck shell=bash
# The compilers of the packages: MinGW for Windows, and zig for macOS and for the old glibc of Linux.

declare -gA TRIPLES=([windows]=x86_64-w64-mingw32 [linux]=x86_64-linux-gnu [macos]=aarch64-apple-darwin)
ZIG=$cache/zig-0.15.2
OLDEST_GLIBC=2.29 # the first that can start a program in another folder

# tool NAME WORD...: a program in $out that runs the words before its own arguments.
tool() {
  printf '#!/bin/sh\nexec%s "$@"\n' "$(printf " '%s'" "${@:2}")" >"$out/$1"
  chmod +x "$out/$1"
}

# zig_tools FLAG...
zig_tools() {
  local name zig=(env ZIG_{GLOBAL,LOCAL}_CACHE_DIR="$cache/$target/zig" "$ZIG/bin/zig")
  for name in cc c++; do tool "$name" "${zig[@]}" "$name" "$@" -fno-sanitize=undefined; done
  for name in ar ranlib; do tool "$name" "${zig[@]}" "$name"; done
}

# The kernels are tuned for GCC, so it compiles the C, with zig's headers for the old glibc, and zig links.
compile_with_gcc() {
  local folder headers=(-nostdinc -isystem "$(gcc -print-file-name=include)")
  for folder in x86-linux-gnu generic-glibc x86-linux-any any-linux-any; do
    headers+=(-isystem "$ZIG/lib/zig/libc/include/$folder")
  done
  mv "$out/cc" "$out/link"
  tool compile gcc "${headers[@]}" -D__GLIBC_MINOR__="${OLDEST_GLIBC#2.}"
  cat >"$out/cc" <<'SH'
#!/bin/sh
for word; do case $word in -c | -E) exec "${0%/*}/compile" "$@" ;; esac; done
exec "${0%/*}/link" "$@"
SH
  chmod +x "$out/cc"
  dpkg-query -W "gcc-$(gcc -dumpversion)" >"$out/versions"
}

write_tools() {
  local system name
  case $target in
    windows)
      system=(Windows AMD64)
      tool cc "${TRIPLES[windows]}-gcc-posix" -D__USE_MINGW_ANSI_STDIO=1
      tool c++ "${TRIPLES[windows]}-g++-posix" -D__USE_MINGW_ANSI_STDIO=1
      for name in ar ranlib strip windres; do tool "$name" "${TRIPLES[windows]}-$name"; done
      dpkg-query -W gcc-mingw-w64-x86-64-posix mingw-w64-x86-64-dev >"$out/versions"
      ;;
    linux)
      system=(Linux x86_64)
      zig_tools -target "x86_64-linux-gnu.$OLDEST_GLIBC"
      compile_with_gcc
      tool strip strip
      ;;
    macos)
      system=(Darwin arm64)
      # Old zlib and libpng take TARGET_OS_MAC for the Mac OS of the last century.
      zig_tools -target aarch64-macos.11.0 -fno-define-target-os-macros
      tool strip true # the linker strips, before it signs
      ;;
  esac
  printf 'set(CMAKE_%s)\n' "SYSTEM_NAME ${system[0]}" "SYSTEM_PROCESSOR ${system[1]}" >"$out/toolchain.cmake"
  cat >>"$out/toolchain.cmake" <<'CMAKE'
set(CMAKE_C_COMPILER ${CMAKE_CURRENT_LIST_DIR}/cc)
set(CMAKE_CXX_COMPILER ${CMAKE_CURRENT_LIST_DIR}/c++)
set(CMAKE_RC_COMPILER ${CMAKE_CURRENT_LIST_DIR}/windres)
set(CMAKE_AR ${CMAKE_CURRENT_LIST_DIR}/ar CACHE FILEPATH "")
set(CMAKE_RANLIB ${CMAKE_CURRENT_LIST_DIR}/ranlib CACHE FILEPATH "")
set(CMAKE_STRIP ${CMAKE_CURRENT_LIST_DIR}/strip CACHE FILEPATH "")
set(CMAKE_INSTALL_NAME_TOOL false CACHE FILEPATH "")
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
CMAKE
}

install_compiler() {
  case $target in
    windows) need_packages gcc-mingw-w64-x86-64-posix g++-mingw-w64-x86-64-posix ;;
    linux | macos) cached_from_conda "$ZIG" "zig=${ZIG##*-}" ;;
    *) echo "no such system: $target; there are windows, macos and linux" >&2 && return 1 ;;
  esac
}

# need_tools: sets $tools to a folder with cc, c++, ar and toolchain.cmake for $target, named after what it holds.
need_tools() {
  local out
  install_compiler
  out=$(mktemp -d)
  write_tools
  tools=$cache/$target/tools-$(cat "$out"/* | digest)
  rm -r "$out"
  cached "$tools" write_tools
}
