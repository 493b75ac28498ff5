#!/usr/bin/env python3
"""Makes one real shader a library of another, links the two, and asks spirv-val about the result.

The guest loses its entry point and exports that function, and the host calls it first. The guest's locations and
descriptor sets move out of the host's way. Every third guest is the host's twin, left in place, and that link must
succeed. Any other may be refused, but a result must be valid for Vulkan 1.3, as both modules were. Only a result that was
asked to keep a symbol may keep Linkage, and the universal rules judge it. The entry points must be those asked for.

--options links each pair with a random mix of every option, in either order, and in one step or two.
--kernels takes the OpenCL modules instead of the shaders. The universal rules judge those.

Case K of seed S is `--seed S --first K --count 1`, with the same modules.
"""

import collections
import functools
import random
import re
import subprocess
import sys
from pathlib import Path

import graft_objects
import trials
from binary import ENTRY_POINT, EXPORT, IMPORT, KERNEL, LINKAGE, Module, unpack
from graft_objects import SYMBOL
from trials import KERNEL_ENVS, VULKAN, VULKAN_ENVS, Refused, Skipped, Wrong

STAGES = dict(enumerate("Vertex TessellationControl TessellationEvaluation Geometry Fragment GLCompute Kernel".split()))
STAGES |= {5267: "TaskNV", 5268: "MeshNV", 5364: "TaskEXT", 5365: "MeshEXT"}
STAGES |= dict(enumerate("RayGenerationKHR IntersectionKHR AnyHitKHR ClosestHitKHR MissKHR CallableKHR".split(), 5313))
# Modes that `--entry` cannot state and code may need: interlocks, derivative groups and tile shading.
UNSTATED_MODES = {*range(5366, 5372), 5289, 5290, 4489, 4490}


@functools.cache
def is_valid(path, *rules):
    return subprocess.run(["spirv-val", *rules, path], capture_output=True).returncode == 0


class Graft:
    def __init__(self, bench, rng, host, guest, args):
        self.bench, self.rng, self.sources, self.args = bench, rng, (host, guest), args
        self.is_twin = self.must_link = host == guest
        self.host, self.guest = Module(host), Module(guest)
        self.host_entry = rng.choice(self.host.all(ENTRY_POINT))
        self.guest_entry = self.host_entry if self.is_twin else rng.choice(self.guest.all(ENTRY_POINT))
        self.flags = {"host.spv": [], "guest.spv": []}
        self.last, self.always, self.env = [], [], None
        self.entry_points = self.host.entry_points()
        self.imports = self.host.symbols(IMPORT) | self.guest.symbols(IMPORT)

    def chance(self, odds):
        return self.args.options and self.rng.random() < odds

    def draw_entry(self):
        _, stage, function, *_ = self.guest_entry
        size = graft_objects.size_of(self.guest, function)
        option = f"--entry={STAGES[stage]}:{SYMBOL}" + (":" + ",".join(map(str, size)) if size else "")
        self.rng.choice([self.flags["guest.spv"], self.last]).append(option)
        self.entry_points.append((stage, SYMBOL))
        self.must_link &= UNSTATED_MODES.isdisjoint(graft_objects.modes_of(self.guest, function))

    def draw_rename(self):
        old = unpack(self.host_entry[3:])
        self.flags["host.spv"].append(f"--rename-entry=host.spv:{old}=renamed")
        self.entry_points = [(stage, "renamed" if name == old else name) for stage, name in self.entry_points]

    def make_objects(self):
        folder, through_thunk = self.bench.folder, self.args.kernels and not self.is_twin
        as_placeholder = self.chance(0.3)
        symbol = graft_objects.make_host(self.host, self.host_entry[2], through_thunk, as_placeholder)
        self.flags["host.spv"] += [f"--import={symbol}"] * as_placeholder
        graft_objects.make_guest(self.guest, self.guest_entry[2], moves=not self.is_twin)
        if through_thunk:
            graft_objects.add_thunk(self.guest, self.guest_entry[2])
        self.entry_points += self.guest.entry_points()
        for name, module in ("host.spv", self.host), ("guest.spv", self.guest):
            module.write(folder / name)
            self.bench.run(Skipped, "spirv-val", name)

    def add_libraries(self):
        """Half of the kernels that import get the modules beside them that define it. The rest stays imported."""
        wanted = self.host.symbols(IMPORT) if self.rng.random() < 0.5 else set()
        for path in self.args.libraries:
            if path.parent == self.sources[0].parent and wanted & Module(path).symbols(EXPORT):
                Module(path).write(self.bench.folder / f"beside-{path.name}")
                self.flags[f"beside-{path.name}"] = []
                self.imports -= Module(path).symbols(EXPORT)
                self.always = ["--allow-pointer-mismatch"]  # A kernel may know a library's struct as opaque.
        self.always += ["--allow-partial-linkage"] * bool(self.imports)

    def link(self):
        if not self.args.options:
            return self.bench.link(*self.always, *self.flags, "-o", "linked.spv")
        minor = max(Module(self.bench.folder / name).minor for name in self.flags)
        self.env = trials.maybe_env(self.rng, KERNEL_ENVS if self.args.kernels else VULKAN_ENVS, minor)
        self.always += [f"--target-env={self.env}"] * bool(self.env)
        self.last += [f"--keep={SYMBOL}"] * self.chance(0.2)
        self.bench.link_somehow(self.rng, list(self.flags.items()), self.last, self.always)

    def judge_result(self):
        result, is_kept = Module(self.bench.folder / "linked.spv"), f"--keep={SYMBOL}" in self.last
        if self.args.kernels or is_kept and result.has(LINKAGE):
            self.bench.run(Wrong, "spirv-val", "--scalar-block-layout", "linked.spv")
        else:
            self.bench.run(Wrong, "spirv-val", *VULKAN, "linked.spv")
        rules = ["--target-env", self.env, "--scalar-block-layout"]
        if self.env and not is_kept and all(is_valid(source, *rules) for source in self.sources):
            self.bench.run(Wrong, "spirv-val", *rules, "linked.spv")
        if result.entry_points() != sorted(self.entry_points):
            raise Wrong("the entry points are not those asked for")
        if result.symbols(EXPORT) != ({SYMBOL} if is_kept else set()):
            raise Wrong("the exports are not those asked for")
        if not result.symbols(IMPORT) <= self.imports:
            raise Wrong("a symbol that an object defines is still imported")

    def judge(self):
        """Returns the code of a refusal that may be right."""
        if not all(is_valid(source, *([] if self.args.kernels else VULKAN)) for source in self.sources):
            raise Skipped("a module is invalid")
        if self.chance(0.25):
            self.draw_rename()
        if self.chance(0.3):
            self.draw_entry()
        if self.args.kernels:
            self.add_libraries()
        self.make_objects()
        try:
            self.link()
        except Refused as refusal:
            if self.must_link:
                raise
            return refusal.code
        self.judge_result()
        return None


def draw_pairs(args):
    paths = sorted(file for path in args.modules for file in (path.rglob("*.spv") if path.is_dir() else [path]))
    modules, args.libraries = [], []
    for path in paths:
        module = Module(path)
        count, is_kernel = len(module.all(ENTRY_POINT)), module.has(KERNEL)
        if (count and is_kernel and is_valid(path)) if args.kernels else count == 1:
            modules.append(path.absolute())
        elif is_kernel and not count:
            args.libraries.append(path.absolute())
    if not modules:
        sys.exit("no module has a suitable entry point")
    rng, pairs = random.Random(args.seed), []
    for number in range(args.first + args.count):
        host = rng.choice(modules)
        pairs.append((host, host if number % 3 == 0 else rng.choice(modules)))
    return pairs


def main():
    parser = trials.parser(__doc__, count=300)
    parser.add_argument("spvld", type=trials.program)
    parser.add_argument("modules", nargs="+", type=Path, help="binaries, or folders of them")
    parser.add_argument("--options", action="store_true")
    parser.add_argument("--kernels", action="store_true")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="where to leave the files of each wrong case")
    parser.add_argument("--keep-refused", metavar="CODE", help="leave those of the refusals with this code there too")
    args = parser.parse_args()
    pairs = draw_pairs(args)

    def judge(bench, number):
        (bench.folder / "commands.txt").write_text("# host {}\n# guest {}\n".format(*pairs[number]))
        return Graft(bench, random.Random(f"{args.seed}/{number}"), *pairs[number], args).judge()

    def keep(number, outcome):
        is_wanted = isinstance(outcome, Wrong) or outcome and outcome == args.keep_refused
        return args.keep and is_wanted and args.keep / str(number)

    valid, skipped, refusals, faults = 0, 0, collections.defaultdict(list), collections.defaultdict(list)
    for number, outcome in trials.run_cases(args, judge, keep):
        if isinstance(outcome, Wrong):
            faults[re.sub(r"%\S+|\b\d+\b|\S+\.spv", "_", str(outcome))[:180]].append(number)
        elif isinstance(outcome, Skipped):
            skipped += 1
        elif outcome:
            refusals[outcome].append(number)
        else:
            valid += 1
    for title, reasons in ("refused with", refusals), ("WRONG:", faults):
        for reason, numbers in sorted(reasons.items(), key=lambda each: -len(each[1])):
            print(f"{len(numbers):4} {title} {reason} (case {', '.join(map(str, numbers[:3]))})")
    refused, wrong = (sum(map(len, reasons.values())) for reasons in (refusals, faults))
    print(f"{valid} valid, {refused} refused, {wrong} wrong, {skipped} skipped")
    sys.exit(wrong > 0 or valid == 0)


if __name__ == "__main__":
    main()
