//! The diagnostics of linking.

pub use spvld_spv::codes::shared::{RECURSION, WRONG_STAGE};

spvld_spv::codes! {
    NO_INPUT = "no-input",
    "There is no object to link.",
    "Add at least one.";

    MISPLACED_INSTRUCTION = "misplaced-instruction",
    "An instruction that belongs in a function stands outside one.",
    "Move it between an OpFunction and its OpFunctionEnd.";

    FOREIGN_LOCAL = "foreign-local",
    "An ID that is defined inside one function is used outside it.",
    "Pass the value as an argument, or define it at module level.";

    MISSING_BODY = "missing-body",
    "A function has no body and is not an import, or is an import and has one.",
    "Give the function a body, or decorate it with LinkageAttributes as an Import, but not both.";

    CIRCULAR_DEFINITION = "circular-definition",
    "Declarations need each other in a circle, so none can come first.",
    "Announce a pointer in the circle with OpTypeForwardPointer, set one variable at run time, or drop faulty debug info with --strip-debug.";

    FAULTY_DEBUG_INFO = "faulty-debug-info",
    "An object's debug info has operands that cannot be read, or refers forward where it may not. llvm-spirv writes both.",
    "Link with --strip-debug, or compile without -g.";

    MEMORY_MODEL_CONFLICT = "memory-model-conflict",
    "Two objects have addressing or memory models that cannot be joined.",
    "Link kernels and shaders apart, and compile kernels for one pointer width.";

    SHADER_AMONG_KERNELS = "shader-among-kernels",
        "One OpenCL object declares the Shader capability, whose rules would then bind the code of the others.",
        "Compile it without what needs Shader. For a bit instruction, let llvm-spirv use SPV_KHR_bit_instructions.";
    NO_MEMORY_MODEL = "no-memory-model",
    "No object has an OpMemoryModel.",
    "Add one, or name a Vulkan, OpenGL or OpenCL environment with --target-env.";

    VERSION_TOO_NEW = "version-too-new",
    "An object, or a stage that --entry names, needs a newer SPIR-V than --target-env takes.",
    "Compile it for an older version, or name a newer environment.";

    CANNOT_UPGRADE = "cannot-upgrade",
    "An object uses something that cannot be brought to the version or memory model of the link.",
    "Compile all objects for the same SPIR-V version and memory model. In GLSL, write `#pragma use_vulkan_memory_model`.";

    VARYING_SUBGROUPS = "varying-subgroups",
    "An object that reads the subgroup size was brought up to SPIR-V 1.6, where Vulkan lets that size vary.",
    "Ask for a fixed subgroup size when you create the pipeline, or compile all objects for an older version.";

    UNDEFINED_SYMBOL = "undefined-symbol",
    "Code that the result keeps uses an import that no object exports.",
    "Add the object that exports it, or leave it open with --allow-partial-linkage.";

    DUPLICATE_SYMBOL = "duplicate-symbol",
    "A name has more than one Export.",
    "Remove or rename one, or make the copies LinkOnceODR.";

    SYMBOL_MISMATCH = "symbol-mismatch",
    "Two declarations of a symbol differ in kind, type, storage class or decorations.",
    "Make the declaration match the definition. Where only a pointee differs, --allow-pointer-mismatch casts it.";

    UNMATCHED_OPTION = "unmatched-option",
    "--keep, --import, --entry or --rename-entry names something that the inputs lack, or that does not suit it.",
    "Correct the name; `spvld inspect` lists symbols and entry points.";

    DUPLICATE_ENTRY_POINT = "duplicate-entry-point",
    "Two entry points have the same stage and name.",
    "Rename one with --rename-entry.";

    ENTRY_POINT_CALLED = "entry-point-called",
    "A function is an entry point and is also called, which SPIR-V forbids.",
    "Make a small function that calls it, and use that as the entry point.";

    SLOT_CONFLICT = "slot-conflict",
    "One entry point reaches two different variables for one built-in, location, input attachment, GLSL global or the push constants.",
    "Declare the variable alike in both objects, or give one another location.";

    DESCRIPTOR_ALIAS = "descriptor-alias",
    "One entry point reaches two different variables in one descriptor slot. Vulkan allows it, but it is rarely meant.",
    "Declare the variable alike in both objects, or give one another binding.";

    SPEC_ID_CONFLICT = "spec-id-conflict",
    "Objects use one SpecId for constants with different types or defaults, so setting it sets them all. With different sizes, no value can.",
    "Give each its own SpecId, or declare them alike.";

    WORKGROUP_SIZE = "workgroup-size",
    "An entry point cannot get its size. Either --entry gives none and no object does, or a specializable WorkgroupSize must become LocalSizeId, which needs SPIR-V 1.2 and, in Vulkan, maintenance4.",
    "Give --entry a size, compile for Vulkan 1.3, use a fixed size, or link the entry points into separate modules.";

    CONTRADICTORY_SIZE = "contradictory-size",
    "Code that was compiled for one workgroup size would run with another.",
    "Declare the same size in both, or none in a library that does not depend on it.";

    WORKGROUP_BLOCK = "workgroup-block",
    "An entry point reaches a Workgroup block and a Workgroup variable of another object. They would share their storage.",
    "Declare the same blocks in both objects, or use plain shared variables in both.";

    FORGOTTEN_IMPORT = "forgotten-import",
    "An entry point reaches a GLSL function with the name and signature of another object's export, which nothing imports. It looks like a placeholder.",
    "Name it with --import, or with --distinct if each object means its own.";

    UNWRITTEN_GLOBAL = "unwritten-global",
    "A GLSL library reads a global that nothing has written. glslang drops a global's initializer under --no-link.",
    "Make it `const`, set it in a function that runs first, or declare and set it in the file with the entry point.";

    MEMBER_ORDER = "member-order",
    "Two objects share a struct or a block, but have one member's name in different places.",
    "Declare the members in the same order in both.";

    FEEDBACK_STRIDE = "feedback-stride",
    "An output of another object is captured past the XfbStride of its buffer.",
    "Declare an xfb_stride that holds the outputs of all objects.";

    RESULT_TOO_LARGE = "result-too-large",
    "The result is past a limit of the format, or past what every consumer must take (specification, 2.17).",
    "Link fewer entry points into one module, or use --strip-debug.";
}
