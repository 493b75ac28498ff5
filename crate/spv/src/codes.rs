//! The diagnostics of reading.

crate::codes! {
    NOT_SPIRV = "not-spirv",
    "The input is not SPIR-V in any form that spvld reads.",
    "Pass the compiler's SPIR-V output, as a binary or as assembly.";

    TRUNCATED = "truncated",
    "The module ends in the middle of its header, an instruction or a word.",
    "Copy or download the file again, as binary.";

    LIMIT = "limit",
    "The input is past one of spvld's limits.",
    "Check that the file is not damaged, or split the work.";

    UNKNOWN_VERSION = "unknown-version",
    "The header names a version other than 1.0 to 1.6.",
    "Compile for SPIR-V 1.6 or older.";

    UNKNOWN_INSTRUCTION = "unknown-instruction",
    "An opcode, enumerant or instruction set is not in spvld's grammar, so its IDs cannot be found.",
    "Compile without the extension that brings it, or update spvld.";

    MALFORMED_INSTRUCTION = "malformed-instruction",
    "An instruction's words do not fit its grammar.",
    "Correct the operands, or report the fault to the tool that wrote the module.";

    UNFINISHED_FUNCTION = "unfinished-function",
    "A function runs into the next one, or into the end of the module.",
    "Close it with OpFunctionEnd.";

    ID_OUT_OF_BOUND = "id-out-of-bound",
    "An ID is 0, or not below the bound in the header.",
    "Raise the bound; `spvld dis` followed by `spvld as` recomputes it.";

    DUPLICATE_ID = "duplicate-id",
    "Two instructions have the same result ID.",
    "Give one of them another ID.";

    UNDEFINED_ID = "undefined-id",
    "An instruction refers to an ID that no instruction defines.",
    "Define the ID, or correct its spelling.";

    SYNTAX = "syntax",
    "The text does not follow the syntax of SPIR-V assembly.",
    "Write one instruction as `%result = OpName operands`, with `;` before a comment.";

    UNKNOWN_NAME = "unknown-name",
    "The text names an instruction or enumerant that is not in the grammar.",
    "Correct the spelling. For something newer than spvld, write its number as a raw word: `!1234`.";

    OPERAND_COUNT = "operand-count",
    "An instruction in the text has too few or too many operands.",
    "Add or remove operands; hovering over the instruction in the playground lists them.";

    BAD_NUMBER = "bad-number",
    "A literal is not a number of the type that it must have, or does not fit it.",
    "Correct the literal, or its type.";

    EXCERPT = "excerpt",
    "The text is a piece cut from a module: it has `...` for lines left out, or no head and IDs that it never defines.",
    "Give the whole module. A fragment for linking may lack its head, but must define every ID that it uses.";

    BAD_FORM = "bad-form",
    "An array, hex dump, base64 text, listing or zip is damaged, or a string in the text is not UTF-8.",
    "Copy it again, whole, or pass the binary itself.";

    SKIPPED_TEXT = "skipped-text",
    "Beside a module stands text that is not part of it, such as prose or a few quoted instructions.",
    "Nothing, if that is so. Otherwise join it to the module, or put `;` before it.";
}

/// What the checks find within one module, and the linker across objects.
pub mod shared {
    crate::codes! {
        WRONG_STAGE = "wrong-stage",
        "An entry point reaches an instruction, a storage class or a built-in that its stage does not have.",
        "Call that function only from a stage that has it, or move the use into the caller.";

        RECURSION = "recursion",
        "An entry point's calls form a cycle, which shaders may not have.",
        "Break the cycle, or use a loop.";

        PARTLY_CHECKED = "partly-checked",
        "Some rule was not applied in full, because so much is shared between entry points or types, or one variable fills so many locations.",
        "Check the entry points in separate modules, or use fewer locations.";
    }
}
