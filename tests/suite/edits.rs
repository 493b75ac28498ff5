//! Edited copies of a module, and where their words came from.

use spvld_spv::spirv::Op;
use spvld_spv::view::{IntType, Number};
use spvld_spv::{Editor, Inst, Module, Position, Section, asm, limits};

const TEXT: &str = "
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    %1 = OpTypeInt 32 0
    %2 = OpConstant %1 7
    %3 = OpTypeVoid
    %4 = OpTypeFunction %3
    %5 = OpFunction %3 None %4
    %6 = OpLabel
    OpReturn
    OpFunctionEnd";

fn module() -> Module {
    asm::assemble("module", TEXT).module
}

fn first(module: &Module, op: Op) -> Inst<'_> {
    module.insts().find(|inst| inst.op() == op).unwrap()
}

fn written(editor: Editor) -> Module {
    Module::from_words(editor.finish().unwrap().words)
}

fn names(module: &Module) -> String {
    module.insts().map(|inst| &inst.name()[2..]).collect::<Vec<_>>().join(" ")
}

#[test]
fn no_edit_gives_the_same_words() {
    let module = module();
    let editor = Editor::new(&module);
    assert!(!editor.has_edits());
    assert_eq!(written(editor).words(), module.words());
}

#[test]
fn additions_land_in_their_sections_whatever_their_order() {
    let module = module();
    let mut editor = Editor::new(&module);
    editor.add(Position::Before(first(&module, Op::Return)), 0, Op::Nop, &[]);
    let bool_type = editor.declare(0, Op::TypeBool, None, &[]);
    editor.add(Position::EndOf(Section::Annotations), 0, Op::Decorate, &[2, 0]);
    editor.add(Position::EndOf(Section::Capabilities), 0, Op::Capability, &[5]);
    assert_eq!((bool_type, editor.declare(0, Op::TypeBool, None, &[])), (7, 7));
    let copy = written(editor);
    let head = "Capability Capability MemoryModel Decorate TypeInt Constant TypeVoid TypeFunction TypeBool";
    assert_eq!(names(&copy), format!("{head} Function Label Nop Return FunctionEnd"));
    assert_eq!(copy.bound(), 8);
}

#[test]
fn a_later_pass_builds_on_an_earlier_one_and_removal_is_final() {
    let module = module();
    let (int, constant) = (first(&module, Op::TypeInt), first(&module, Op::Constant));
    let mut editor = Editor::new(&module);
    editor.patch(int)[IntType::WIDTH] = 16;
    editor.patch(int)[IntType::SIGNEDNESS] = 1;
    editor.add(Position::After(constant), 0, Op::Undef, &[1, 9]);
    editor.remove(constant);
    editor.patch(constant)[Number::LITERAL] = 8;
    let copy = written(editor);
    assert_eq!(first(&copy, Op::TypeInt).operands(), [16, 1]);
    assert!(!copy.contains(Op::Constant) && !copy.contains(Op::Undef));
}

#[test]
fn words_are_traced_through_two_edits() {
    let module = module();
    let (constant, exit) = (first(&module, Op::Constant), first(&module, Op::Return));
    let mut editor = <Editor>::new(&module);
    editor.remove(first(&module, Op::Capability));
    editor.add(Position::Before(exit), constant.offset, Op::Undef, &[1, 9]);
    let once = editor.finish().unwrap();

    let copy = Module::from_words(once.words);
    let mut editor = <Editor>::new(&copy);
    editor.add(Position::EndOf(Section::Capabilities), 0, Op::Extension, &[65, 0]);
    let twice = editor.finish().unwrap();
    let origins = twice.origins.through(twice.words.len(), |_| Some(&once.origins));

    let result = Module::from_words(twice.words);
    let source = |op, word| origins.source(first(&result, op).at(word)).map(|(_, offset)| offset);
    assert_eq!(source(Op::Constant, Number::LITERAL), Some(constant.at(Number::LITERAL)));
    assert_eq!(source(Op::Return, 0), Some(exit.offset));
    assert_eq!(source(Op::Undef, Inst::ID), Some(constant.offset));
    assert_eq!(source(Op::Extension, 0), None);
}

#[test]
fn an_instruction_that_would_not_fit_is_refused() {
    let module = module();
    let (mut editor, int) = (<Editor>::new(&module), first(&module, Op::TypeInt));
    editor.replace(int, Op::TypeStruct, &vec![1; limits::MAX_INSTRUCTION_WORDS]);
    assert_eq!(editor.finish().err().map(|too_long| too_long.cause), Some(int.offset));
}
