"""Extreme inputs for growth.py. A shape takes a size, and returns texts to link and any options to link them with."""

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


def long_name(n):
    """No instruction holds more."""
    return "n" * min(40 * n, 250_000)


def vertex_stages(n, listed="", function="%main"):
    return each(n, f'OpEntryPoint Vertex {function} "e{{i}}" {listed}')


def variables(n, ty, storage):
    return f"%p = OpTypePointer {storage} {ty}\n" + each(n, "%v{i} = OpVariable %p " + storage)


def bindings(n):
    return each(n, "OpDecorate %v{i} DescriptorSet 0\nOpDecorate %v{i} Binding {i}")


def touching(n):
    return each(n, "%x{i} = OpCopyObject %p %v{i}")


def wide_struct(n, decoration):
    """The notes and the type of a block %s."""
    members = min(n, 16_000)
    notes = "".join(f"OpMemberDecorate %s {i} {decoration} {4 * i}\n" for i in range(members))
    return "OpDecorate %s Block\n" + notes, "%s = OpTypeStruct" + " %float" * members + "\n"


def calling(notes, types, code, their_types=None, entry=MAIN):
    """Two objects with the same variables, which one entry point reaches in both."""
    link = 'OpDecorate %f LinkageAttributes "f" '
    caller = "%f = OpFunction %void None %fn\nOpFunctionEnd\n" + function("main", "%c = OpFunctionCall %void %f\n" + code)
    return [
        module(entry, link + "Import\n" + notes, types, caller),
        module("", link + "Export\n" + notes, their_types or types, function("f", code)),
    ]


@shape
def long_name_in_entry_points(n):
    notes = f'OpName %v0 "{long_name(n)}"\nOpDecorate %v0 Location 0\n'
    return [module(vertex_stages(n // 2, "%v0"), notes, variables(1, "%float", "Output"))]


@shape
def long_block_name(n):
    notes = f'OpName %s "{long_name(n)}"\nOpMemberName %s 0 "{long_name(n)}"\n' + wide_struct(1, "Offset")[0]
    types = wide_struct(1, "Offset")[1] + variables(n // 2, "%s", "Uniform")
    return [module(MAIN, notes + bindings(n // 2), types, function("main", touching(n // 2)))]


@shape
def long_name_in_many_types(n):
    level = "%c{i} = OpConstant %uint {j}\n%t{i} = OpTypeArray %s %c{i}\n%p{i} = OpTypePointer Private %t{i}"
    types = "%s = OpTypeStruct %uint\n" + each(n // 4, level + "\n%v{i} = OpVariable %p{i} Private")
    code = function("main", each(n // 4, "%x{i} = OpCopyObject %p{i} %v{i}"))
    return [module(MAIN, f'OpName %s "{long_name(n)}"\n', types, code)]


@shape
def long_name_in_symbols(n):
    notes = f'OpName %s "{long_name(n)}"\n' + each(n // 2, 'OpDecorate %v{i} LinkageAttributes "v{i}" Export')
    return [module("", notes, "%s = OpTypeStruct %uint\n" + variables(n // 2, "%s", "Private"), "")]


@shape
def long_name_in_errors(n):
    types = "%s = OpTypeStruct %uint\n%null = OpConstantNull %s\n"
    code = function("main", each(n // 2, "%x{i} = OpIAdd %s %null %null"))
    return [module(MAIN, f'OpName %s "{long_name(n)}"\n', types, code)]


@shape
def long_entry_point_name(n):
    listed = each(min(n // 4, 10_000), " %v{i}").replace("\n", "")
    entry = f'OpEntryPoint Vertex %main "{long_name(n)[:200_000]}"{listed}\n'
    return [module(entry, each(n // 4, "OpDecorate %v{i} Location 0"), variables(n // 4, "%float", "Output"))]


@shape
def doubling_cpp_name(n):
    """Each parameter is a template of the one before it, twice."""
    digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    name = "_Z1f1AIiiE" + "".join(f"S_IS{digit}_S{digit}_E" for digit in digits[: 2 * n.bit_length() - 6])
    return [symbols(1, name, "Export", "%void None %fn")]


@shape
def variables_times_members(n):
    notes, types = wide_struct(n // 4, "Location")
    return [module(vertex_stages(1, "%v0"), notes, types + variables(n // 4, "%s", "Output"))]


@shape
def descriptors_times_members(n):
    notes, types = wide_struct(n // 4, "Offset")
    return calling(notes + bindings(n // 4), types + variables(n // 4, "%s", "Uniform"), touching(n // 4))


@shape
def entry_points_times_members(n):
    notes, types = wide_struct(n // 4, "Location")
    return [module(vertex_stages(n // 4, "%v0"), notes, types + variables(1, "%s", "Output"))]


@shape
def entry_points_times_decorations(n):
    notes = "OpDecorate %v0 Location 0\n" + each(n // 2, 'OpDecorateString %v0 UserSemantic "s{i}"')
    return [module(vertex_stages(n // 2, "%v0"), notes, variables(1, "%float", "Output"), version="1.5")]


@shape
def one_stage_feeds_many(n):
    notes, types = wide_struct(n // 4, "Location")
    entries = vertex_stages(1, "%v0") + each(n // 4, 'OpEntryPoint Fragment %b "b{i}"') + "OpExecutionMode %b OriginUpperLeft\n"
    return [module(entries, notes, types + variables(1, "%s", "Output"), function("main") + function("b"))]


def deep_variables(n, bottom, storage):
    return nested(n, "OpTypeArray %t{i} %one", bottom) + variables(n, f"%t{n}", storage)


@shape
def deep_mismatch_in_slots(n):
    bottoms = "OpTypeSampler", "OpTypeImage %float 2D 0 0 0 1 Unknown"
    ours, theirs = (deep_variables(n // 8, bottom, "UniformConstant") for bottom in bottoms)
    return calling(bindings(n // 8), ours, touching(n // 8), theirs)


@shape
def deep_type_in_slots(n):
    return calling(bindings(n // 8), deep_variables(n // 8, "OpTypeSampler", "UniformConstant"), touching(n // 8))


def deep_symbols(n, their_bottom, their_names=""):
    def side(kind, bottom, names):
        notes = names + each(n, 'OpDecorate %v{i} LinkageAttributes "v{i}" ' + kind)
        head = (MAIN, function("main", touching(n))) if kind == "Import" else ("", "")
        return module(head[0], notes, deep_variables(n, bottom, "Private"), head[1])

    return [side("Import", "OpTypeStruct %uint", 'OpName %t0 "ours"\n'), side("Export", their_bottom, their_names)]


@shape
def deep_mismatch_in_symbols(n):
    return deep_symbols(n // 4, "OpTypeStruct %float")


@shape
def deep_type_in_symbols(n):
    return deep_symbols(n // 4, "OpTypeStruct %uint", 'OpName %t0 "theirs"\n')


@shape
def deep_look_alikes(n):
    types = nested(n // 4, "OpTypeArray %t{i} %one", "OpTypeStruct %uint") + variables(1, f"%t{n // 4}", "Private")
    ours, theirs = calling('OpName %t0 "ours"\n', types, touching(1))
    return [ours, theirs.replace("ours", "theirs")]


def options(n, option):
    return each(n, option).split()


def exports(n):
    return symbols(n, "f{i}", "Export", "%void None %fn")


@shape
def keep_options(n):
    return [module(), exports(n // 4), *options(n // 4, "--keep=f{i}")]


@shape
def import_options(n):
    code = functions(n // 4, "f") + function("main", each(n // 4, "%c{i} = OpFunctionCall %void %f{i}"))
    caller = module(notes=each(n // 4, 'OpName %f{i} "f{i}("'), code=code)
    return [caller, exports(n // 4), *options(n // 4, "--import=f{i}")]


@shape
def entry_options(n):
    return [exports(n // 4), *options(n // 4, "--entry=compute:f{i}:1,1,1")]


@shape
def rename_options(n):
    text = module(vertex_stages(n // 4, function="%f{i}"), code=functions(n // 4, "f"))
    return [text, *options(n // 4, "--rename-entry=#1:e{i}=g{i}")]


@shape
def rename_options_in_many_modules(n):
    return [*many_modules(n), *options(n // 10, "--rename-entry=#{j}:e{i}=g{i}")]


@shape
def unmatched_options(n):
    wrong = "--keep=g{i} --import=g{i} --entry=compute:g{i}:1,1,1 --rename-entry=#1:g{i}=h"
    return [module(vertex_stages(n // 10)), exports(n // 10), *options(n // 10, wrong)]
