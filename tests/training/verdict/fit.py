"""Fits the weights by which the layout solver judges its placements, and rewrites runtime/rig/solve/verdict.inc.

Run it with /usr/bin/python3 after any change to the solver. It needs python3-opencv and a configured build/.
Every character is drawn here from a seed, and none is one of the benchmark's, whose seeds start at 1000.
"""
import concurrent.futures
import math
import os
import pathlib
import re
import subprocess
import sys

import numpy as np

ROOT = pathlib.Path(__file__).resolve().parents[3]
WORK = ROOT / "build/verdict"
sys.dont_write_bytecode = True
sys.path.append(str(ROOT / "tests/bench/rig"))
import characters  # noqa: E402

CHARACTERS, REDRAWING_SEEDS = 60, (1, 2)
RIDGE = 1e-3  # keeps a weight finite where its sign parts the examples perfectly
LOST = 0.002  # the share of rightly placed parts that may be thrown out as strangers
SIGNS = re.findall(r"^    GMM_SIGN_(\w+),", (ROOT / "runtime/rig/solve/solver.h").read_text(), re.M)
GROUPS = [SIGNS.index(first) for first in ("BELONGS", "ONE_PLACE", "NO_MIX_UP")] + [len(SIGNS)]


def puzzles():
    """Each is a character's folder and the files to place: its own, exact or redrawn, and often some of the next's."""
    characters.generate(WORK / "exact", 0, CHARACTERS)
    exact = sorted((WORK / "exact").iterdir(), key=lambda folder: int(re.search(r"\d+", folder.name)[0]))[:CHARACTERS]
    sets = [exact]
    for seed in REDRAWING_SEEDS:
        characters.redraw(WORK / "redrawn", seed, *exact)
        sets.append([WORK / "redrawn" / f"{folder.name}_{seed}" for folder in exact])
    rng = np.random.default_rng(0)
    for folders in sets:
        for number, folder in enumerate(folders):
            own, foreign = (sorted((f / "parts").iterdir()) for f in (folder, folders[(number + 1) % len(folders)]))
            kind = rng.random()
            if kind < 0.1:
                yield folder, foreign
            elif kind < 0.5:
                yield folder, [file for file in own if rng.random() < 0.8] + foreign[1:4]
            else:
                yield folder, own


def examples(puzzle):
    """For each placed part, its signs and three answers: whether it belongs there, lies in a place of its kind,
    and has its own. An answer is NaN once an earlier one is no."""
    folder, files = puzzle
    truth = characters.true_parts(folder)
    reach = 0.02 * max(characters.load(folder / "reference.png").shape[:2])
    words = [word for file in files for word in ({"_l": "-1", "_r": "1"}.get(file.stem[-2:], "0"), file)]
    done = subprocess.run([ROOT / "build/verdict_signs", folder / "reference.png", *words],
                          check=True, stdout=subprocess.PIPE, text=True)
    rows = []
    for line in done.stdout.splitlines():
        number, x, y, *signs = map(float, line.split())
        file = files[int(number)]

        def lies_at(name):
            return name in truth and math.dist((x, y), (truth[name]["cx"], truth[name]["cy"])) <= reach

        own, twin = lies_at(file.stem), lies_at(file.stem[:-1] + {"l": "r", "r": "l"}.get(file.stem[-1], "?"))
        if file.parents[1] != folder or not (own or twin) and truth[file.stem]["visible"] < 0.1:
            rows.append(signs + [0, math.nan, math.nan])
        else:
            rows.append(signs + [1, own or twin, own if own or twin else math.nan])
    return rows


def regress(signs, answers):
    """Logistic regression, by Newton's method."""
    weights, ridge = np.zeros(signs.shape[1]), RIDGE * np.eye(signs.shape[1])
    for _ in range(100):
        chances = 1 / (1 + np.exp(-signs @ weights))
        curvature = (signs.T * chances * (1 - chances)) @ signs + ridge
        weights += np.linalg.solve(curvature, signs.T @ (answers - chances) - ridge @ weights) / 2
    return weights


def weights_of(rows):
    for group, (first, end) in enumerate(zip(GROUPS, GROUPS[1:])):
        answered = rows[~np.isnan(rows[:, len(SIGNS) + group])]
        yield from regress(answered[:, first:end], answered[:, len(SIGNS) + group])


def source_of(rows):
    weights, own = np.round(list(weights_of(rows)), 1), SIGNS.index("LIKENESS")
    least = 1 / (1 + math.exp(-np.quantile(rows[rows[:, -1] == 1, :own] @ weights[:own], LOST)))
    lines = "".join(f"    [GMM_SIGN_{name}] = {weight + 0:.1f}F,\n" for name, weight in zip(SIGNS, weights))
    return (f"/* Written by tests/training/verdict/fit.py, from {len(rows)} placements. */\n"
            f"static const float WEIGHTS[GMM_SIGN_COUNT] = {{\n{lines}}};\n"
            f"/* A part whose own signs give it less chance of belonging is taken out. */\n"
            f"static const float LEAST_CHANCE = {least:.2f}F;\n")


if __name__ == "__main__":
    subprocess.run(["cmake", "--build", ROOT / "build", "--target", "verdict_signs"], check=True)
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        rows = np.array([row for found in pool.map(examples, puzzles()) for row in found], float)
    (ROOT / "runtime/rig/solve/verdict.inc").write_text(source_of(rows))
