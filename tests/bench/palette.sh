# Fitting to a palette, outlines and shadows beside ImageMagick, on one large picture and on 200 small ones.
need_packages imagemagick
if [[ ! -d many ]]; then
  mkdir -p one many
  convert -seed 1 -size 2048x2048 plasma: \( -size 32x32 xc: +noise Random -colorspace gray -resize 2048x2048 \
    -level 49%,51% \) -alpha off -compose copy-opacity -composite -depth 8 one/a.png
  convert one/a.png -crop 1280x2560+0+0 +repage -crop 128x100 +repage many/%d.png
  rm many/20?.png
  convert -seed 2 -size 32x1 xc: +noise Random -depth 8 palette.png
fi
fresh() { rm -rf ours theirs && mkdir theirs; }

# against LABEL 'GMM ARGUMENTS' MOGRIFY_ARGUMENT...
against() {
  local folder words ours
  read -ra words <<<"$2"
  for folder in one many; do
    measure "$1, $folder" 3 fresh "$gmm" "${words[0]}" "$folder" "${words[@]:1}" -o ours --no-cache
    ours=$wall
    # shellcheck disable=SC2016 # the inner shell expands these
    measure "  ImageMagick" 1 fresh sh -c 'ls "$0"/*.png | xargs -P "$(nproc)" -n 100 mogrify -path theirs "$@"' "$folder" "${@:3}"
    ratio "  times as fast" "$wall" "$ours"
  done
}
against "32 colours" "palette --palette palette.png" +dither -remap palette.png
against "32 colours, dithered" "palette --palette palette.png --dither" -dither FloydSteinberg -remap palette.png
# These two only spread the alpha, which is less than the whole job.
against "outline of 4" "outline --width 4" -channel A -morphology Dilate Disk:4
against "shadow with a blur of 8" "shadow --blur 8" -channel A -blur 0x4
