"""Runs the kernels of kernel_program.py from spirv-dis's text, in place of an OpenCL runtime.

A pointer is a list and an index into it. An instruction that those programs do not hold raises KeyError.
"""

import copy
import operator
import shlex

ARITHMETIC = {
    "OpIAdd": operator.add,
    "OpIMul": operator.mul,
    "OpBitwiseAnd": operator.and_,
    "OpShiftRightLogical": operator.rshift,
    "OpUConvert": int,
}
GLOBAL_ID = [3, 5, 8]


class Machine:
    def __init__(self, text):
        self.kernels, self.functions, self.types, self.globals = {}, {}, {}, {}
        body = None
        for words in map(shlex.split, text.splitlines()):
            result, (op, *operands) = (words[0], words[2:]) if words[1:2] == ["="] else (None, words)
            if op == "OpFunction":
                body = self.functions[result] = []
            elif body is not None:
                body.append((result, op, operands))
            elif op == "OpEntryPoint":
                self.kernels[operands[2]] = operands[1]
            elif op.startswith("OpType"):
                self.types[result] = (op, *operands)
            elif op.startswith("OpConstant") or op == "OpVariable":
                self.globals[result] = self.evaluate(op, operands, self.globals)

    def zero(self, ty):
        op, *parts = self.types[ty]
        if op == "OpTypeArray":
            return [self.zero(parts[0]) for _ in range(self.globals[parts[1]])]
        return [self.zero(part) for part in parts] if op == "OpTypeStruct" else 0

    def evaluate(self, op, operands, values):
        ty, *rest = operands
        match op:
            case "OpConstant":
                return int(rest[0])
            case "OpConstantNull":
                return self.zero(ty)
            case "OpVariable":
                start = GLOBAL_ID if rest[0] == "Input" else values[rest[1]]
                return [copy.deepcopy(start) if isinstance(start, list) else start], 0
            case "OpCompositeExtract":
                return values[rest[0]][int(rest[1])]
            case "OpExtInst":
                return {"popcount": int.bit_count}[rest[1]](values[rest[2]])
            case "OpFunctionCall":
                return self.call(rest[0], [values[each] for each in rest[1:]])
        arguments = [values[each] for each in rest]
        match op:
            case "OpConstantComposite":
                return arguments
            case "OpBitcast" | "OpCopyObject":
                return arguments[0]
            case "OpULessThan":
                return arguments[0] < arguments[1]
            case "OpLoad":
                return operator.getitem(*arguments[0])
            case "OpInBoundsAccessChain":
                pointer = arguments[0]
                for index in arguments[1:]:
                    pointer = operator.getitem(*pointer), index
                return pointer
        return ARITHMETIC[op](*arguments) % (1 << int(self.types[ty][1]))

    def call(self, function, arguments):
        body, values, at, block, previous = self.functions[function], dict(self.globals), 0, None, None
        while True:
            result, op, operands = body[at]
            at += 1
            match op:
                case "OpFunctionParameter":
                    values[result] = arguments[at - 1]
                case "OpLabel":
                    previous, block = block, result
                case "OpBranch":
                    at = body.index((operands[0], "OpLabel", []))
                case "OpBranchConditional":
                    at = body.index((operands[1 if values[operands[0]] else 2], "OpLabel", []))
                case "OpPhi":
                    values[result] = values[operands[operands.index(previous) - 1]]
                case "OpStore":
                    operator.setitem(*values[operands[0]], values[operands[1]])
                case "OpReturn" | "OpReturnValue":
                    return values[operands[0]] if operands else None
                case "OpFunctionEnd":
                    raise KeyError(f"the body of {function}")
                case _:
                    values[result] = self.evaluate(op, operands, values)

    def run(self, kernel, seed):
        """What the kernel leaves in a buffer that held `seed`. Program-scope variables keep their values."""
        buffer = [seed]
        self.call(self.kernels[kernel], [(buffer, 0)])
        return buffer[0]

    def multiplications_by(self, factor):
        products = (operands for body in self.functions.values() for _, op, operands in body if op == "OpIMul")
        return sum(self.globals.get(operands[2]) == factor for operands in products)
