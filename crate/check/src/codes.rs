//! The diagnostics of the structural checks. Each code is one rule, or one family of rules.

pub use spvld_spv::codes::shared::{PARTLY_CHECKED, RECURSION, WRONG_STAGE};

spvld_spv::codes! {
    SECTION_ORDER = "section-order",
    "An instruction stands outside its section of the logical layout.",
    "Keep the order: capabilities, extensions, imports, memory model, entry points, execution modes, debug info, decorations, types and globals, functions.";

    MEMORY_MODEL = "memory-model",
    "The module lacks its one OpMemoryModel, or the models do not fit its capabilities or environment.",
    "Declare one memory model: `Logical GLSL450` for most shaders, `Physical64 OpenCL` for most kernels.";

    NO_ENTRY_POINT = "no-entry-point",
    "A module that is not a library has no entry point.",
    "Add an OpEntryPoint, or declare the Linkage capability.";

    USE_BEFORE_DEFINITION = "use-before-definition",
    "An instruction uses an ID that is defined only later.",
    "Move the definition above its first use.";

    MISSING_CAPABILITY = "missing-capability",
    "The module uses something whose capability it does not declare.",
    "Add the OpCapability that the message names.";

    MISSING_EXTENSION = "missing-extension",
    "The module uses something whose extension it does not declare.",
    "Add the OpExtension that the message names.";

    VERSION = "version",
    "The module's SPIR-V version lacks something that it uses, or is too new for the environment.",
    "Compile for the version that the message names.";

    ENVIRONMENT = "environment",
    "The module uses something that the target environment does not have.",
    "Do without it, or choose the environment that the module is for.";

    STORAGE_CLASS = "storage-class",
    "A variable, pointer or access has a storage class that is not allowed there.",
    "Use the storage class that the message names, in the variable and in its pointer type.";

    ID_KIND = "id-kind",
    "An operand names the wrong kind of thing, such as a type where a value belongs.",
    "Use an ID of the kind that the message names.";

    DUPLICATE_TYPE = "duplicate-type",
    "A type other than a struct, an array or a pointer is declared twice.",
    "Use the first declaration, and remove the second.";

    TYPE_DECLARATION = "type-declaration",
    "A type has a width, a length or a part that SPIR-V does not allow.",
    "Use one of the values that the message names.";

    CONSTANT = "constant",
    "A constant's value does not fit its type, or is made in a way that constants cannot be.",
    "Correct the value, or compute it in a function.";

    UNIVERSAL_LIMIT = "universal-limit",
    "The module is past a limit that every consumer may impose (specification, 2.17).",
    "Split the struct, function or module.";

    RESULT_TYPE = "result-type",
    "An instruction's result type is not the one that it gives.",
    "Write the type that the message names, or use the instruction for that type.";

    OPERAND_TYPE = "operand-type",
    "An operand has the wrong type. SPIR-V converts nothing by itself.",
    "Convert the value first, or use the instruction for its type.";

    VALUE_COUNT = "value-count",
    "A call, a return or a composite has too few or too many values.",
    "Give one value for each parameter or part.";

    INDEX = "index",
    "An index is out of range, goes into something with no parts, or is not constant where it must be.",
    "Correct the index.";

    READ_ONLY = "read-only",
    "A store writes to an input, a uniform block or other read-only memory.",
    "Write to an Output, a storage buffer or a variable of the shader's own.";

    VISIBLE_BOOL = "visible-bool",
    "A bool lies in memory that is visible outside the shader, where it has no defined size.",
    "Store a 32-bit integer, and compare it with 0 after loading it.";

    LOGICAL_POINTER = "logical-pointer",
    "A pointer is stored, chosen, converted or passed in a way that logical addressing forbids.",
    "Work with the value or an index, or use variable or physical storage buffer pointers.";

    MEMORY_OPERANDS = "memory-operands",
    "A load's or a store's memory operands are missing or contradict each other.",
    "Add or remove the operand that the message names.";

    RUNTIME_ARRAY = "runtime-array",
    "A runtime array stands somewhere other than the end of a buffer block or an array of descriptors.",
    "Move it, or give it a length.";

    IMAGE = "image",
    "An image type, or an instruction's use of one, breaks the rules for its dimension, texels or operands.",
    "Use the instruction and operands that suit the image.";

    SCOPE = "scope",
    "A scope is no scope, or not one that the instruction or the environment allows.",
    "Use the scope that the message names.";

    MEMORY_SEMANTICS = "memory-semantics",
    "The bits of a memory semantics operand contradict each other or the instruction.",
    "Give one memory order, with the storage classes that it orders.";

    LINKAGE = "linkage",
    "An import has a definition, a function has neither, or an entry point is linked by name.",
    "Give a function either a body or an Import decoration.";

    DECORATION_TARGET = "decoration-target",
    "A decoration is on something that it does not apply to.",
    "Move it to what the message names.";

    REPEATED_DECORATION = "repeated-decoration",
    "One target has a decoration twice, or two that exclude each other.",
    "Remove one.";

    BLOCK_ORDER = "block-order",
    "An instruction or a block stands in the wrong place in its function.",
    "Keep the order: parameters, then blocks, each after its dominator; in a block, variables or phis first, and the merge instruction right before the branch.";

    UNTERMINATED_BLOCK = "unterminated-block",
    "A block runs into the next one, or into the end of its function.",
    "End it with a branch or a return.";

    BRANCH_TARGET = "branch-target",
    "A branch leads to the function's first block, into another function, or twice to one block.",
    "Branch to another block of the same function.";

    DOMINANCE = "dominance",
    "A value is used where not every path has computed it.",
    "Compute it earlier, or choose among the paths' values with OpPhi.";

    PHI = "phi",
    "An OpPhi's blocks are not exactly those that branch to its own.",
    "List one value for each block that branches there.";

    STRUCTURED_FLOW = "structured-flow",
    "A shader's branches do not nest into selections, switches and loops (specification, 2.11).",
    "Give each construct a header and a merge block of its own, and leave it only by that block, a break or a continue.";

    ENTRY_POINT = "entry-point",
    "An entry point is declared twice, has the wrong function type, or is called.",
    "Give it a name of its own, and a void function that nothing calls.";

    EXECUTION_MODE = "execution-mode",
    "An entry point lacks a mode that its stage needs, or has one that the stage does not take.",
    "Add or remove the OpExecutionMode that the message names.";

    INTERFACE = "interface",
    "An entry point's interface lacks a variable that it uses, or holds one that it cannot.",
    "List each Input and Output that it uses and, from SPIR-V 1.4, every other global variable too.";

    BUILT_IN = "built-in",
    "A built-in has the wrong type, direction or stage, or is mixed with other members.",
    "Declare it as Vulkan's chapter on built-in variables says.";

    LOCATION = "location",
    "An input or output has no location, or shares one with another.",
    "Give each its own Location, leaving room for matrices, arrays and structs.";

    INTERPOLATION = "interpolation",
    "A fragment input that cannot be interpolated is not Flat, or an interpolation decoration has no meaning where it stands.",
    "Add Flat, or remove the decoration.";

    BINDING = "binding",
    "A descriptor has no set or no binding.",
    "Decorate it DescriptorSet and Binding.";

    BLOCK = "block",
    "A buffer's struct is not decorated Block, or a block is nested or given a stride.",
    "Decorate the outermost struct Block, and only that.";

    EXPLICIT_LAYOUT = "explicit-layout",
    "Buffer memory lacks an offset or a stride, or has one that Vulkan's layout rules forbid; or other memory has one.",
    "Correct the decoration, or name the device's layout feature with --uniform-buffer-standard-layout or --scalar-block-layout.";


}
