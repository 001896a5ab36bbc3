# shellcheck shell=bash
# Godot 4 for the tests, as build/tools/godot/godot. Source it after common.sh.

# shellcheck source-path=SCRIPTDIR
source "$root/scripts/setup/later.sh"

need_godot() {
  need_packages xvfb xauth debian-archive-keyring
  # Godot opens the rest at run time, so its package does not depend on them.
  cached "$root/build/tools/godot" unpack_later godot \
    godot libgl1 libglx-mesa0 libgl1-mesa-dri libxcursor1 libxi6 libxinerama1 libxkbcommon0 libxrandr2
}
