//! The findings about interfaces.

spvld_spv::codes! {
    OVERLAPPING_LOCATIONS = "overlapping-locations",
    "Two inputs, or two outputs, of one entry point share a component of a location.",
    "Move one of them. Matrices, arrays, structs and 64-bit vectors consume several locations.";

    SHARED_DESCRIPTOR_SLOT = "shared-descriptor-slot",
    "One entry point uses two variables with the same descriptor set and binding.",
    "Give one of them another binding, unless both are meant to see the same resource.";

    UNWRITTEN_INPUT = "unwritten-input",
    "The previous stage does not write an input.",
    "Add the output to the previous stage, or correct the location.";

    STAGE_MISMATCH = "stage-mismatch",
    "An input and the output that feeds it differ in type, position or rate.",
    "Declare both with the same type, location, component and Patch or PerPrimitiveEXT decoration.";

    UNREAD_OUTPUT = "unread-output",
    "The next stage has no input for an output.",
    "Remove the output, or correct the location.";

    RESOURCE_MISMATCH = "resource-mismatch",
    "Two stages declare one descriptor slot, or one offset in the push constants, with different types.",
    "Share one declaration if the stages form a pipeline.";
}
