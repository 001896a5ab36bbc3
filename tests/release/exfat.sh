# Renames an output on a disk that ignores case. Mounting one needs root.
need_packages exfat-fuse exfatprogs
mkdir -p disk pipelines
truncate -s 0 disk.img && truncate -s 16M disk.img && mkfs.exfat disk.img >/dev/null
device=$(losetup --find --show disk.img)
trap 'umount disk; losetup -d "$device"' EXIT
mount.exfat-fuse "$device" disk
echo 'local gmm = require("gmm") gmm.output(gmm.param("name", ""), gmm.param("text", ""))' >pipelines/p.lua
for step in Art/Hero.txt:one art/hero.txt:one art/HERO.txt:two art/É.txt:two art/é.txt:two; do
  "$root/build/gmm" build pipelines/p.lua -o disk -D "name=${step%:*}" -D "text=${step#*:}"
  [[ $(cd disk && grep -r '' -- *) == "$step" ]]
done
