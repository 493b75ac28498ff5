"""Random GLSL compute programs for split_glsl.py, as one file or as several."""

import re
from dataclasses import dataclass, field

REGION = 4096  # Bytes for each block.
HEAD = "#version 460\n#extension GL_EXT_scalar_block_layout : require\n#extension GL_EXT_shared_memory_block : enable\n"
LANE = "gl_LocalInvocationIndex"
COUNTER = f"counter = 17u + N + {LANE};"


@dataclass
class Type:
    base: str
    leaves: list  # The path and scalar type of each part that the program touches.
    suffix: str = ""

    def declare(self, name):
        return f"{self.base}{self.suffix} {name}"

    def fill(self, name):
        return " ".join(f"{name}{path} = {kind}((h >> {i % 20}) & 31u);" for i, (path, kind) in enumerate(self.leaves))

    def fold(self, name):
        return " ".join(f"h = h * 31u + uint({name}{path});" for path, _ in self.leaves)


SPECIALIZED = Type("uint", [("[0]", "uint"), ("[N - 1u]", "uint")], "[N]")


@dataclass
class Function:
    name: str
    file: int
    result: Type
    parameters: list  # Qualifier and type.
    body: str = ""
    is_private: bool = False

    def define(self, body=None):
        parameters = ["uint seed"] + [f"{how} {ty.declare(f'p{i}')}" for i, (how, ty) in enumerate(self.parameters)]
        return f"{self.result.declare(self.name)}({', '.join(parameters)}) {{\n{body or self.body}\n}}\n"

    def placeholder(self):
        return self.define(f"{self.result.declare('r')}; return r;")

    def prototype(self):
        return self.define().split(" {")[0] + ";\n"


@dataclass
class File:
    variables: str = ""
    blocks: set = field(default_factory=set)
    imports: dict = field(default_factory=dict)


class Program:
    """File 0 holds `main`, or `run` if it is to be compiled as a library too. The others are libraries."""

    def __init__(self, rng, trap, has_prototypes, has_main):
        self.has_main = has_main
        self.rng, self.trap, self.has_prototypes, self.serial = rng, trap, has_prototypes, 0
        self.lanes = rng.choice([1, 2, 4])
        self.size = f"layout(local_size_x = {self.lanes}{rng.choice(['', ', local_size_x_id = 9'])}) in;\n"
        self.files = [File() for _ in range(rng.randint(2, 4))]
        self.common = "layout(constant_id = 0) const uint N = 3;\nlayout(constant_id = 1) const int K = -5;\n"
        self.common += "layout(constant_id = 2) const bool ON = true;\nconst uint M = N * 7u + uint(K);\n"
        self.common += "layout(push_constant) uniform Push { uint a; mat2 m; uint rest[2]; } push;\n"
        self.types = [self.simple() for _ in range(4)]
        for index in range(rng.randint(1, 3)):
            self.add_struct(f"S{index}")
        self.blocks = [self.block(index) for index in range(rng.randint(1, 3))]
        self.state = [self.add_state(index) for index in range(len(self.files))]
        self.functions = []
        for index in range(rng.randint(len(self.files), 7)):
            self.add_function(f"f{index}", (index + 1) % len(self.files))
        self.main = self.make_main()

    def simple(self):
        rng, size = self.rng, self.rng.randint(2, 4)
        scalar = rng.choice(["uint", "int", "float"])
        vector = {"uint": "uvec", "int": "ivec", "float": "vec"}[scalar]
        columns = rng.randint(2, 3)
        ty = rng.choice([
            Type(scalar, [("", scalar)]),
            Type(f"{vector}{size}", [(f"[{i}]", scalar) for i in range(size)]),
            Type(f"mat{columns}x{size}", [(f"[{c}][{r}]", "float") for c in range(columns) for r in range(size)]),
        ])
        return self.maybe_array(ty)

    def maybe_array(self, ty):
        length = self.rng.randint(1, 3)
        if self.rng.random() < 0.6 or len(ty.leaves) * length > 12:
            return ty
        leaves = [(f"[{i}]{path}", kind) for i in range(length) for path, kind in ty.leaves]
        return Type(ty.base, leaves, f"[{length}]{ty.suffix}")

    def add_struct(self, name):
        small = [ty for ty in self.types if len(ty.leaves) <= 6] + [Type("uint", [("", "uint")])]
        members = [self.maybe_array(self.rng.choice(small)) for _ in range(self.rng.randint(1, 3))]
        self.common += f"struct {name} {{ {' '.join(ty.declare(f'm{i};') for i, ty in enumerate(members))} }};\n"
        leaves = [(f".m{i}{path}", kind) for i, ty in enumerate(members) for path, kind in ty.leaves]
        self.types += [Type(name, leaves)] * 2 + [self.maybe_array(Type(name, leaves))]

    def block(self, index):
        ty = self.rng.choice(self.types)
        layout = self.rng.choice(["std140", "std430", "scalar"]) + self.rng.choice(["", ", row_major"])
        member = f"layout(offset = {REGION * (index + 1)}) {ty.declare('data[4]')};"
        return ty, f"layout(binding = 0, {layout}) buffer Block{index}@ {{ {member} }} block{index};\n"

    def add_state(self, index):
        """A file's own global, table and shared array. Only the main file's initialisers run."""
        ty, table = self.rng.choice(self.types), ", ".join(f"{self.rng.randrange(999)}u" for _ in range(4))
        self.files[index].variables = (
            f"{ty.declare(f'global{index}')};\nshared {ty.declare(f'tile{index}[4]')};\n"
            f"const uint table{index}[4] = uint[]({table});\n"
        )
        if index == 0:
            self.files[0].variables += f"uint {COUNTER}\n" if self.has_main else "uint counter;\n"
        return ty

    def fresh(self):
        self.serial += 1
        return f"v{self.serial}"

    def call(self, function, file):
        if function.file != file:
            self.files[file].imports[function.name] = function
        before, arguments, after = "", ["h"], ""
        for how, ty in function.parameters:
            stored = [index for index, block in enumerate(self.blocks) if block[0] is ty]
            if stored and self.rng.random() < 0.6:
                self.files[file].blocks.add(stored[0])
                arguments.append(f"block{stored[0]}.data[{LANE}]")
            else:
                arguments.append(self.fresh())
                before += f"{ty.declare(arguments[-1])}; {ty.fill(arguments[-1])} "
            after += ty.fold(arguments[-1]) if "out" in how else ""
        name = self.fresh()
        call = f"{function.result.declare(name)} = {function.name}({', '.join(arguments)});"
        return f"{before}{call} {function.result.fold(name)} {after}"

    def statement(self, file, depth=0):
        rng, name, own = self.rng, self.fresh(), self.state[file]
        kinds = ["maths", "block", "global", "shared", "table", "constants", "push", "ids"]
        kind = rng.choice(kinds + (["loop", "switch", "if"] if depth < 2 else []) + (["call"] * 2 if depth < 1 else []))

        def inner():
            return "{ " + self.statement(file, depth + 1) + " }"

        callees = [callee for callee in self.functions[-3:] if callee.file == file or callee.file and not callee.is_private]
        if kind == "call" and callees:
            return self.call(rng.choice(callees), file)
        if kind == "block":
            index = rng.randrange(len(self.blocks))
            self.files[file].blocks.add(index)
            ty, place = self.blocks[index][0], f"block{index}.data[{LANE}]"
            return f"{ty.declare(name)} = {place}; {ty.fold(name)} {ty.fill(name)} {place} = {name};"
        if kind == "global":
            return f"{own.fill(f'global{file}')} {own.declare(name)} = global{file}; {own.fold(name)}"
        if kind == "shared":
            return f"{own.fill(f'tile{file}[{LANE}]')} {own.fold(f'tile{file}[{LANE}]')}"
        if kind == "loop":
            exits = "if ((h & 7u) == 1u) {{ h++; continue; }} if ((h & 15u) == 2u) break;"
            return f"for (uint {name} = 0u; {name} < (h & 1u) + N; {name}++) {{ {exits} {inner()} }}"
        if kind == "switch":
            return f"switch (h % 5u) {{ case 0u: {inner()} case 3u: h += 3u; break; default: {inner()} case 1u: h ^= 9u; }}"
        if kind == "if":
            return f"if (ON && (h & 4u) == 0u) {inner()} else {inner()}"
        return {
            "table": f"h += table{file}[h & 3u];" + (" h += counter++;" if file == 0 else ""),
            "constants": "h = h * M + uint(K) + (ON ? N : 2u);",
            "push": "if (N == 77u) h += push.a + uint(push.m[1][0]) + push.rest[h & 1u];",
            "ids": "h += gl_GlobalInvocationID.x + gl_LocalInvocationID.x * 3u + gl_WorkGroupSize.x * 5u;",
        }.get(kind, f"h = (h ^ (h >> {rng.randint(3, 17)})) * {rng.randrange(1 << 31) | 1}u + uint(bitCount(h));")

    def add_function(self, name, file):
        rng = self.rng
        ways = ["in", "const in", "out", "inout"]
        parameters = [(rng.choice(ways), rng.choice([*self.types, SPECIALIZED])) for _ in range(rng.randint(0, 3))]
        # A private function has an overload, which is never called.
        function = Function(name, file, rng.choice(self.types), parameters, is_private=rng.random() < 0.15)
        lines = ["uint h = seed;"] + [ty.fold(f"p{i}") for i, (how, ty) in enumerate(parameters) if how != "out"]
        lines += [self.statement(file) for _ in range(rng.randint(1, 3))]
        lines += [ty.fill(f"p{i}") for i, (how, ty) in enumerate(parameters) if how != "const in"]
        function.body = "\n".join(lines + [f"{function.result.declare('r')}; {function.result.fill('r')} return r;"])
        self.functions.append(function)

    def make_main(self):
        lines = [COUNTER] * (not self.has_main) + [f"uint h = result.values[{LANE}] + counter;"]
        for slot, function in enumerate(self.functions):
            if function.file == 0 or not function.is_private:
                lines += [self.call(function, 0), f"result.values[{4 * slot + 4}u + {LANE}] = h;"]
        lines.append(self.statement(0))
        # Each lane reads what its neighbour left in a library's shared memory, and what it left in its global.
        uint, own = Type("uint", []), self.state[1]
        leave = f"uint h = seed; {own.fill(f'tile1[{LANE}]')} {own.fill('global1')} return h;"
        take = f"uint h = seed; {own.fold(f'tile1[({LANE} + 1u) % {self.lanes}u]')} {own.fold('global1')} return h;"
        self.trap_main, self.trap_library, trap_body = self.trap_parts()
        for function in Function("leave", 1, uint, [], leave), Function("take", 1, uint, [], take):
            self.functions.append(function)
            self.files[0].imports[function.name] = function
        lines.append(f"barrier(); h = leave(h); barrier(); h = take(h); {trap_body} result.values[{LANE}] = h;")
        return "{\n" + "\n".join(lines) + "\n}\n"

    def trap_parts(self):
        """What the main file declares, what library 1 declares and defines, and what `main` does with it."""
        plain, call = "uint trap(uint x)", "h += trap(h & 3u);"
        tiles = f"lanes[{LANE}] = h; barrier(); h += trap(0u); h += lanes[0];"
        block, pair = "shared Tile { uint lanes[4]; };", "uint trap(Pair x)"
        ours, theirs, signature, value, use = {
            None: ("", "", "", "", ""),
            "initialiser": ("", "uint bias = 7u;", plain, "x + bias", call),
            "global": ("uint level;", "uint level;", plain, "x + level", "level = 5u; " + call),
            "shared": ("shared uint lanes[4];", "shared uint lanes[4];", plain, "lanes[x]", tiles),
            "shared-block": (block, block, plain, "lanes[x]", tiles),
            "workgroup-size": ("", "", plain, "gl_WorkGroupSize.x", call),
            "member-order": ("struct Pair { uint a, b; };", "struct Pair { uint b, a; };", pair, "x.a", "h += trap(Pair(1u, 2u));"),
        }[self.trap]
        self.trap_whole = f"{ours or theirs}\n{signature} {{ return {value}; }}\n" if self.trap else ""
        if not self.trap:
            return "", "", ""
        stub = ";" if self.has_prototypes else " { return 0u; }"
        return f"{ours}\n{signature}{stub}\n", f"{theirs}\n{signature} {{ return {value}; }}\n", use

    def source(self, file=None):
        """One file, or with None the whole program."""
        rng, is_whole = self.rng, file is None
        files = self.files if is_whole else [self.files[file]]
        size = "layout(local_size_x = 64) in;\n" if self.trap == "workgroup-size" and file == 1 else self.size
        text = HEAD + size + self.common + "".join(each.variables for each in files)
        if self.trap == "shared-block":  # Blocks and plain shared variables may not meet.
            text = re.sub(r"shared (.* tile\d\[4\];)", r"\1", text)
        for index, (_, block) in enumerate(self.blocks):
            if any(index in each.blocks for each in files) or rng.random() < 0.3:
                text += block.replace("@", "" if is_whole or self.has_prototypes else rng.choice(["", "", f"_{file}"]))
        if not file:
            text += "layout(binding = 0) buffer Result { uint values[]; } result;\n"
        for function in self.functions:
            if is_whole or function.file == file:
                text += function.define() + (f"uint {function.name}(bool b) {{ return 1u; }}\n" * function.is_private)
            elif function.name in files[0].imports:
                text += function.prototype() if self.has_prototypes else function.placeholder()
        text += {None: self.trap_whole, 0: self.trap_main, 1: self.trap_library}.get(file, "")
        return text + ("" if file else f"void {'main' if is_whole or self.has_main else 'run'}() {self.main}")
