# Fetches published shaders into the working directory: the files in $published, and package/gl-transitions.json.
# shellcheck disable=SC2034
need_packages chromium
need_node_modules "$root"

if [[ ! -d kodi ]]; then
  apt-get download -qq kodi-visualization-shadertoy-data kodi-screensaver-shadertoy 2>.log || { cat .log >&2 && exit 1; }
  npm pack --silent gl-transitions@1.71.0 >/dev/null
  tar -xf gl-transitions-*.tgz
  for package in *.deb; do dpkg -x "$package" kodi; done
fi
mapfile -t published < <(find kodi -name '*.glsl' ! -name 'main_*' | sort)
