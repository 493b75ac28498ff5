//! Real modules, against SPIRV-Tools in both directions.

use crate::{assembled, canonical, read_one, with_raw_ids};
use spvld_spv::{At, asm, dis, output::Form};
use spvld_tests::{Input, corpus, data, files_in, oracle, words};

fn objects() -> Vec<Input> {
    let folders =
        [data("objects"), data("objects/awkward")].into_iter().flat_map(files_in).filter(|path| path.is_dir());
    folders
        .flat_map(files_in)
        .filter(|path| path.extension().is_some_and(|end| end == "spv"))
        .map(Input::load)
        .collect()
}

fn agrees_with_spirv_tools(input: &Input) {
    let (name, object) = (input.path.display(), read_one(&input.bytes));
    let original = words(&input.bytes);
    let without_bound = |words: &[u32]| [&words[..3], &words[4..]].concat();
    let theirs = oracle::disassemble(&input.bytes, &["--raw-id"]).unwrap();
    assert_eq!(without_bound(&assembled(&theirs)), without_bound(&original), "{name}");

    let ours = with_raw_ids(&object);
    let back = words(&oracle::assemble(&ours, &["--preserve-numeric-ids"]).unwrap());
    assert_eq!((back[1], &back[5..]), (original[1], &original[5..]), "{name}");

    let (ours, theirs) =
        (dis::disassemble(&object, Default::default()), oracle::disassemble(&input.bytes, &[]).unwrap());
    for (ours, theirs) in ours.lines().zip(theirs.lines()).filter(|(ours, _)| !ours.starts_with("; Generator")) {
        assert_eq!(ours, theirs, "{name}");
    }
    let by_spirv_as = words(&oracle::assemble(&ours, &["--preserve-numeric-ids"]).unwrap());
    let reread = read_one(&ours);
    assert_eq!(reread.module.words()[3..], by_spirv_as[3..], "{name}");
    assert_eq!(canonical(&reread), canonical(&object), "{name}");
}

#[test]
fn objects_agree_with_spirv_tools() {
    let objects = objects();
    assert!(objects.len() > 30);
    objects.iter().for_each(agrees_with_spirv_tools);
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn corpus_agrees_with_spirv_tools() {
    for input in corpus() {
        agrees_with_spirv_tools(input);
        if input.name.ends_with(".spvasm") {
            let object = read_one(spvld_tests::read(&input.path));
            assert_eq!(object.module.words()[3..], words(&input.bytes)[3..], "{}", input.name);
        }
    }
}

#[test]
fn tokens_cover_every_word_once_and_lead_back_to_it() {
    for input in objects() {
        let object = asm::assemble("text", dis::disassemble(&read_one(&input.bytes), Default::default()));
        let (names, text) = (dis::Names::new(&object), &object.source.as_ref().unwrap().text);
        for inst in object.module.insts() {
            let line = dis::Line::new(&object.module, &names, inst);
            let mut covered: Vec<_> = line.tokens.iter().flat_map(|token| token.words.clone()).collect();
            covered.sort_unstable();
            assert!(covered.into_iter().eq(0..inst.words.len()), "{}", line.text);
            for token in line.tokens.iter().filter(|token| token.words.start > 0) {
                let bytes = object.text_range(&At::Word(inst.offset + token.words.end - 1)).unwrap();
                assert_eq!(object.word_at(bytes.start), Some(inst.offset + token.words.start));
                assert_eq!(token.id.is_some(), object.module.is_id(inst.offset + token.words.start));
                // An unnamed struct is called after its number, which reassembly may have changed.
                assert!(token.id.is_some() || text[bytes] == line.text[token.bytes.clone()], "{}", line.text);
            }
        }
    }
}

#[test]
fn spirv_as_takes_the_first_instruction_of_every_non_semantic_set() {
    for set in spvld_spv::grammar::EXTENDED_SETS.iter().filter(|set| set.is_non_semantic()) {
        let (first, version) = (&set.instructions[0], if set.name.ends_with('.') { "100" } else { "" });
        let (name, number, operands) = (set.name, first.number, " %2".repeat(first.operands.len()));
        let text = format!(
            "%1 = OpExtInstImport \"{name}{version}\"\n%2 = OpTypeVoid\n%3 = OpExtInst %2 %1 {number}{operands}"
        );
        let shown = dis::disassemble(&asm::assemble("set", text), Default::default());
        assert!(oracle::assemble(&shown, &[]).is_ok(), "{shown}");
    }
}

#[test]
fn every_output_form_reads_back() {
    let object = read_one(crate::form("expected.spv"));
    for form in Form::ALL {
        assert_eq!(canonical(&read_one(form.write(&object, "out"))), canonical(&object), "{form:?}");
    }
}

#[test]
fn a_c_array_compiles_whatever_its_file_is_called() {
    for (file, name) in [
        ("out/blur.frag.h", "blur_frag_spv"),
        ("a.spv.h", "a_spv"),
        ("-", "module_spv"),
        ("3d *\n\".h", "module_3d_spv"),
    ] {
        let text = spvld_spv::output::c_array(&[0x0723_0203, 1], file);
        let program = format!("{text}_Static_assert(sizeof {name} == 8, \"\");");
        spvld_tests::run(oracle::tool("cc").args(["-fsyntax-only", "-xc", "-"]), program.as_bytes()).exits(0);
    }
}
