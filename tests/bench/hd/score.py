"""score.py FOLDER SIDE...: how far gmm's pictures and Cycles' are from the reference, over the pixels that it covers.

Each is laid over grey 128. Writes beside-SIDE.png: the reference, gmm's, and eight times their difference.
"""

import json
import sys
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter

folder, sides = Path(sys.argv[1]), sys.argv[2:]
PIXELS = 256


def over_grey(picture):
    pixels = np.asarray(picture.convert("RGBA"), float)
    alpha = pixels[..., 3:] / 255
    return pixels[..., :3] * alpha + 128 * (1 - alpha)


def baked(side):
    x, y = json.loads((folder / "assets/pivots.json").read_text())[int(side)]
    picture = Image.new("RGBA", (PIXELS, PIXELS))
    picture.paste(Image.open(folder / f"assets/gmm-{side}.png").convert("RGBA"), (PIXELS // 2 - int(x), PIXELS // 2 - int(y)))
    return picture


def denoised(side):
    """The denoiser's light is multiplied by alpha, and its rows run upward."""
    alpha = np.asarray(Image.open(folder / f"noisy-{side}.png"))[..., 3:]
    light = np.frombuffer((folder / f"denoised-{side}.pfm").read_bytes()[-PIXELS * PIXELS * 12 :], "<f4")
    light = np.clip(light.reshape(PIXELS, PIXELS, 3)[::-1] / np.maximum(alpha / 255, 1e-6), 0, 1)
    color = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return Image.fromarray(np.dstack([np.round(255 * color), alpha]).astype("u1"))


def similarity(a, b):
    def blur(values):
        return gaussian_filter(values, (1.5, 1.5, 0))

    mean_a, mean_b = blur(a), blur(b)
    spread, shared = blur(a * a) - mean_a**2 + blur(b * b) - mean_b**2, blur(a * b) - mean_a * mean_b
    return (2 * mean_a * mean_b + 6.5025) * (2 * shared + 58.5225) / ((mean_a**2 + mean_b**2 + 6.5025) * (spread + 58.5225))


pictures = {"gmm": baked, "Cycles, 64 samples": lambda side: Image.open(folder / f"cycles-{side}.png")}
if (folder / f"denoised-{sides[0]}.pfm").exists():
    pictures["Cycles, 16 samples, denoised"] = denoised
for name, read in pictures.items():
    scores = []
    for side in sides:
        reference = Image.open(folder / f"reference-{side}.png")
        covered, truth, own = np.asarray(reference)[..., 3] > 0, over_grey(reference), over_grey(read(side))
        scores.append((np.abs(own - truth)[covered].mean(), similarity(own, truth)[covered].mean()))
        if name == "gmm":
            beside = np.hstack([truth, own, 128 + 8 * (own - truth)])
            Image.fromarray(np.clip(beside, 0, 255).astype("u1")).save(folder / f"beside-{side}.png")
    error, ssim = np.mean(scores, 0)
    print(f"  {name:50} {error:9.2f} of 255, SSIM {ssim:.3f}")
