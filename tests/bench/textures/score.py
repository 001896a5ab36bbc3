"""score.py PAGE.png TEXTURE...: each texture's PSNR against the page, and how many clear pixels it shows.

Textures are decoded by their formats' own programs. The error is that of the pixels as they are drawn, with colours
multiplied by alpha, summed over the page and shared among its visible pixels.
"""

import glob
import os
import subprocess
import sys
import tempfile

import numpy as np
from PIL import Image

BASIS_TARGETS = {"ASTC": 10, "BC7": 6}


def read(file):
    return np.asarray(Image.open(file).convert("RGBA"), dtype=np.float64)


def decodings(file):
    with tempfile.TemporaryDirectory() as folder:

        def run(*command):
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        if file.endswith(".ktx"):
            run("astcenc", "-dl", file, "out.tga")
            yield "", read(f"{folder}/out.tga")
        elif file.endswith(".ktx2"):
            for name, number in BASIS_TARGETS.items():
                run("basisu", "-unpack", "-no_ktx", "-format_only", str(number), file)
                yield f" as {name}", read(glob.glob(f"{folder}/*_rgba_{name}*.png")[0])
        else:
            yield "", read(file)


def drawn(pixels):
    return np.dstack([pixels[..., :3] * pixels[..., 3:] / 255, pixels[..., 3]])


page = read(sys.argv[1])
visible = page[..., 3] > 0
for file in sys.argv[2:]:
    for target, pixels in decodings(os.path.abspath(file)):
        error = ((drawn(pixels) - drawn(page)) ** 2).sum() / (4 * visible.sum())
        shown = pixels[..., 3][~visible]
        figures = 10 * np.log10(255**2 / error), 100 * (shown > 0).mean(), shown.max()
        print("  %-30s %6.2f dB; %.3f%% of clear pixels show, with alpha up to %d" % (file + target, *figures))
