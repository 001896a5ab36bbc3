"""kernels.py GMM RUNS JOB...: each SIMD kernel's CPU time in the portable build and with AVX2.

A job is gmm's arguments. It runs on one thread while perf samples the CPU clock, and a kernel has the samples in its
entry point and in the static functions that it calls. The builds take turns, and a kernel's least time in a job counts.
"""

import bisect
import collections
import os
import pathlib
import re
import shutil
import subprocess
import sys

SAMPLE_MS = 0.1
SETTINGS = {"portable": "off", "avx2": "avx2"}


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def kernels_by_address(gmm):
    """For each function's address, the kernel that it is part of, or None."""
    symbols = re.findall(r"^(\w+) ([tT]) (\S+)$", output_of("nm", gmm), re.M)
    static = {int(address, 16) for address, kind, _ in symbols if kind == "t"}
    callees = {}
    for body in output_of("objdump", "-d", "--no-show-raw-insn", "-j", ".text", gmm).split("\n\n"):
        if start := re.match(r"(\w+) <.*>:", body):
            targets = re.findall(r"\t(?:call|jmp|lea.*#) +(\w+) <[^+]*>$", body, re.M)
            callees[int(start[1], 16)] = {int(target, 16) for target in targets} & static
    kernels = dict.fromkeys(callees)
    names = {name for _, _, name in symbols}
    for address, _, name in symbols:
        entry = re.fullmatch(r"gmm_(\w+)_(portable|avx2)", name)
        is_kernel = entry and all(f"gmm_{entry[1]}_{build}" in names for build in SETTINGS)
        pending = [int(address, 16)] if is_kernel else []
        while pending:
            function = pending.pop()
            kernels[function] = entry[1]
            pending += [callee for callee in callees[function] if not kernels[callee]]
    return kernels


def run(gmm, job, build, kernels):
    """The milliseconds in each kernel, and the files that the job wrote."""
    shutil.rmtree("out", ignore_errors=True)
    record = ["perf", "record", "-q", "-N", "-B", "-e", "cpu-clock:u", "-c", str(round(SAMPLE_MS * 1e6)), "-o", ".perf"]
    line = [gmm, *job.split(), "-o", "out", "--no-cache", "-j", "1"]
    output_of(*record, *line, env={**os.environ, "GMM_SIMD": SETTINGS[build]})
    report = output_of("perf", "report", "-i", ".perf", "--stdio", "-v", "-n", "--sort", "dso,sym")
    starts, times = sorted(kernels), collections.Counter()
    for samples, address in re.findall(rf"% +(\d+) +{re.escape(gmm)} +(0x\w+)", report):
        if kernel := kernels[starts[bisect.bisect(starts, int(address, 16)) - 1]]:
            times[kernel] += int(samples) * SAMPLE_MS
    return times, {path: path.read_bytes() for path in pathlib.Path("out").rglob("[!.]*") if path.is_file()}


def main(gmm, runs, *jobs):
    kernels, totals = kernels_by_address(gmm), {build: collections.Counter() for build in SETTINGS}
    for job in jobs:
        times, files = {build: [] for build in SETTINGS}, {}
        for _ in range(int(runs)):
            for build in SETTINGS:
                spent, files[build] = run(gmm, job, build, kernels)
                times[build].append(spent)
        if files["portable"] != files["avx2"]:
            sys.exit(f"the builds wrote different files for: {job}")
        for build, all_runs in times.items():
            totals[build].update({kernel: min(spent[kernel] for spent in all_runs) for kernel in all_runs[0]})
    print(f"{'':24} {'portable':>11} {'AVX2':>11}")
    for kernel in sorted(set(kernels.values()) - {None}):
        portable, avx2 = totals["portable"][kernel], totals["avx2"][kernel]
        if not portable or not avx2:
            sys.exit(f"no job runs {kernel}")
        print(f"{kernel:24} {portable:8.1f} ms {avx2:8.1f} ms {portable / avx2:6.2f} x")


if __name__ == "__main__":
    main(*sys.argv[1:])
