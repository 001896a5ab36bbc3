"""Makes the benchmark's PSD, or has psd-tools do one job on it: peer.py make|stored|flatten|split FILE.

After `make FILE` may come SHRINK, LAYERS and BACKDROP: a divisor of its sides, the count of layers, and a shift of the
lowest layer's colours.
"""

import struct
import sys

import numpy as np
from psd_tools import PSDImage
from psd_tools.compression import compress
from psd_tools.constants import Compression

job, file, *given = sys.argv[1:]
SHRINK, LAYERS, BACKDROP = map(int, given or (1, 24, 0))
WIDTH, HEIGHT = 3072 // SHRINK, 2048 // SHRINK


def packed(planes):
    rows, width = planes.shape
    return b"\0\1" + compress(planes.tobytes(), Compression.RLE, width, rows, 8)


def counted(data):
    return struct.pack(">I", len(data)) + data


def make(file):
    """A paper, and soft discs of painted colour on it. Every fourth multiplies."""
    random = np.random.default_rng(1)
    records, data, whole = b"", [], np.zeros((3, HEIGHT, WIDTH), np.float32)
    for i in range(LAYERS):
        width, height = (1000 // SHRINK, 800 // SHRINK) if i else (WIDTH, HEIGHT)
        x, y = random.integers(WIDTH - width + 1), random.integers(HEIGHT - height + 1)
        v, u = np.mgrid[:height, :width].astype(np.float32)
        alpha = np.clip((1 - np.hypot(2 * u / width - 1, 2 * v / height - 1)) * 30, 0, 1) if i else np.ones_like(u)
        colors = [0.55 + 0.4 * np.sin(u / random.uniform(40, 200) + np.sin(v / 70) + (0 if i else BACKDROP)) for _ in range(3)]
        planes = np.round(np.stack([alpha] + [color * (alpha > 0) for color in colors]) * 255).astype(np.uint8)
        mode, under = b"mul " if i % 4 == 3 else b"norm", whole[:, y : y + height, x : x + width]
        under += (planes[1:] / 255 * (under if mode == b"mul " else 1) - under) * (planes[0] / 255)
        data += [packed(plane) for plane in planes]
        records += struct.pack(">4iH", y, x, y + height, x + width, 4)
        records += b"".join(struct.pack(">hI", id - 1, len(data[id - 4])) for id in range(4))
        records += b"8BIM" + mode + b"\xff\0\0\0" + counted(bytes(8) + b"\7Layer%02x" % i)
    layers = struct.pack(">h", LAYERS) + records + b"".join(data)
    with open(file, "wb") as out:
        out.write(struct.pack(">4sH6xHIIHH", b"8BPS", 1, 3, HEIGHT, WIDTH, 8, 3) + counted(b""))
        out.write(counted(b"8BIM\4\x21\0\0" + counted(b"\0\0\0\1\1" + bytes(8) + b"\0\0\0\1") + b"\0"))
        out.write(counted(counted(layers + bytes(-len(layers) % 4)) + counted(b"")))
        out.write(packed(np.round(whole * 255).astype(np.uint8).reshape(-1, WIDTH)))


if job == "make":
    make(file)
elif job == "stored":
    PSDImage.open(file).topil()
elif job == "flatten":
    PSDImage.open(file).composite(ignore_preview=True)
else:
    for layer in PSDImage.open(file):
        layer.topil().save(f"peer_{layer.name}.png")
