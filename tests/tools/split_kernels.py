#!/usr/bin/env python3
"""Writes random OpenCL-style programs whole and in pieces, and links the pieces with a random mix of options.

The programs have functions, constant tables and variables that are private, exported or LinkOnceODR, and imports whose
pointers differ from the definition's. A case is right if the link succeeds, and:
- spirv-val and `spvld check` accept the result;
- its kernels compute what the whole program's do, in the interpreter of kernel_machine.py;
- it has each function that is needed exactly once, and any other only with --no-gc;
- it imports nothing but a built-in, and exports what it was asked to keep.

Case K of seed S is `--seed S --first K --count 1`. Needs spirv-as, spirv-dis and spirv-val on the PATH.
"""

import random
from pathlib import Path

import trials
from binary import EXPORT, IMPORT, Module
from kernel_machine import Machine
from kernel_program import Program, Writer, reached
from trials import KERNEL_ENVS, Refused, Wrong


class Case:
    def __init__(self, bench, rng):
        self.bench, self.rng, self.program = bench, rng, Program(rng)
        self.disguises = rng.random() < 0.4
        self.kernels = {kernel.name: kernel.name for kernel in self.program.of_kind("kernel")}
        exports = [symbol for symbol in self.program.symbols if symbol.linkage == "Export"]
        self.kept = [symbol for symbol in exports if rng.random() < 0.1]

    def assemble(self, name, file, minor):
        """A fault here is the generator's, and must not pass for a skipped case."""
        (self.bench.folder / f"{name}.spvasm").write_text(Writer(self.program, file, minor, self.disguises).text())
        self.bench.run(Wrong, "spirv-as", "--target-env", f"spv1.{minor}", f"{name}.spvasm", "-o", f"{name}.spv")
        self.bench.run(Wrong, "spirv-val", f"{name}.spv")
        return f"{name}.spv"

    def load(self, name):
        return Machine(self.bench.run(Wrong, "spirv-dis", "--raw-id", "--no-header", name).stdout)

    def link(self):
        rng, highest = self.rng, self.rng.choice([0, 2, 4, 6])
        objects = [(self.assemble(f"part{file}", file, rng.randint(0, highest)), []) for file in range(self.program.files)]
        for kernel in self.program.of_kind("kernel"):
            if rng.random() < 0.2:
                self.kernels[kernel.name] = f"new_{kernel.name}"
                name, flags = objects[kernel.file]
                flags.append(f"--rename-entry={name}:{kernel.name}=new_{kernel.name}")
        env = trials.maybe_env(rng, KERNEL_ENVS, highest)
        always = [f"--target-env={env}"] * bool(env) + ["--allow-pointer-mismatch"] * self.disguises
        return self.bench.link_somehow(rng, objects, [f"--keep={symbol.name}" for symbol in self.kept], always)

    def judge_contents(self, machine, keeps_dead_code):
        result, program = Module(self.bench.folder / "linked.spv"), self.program
        if result.symbols(IMPORT) or result.symbols(EXPORT) != {symbol.name for symbol in self.kept}:
            raise Wrong("the symbols are not those asked for")
        if sorted(machine.kernels) != sorted(self.kernels.values()):
            raise Wrong("the entry points are not those asked for")
        needed = reached(program.of_kind("kernel") + self.kept)
        for function in program.of_kind("function", "kernel"):
            copies = machine.multiplications_by(program.mark(function))
            if copies not in ([1] if function in needed else [0, 1] if keeps_dead_code else [0]):
                raise Wrong(f"{copies} copies of {function.name}")

    def judge(self):
        """Returns the code of a refusal that is right."""
        try:
            words = self.link()
        except Refused as refusal:
            # Pointers are cast to those of a definition, which a partial link may lack.
            if self.disguises and "does not match how it is imported" in str(refusal):
                return refusal.code
            raise
        self.bench.run(Wrong, "spirv-val", "linked.spv")
        self.bench.run(Wrong, self.bench.spvld, "check", "--no-naga", "linked.spv")
        whole = self.load(self.assemble("whole", None, 4))
        try:
            linked = self.load("linked.spv")
            self.judge_contents(linked, "--no-gc" in words)
            for seed in 1, 0xDEADBEEF, 12345:
                if any(whole.run(old, seed) != linked.run(new, seed) for old, new in self.kernels.items()):
                    raise Wrong("the numbers differ")
        except LookupError as what:
            raise Wrong(f"the result cannot be run: {what!r}") from what
        return None


def main():
    parser = trials.parser(__doc__, count=100)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="where to leave each case's files and commands.txt")
    parser.add_argument("--spvld", type=trials.program, default="target/release/spvld")
    args = parser.parse_args()
    trials.run_splits(args, lambda bench, number: Case(bench, random.Random(f"{args.seed}/{number}")).judge())


if __name__ == "__main__":
    main()
