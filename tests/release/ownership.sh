# 2,000 random sequences of commands and edits, held to the rules of who owns a file. The specs run the first hundred.
cd "$root" || exit
seq 1 250 2000 | xargs -P "$(nproc)" -I{} lua5.4 -e 'package.path = "tests/?.lua;" .. package.path
  local did = require("support.ownership")({}, {} + 249)
  print(("seeds from {}: %d commands, %d removals, %d replacements, %d refusals"):format(
    did.commands, did.removed, did.replaced, did.refused))'
