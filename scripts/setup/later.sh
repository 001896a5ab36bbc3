# shellcheck shell=bash
# Programs for the tests that Debian 12 lacks, in build/tools/NAME/. Source it after common.sh.
# A later release's package is unpacked with all that it links to, its C library too.

# shellcheck source-path=SCRIPTDIR
source "$root/scripts/setup/cache.sh"

LATER_RELEASE=forky

# An apt with a state of its own in $work, which believes that nothing is installed.
private_apt() {
  apt-get -qq -o Dir::State="$work" -o Dir::State::status="$work/status" -o Dir::Cache="$work" \
    -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=- -o Acquire::Languages=none "$@"
}

# unpack_later PROGRAM PACKAGE...: leaves $out/PROGRAM, which starts the program with those libraries.
unpack_later() {
  local mirror package
  # shellcheck disable=SC2016 # a field of apt's
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  mkdir -p lists/partial archives/partial && touch status
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirror:-http://deb.debian.org/debian}" \
    "$LATER_RELEASE main" >sources.list
  private_apt update
  private_apt install -y --download-only --no-install-recommends "${@:2}"
  for package in archives/*.deb; do dpkg-deb --extract "$package" "$out"; done
  cat >"$out/$1" <<'LAUNCHER'
#!/bin/sh
launcher=$(readlink -f "$0")
usr=${launcher%/*}/usr
libraries=$(echo "$usr"/lib/*-linux-gnu)
export LIBGL_DRIVERS_PATH="$libraries/dri"
exec "$libraries"/ld-linux-*.so.? --library-path "$libraries:$libraries/pulseaudio" "$usr/bin/${launcher##*/}" "$@"
LAUNCHER
  chmod +x "$out/$1"
}
