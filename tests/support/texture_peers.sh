# shellcheck shell=bash
# texture_peers.sh PAGE.png NAME [FLAG...]: the page as the encoders' own programs make it, in NAME.ktx, NAME.dds and
# NAME.ktx2. squish has no program, and ImageMagick has its cluster fit. The flags are astcenc's.
set -e
astcenc -cl "$1" "$2.ktx" "${BLOCK:-4x4}" -medium -silent "${@:3}"
convert "$1" -define dds:compression=dxt5 -define dds:mipmaps=0 -define dds:cluster-fit=true \
  -define dds:weight-by-alpha=true "$2.dds"
basisu -uastc -linear -output_file "$2.ktx2" "$1" >/dev/null
