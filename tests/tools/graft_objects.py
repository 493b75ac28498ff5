"""Turns whole modules into graft.py's two objects: a host that calls `guest`, and a guest that exports it."""

from binary import (
    ANNOTATIONS, BUILT_IN, CALL, CONSTANT, CONSTANT_COMPOSITE, DECORATE, DESCRIPTOR_SET, ENTRY_POINT, EXPORT, EXT_INST,
    FUNCTION, FUNCTION_END, IMPORT, KERNEL, LABEL, LINE, LOCATION, MEMBER_DECORATE, MODE, MODE_ID, MODULE_PROCESSED,
    NAME, NO_LINE, PARAMETER, RETURN, SPEC_CONSTANT, TYPES, TYPE_FUNCTION, UNDEF, VARIABLE, pack, unpack,
)

SYMBOL = "guest"
THUNK = "guest_without_parameters"
WORKGROUP_SIZE, LOCAL_SIZE, LOCAL_SIZE_ID = 25, 17, 38


def start_of(module, function):
    return next(index for index, inst in enumerate(module.insts) if inst[0] == FUNCTION and inst[2] == function)


def parameters_of(module, function):
    start = start_of(module, function)
    end = next(index for index in range(start, len(module.insts)) if module.insts[index][0] == LABEL)
    return [inst for inst in module.insts[start:end] if inst[0] == PARAMETER]


def plain_signature(module, void):
    """The type of a function with no parameters."""
    for inst in module.all(TYPE_FUNCTION):
        if inst[2:] == [void]:
            return inst[1]
    signature = module.fresh()
    module.insts.insert(module.first(FUNCTION), [TYPE_FUNCTION, signature, void])
    return signature


def make_host(module, function, through_thunk, as_placeholder):
    """`function` calls the guest first, with its own arguments or through the thunk. Returns the symbol."""
    _, void, _, _, signature = module.insts[start_of(module, function)]
    parameters, symbol = parameters_of(module, function), SYMBOL
    if through_thunk:
        signature, parameters, symbol = plain_signature(module, void), [], THUNK
    insts = module.insts
    at = next(index for index in range(start_of(module, function), len(insts)) if insts[index][0] == LABEL) + 1
    while insts[at][0] in (VARIABLE, LINE, NO_LINE, EXT_INST):
        at += 1
    guest = module.fresh()
    insts.insert(at, [CALL, void, module.fresh(), guest, *(inst[2] for inst in parameters)])
    head = [[FUNCTION, void, guest, 0, signature], *([PARAMETER, inst[1], module.fresh()] for inst in parameters)]
    if as_placeholder:
        insts += [*head, [LABEL, module.fresh()], [RETURN], [FUNCTION_END]]
        insts.insert(module.first(MODULE_PROCESSED, *ANNOTATIONS, *TYPES), [NAME, guest, *pack(symbol)])
        return symbol
    first = module.first(FUNCTION)
    insts[first:first] = [*head, [FUNCTION_END]]
    module.add_symbol(guest, symbol, IMPORT)
    return symbol


def make_guest(module, function, moves):
    """`function` is an export instead of an entry point. Other entry points and exports get names of their own."""
    place = {ENTRY_POINT: 2, MODE: 1, MODE_ID: 1}
    module.insts = [inst for inst in module.insts if inst[0] not in place or inst[place[inst[0]]] != function]
    for inst in module.all(ENTRY_POINT) + [inst for inst in module.linkages() if inst[-1] == EXPORT]:
        name = unpack(inst[3:])
        inst[3 : 3 + len(pack(name))] = pack(f"guest_{name}")
    for inst in module.all(DECORATE, MEMBER_DECORATE):
        if moves and len(inst) == 4 + (inst[0] == MEMBER_DECORATE):
            inst[-1] += {LOCATION: 32, DESCRIPTOR_SET: 8}.get(inst[-2], 0)
    module.add_symbol(function, SYMBOL, EXPORT)


def add_thunk(module, function):
    """Another kernel's parameters are not the host's, so the guest supplies its own."""
    void = module.insts[start_of(module, function)][1]
    signature, thunk = plain_signature(module, void), module.fresh()
    arguments = [[UNDEF, inst[1], module.fresh()] for inst in parameters_of(module, function)]
    call = [CALL, void, module.fresh(), function, *(inst[2] for inst in arguments)]
    module.insts += [[FUNCTION, void, thunk, 0, signature], [LABEL, module.fresh()], *arguments, call, [RETURN], [FUNCTION_END]]
    module.add_symbol(thunk, THUNK, EXPORT)


def modes_of(module, function):
    return {inst[2]: inst[3:] for inst in module.all(MODE, MODE_ID) if inst[1] == function}


def size_of(module, function):
    """The entry point's workgroup size, for `--entry`. None if it has none, or only a built-in that can be specialized."""
    values = {inst[2]: inst[3] for inst in module.all(CONSTANT, SPEC_CONSTANT)}
    built_ins = [inst[1] for inst in module.all(DECORATE) if inst[2:] == [BUILT_IN, WORKGROUP_SIZE]]
    modes = modes_of(module, function)
    if built_ins and not module.has(KERNEL):
        ids = next((inst[3:] for inst in module.all(CONSTANT_COMPOSITE) if inst[2] in built_ins), None)
    elif LOCAL_SIZE in modes:
        return modes[LOCAL_SIZE]
    else:
        ids = modes.get(LOCAL_SIZE_ID)
    return ids and [values.get(each, 1) for each in ids]
