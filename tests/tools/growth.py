#!/usr/bin/env python3
"""Runs every command on extreme inputs of two sizes, and reports what grows faster than its input.

usage: growth.py SPVLD [--size N] [--only COMMANDS] [--write DIR] [SHAPE...]

Each cell is CPU seconds and peak memory at size N, and how many times longer that took than a tenth of it.
Peak memory never reads below this script's own. The `wasm` commands need `cargo xtask wasm` first.
Exits 1 after a crash, or past 5 s, 2 GB or 25 times. With --write it only writes the inputs of size N.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

SECONDS, MEGABYTES, GROWTH = 5, 2048, 25
SHAPES = {}

TYPES = """%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%one = OpConstant %uint 1
%half = OpConstant %float 0.5
%yes = OpSpecConstantTrue %bool
%private = OpTypePointer Private %uint
"""
MAIN = 'OpEntryPoint GLCompute %main "main"\nOpExecutionMode %main LocalSize 1 1 1\n'


def shape(make):
    SHAPES[make.__name__] = make
    return make


def each(n, line):
    """`line` for each i below n, with j = i + 1."""
    return "".join(line.format(i=i, j=i + 1) + "\n" for i in range(n))


def function(name, body=""):
    return f"%{name} = OpFunction %void None %fn\n%{name}_top = OpLabel\n{body}OpReturn\nOpFunctionEnd\n"


def functions(n, name, body=""):
    return each(n, function(name + "{i}", body).rstrip())


def module(entries=MAIN, notes="", types="", code=function("main"), version="1.3", addressing="Logical"):
    head = f"; Version: {version}\nOpCapability Shader\n"
    if "Linkage" in notes:
        head += "OpCapability Linkage\n"
    if addressing != "Logical":
        head += "OpCapability PhysicalStorageBufferAddresses\n"
    return f"{head}OpMemoryModel {addressing} GLSL450\n{entries}{notes}{TYPES}{types}{code}"


def entry_points(n, listed=""):
    return each(n, 'OpEntryPoint GLCompute %e{i} "e{i}" ' + listed) + each(n, "OpExecutionMode %e{i} LocalSize 1 1 1")


def nested(n, level, bottom="OpTypeVector %float 4"):
    return f"%t0 = {bottom}\n" + each(n, "%t{j} = " + level)


def uses(n, storage):
    return f"%p = OpTypePointer {storage} %t{n}\n%v = OpVariable %p {storage}\n"


def pair(n, ours, theirs, notes="", **head):
    """A variable of type %t{n} that one module imports and the other exports."""
    link = 'OpDecorate %v LinkageAttributes "v" '
    load = function("main", f"%x = OpLoad %t{n} %v\n")
    return [
        module(notes=link + "Import\n" + notes, types=ours + uses(n, "Private"), code=load, **head),
        module("", link + "Export\n" + notes, theirs + uses(n, "Private"), "", **head),
    ]


def block(n, notes, types):
    notes += f"OpDecorate %t{n} Block\nOpDecorate %v DescriptorSet 0\nOpDecorate %v Binding 0\n"
    return [module(MAIN, notes, types + uses(n, "Uniform"), function("main", f"%x = OpLoad %t{n} %v\n"))]


def varying(n, types):
    def stage(model, storage, mode=""):
        entry = f'OpEntryPoint {model} %main "main" %v\n{mode}'
        return module(entry, "OpDecorate %v Location 0\n", types + uses(n, storage))

    return [stage("Vertex", "Output"), stage("Fragment", "Input", "OpExecutionMode %main OriginUpperLeft\n")]


def body(text, types=""):
    return [module(types=types, code=function("main", text))]


@shape
def nested_arrays(n):
    return pair(n, nested(n, "OpTypeArray %t{i} %one"), nested(n, "OpTypeArray %t{i} %one"))


@shape
def nested_mismatch(n):
    return pair(n, nested(n, "OpTypeStruct %t{i}"), nested(n, "OpTypeStruct %t{i}", "OpTypeVector %float 3"))


@shape
def nested_block(n):
    return block(n, each(n, "OpMemberDecorate %t{j} 0 Offset 0"), nested(n, "OpTypeStruct %t{i}"))


@shape
def nested_varying(n):
    return varying(n, nested(n, "OpTypeArray %t{i} %one"))


@shape
def doubling_block(n):
    offsets = each(n, "OpMemberDecorate %t{j} 0 Offset 0\nOpMemberDecorate %t{j} 1 Offset 16")
    return block(n, offsets, nested(n, "OpTypeStruct %t{i} %t{i}"))


@shape
def doubling_varying(n):
    return varying(n, nested(n, "OpTypeStruct %t{i} %t{i}"))


@shape
def deep_type_often(n):
    variables = f"%p = OpTypePointer Private %t{n}\n" + each(n // 2, "%v{i} = OpVariable %p Private")
    return body(each(n // 2, f"%x{{i}} = OpLoad %t{n} %v{{i}}"), nested(n, "OpTypeArray %t{i} %one") + variables)


@shape
def wide_block(n):
    members = min(n // 7, 16_000)
    offsets = "".join(f"OpMemberDecorate %t0 {i} Offset {4 * i}\n" for i in range(members))
    names = each(members, 'OpMemberName %t0 {i} "m{i}"')
    [text] = block(0, names + offsets, "%t0 = OpTypeStruct" + " %uint" * members + "\n")
    return [text, text.replace('"main"', '"other"')]


@shape
def nested_constants(n):
    constants = "%c0 = OpConstantNull %t0\n" + each(n, "%c{j} = OpConstantComposite %t{j} %c{i}")
    return body(f"%x = OpCopyObject %t{n} %c{n}\n", nested(n, "OpTypeArray %t{i} %one") + constants)


@shape
def constant_chain(n):
    chain = "%c0 = OpSpecConstant %uint 1\n" + each(n, "%c{j} = OpSpecConstantOp %uint IMul %c{i} %c{i}")
    return body("%x = OpLoad %t0 %v\n", chain + f"%t0 = OpTypeArray %uint %c{n}\n" + uses(0, "Private"))


def linked_structs(n, target):
    forward = each(n, "OpTypeForwardPointer %p{i} PhysicalStorageBuffer")
    structs = "".join(f"%s{i} = OpTypeStruct %p{target(i)}\n" for i in range(n))
    pointers = each(n, "%p{i} = OpTypePointer PhysicalStorageBuffer %s{i}")
    types = forward + structs + pointers + "%t0 = OpTypeStruct %p0\n"
    # One struct differs from the rest, so that telling them all apart takes as many rounds as there are.
    notes = "OpMemberDecorate %s0 0 NonWritable\n" + each(n, "OpMemberDecorate %s{i} 0 Offset 0")
    return pair(0, types, types, notes, version="1.5", addressing="PhysicalStorageBuffer64")


@shape
def one_long_cycle(n):
    return linked_structs(n // 2, lambda i: (i + 1) % (n // 2))


@shape
def many_cycles(n):
    return linked_structs(n // 2, lambda i: i)


def chain(n, last=""):
    return functions(n, "f", "%c{i} = OpFunctionCall %void %f{j}\n") + function(f"f{n}", last)


@shape
def call_chain(n):
    return [module(code=function("main", "%c = OpFunctionCall %void %f0\n") + chain(n))]


@shape
def call_cycle(n):
    call = "%{} = OpFunctionCall %void %f0\n"
    return [module(code=function("main", call.format("c")) + chain(n, call.format("again")))]


@shape
def many_entry_points(n):
    n //= 2
    code = functions(n, "e", "OpStore %v{i} %one\n")
    return [module(entry_points(n, "%v{i}"), "", each(n, "%v{i} = OpVariable %private Private"), code, "1.5")]


@shape
def entry_points_on_a_chain(n):
    n //= 2
    code = functions(n, "e", "%d{i} = OpFunctionCall %void %f{i}\n") + chain(n, "OpStore %v %one\n")
    return [module(entry_points(n, "%v"), "", "%v = OpVariable %private Private\n", code, "1.5")]


@shape
def entry_points_on_one_function(n):
    entries = each(n // 2, 'OpEntryPoint Vertex %main "e{i}"')
    return [module(entries, code=function("main", each(n, "%x{i} = OpIAdd %uint %one %one")))]


@shape
def entry_points_times_variables(n):
    n //= 2
    code = functions(n, "e", "%d{i} = OpFunctionCall %void %all\n") + function("all", each(n, "OpStore %v{i} %one"))
    return [module(entry_points(n), "", each(n, "%v{i} = OpVariable %private Private"), code)]


@shape
def many_stages(n):
    n //= 4
    entries = each(n, 'OpEntryPoint Vertex %a{i} "a{i}" %out\nOpEntryPoint Fragment %b{i} "b{i}" %in')
    entries += each(n, "OpExecutionMode %b{i} OriginUpperLeft")
    types = "%pi = OpTypePointer Input %float\n%in = OpVariable %pi Input\n"
    types += "%po = OpTypePointer Output %uint\n%out = OpVariable %po Output\n"
    notes = "OpDecorate %in Location 0\nOpDecorate %out Location 0\n"
    return [module(entries, notes, types, functions(n, "a") + functions(n, "b"))]


@shape
def one_location(n):
    n //= 2
    entry = 'OpEntryPoint Vertex %main "main"' + each(n, " %v{i}").replace("\n", "") + "\n"
    types = "%p = OpTypePointer Output %float\n" + each(n, "%v{i} = OpVariable %p Output")
    return [module(entry, each(n, "OpDecorate %v{i} Location 0"), types)]


@shape
def one_descriptor_slot(n):
    n //= 2
    notes = each(n, "OpDecorate %v{i} DescriptorSet 0\nOpDecorate %v{i} Binding 0")
    types = "%s = OpTypeSampler\n%p = OpTypePointer UniformConstant %s\n"
    types += each(n, "%v{i} = OpVariable %p UniformConstant")
    text = module(MAIN, notes, types, function("main", each(n, "%x{i} = OpLoad %s %v{i}")))
    return [text, text.replace('"main"', '"other"')]


@shape
def decorations_of_one_id(n):
    notes = each(n, 'OpName %v ""') + each(n, 'OpDecorateString %v UserSemantic "s{i}"')
    code = function("main", each(n, "OpStore %v %one"))
    return [module(MAIN.replace('"main"', '"main" %v'), notes, "%v = OpVariable %private Private\n", code, "1.5")]


@shape
def many_groups(n):
    notes = each(n, "OpDecorate %g{i} RelaxedPrecision\n%g{i} = OpDecorationGroup\nOpGroupDecorate %g{i} %x{i} %x0")
    return [module(notes=notes, code=function("main", each(n, "%x{i} = OpFAdd %float %half %half")))]


@shape
def one_name(n):
    values = each(n, "%{j} = OpIAdd %uint %one %one")
    return [module(notes=each(n, 'OpName %{j} "same"'), code=function("main", values))]


@shape
def one_spec_id(n):
    notes, types = each(n, "OpDecorate %c{i} SpecId 0"), each(n, "%c{i} = OpSpecConstant %uint {i}")
    text = module(MAIN, notes, types, function("main", each(n, "%x{i} = OpIAdd %uint %c{i} %one")))
    return [text, text.replace('"main"', '"other"').replace("OpSpecConstant %uint", "OpSpecConstant %float")]


def symbols(n, name, kind, ty="%fn"):
    notes = each(n, 'OpDecorate %f{i} LinkageAttributes "' + name + '" ' + kind)
    if kind == "Import":
        calls = function("main", each(n, "%c{i} = OpFunctionCall %void %f{i}"))
        return module(notes=notes, code=each(n, "%f{i} = OpFunction %void None %fn\nOpFunctionEnd") + calls)
    code = each(n, f"%f{{i}} = OpFunction {ty}\n%l{{i}} = OpLabel\nOpUnreachable\nOpFunctionEnd")
    return module("", notes, "%other = OpTypeFunction %uint\n", code)


@shape
def missing_symbols(n):
    return [symbols(n // 2, "wanted{i}", "Import"), symbols(n // 2, "wantad{i}", "Export", "%void None %fn")]


@shape
def mismatched_symbols(n):
    return [symbols(n // 2, "f{i}", "Import"), symbols(n // 2, "f{i}", "Export", "%uint None %other")]


@shape
def one_symbol(n):
    return [symbols(n // 2, "f", "Import"), symbols(n // 2, "f", "Export", "%void None %fn")]


@shape
def type_errors(n):
    return body(each(n, "%x{i} = OpIAdd %float %half %half"))


@shape
def undefined_ids(n):
    return body(each(n, "%value{i} = OpIAdd %uint %one %valeu{i}"))


@shape
def errors_on_one_line(n):
    return body(each(n, "OpCapability Shadr").replace("\n", " ") + "\n")


@shape
def errors_late_in_a_function(n):
    return body(each(n, "OpNop") + each(n, "OpBranch !0 !0"))


@shape
def straight_blocks(n):
    blocks = each(n, "OpBranch %b{i}\n%b{i} = OpLabel\n%x{j} = OpIAdd %uint %x{i} %x0")
    return body("%x0 = OpIAdd %uint %one %one\n" + blocks)


IF = "OpSelectionMerge %m{i} None\nOpBranchConditional %yes %b{i} %m{i}\n%b{i} = OpLabel"
LOOP = "OpBranch %h{i}\n%h{i} = OpLabel\nOpLoopMerge %m{i} %c{i} None\nOpBranchConditional %yes %b{i} %m{i}\n%b{i} = OpLabel"
END_IF = "OpBranch %m{i}\n%m{i} = OpLabel"
END_LOOP = "OpBranch %c{i}\n%c{i} = OpLabel\nOpBranch %h{i}\n%m{i} = OpLabel"


def nest(n, start, end):
    return body(each(n, start) + "".join(end.format(i=i) + "\n" for i in reversed(range(n))))


@shape
def many_ifs(n):
    return body(each(n, f"{IF}\n{END_IF}"))


@shape
def nested_ifs(n):
    return nest(n, IF, END_IF)


@shape
def nested_loops(n):
    return nest(n // 2, LOOP, END_LOOP)


@shape
def many_breaks(n):
    breaks = each(n, "OpBranchConditional %yes %k{i} %m0\n%k{i} = OpLabel")
    return body(f"{LOOP.format(i=0)}\n{breaks}{END_LOOP.format(i=0)}\n")


@shape
def wide_switch(n):
    n = min(n // 4, 30_000)
    switch = "OpSelectionMerge %m None\nOpSwitch %one %b0" + each(n, " {i} %b{i}").replace("\n", "")
    phi = "%x = OpPhi %uint" + each(n, " %one %b{i}").replace("\n", "")
    return body(f"{switch}\n" + each(n, "%b{i} = OpLabel\nOpBranch %m") + f"%m = OpLabel\n{phi}\n")


@shape
def open_arrays(n):
    types = each(n // 2, "%t{i} = OpTypeRuntimeArray %uint\n%p{i} = OpTypePointer Private %t{i}\n%v{i} = OpVariable %p{i} Private")
    return body(each(n // 2, "%x{i} = OpAccessChain %private %v{i} %one"), types)


@shape
def many_modules(n):
    return [each(n // 10, "Module {i}:\n```\n" + module().replace('"main"', '"e{i}"') + "```")]


@shape
def prose(n):
    return [each(n // 2, "optional 3, 2 /* AwIj {i}: 0302\n```\nOpNop\n```") + module()]


@shape
def arrays_in_dumps(n):
    return [each(n, "00 0x07230203 0x00010000")]


def commands(spvld, files, out):
    yield "link", [spvld, "link", *files, "-o", out]
    yield "library", [spvld, "link", "--create-library", "--no-gc", *files, "-o", out]
    yield "check", [spvld, "check", "--no-naga", "--target-env", "vulkan1.3", files[0]]
    yield "naga", [spvld, "check", files[0]]
    yield "inspect", [spvld, "inspect", *files]
    yield "json", [spvld, "inspect", "--json", *files]
    yield "dis", [spvld, "dis", files[0]]
    yield "share", [spvld, "share", *files]
    yield "shrink", [spvld, "shrink", "--time-limit", "1", *files, "--force", "-d", out.with_name("small")]
    yield "wasm", ["node", Path(__file__).with_name("session.mjs"), *files]
    yield "wasm-check", ["node", Path(__file__).with_name("checker.mjs"), *files]


def write(folder, name, size):
    paths = []
    for index, text in enumerate(SHAPES[name](size)):
        paths.append(Path(folder, f"{name}-{index}.spvasm"))
        paths[-1].write_text(text)
    return paths


def measure(command):
    """The exit status, CPU seconds and peak megabytes."""

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (2 * SECONDS, 2 * SECONDS))
        resource.setrlimit(resource.RLIMIT_DATA, (2 * MEGABYTES << 20, 2 * MEGABYTES << 20))

    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, preexec_fn=cap)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    return child.returncode, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def run_shape(spvld, name, size, only):
    """Prints one row, and returns whether all of it is within bounds."""
    with tempfile.TemporaryDirectory() as folder:
        runs = []
        for n in (size // 10, size):
            calls = commands(spvld, write(folder, name, n), Path(folder, "out.spv"))
            runs.append({label: measure(call) for label, call in calls if label in (only or [label])})
    cells, is_sound = [], True
    for label, (status, seconds, megabytes) in runs[1].items():
        growth = seconds / max(runs[0][label][1], 0.02)
        # These may grow faster; their time limits bound them.
        is_steep = growth > GROWTH and label not in ("naga", "shrink")
        is_bad = status not in (0, 1) or seconds > SECONDS or megabytes > MEGABYTES or is_steep
        is_sound &= not is_bad
        cells.append(f"{label}={status} {seconds:.1f}s {megabytes}M x{growth:.0f}{' !!' if is_bad else ''}")
    print(f"{name}: {' | '.join(cells)}", flush=True)
    return is_sound


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("spvld")
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(SHAPES))
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--only", type=lambda labels: labels.split(","), help="commands, such as link,check")
    parser.add_argument("--write", metavar="DIR")
    args = parser.parse_intermixed_args()
    if args.write:
        for name in args.shapes or SHAPES:
            write(args.write, name, args.size)
    elif not all([run_shape(args.spvld, name, args.size, args.only) for name in args.shapes or SHAPES]):
        sys.exit(1)


if __name__ == "__main__":
    main()
