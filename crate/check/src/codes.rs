//! The diagnostics of the structural checks. Each code is one rule, or one family of rules.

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
}
