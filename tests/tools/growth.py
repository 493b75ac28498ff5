#!/usr/bin/env python3
"""Runs every command on extreme inputs of two sizes, and reports what grows faster than its input.

Each cell is CPU seconds and peak memory at size N, and how many times longer that took than a tenth of it.
Peak memory never reads below this script's own. The `wasm` commands need `cargo xtask wasm` first.
Exits 1 after a crash, or past 5 s, 2 GB or 25 times.
--write only writes the inputs of size N, and prints their link options.

--quick is for CI: small sizes, a debug build and no clock, as counts.py describes. It needs Valgrind, and
`cargo build --example counted`. `cargo xtask test growth` sees to both.
"""

import argparse
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import counts
from measuring import measure, write
from shapes import SHAPES

SECONDS, MEGABYTES, GROWTH = 5, 2048, 25


def commands(spvld, files, options, out):
    words = [*options, *files]
    yield "link", [spvld, "link", *words, "-o", out]
    yield "library", [spvld, "link", "--create-library", "--no-gc", *words, "-o", out]
    yield "check", [spvld, "check", "--no-naga", "--target-env", "vulkan1.3", files[0]]
    yield "naga", [spvld, "check", files[0]]
    yield "inspect", [spvld, "inspect", *words]
    yield "json", [spvld, "inspect", "--json", *words]
    yield "dis", [spvld, "dis", files[0]]
    yield "share", [spvld, "share", *words]
    yield "shrink", [spvld, "shrink", "--time-limit", "1", *words, "--force", "-d", out.with_name("small")]
    yield "wasm", ["node", Path(__file__).with_name("session.mjs"), *files]
    yield "wasm-check", ["node", Path(__file__).with_name("checker.mjs"), *files]


def time_shape(spvld, size, only, name):
    """One row, and whether all of it is within bounds."""
    with tempfile.TemporaryDirectory() as folder:
        runs = []
        for n in (size // 10, size):
            calls = commands(spvld, *write(folder, name, n), Path(folder, "out.spv"))
            wanted = [(label, call) for label, call in calls if label in (only or [label])]
            runs.append({label: measure(call, 2 * SECONDS) for label, call in wanted})
    cells, is_sound = [], True
    for label, (status, seconds, megabytes) in runs[1].items():
        growth = seconds / max(runs[0][label][1], 0.02)
        # These may grow faster; their time limits bound them.
        is_steep = growth > GROWTH and label not in ("naga", "shrink")
        is_bad = status not in (0, 1) or seconds > SECONDS or megabytes > MEGABYTES or is_steep
        is_sound &= not is_bad
        cells.append(f"{label}={status} {seconds:.1f}s {megabytes}M x{growth:.0f}{' !!' if is_bad else ''}")
    return " | ".join(cells), is_sound


def report(names, rows):
    failed = []
    for name, (row, is_sound) in zip(names, rows):
        print(f"{name}: {row}", flush=True)
        failed += [name] * (not is_sound)
    if failed:
        sys.exit(f"out of bounds: {' '.join(failed)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("spvld")
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(SHAPES))
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--only", type=lambda labels: labels.split(","), help="commands, such as link,check")
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--write", metavar="DIR")
    args = parser.parse_intermixed_args()
    names = args.shapes or list(SHAPES)
    if args.write:
        for name in names:
            print(*write(args.write, name, args.size)[1], sep="\n")
    elif args.quick:
        with ProcessPoolExecutor() as pool:
            report(names, counts.judge(args.spvld, names, pool))
    else:
        report(names, (time_shape(args.spvld, args.size, args.only, name) for name in names))


if __name__ == "__main__":
    main()
