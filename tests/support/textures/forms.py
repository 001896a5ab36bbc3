"""forms.py FOLDER NAME...: checks an engine's drawing of the atlases that forms.lua made in FOLDER.

FOLDER/shot.png has each atlas's sprite, in a row from the top left corner, on #406080.
"""

import sys

import numpy
from PIL import Image

SIDE = 48
# A PNG's bit depth and colour type.
FORMS = {
    "grey": (8, 0),
    "grey_alpha": (8, 4),
    "palette_1": (1, 3),
    "palette_2": (2, 3),
    "palette_4": (4, 3),
    "palette_8": (8, 3),
    "rgba": (8, 6),
}

folder, *names = sys.argv[1:]
shot = numpy.asarray(Image.open(f"{folder}/shot.png").convert("RGB"), float)
for i, name in enumerate(names):
    if name != "webp":
        with open(f"{folder}/{name}.png", "rb") as page:
            assert tuple(page.read()[24:26]) == FORMS[name], f"{name} was saved in another form"
    source = numpy.asarray(Image.open(f"{folder}/sources/{name}.png").convert("RGBA"), float)
    alpha = source[..., 3:] / 255
    wanted = source[..., :3] * alpha + numpy.array([0x40, 0x60, 0x80]) * (1 - alpha)
    worst = abs(shot[:SIDE, i * SIDE : (i + 1) * SIDE] - wanted).max()
    print(f"{name} {worst:.1f}")
    assert worst <= (12 if name == "webp" else 1.5), f"{name} is off by {worst}"
