"""What the generators of links share: a folder for each case, random ways to link, and the run over many cases."""

import argparse
import collections
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Environments, with the highest minor version of SPIR-V that each takes.
VULKAN_ENVS = {"vulkan1.0": 0, "vulkan1.1": 3, "vulkan1.1spv1.4": 4, "vulkan1.2": 5, "vulkan1.3": 6, "vulkan1.4": 6}
KERNEL_ENVS = {"opencl2.0": 0, "opencl2.2": 2, "spv1.0": 0, "spv1.3": 3, "spv1.4": 4, "spv1.5": 5, "spv1.6": 6}
VULKAN = ["--target-env", "vulkan1.3", "--scalar-block-layout"]
SWITCHES = ["--strip-debug", "--no-gc", "--verify-ids", "--allow-partial-linkage", "--allow-pointer-mismatch"]


class Skipped(Exception):
    """The case says nothing about spvld."""


class Wrong(Exception):
    pass


class Refused(Wrong):
    """A link ended with a diagnostic. That is wrong unless the generator excuses it."""

    def __init__(self, reason, code):
        super().__init__(reason)
        self.code = code


class Bench:
    """The folder of one case. commands.txt there has every command that ran."""

    def __init__(self, folder, spvld):
        self.folder, self.spvld = folder, spvld

    def attempt(self, *command):
        command = list(map(str, command))
        with open(self.folder / "commands.txt", "a") as log:
            print(shlex.join(command), file=log)
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, errors="replace", timeout=120)

    def run(self, failure, *command):
        done = self.attempt(*command)
        if done.returncode:
            raise failure(complaint(done))
        return done

    def link(self, *words):
        done = self.attempt(self.spvld, "link", *words)
        code = re.search(r"^error\[(.+?)\]", done.stderr, re.MULTILINE)
        if done.returncode == 1 and code:
            raise Refused(complaint(done), code[1])
        if done.returncode:
            raise Wrong(complaint(done))

    def link_somehow(self, rng, objects, last=(), always=()):
        """Writes linked.spv in one step, or with a random part of the objects made into a library first.

        An object is a name and the options for the link that reads it. Returns the words of the last link.
        """
        objects = rng.sample(objects, len(objects))

        def words(objects, *options):
            drawn = [switch for switch in SWITCHES if rng.random() < 0.25]
            own = [flag for _, flags in objects for flag in flags]
            return [*dict.fromkeys([*options, *always, *drawn, *own]), *(name for name, _ in objects)]

        if rng.random() < 0.5:
            count = rng.randint(1, len(objects))
            partial = ["--allow-partial-linkage"] * (count < len(objects))
            self.link(*words(objects[:count], "--create-library", *partial), "-o", "library.spv")
            self.run(Wrong, "spirv-val", "--scalar-block-layout", "library.spv")
            objects = objects[count:] + [("library.spv", [])]
            rng.shuffle(objects)
        final = words(objects, *last)
        self.link(*final, "-o", "linked.spv")
        return final


def complaint(done):
    said = (done.stderr + done.stdout).splitlines()
    first = next((line for line in said if "error" in line.lower()), f"status {done.returncode}")
    return f"{Path(done.args[0]).name} {done.args[1]}: {first[:200]}"


def maybe_env(rng, envs, minor):
    """Now and then, an environment that takes SPIR-V 1.`minor`."""
    return rng.choice([env for env, highest in envs.items() if highest >= minor]) if rng.random() < 0.3 else None


def program(name):
    """A path that still holds in a case's folder."""
    return os.path.abspath(name if os.path.exists(name) else shutil.which(name) or name)


def parser(description, count):
    options = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--count", type=int, default=count)
    options.add_argument("--first", type=int, default=0, help="the number of the first case")
    options.add_argument("--jobs", type=int, default=os.cpu_count(), help="cases at a time; by default one for each core")
    return options


def run_cases(args, judge, keep):
    """Yields each case's number and what `judge(bench, number)` returned or raised, in order.

    `keep(number, outcome)` says where to leave the case's files, if anywhere.
    """

    def run(number):
        with tempfile.TemporaryDirectory() as folder:
            try:
                outcome = judge(Bench(Path(folder), args.spvld), number)
            except (Skipped, Wrong) as why:
                outcome = why
            except subprocess.TimeoutExpired as why:
                outcome = Wrong(str(why))
            if place := keep(number, outcome):
                shutil.copytree(folder, place, dirs_exist_ok=True)
            return number, outcome

    with ThreadPoolExecutor(args.jobs) as pool:
        yield from pool.map(run, range(args.first, args.first + args.count))


def run_splits(args, judge):
    """The whole run of a generator that splits programs. Its `judge` returns the code of a refusal that is right."""
    right, wrong, refusals = 0, 0, collections.Counter()
    for number, outcome in run_cases(args, judge, lambda number, _: args.keep and args.keep / f"{args.seed}-{number}"):
        if isinstance(outcome, Skipped):
            print(f"case {number} skipped: {outcome}", flush=True)
        elif isinstance(outcome, Wrong):
            wrong += 1
            print(f"case {number} WRONG: {outcome}", flush=True)
        else:
            right += 1
            refusals.update([outcome] if outcome else [])
    for code, count in refusals.most_common():
        print(f"{count:4} rightly refused with {code}")
    print(f"{right} of {right + wrong} right")
    sys.exit(wrong > 0 or right == 0)
