//! Editor services, at the `|` in a half-typed text.

use spvld_spv::dis::TokenKind;
use spvld_spv::edit::Document;

const HEAD: &str =
    "%std = OpExtInstImport \"GLSL.std.450\"\nOpEntryPoint Vertex %main \"main\"\n%float = OpTypeFloat 32
%one = OpConstant %float 1\n%f = OpFunction %float None %float\n%hidden = OpLabel\nOpFunctionEnd
%g = OpFunction %float None %float\n%top = OpLabel\nOpBroken here\n";

fn at_cursor(line: &str) -> (String, usize) {
    let text = format!("{HEAD}{line}\nOpReturn\nOpFunctionEnd");
    let cursor = text.rfind('|').unwrap();
    ([&text[..cursor], &text[cursor + 1..]].concat(), cursor)
}

/// What would be replaced, and the choices.
fn completions(line: &str) -> (String, Vec<String>) {
    let (text, cursor) = at_cursor(line);
    let found = Document::new(&text).completions(cursor);
    (text[found.bytes].into(), found.choices.into_iter().map(|choice| choice.text).collect())
}

#[test]
fn completion_follows_the_operand() {
    let cases = [
        ("|", "", "OpStore", "Shader"),
        ("OpSto|", "OpSto", "OpStore", "Shader"),
        ("sto|", "sto", "OpStore", "Shader"),
        ("%x = |", "", "OpLoad", "OpStore"),
        ("%x = OpLo|ad", "OpLoad", "OpLoad", "OpStore"),
        ("OpCapability |", "", "Shader", "Logical"),
        ("OpMemoryModel Logical GL|", "GL", "GLSL450", "Logical"),
        ("OpDecorate %one BuiltIn |", "", "Position", "Location"),
        ("OpStore %one %one Volatile|Al|", "Al", "Aligned", "Shader"),
        ("%x = OpExtInst %float %std |", "", "Sqrt", "sqrt"),
        ("%x = OpExtInst %float %std Sq|", "Sq", "Sqrt", "sqrt"),
        ("%x = OpSpecConstantOp %float |", "", "IAdd", "Store"),
        ("%x = OpFAdd %|", "%", "%float", "%one"),
        ("%x = OpFAdd %float %o|", "%o", "%one", "%hidden"),
        ("%x = OpFAdd %float | %one", "", "%f", "%x"),
        ("OpBranch |", "", "%top", "%one"),
        ("%ma|", "%ma", "%main", "%one"),
        ("OpExtension \"SPV|", "\"SPV", "\"SPV_KHR_multiview\"", "Shader"),
    ];
    for (line, replaced, offered, withheld) in cases {
        let (typed, choices) = completions(line);
        assert_eq!(typed, replaced, "{line}");
        assert!(choices.contains(&offered.into()) && !choices.contains(&withheld.into()), "{line}: {choices:?}");
    }
    for line in ["; Op|", "OpNop ; |", "OpNop |", "%x = OpTypeInt |"] {
        assert_eq!(completions(line).1, [""; 0], "{line}");
    }
    assert!(Document::new("").completions(0).choices.iter().any(|choice| choice.text == "OpCapability"));
}

#[test]
fn hover_names_the_operand_and_links_the_specification() {
    let hover = |line| {
        let (text, cursor) = at_cursor(line);
        Document::new(&text).hover(cursor).unwrap()
    };
    let opcode = hover("OpSt|ore");
    assert_eq!(opcode.title, "OpStore <Pointer> <Object> [MemoryAccess]");
    assert_eq!(opcode.link.unwrap(), "https://registry.khronos.org/SPIR-V/specs/unified1/SPIRV.html#OpStore");
    let id = hover("%x = OpExtInst %float %std Pow %o|ne");
    assert_eq!((&*id.title, &*id.notes[0]), ("%one = OpConstant %float 1", "x of Pow"));
    assert!(id.link.unwrap().contains("GLSL.std.450.html"));
    assert_eq!(
        hover("OpDecorate %one Buffer|Block").notes,
        ["Decoration of OpDecorate", "Needs capability Shader", "Removed after SPIR-V 1.3"]
    );
}

#[test]
fn definitions_stay_inside_their_module() {
    let module = "> ```\n> OpMemoryModel Logical GLSL450\n> OpName %a \"a\"\n> %a = OpTypeVoid\n> ```\n";
    let text = format!("{module}and %a again:\n{module}");
    let (document, mention) = (Document::new(&text), text.rfind("%a \"").unwrap());
    let definition = text.rfind("%a =").unwrap();
    assert_eq!(document.definition(mention + 1), Some(definition..definition + 2));
    assert_eq!(document.references(definition), [mention..mention + 2, definition..definition + 2]);
}

#[test]
fn highlights_tell_operands_apart() {
    use TokenKind::*;
    let text = "; top\n%i = OpTypeImage %f 2D 0 !1 ; why\n%u = OpUndef %i\nOpName %i \"a;\nb\" ; end";
    let kinds = |bytes| Document::new(text).highlights(bytes).into_iter().map(|found| found.kind).collect::<Vec<_>>();
    let all = [
        Comment, Result, Opcode, Id, Enumerant, Number, Raw, Comment, Result, Opcode, ResultType, Opcode, Id, String,
        Comment,
    ];
    assert_eq!(kinds(0..text.len()), all);
    assert_eq!(kinds(text.rfind('b').unwrap()..text.len()), [String, Comment]);
}

#[test]
fn every_prefix_of_a_text_can_be_edited() {
    let whole = crate::sample().replace("\"tint\"", "\"tönt\"");
    for end in (0..whole.len()).filter(|&end| whole.is_char_boundary(end)) {
        let document = Document::new(&whole[..end]);
        assert!(
            document.completions(end).bytes.end == end
                && document.hover(end).is_none_or(|hover| hover.bytes.end == end)
        );
        assert!(document.highlights(0..end).is_sorted_by(|a, b| a.bytes.end <= b.bytes.start));
    }
}
