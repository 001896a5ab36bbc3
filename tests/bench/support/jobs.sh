# shellcheck disable=SC2034
# A job for each feature, on seeded inputs at three sizes. It moves to the folder that holds them.
need_packages ffmpeg fonts-droid-fallback lua5.4 lua-dkjson python3-numpy python3-psd-tools
mkdir -p ../scale && cd ../scale || exit
rm -rf models pipelines
cp -r "$root/models" .
cp -r "$root/tests/bench/scale" pipelines
cp "$root/pipelines/homestead.lua" pipelines/
"$gmm" build pipelines/inputs.lua -o inputs --force 2>.log || { cat .log >&2 && exit 1; }

# The inputs that gmm cannot write.
if [[ ! -f others/font.ttf ]]; then
  mkdir -p others/{small,usual,large}/{,edited/}clips
  LUA_PATH="$root/tests/?.lua;;" lua5.4 pipelines/humanoids.lua
  for psd in small:2 usual:24 large:240; do
    /usr/bin/python3 -B "$root/tests/bench/layered/peer.py" make "others/${psd%:*}/art.psd" 3 "${psd#*:}" 1
    /usr/bin/python3 -B "$root/tests/bench/layered/peer.py" make "others/${psd%:*}/edited/art.psd" 3 "${psd#*:}" 2
  done
  cp /usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf others/font.ttf
fi

# A job, the file that an edit changes, and its command if it has one. IN and OTHER stand for a size's two folders.
TABLE='
pack     IN/sprites/0/run0_0.png pack IN/sprites -o out/atlas
optimize IN/icons/0/run0_0.png   pack IN/icons --optimize -o out/atlas
astc     IN/icons/0/run0_0.png   pack IN/icons --image-format astc -o out/atlas
bc3      IN/icons/0/run0_0.png   pack IN/icons --image-format bc3 -o out/atlas
bake     IN/hut.lua              bake IN/hut.lua -o out
hd       IN/hut.lua              bake IN/hut.lua --style hd -o out
pixel    IN/hut.lua              bake IN/hut.lua --style pixel -o out
dress    IN/hut.lua              bake IN/hut.lua --slot a=box1,box2 --slot b=box3 -o out
import   IN/ring.obj             bake IN/ring.obj --turns 8 --tile 96 -o out
clips    OTHER/clips/walk1.glb   bake others/hero.glb --clips-from OTHER/clips --turns 8 --tile 64 -o out
light    IN/knob.lua
heights  IN/knob.lua
level    IN/knob.lua
godot    IN/knob.lua
love     IN/knob.lua
key      IN/knob.lua             key IN/clip.mp4 -o out
sheet    IN/knob.lua             sheet IN/clip.mp4 -o out/walk
shade    IN/waves.glsl           shade IN/waves.glsl --frames FRAMES -o out
fx       IN/knob.lua             fx IN/clip.mp4 grayscale -o out
rig      -                       rig --reference IN/reference.png --parts IN/parts -o out
font     IN/text.txt             font others/font.ttf --size 32 --text IN/text.txt -o out/font
msdf     IN/text.txt             font others/font.ttf --size 32 --text IN/text.txt --field msdf -o out/font
layers   OTHER/art.psd           layers OTHER/art.psd -o out
palette  IN/sprites/0/run0_0.png palette IN/sprites --palette inputs/base.gpl -o out
swap     IN/fitted/0/run0_0.png  palette IN/fitted --palette inputs/base.gpl --swap inputs/ice.gpl -o out
outline  IN/sprites/0/run0_0.png outline IN/sprites --width 2 -o out
shadow   IN/sprites/0/run0_0.png shadow IN/sprites --blur 4 -o out
diff     IN/sprites/0/run0_0.png diff IN/sprites IN/retouched.json -o out/diff.png
step     IN/icons/0/run0_0.png'

cold() { rm -rf out cache; }

# command_for JOB SIZE: leaves the job's command line in $line, which is empty if only Lua offers it. An edit is to
# put the file $changed in the place of $edited.
command_for() {
  local -A frames=([small]=1 [usual]=30 [large]=300)
  read -ra line < <(sed -n "s|IN/|inputs/$2/|g; s|OTHER/|others/$2/|g; s|FRAMES|${frames[$2]}|; s|^$1 ||p" <<<"$TABLE")
  edited=${line[0]} changed=${line[0]/$2/$2/edited} line=("${line[@]:1}")
}

lua_for() {
  command_for "$@"
  line=(build pipelines/jobs.lua -D "job=$1" -D "size=$2" -o out)
  [[ $1 != diff ]] || line=()
}
