#!/usr/bin/env python3
"""Compiles random GLSL compute programs whole and in pieces, links the pieces, and compares the numbers on lavapipe.

A case is right if the link succeeds, spirv-val and `spvld check` accept the result, and it fills the buffer as the whole
program does. A case is skipped if glslang itself writes an invalid object. Case K of seed S is `--seed S --first K --count 1`.

--way objects compiles the pieces with glslang, and links them with --import and a random mix of the other options.
--way sources gives spvld the GLSL files, with prototypes. --way translate takes the whole program, optimized or not,
through `spvld translate --to glsl` and back.

glslang exports every function of a library, placeholders and overloads too. --exports kept leaves that as it is, and names
a library's placeholders with `--import FILE:NAME`. --exports trimmed takes those exports back. Each gets half of the cases.

--trap adds one thing that separately compiled GLSL gets wrong. Then an error is right too, unless the pieces are sources
that GLSL allows.

Needs glslang, spirv-val, spirv-opt and run_compute, on the PATH. run_compute binds one buffer and
no push constants, so the blocks share binding 0 at disjoint offsets, and push constants are read only in a branch not taken.
"""

import os
import random
from pathlib import Path

import trials
from binary import EXPORT, Module, unpack
from glsl_program import REGION, Program
from trials import VULKAN, VULKAN_ENVS, Refused, Skipped, Wrong

ENVS = ["vulkan1.0", "vulkan1.1", "vulkan1.1spirv1.4", "vulkan1.2", "vulkan1.3"]
TRAPS = ["initialiser", "global", "shared", "shared-block", "workgroup-size", "member-order"]


def hides(trap, env, flag):
    """Whether glslang then writes the very bytes that a right program gives, so that no linker can see the trap."""
    return (trap, flag) == ("member-order", "-g0") or (trap, env, flag) == ("workgroup-size", "vulkan1.3", "-Os")


def unexport(path, names):
    module = Module(path)
    unwanted = [inst for inst in module.linkages() if unpack(inst[3:]) in names]
    module.insts = [inst for inst in module.insts if inst not in unwanted]
    module.write(path)


class Case:
    def __init__(self, bench, number, args):
        self.bench, self.run, self.trap, self.way = bench, bench.run, args.trap, args.way
        self.rng = random.Random(f"{args.seed}/{number}")
        self.keeps_exports = number % 2 == 1 if args.exports == "both" else args.exports == "kept"
        has_main = self.way != "objects" or self.rng.random() < 0.75
        self.program = Program(self.rng, self.trap, self.way == "sources", has_main)

    def compile(self, name, file, env, flags):
        (self.bench.folder / f"{name}.comp").write_text(self.program.source(file))
        target = [word for part in env.replace("spirv", " spirv").split() for word in ("--target-env", part)]
        self.run(Skipped, "glslang", "--quiet", "-V", *target, *flags, f"{name}.comp", "-o", f"{name}.spv")
        self.run(Skipped, "spirv-val", f"{name}.spv")
        return f"{name}.spv"

    def numbers(self, name, failure, values):
        if values:
            self.run(failure, "spirv-opt", "--scalar-block-layout", "--set-spec-const-default-value", values, name, "-o", "set.spv")
        return self.run(failure, "run_compute", "set.spv" if values else name, REGION).stdout

    def objects(self):
        rng, program = self.rng, self.program
        envs = ENVS[2:] if self.trap == "shared-block" else ENVS
        envs = [rng.choice(envs)] if rng.random() < 0.2 else envs
        for index, file in enumerate(program.files):
            env, flags = rng.choice(envs), [[], [], ["-g"], ["-gV"], ["-gVS"]]
            if index and not file.imports:
                flags += [[flag] for flag in ("-Os", "-g0") if not hides(self.trap, env, flag)]
            is_library = index > 0 or not program.has_main
            name = self.compile(f"part{index}", index, env, rng.choice(flags) + ["--no-link"] * is_library)
            imports = [*file.imports, *["trap"] * bool(self.trap and index == 0)]
            if not self.keeps_exports:
                unexport(self.bench.folder / name, {*imports, *(each.name for each in program.functions if each.is_private)})
            owner = f"{name}:" if self.keeps_exports and is_library else ""
            yield name, [f"--import={owner}{symbol}" for symbol in imports]

    def link_objects(self):
        rng, bench, objects = self.rng, self.bench, list(self.objects())
        env = trials.maybe_env(rng, VULKAN_ENVS, max(Module(bench.folder / name).minor for name, _ in objects))
        always, last, entry = [f"--target-env={env}"] * bool(env), [], "main"
        if not self.program.has_main:
            entry = "run"
            rng.choice([objects[0][1], last]).append(f"--entry=compute:run:{self.program.lanes},1,1")
        elif rng.random() < 0.2:
            entry = "renamed"
            objects[0][1].append("--rename-entry=part0.spv:main=renamed")
        kept = {"take"} if rng.random() < 0.2 else set()
        last += [f"--keep={symbol}" for symbol in kept]
        bench.link_somehow(rng, objects, last, always)
        if Module(bench.folder / "linked.spv").symbols(EXPORT) != kept:
            raise Wrong("the exports are not those asked for")
        if kept or entry != "main":  # The device takes no Linkage, and run_compute starts `main`.
            self.run(Wrong, "mv", "linked.spv", "unfinished.spv")
            self.run(Wrong, "spirv-val", "--scalar-block-layout", "unfinished.spv")
            bench.link(*always, f"--rename-entry=#1:{entry}=main", "unfinished.spv", "-o", "linked.spv")
        if env:
            self.run(Wrong, "spirv-val", "--target-env", env, "--scalar-block-layout", "linked.spv")

    def link_sources(self):
        names = [f"part{index}.comp" for index in range(len(self.program.files))]
        for index, name in enumerate(names):
            (self.bench.folder / name).write_text(self.program.source(index))
        self.rng.shuffle(names)
        self.bench.link(*names, "-o", "linked.spv")

    def judge_translation(self):
        name = self.compile("whole", None, "vulkan1.2", [])
        passes = ["--freeze-spec-const", "--fold-spec-const-op-composite"] + ["-O"] * (self.rng.random() < 0.6)
        self.run(Skipped, "spirv-opt", "--scalar-block-layout", *passes, name, "-o", name)
        expected = self.numbers(name, Skipped, "")
        self.run(Wrong, self.bench.spvld, "translate", "--help")
        self.run(Skipped, self.bench.spvld, "translate", "--to", "glsl", name, "-o", "back.comp")
        self.run(Wrong, "glslang", "--quiet", "-V", "--target-env", "vulkan1.2", "back.comp", "-o", "back.spv")
        if self.numbers("back.spv", Wrong, "") != expected:
            raise Wrong("the numbers differ")

    def may_refuse(self, code):
        # An option that matches nothing, or a symbol that is missing or doubled, is no answer to a trap.
        if code in ("unmatched-option", "undefined-symbol", "duplicate-symbol"):
            return False
        return self.trap and (self.way == "objects" or self.trap in ("workgroup-size", "member-order"))

    def judge(self):
        """Returns the code of a refusal that is right."""
        if self.way == "translate":
            return self.judge_translation()
        values = self.rng.choice(["", "", "0:2 1:11 2:false", "0:4"])
        whole = self.compile("whole", None, "vulkan1.2", [])
        try:
            self.link_sources() if self.way == "sources" else self.link_objects()
        except Refused as refusal:
            if self.may_refuse(refusal.code):
                return refusal.code
            raise
        self.run(Wrong, "spirv-val", *VULKAN, "linked.spv")
        self.run(Wrong, self.bench.spvld, "check", *VULKAN, "linked.spv")
        if self.numbers(whole, Skipped, values) != self.numbers("linked.spv", Wrong, values):
            raise Wrong("the numbers differ")
        return None


def main():
    parser = trials.parser(__doc__, count=20)
    parser.add_argument("--way", choices=["objects", "sources", "translate"], default="objects")
    parser.add_argument("--exports", choices=["kept", "trimmed", "both"], default="both")
    parser.add_argument("--trap", choices=TRAPS)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="where to leave each case's files and commands.txt")
    parser.add_argument("--spvld", type=trials.program, default="target/release/spvld")
    args = parser.parse_args()
    os.environ["MESA_SHADER_CACHE_DISABLE"] = "true"
    trials.run_splits(args, lambda bench, number: Case(bench, number, args).judge())


if __name__ == "__main__":
    main()
