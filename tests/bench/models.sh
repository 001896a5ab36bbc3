# Other people's glTF and FBX models, held to three.js: silhouette and base colour, at rest and within the first clip.
# GMM_MODELS is their folder, GMM_ONLY a regular expression for their paths, and GMM_TESTED another gmm.
models=${GMM_MODELS:-$root/../shared/data/models}
peer=$root/tests/bench/models
if [[ -d $models ]]; then
  need_packages chromium
  need_node_modules "$root"
  [[ -d $peer/node_modules ]] || (cd "$peer" && npm install --no-package-lock --no-audit --no-fund --loglevel=error >&2)
  node "$peer/compare.mjs" --gmm "${GMM_TESTED:-$gmm}" --only "${GMM_ONLY:-}" "$models"
else
  echo "skipped: there is no $models"
fi
