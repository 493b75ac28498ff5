"""Random OpenCL-style programs for split_kernels.py, as SPIR-V assembly: one object, or several."""

from dataclasses import dataclass, field

MARK = 0x4D000001  # Function K multiplies by MARK + 2K, and nothing else does.
GLOBAL_ID = "__spirv_BuiltInGlobalInvocationId"
TYPES = """\
%void = OpTypeVoid
%bool = OpTypeBool
%uchar = OpTypeInt 8 0
%uint = OpTypeInt 32 0
%ulong = OpTypeInt 64 0
%ids = OpTypeVector %ulong 3
%four = OpConstant %uint 4
%table = OpTypeArray %uint %four
%pair = OpTypeStruct %uint %table
%opaque = OpTypeOpaque "Pair"
%to_ids = OpTypePointer Input %ids
%to_table = OpTypePointer UniformConstant %table
%to_entry = OpTypePointer UniformConstant %uint
%to_counter = OpTypePointer CrossWorkgroup %uint
%to_alias = OpTypePointer CrossWorkgroup %to_counter
%to_uint = OpTypePointer Function %uint
%to_pair = OpTypePointer Function %pair
%to_uchar = OpTypePointer Function %uchar
%to_opaque = OpTypePointer Function %opaque
%takes_pair = OpTypeFunction %uint %uint %to_pair
%takes_uchar = OpTypeFunction %uint %uint %to_uchar
%takes_opaque = OpTypeFunction %uint %uint %to_opaque
%kernel = OpTypeFunction %void %to_counter
%zeros = OpConstantNull %pair"""


@dataclass(eq=False)
class Symbol:
    """A function, a constant table, a counter, or an alias, which is a variable that points to a counter."""

    kind: str
    name: str
    file: int
    linkage: str  # Export, LinkOnceODR or "": every file that uses a LinkOnceODR symbol has a copy.
    uses: list = field(default_factory=list)
    values: list = field(default_factory=list)
    steps: list = field(default_factory=list)


def reached(roots, follows=lambda symbol: True):
    found = list(roots)
    for symbol in found:
        found += [used for used in dict.fromkeys(symbol.uses) if follows(symbol) and used not in found]
    return found


class Program:
    def __init__(self, rng):
        self.rng, self.files, self.symbols = rng, rng.randint(2, 4), []
        # Few different values, so that variables which must stay apart look alike.
        for kind in ["table", "counter"] * rng.randint(1, 4):
            self.add(kind).values = [rng.choice([7, 1000]) for _ in range(4)]
        for counter in self.of_kind("counter")[::2]:
            self.add("alias", counter.file, rng.choice(["Export", ""])).uses = [counter]
        for _ in range(rng.randint(3, 9)):
            self.add_steps(self.add("function"), rng.randint(1, 5))
        for _ in range(rng.randint(1, 3)):
            self.add_steps(self.add("kernel", linkage=""), rng.randint(3, 6))

    def of_kind(self, *kinds):
        return [symbol for symbol in self.symbols if symbol.kind in kinds]

    def mark(self, function):
        return MARK + 2 * self.symbols.index(function)

    def add(self, kind, file=None, linkage=None):
        file = self.rng.randrange(self.files) if file is None else file
        linkage = self.rng.choice(["Export", "Export", "LinkOnceODR", ""]) if linkage is None else linkage
        self.symbols.append(Symbol(kind, f"{kind}{len(self.symbols)}", file, linkage))
        return self.symbols[-1]

    def add_steps(self, function, count):
        def is_visible(other):
            return other.linkage or other.file == function.file and function.linkage != "LinkOnceODR"

        visible = [other for other in self.symbols[:-1] if other.kind != "kernel" and is_visible(other)]
        visible += [other for other in visible if other.kind == "function"] * 2
        for _ in range(count):
            if visible and self.rng.random() < 0.7:
                function.uses.append(self.rng.choice(visible))
                function.steps.append(function.uses[-1])
            else:
                function.steps.append(self.rng.choice(["member", "id", "branch", "wide", "extended"]))


class Writer:
    """One file, or with None the whole program. With `disguises`, some imports take a pointer to another type."""

    def __init__(self, program, file, minor, disguises):
        self.program, self.file, self.minor = program, file, minor
        self.code, self.constants, self.serial = [], {}, 0
        own = reached([symbol for symbol in program.symbols if file in (None, symbol.file)], self.defines)
        self.symbols = [symbol for symbol in program.symbols if symbol in own]
        pointees = ["pair", "uchar", "opaque"] if disguises else ["pair"]
        self.pointees = {each: "pair" if self.defines(each) else program.rng.choice(pointees) for each in self.symbols}

    def defines(self, symbol):
        return self.file in (None, symbol.file) or symbol.linkage == "LinkOnceODR"

    def constant(self, value, ty="uint"):
        self.constants[f"%{ty}_{value}"] = f"OpConstant %{ty} {value}"
        return f"%{ty}_{value}"

    def fresh(self):
        self.serial += 1
        return f"%v{self.serial}"

    def op(self, name, ty, *operands):
        self.code.append(f"{(result := self.fresh())} = Op{name} %{ty} {' '.join(operands)}")
        return result

    def bump(self, pointer, h):
        value = self.op("IAdd", "uint", self.op("Load", "uint", pointer), h)
        self.code.append(f"OpStore {pointer} {value}")
        return value

    def branch(self, h):
        is_small = self.op("ULessThan", "bool", h, self.constant(1 << 31))
        yes, no, end = self.fresh(), self.fresh(), self.fresh()
        self.code += [f"OpBranchConditional {is_small} {yes} {no}", f"{yes} = OpLabel"]
        more = self.op("IAdd", "uint", h, self.constant(99))
        self.code += [f"OpBranch {end}", f"{no} = OpLabel", f"OpBranch {end}", f"{end} = OpLabel"]
        return self.op("Phi", "uint", more, yes, h, no)

    def step(self, step, h, pair):
        op, constant = self.op, self.constant
        match getattr(step, "kind", step):
            case "function":
                pointee = self.pointees[step]
                argument = pair if pointee == "pair" else op("Bitcast", f"to_{pointee}", pair)
                return op("FunctionCall", "uint", f"%{step.name}", h, argument)
            case "table":
                index = op("BitwiseAnd", "uint", h, constant(3))
                return op("Load", "uint", op("InBoundsAccessChain", "to_entry", f"%{step.name}", index))
            case "counter":
                return self.bump(f"%{step.name}", h)
            case "alias":
                return self.bump(op("Load", "to_counter", f"%{step.name}"), h)
            case "member":
                index = op("BitwiseAnd", "uint", h, constant(3))
                return self.bump(op("InBoundsAccessChain", "to_uint", pair, constant(1), index), h)
            case "id":
                return op("UConvert", "uint", op("CompositeExtract", "ulong", op("Load", "ids", "%id"), "1"))
            case "wide":
                product = op("IMul", "ulong", op("UConvert", "ulong", h), constant(0x9E3779B97F4A7C15, "ulong"))
                return op("UConvert", "uint", op("ShiftRightLogical", "ulong", product, constant(29, "ulong")))
            case "extended":
                return op("ExtInst", "uint", "%std", "popcount", h)
        return self.branch(h)

    def function(self, symbol):
        is_kernel, pointee = symbol.kind == "kernel", self.pointees[symbol]
        signature = "%void None %kernel" if is_kernel else f"%uint None %takes_{pointee}"
        self.code.append(f"%{symbol.name} = OpFunction {signature}")
        first = self.op("FunctionParameter", "to_counter" if is_kernel else "uint")
        pair = None if is_kernel else self.op("FunctionParameter", f"to_{pointee}")
        if self.defines(symbol):
            self.code.append(f"{self.fresh()} = OpLabel")
            pair = pair or self.op("Variable", "to_pair", "Function", "%zeros")
            h = self.op("Load", "uint", first) if is_kernel else first
            h = self.op("IMul", "uint", h, self.constant(self.program.mark(symbol)))
            for step in symbol.steps:
                h = self.op("IAdd", "uint", self.op("IMul", "uint", h, self.constant(30)), self.step(step, h, pair))
            self.code += [f"OpStore {first} {h}", "OpReturn"] if is_kernel else [f"OpReturnValue {h}"]
        self.code.append("OpFunctionEnd")

    def variable(self, symbol):
        storage = "UniformConstant" if symbol.kind == "table" else "CrossWorkgroup"
        declared = f"%{symbol.name} = OpVariable %to_{symbol.kind} {storage}"
        if not self.defines(symbol):
            return declared
        if symbol.kind == "alias":
            return f"{declared} %{symbol.uses[0].name}"
        if symbol.kind == "counter":
            return f"{declared} {self.constant(symbol.values[0])}"
        entries = " ".join(map(self.constant, symbol.values))
        return f"%{symbol.name}_values = OpConstantComposite %table {entries}\n{declared} %{symbol.name}_values"

    def entry_point(self, kernel):
        used = reached([kernel], self.defines)
        interface = ["%id"] * any("id" in each.steps for each in used if self.defines(each))
        if self.minor >= 4:
            interface += [f"%{each.name}" for each in used if each.kind in ("table", "counter", "alias")]
        return f'OpEntryPoint Kernel %{kernel.name} "{kernel.name}" {" ".join(interface)}'

    def text(self):
        functions = [symbol for symbol in self.symbols if symbol.kind in ("function", "kernel")]
        for symbol in sorted(functions, key=self.defines):
            self.function(symbol)
        variables = [self.variable(symbol) for symbol in self.symbols if symbol not in functions]
        lines = [f"OpCapability {name}" for name in ("Addresses", "Linkage", "Kernel", "Int64", "Int8")]
        lines += ['OpExtension "SPV_KHR_linkonce_odr"', '%std = OpExtInstImport "OpenCL.std"', "OpMemoryModel Physical64 OpenCL"]
        lines += [self.entry_point(symbol) for symbol in functions if symbol.kind == "kernel"]
        # Private symbols of different files share names, as `static` ones do.
        lines += [f'OpName %{each.name} "{each.name if each.linkage else each.kind}"' for each in self.symbols]
        lines += ["OpDecorate %id BuiltIn GlobalInvocationId", f'OpDecorate %id LinkageAttributes "{GLOBAL_ID}" Import']
        for symbol in self.symbols:
            linkage = symbol.linkage if self.defines(symbol) else "Import"
            lines += [f'OpDecorate %{symbol.name} LinkageAttributes "{symbol.name}" {linkage}'] * bool(linkage)
            lines += [f"OpDecorate %{symbol.name} Constant"] * (symbol.kind == "table")
        lines += [TYPES, *(f"{name} = {value}" for name, value in self.constants.items())]
        return "\n".join([*lines, "%id = OpVariable %to_ids Input", *variables, *self.code, ""])
