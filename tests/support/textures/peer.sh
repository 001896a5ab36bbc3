# shellcheck shell=bash
# peer.sh PAGE.png FILE BLOCK [MODE]: the page as the encoder's own program makes it, by the file's ending. squish has
# no program, but ImageMagick has its cluster fit. The block and the mode are astcenc's.
case $2 in
*.ktx) astcenc "${4:--cl}" "$1" "$2" "$3x$3" -medium -silent ;;
*.ktx2) basisu -uastc -linear -output_file "$2" "$1" >/dev/null ;;
*.dds)
  convert "$1" -define dds:compression=dxt5 -define dds:mipmaps=0 -define dds:cluster-fit=true \
    -define dds:weight-by-alpha=true "$2"
  ;;
esac
