#!/usr/bin/env bash
# Fits the keyer's two networks afresh, and rewrites runtime/key/still.inc and clip.inc. The same sources and the same
# x264 give the same bytes, on any number of threads. Run it after a change to the band, its features or the trainer.
#
#   tests/training/train.sh          about 16 minutes of CPU time with AVX-512
#   tests/training/train.sh check    only trains briefly, on one thread and on three, and compares the weights
set -euo pipefail
export LC_ALL=C # the order of the sprites
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$root/build/training
mkdir -p "$work/pipelines"
cp -r "$root/models" "$work"
cp "$root/tests/training/subjects.lua" "$work/pipelines"
cd "$work"
"$root/scripts/run" build pipelines/subjects.lua
cmake --build "$root/build" --target train_keyer

# train NETWORK LOTS STEPS COOLING THREADS
train() { "$root/build/train_keyer" "$@" assets/subjects/*.png; }

if [[ ${1:-} == check ]]; then
  for network in still clip; do
    train $network 2 100 50 1 >one.inc
    train $network 2 100 50 3 >three.inc
    cmp one.inc three.inc
  done
  echo "the weights are the same"
  exit
fi
train still 150 30000 21000 "$(nproc)" >still.inc
train clip 300 300000 200000 "$(nproc)" >clip.inc
cp still.inc clip.inc "$root/runtime/key"
