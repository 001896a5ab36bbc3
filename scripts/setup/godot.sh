# shellcheck shell=bash
# Godot 4 for the tests, as build/tools/godot/godot. Source it after common.sh.
# Debian 12 has only Godot 3, so a later release's package is unpacked with all that it links to, its C library too.

# shellcheck source-path=SCRIPTDIR
source "$root/scripts/setup/cache.sh"

GODOT_RELEASE=forky
# Godot opens the rest at run time, so its package does not depend on them.
GODOT_PACKAGES=(godot libgl1 libglx-mesa0 libgl1-mesa-dri libxcursor1 libxi6 libxinerama1 libxkbcommon0 libxrandr2)

# An apt with a state of its own in $work, which believes that nothing is installed.
private_apt() {
  apt-get -qq -o Dir::State="$work" -o Dir::State::status="$work/status" -o Dir::Cache="$work" \
    -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=- -o Acquire::Languages=none "$@"
}

unpack_godot() {
  local mirror package
  # shellcheck disable=SC2016 # a field of apt's
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  mkdir -p lists/partial archives/partial && touch status
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirror:-http://deb.debian.org/debian}" \
    "$GODOT_RELEASE main" >sources.list
  private_apt update
  private_apt install -y --download-only --no-install-recommends "${GODOT_PACKAGES[@]}"
  for package in archives/*.deb; do dpkg-deb --extract "$package" "$out"; done
  cat >"$out/godot" <<'LAUNCHER'
#!/bin/sh
usr=$(dirname "$(readlink -f "$0")")/usr
libraries=$(echo "$usr"/lib/*-linux-gnu)
export LIBGL_DRIVERS_PATH="$libraries/dri"
exec "$libraries"/ld-linux-*.so.? --library-path "$libraries:$libraries/pulseaudio" "$usr/bin/godot" "$@"
LAUNCHER
  chmod +x "$out/godot"
}

need_godot() {
  need_packages xvfb xauth debian-archive-keyring
  cached "$root/build/tools/godot" unpack_godot
}
