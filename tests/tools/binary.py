"""A SPIR-V binary as lists of words, with no help from spvld."""

import struct

NAME, LINE, EXT_INST, ENTRY_POINT, MODE, CAPABILITY, MODE_ID = 5, 8, 12, 15, 16, 17, 331
UNDEF, TYPE_FUNCTION, CONSTANT, CONSTANT_COMPOSITE, SPEC_CONSTANT = 1, 33, 43, 44, 50
FUNCTION, PARAMETER, FUNCTION_END, CALL, VARIABLE, LABEL, RETURN, NO_LINE = 54, 55, 56, 57, 59, 248, 253, 317
DECORATE, MEMBER_DECORATE, MODULE_PROCESSED = 71, 72, 330
TYPES, ANNOTATIONS = range(19, 40), (71, 72, 73, 332, 5632, 5633)
LINKAGE, KERNEL = 5, 6  # Capabilities; KERNEL is the stage too.
BUILT_IN, LOCATION, DESCRIPTOR_SET, LINKAGE_ATTRIBUTES = 11, 30, 34, 41
EXPORT, IMPORT = 0, 1


def pack(text):
    data = text.encode() + b"\0" * (4 - len(text.encode()) % 4)
    return list(struct.unpack(f"<{len(data) // 4}I", data))


def unpack(words):
    return struct.pack(f"<{len(words)}I", *words).split(b"\0")[0].decode(errors="replace")


class Module:
    """Each of `insts` is the opcode, then the operands."""

    def __init__(self, path):
        data = path.read_bytes()
        words, at = struct.unpack_from(f"<{len(data) // 4}I", data), 5
        self.header, self.insts = list(words[:5]), []
        while at < len(words) and words[at] >> 16:
            self.insts.append([words[at] & 0xFFFF, *words[at + 1 : at + (words[at] >> 16)]])
            at += words[at] >> 16

    def write(self, path):
        words = list(self.header)
        for op, *operands in self.insts:
            words += [op | (len(operands) + 1) << 16, *operands]
        path.write_bytes(struct.pack(f"<{len(words)}I", *words))

    @property
    def minor(self):
        return self.header[1] >> 8 & 0xFF

    def all(self, *ops):
        return [inst for inst in self.insts if inst[0] in ops]

    def first(self, *ops):
        """The index of the first such instruction."""
        return next(index for index, inst in enumerate(self.insts) if inst[0] in ops)

    def fresh(self):
        self.header[3] += 1
        return self.header[3] - 1

    def has(self, capability):
        return [CAPABILITY, capability] in self.insts

    def entry_points(self):
        """The stage and name of each."""
        return sorted((inst[1], unpack(inst[3:])) for inst in self.all(ENTRY_POINT))

    def linkages(self):
        return [inst for inst in self.all(DECORATE) if inst[2] == LINKAGE_ATTRIBUTES]

    def symbols(self, kind):
        """The names of the exports or imports, but for the built-ins that the device supplies."""
        built_ins = {inst[1] for inst in self.all(DECORATE) if inst[2] == BUILT_IN}
        return {unpack(inst[3:]) for inst in self.linkages() if inst[-1] == kind and inst[1] not in built_ins}

    def add_symbol(self, target, name, kind):
        at = self.first(*TYPES, *ANNOTATIONS)
        self.insts.insert(at, [DECORATE, target, LINKAGE_ATTRIBUTES, *pack(name), kind])
        if not self.has(LINKAGE):
            self.insts.insert(0, [CAPABILITY, LINKAGE])
