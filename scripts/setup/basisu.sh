# shellcheck shell=bash
# Basis Universal's encoder for the tests, as build/tools/basisu/basisu. Source it after common.sh.

# shellcheck source-path=SCRIPTDIR
source "$root/scripts/setup/later.sh"

need_basisu() {
  need_packages debian-archive-keyring
  cached "$root/build/tools/basisu" unpack_later basisu gpu-basis-universal
}
