"""growth.py --quick: judges shapes by instructions and peak memory, which do not depend on the machine's load.

Valgrind counts the instructions of each function in counted.rs, at two small sizes. A function that grows much faster than
the input shows there long before it dominates the total. Memory is that of spvld itself, at a larger size.
"""

import collections
import os
import subprocess
import tempfile
from pathlib import Path

from measuring import measure, write

SMALL, LARGE, MEMORY_SIZE = 120, 480, 4000
# Four times the input gives 4 times the instructions if they are linear, and 16 times if they are quadratic.
GROWTH = 10
# A function with less than this share of all instructions is too small to judge.
SHARE = 0.005
MEGABYTES = 256
# This only ends a run that would never finish.
MOST_SECONDS = 300
ENV = "--target-env=vulkan1.3"

# Their work multiplies until it meets a limit of docs/limits.md. The small sizes meet none, so only memory is judged.
BOUNDED = {
    "entry_points_times_variables",
    "entry_points_times_members",
    "entry_points_times_decorations",
    "one_stage_feeds_many",
    "deep_look_alikes",
    "undefined_ids",
    "errors_late_in_a_function",
}


def read_dump(path):
    """The instructions that each function executes itself, from a file in Callgrind's format."""
    names, totals, function, is_call = {}, collections.Counter(), None, False
    for line in path.read_text(errors="replace").splitlines():
        if line.startswith(("fn=", "cfn=")):
            number, _, name = line.partition("=")[2].partition(" ")
            names.setdefault(number, name)
            function = names[number] if line.startswith("fn=") else function
        elif line[:1].isdigit() and not is_call:
            totals[function] += int(line.partition(" ")[2] or 0)
        is_call = line.startswith("calls=")
    return totals


def count(counted, names):
    """For each shape, the verdict on its counts."""
    with tempfile.TemporaryDirectory() as top:
        jobs = [Path(top, f"{name}-{size}") for name in names for size in (SMALL, LARGE)]
        for job in jobs:
            job.mkdir()
            name, size = job.name.split("-")
            paths, options = write(job, name, int(size))
            (job / "job").write_text("\n".join(map(str, [ENV, *options, *paths])))
        valgrind = ["valgrind", "--quiet", "--tool=callgrind", "--read-inline-info=no", "--compress-pos=no"]
        valgrind += ["--separate-recs=1", "--dump-after=counted::run_job", f"--callgrind-out-file={top}/dump"]
        # Idle threads would spin for as long as the scheduler lets them.
        environment = os.environ | {"RAYON_NUM_THREADS": "1"}
        subprocess.run([*valgrind, counted, *(job / "job" for job in jobs)], env=environment, check=True)
        dumps = (read_dump(Path(top, f"dump.{number + 1}")) for number in range(len(jobs)))
        return {name: judge_counts(next(dumps), next(dumps)) for name in names}


def judge_counts(small, large):
    floor = SHARE * large.total()
    steep = [name for name, count in large.most_common() if count > floor and count > GROWTH * small[name] > 0]
    cell = f"{large.total() // 10**6}M instructions x{large.total() / small.total():.1f}{' !!' if steep else ''}"
    for name in sorted(steep, key=lambda name: "spvld" not in name)[:3]:
        cell += f"\n    x{large[name] / small[name]:.0f} in {name[:200]}"
    return cell, not steep


def judge_memory(spvld, name):
    with tempfile.TemporaryDirectory() as folder:
        paths, options = write(folder, name, MEMORY_SIZE)
        words = [ENV, *options, *paths]
        link = [spvld, "link", "--check", "--map", os.devnull, "-o", os.devnull, *words]
        status, _, megabytes = measure(link, MOST_SECONDS)
        if status == 1:  # Then there was no map.
            status, _, more = measure([spvld, "inspect", "--json", *words], MOST_SECONDS)
            megabytes = max(megabytes, more)
    is_sound = status in (0, 1) and megabytes <= MEGABYTES
    return f"status {status}, {megabytes} MB{'' if is_sound else ' !!'}", is_sound


def judge(spvld, names, pool):
    """Yields a row for each shape, and whether all of it is within bounds."""
    counted, linear = Path(spvld).parent / "examples/counted", [name for name in names if name not in BOUNDED]
    cores = os.cpu_count()
    batches = [pool.submit(count, counted, linear[core::cores]) for core in range(min(cores, len(linear)))]
    memories = [pool.submit(judge_memory, spvld, name) for name in names]
    counts = {name: cell for batch in batches for name, cell in batch.result().items()}
    for name, memory in zip(names, memories):
        cells = [memory.result()] + ([counts[name]] if name in linear else [])
        yield " | ".join(cell for cell, _ in cells), all(is_sound for _, is_sound in cells)
