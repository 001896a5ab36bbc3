"""judge.py FOLDER BLOCK MIPMAPS: checks what an engine drew of the atlases of pipeline.lua, and prints the figures.

Each is in shot-NAME.png, over an opaque ground: sprite i in column i - 1, and a row for each of the scales 1, 1/2, 1/4
and 0.3. A cell is 48 pixels, and the sprite's middle is near its middle.
"""

import sys

import numpy as np
from PIL import Image

CELL = 48
folder, block, mipmaps = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
shots = {
    name: np.asarray(Image.open(f"{folder}/shot-{name}.png").convert("RGB"), dtype=np.float64)
    for name in ("plain", "ours", "theirs", "mipped", "others")
}


def cell(name, sprite, row):
    return shots[name][row * CELL : (row + 1) * CELL, (sprite - 1) * CELL : sprite * CELL]


plain = shots["plain"][:CELL]
covered = (plain != plain[0, 0]).any(axis=2)
assert covered.sum() > 5000, "little was drawn"


def psnr(name):
    return 10 * np.log10(255**2 * 3 * covered.sum() / ((shots[name][:CELL] - plain) ** 2).sum())


ours, theirs, mipped = psnr("ours"), psnr("theirs"), psnr("mipped")
strays = np.abs(shots["ours"][:CELL] - plain)[~covered].max()
print(f"{ours:.2f} dB, and {theirs:.2f} from the encoder's program; clear pixels are off by up to {strays:.0f}")
assert block > 4 or strays == 0, "clear pixels show"
assert ours > theirs - 0.5, "it is worse than the encoder's program"
assert min(ours, mipped) > 24, f"it is not the picture; with mipmaps, {mipped:.2f} dB"

for row in range(4 if mipmaps else 1):
    for sprite in range(1, 13):
        same = (cell("mipped", sprite, row) == cell("others", sprite, row)).all()
        assert same == (sprite % 2 == 0), f"in row {row}, sprite {sprite} changes with its neighbours, or not with itself"

# Only gmm's own mipmaps make black and white stripes as light as this.
grey = cell("mipped", 13, 2)[CELL // 2, CELL // 2]
assert not mipmaps or np.abs(grey - 188).max() <= 5, f"the stripes shrink to {grey}"
