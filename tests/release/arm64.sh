# Cross-compiles gmm for arm64, and checks under qemu-user that it draws the same pixels.
need_packages imagemagick mmdebstrap g++-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
export SYSROOT=$PWD/sysroot
libraries=$(grep -- '-dev$' "$root/scripts/setup/build.txt" | paste -sd,)
if [[ $(cat sysroot.txt 2>/dev/null) != "$libraries" ]]; then
  rm -rf sysroot
  mmdebstrap --quiet --variant=extract --architectures=arm64 --skip=check/qemu --include="$libraries" bookworm sysroot
  # Links such as libm.so name absolute paths, which would be this machine's.
  find sysroot/lib sysroot/usr/lib -type l -lname '/*' -printf '%p %l\n' | while read -r link target; do
    ln -sfr "sysroot$target" "$link"
  done
  echo "$libraries" >sysroot.txt
fi
compile build/release/arm64/build --toolchain "$root/cmake/arm64.cmake"

# Shaders, video and imported models are left out: they start other programs, which qemu-user cannot.
rm -rf project
mkdir -p project/pipelines
cp "$root"/tests/{fuzz/kit,support/puppet}.lua project
cp -r "$root/tests/support" project
cp "$root/tests/release/arm64.lua" project/pipelines
convert -size 96x96 xc:'#20e030' -fill tomato -draw 'circle 48,48 48,20' -quality 80 project/photo.jpg
"$root/build/gmm" verify project/pipelines/arm64.lua --update
GMM_SCRIPT_SECONDS=600 qemu-aarch64 -L sysroot build/gmm verify project/pipelines/arm64.lua
