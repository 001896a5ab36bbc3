# shellcheck shell=bash disable=SC2034
# For the packing benchmarks: two games' art from Debian.

# fetch_package NAME PACKAGE FOLDER: the PNGs of a package's folder, in NAME/art{tps}/ as AssetPack wants them.
fetch_package() {
  [[ ! -d $1 ]] || return 0
  apt-get download -qq "$2" 2>.log || { cat .log >&2 && return 1; }
  mkdir -p "unpacked" "$1.part"
  dpkg-deb --fsys-tarfile "$2"_*.deb | tar -x -C unpacked --wildcards "./usr/share/games/$3/*.png"
  mv "unpacked/usr/share/games/$3" "$1.part/art{tps}"
  mv "$1.part" "$1"
  rm -r unpacked "$2"_*.deb
}

# fetch small|large
fetch() {
  case $1 in
  small) fetch_package small supertux-data supertux2/images/creatures/tux ;;
  large) fetch_package large wesnoth-1.16-data wesnoth/1.16/data/core/images/units ;;
  esac
}

cold() { rm -rf out cache; }

# Installs the other packers in $peers.
need_peers() {
  peers=${root:?}/tests/bench/pack
  need_packages imagemagick
  need_node
  [[ -d $peers/node_modules ]] || (cd "$peers" && npm install --no-package-lock --no-audit --no-fund --loglevel=error >&2)
}

# Prints the pages in out/, and leaves their totals in $area and $bytes.
pages() {
  area=$(identify -ping -format '%w %h\n' out/*.png | awk '{ sum += $1 * $2 } END { print sum }')
  bytes=$(cat out/*.png | wc -c)
  echo "  $area px of pages, $bytes bytes of PNG"
}
