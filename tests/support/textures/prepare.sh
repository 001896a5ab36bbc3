# shellcheck shell=bash
# prepare.sh GMM FOLDER MANIFEST FORMAT BLOCK MIPMAPS PREMULTIPLY: builds pipeline.lua there, and lets the encoder's own
# program replace the page of the atlas "theirs".
set -e
here=$(dirname "$(readlink -f "$0")")
PATH=$here/../../../build/tools/basisu:$PATH
mkdir -p "$2.source/pipelines" && cp "$here/discs.lua" "$2.source" && cp "$here/pipeline.lua" "$2.source/pipelines"
"$1" build "$2.source/pipelines/pipeline.lua" -o "$2" -D "manifest=$3" -D "format=$4" -D "block=$5" -D "mipmaps=$6" \
  -D "premultiply=$7"
for page in "$2"/theirs.{ktx,dds,ktx2}; do
  [[ ! -f $page ]] || bash "$here/peer.sh" "$2/page.png" "$page" "$5" "$([[ $3 == godot ]] && echo -cs)"
done
