//! The sets from real compilers.

use crate::{fingerprint::fingerprint, scatter::scatter};
use crate::{link, object, saved};
use spvld_link::{Module, Object};
use spvld_spv::spirv::Op;
use spvld_tests::{Set, lavapipe, oracle, sets};
use std::collections::BTreeSet;

fn linked(set: &Set) -> Module {
    saved(&link(set.objects.iter().map(object), &[]).unwrap_or_else(|error| panic!("{}: {error}", set.name))).module
}

#[test]
fn every_set_links_into_a_valid_module_in_both_orders() {
    assert_eq!(sets().len(), 15);
    for mut set in sets() {
        for _ in 0..2 {
            let module = linked(&set);
            assert_eq!(oracle::validate(module.bytes(), &set.env), Ok(()), "{}", set.name);
            set.objects.reverse();
        }
    }
}

#[test]
fn every_set_is_valid_with_each_switch_and_links_again_unchanged() {
    for set in sets() {
        for flags in [&[][..], &["no-gc"], &["strip-debug"], &["create-library", "verify-ids"]] {
            let once = link(set.objects.iter().map(object), flags).unwrap();
            let env = if flags.contains(&"create-library") { "spv1.6" } else { &set.env };
            assert_eq!(oracle::validate(once.bytes(), env), Ok(()), "{} {flags:?}", set.name);
            assert!(link([saved(&once)], flags).unwrap().words() == once.words(), "{} {flags:?}", set.name);
        }
    }
}

#[test]
fn every_set_links_the_same_from_shuffled_fragments() {
    let mut rng = crate::seeded_rng();
    for set in sets() {
        let scattered =
            set.objects.iter().map(|input| Object::new(&input.name, scatter(&object(input).module, &mut rng)));
        let module = saved(&link(scattered, &[]).unwrap_or_else(|error| panic!("{}: {error}", set.name))).module;
        assert_eq!(oracle::validate(module.bytes(), &set.env), Ok(()), "{}", set.name);
        assert_eq!(fingerprint(&module), fingerprint(&linked(&set)), "{}", set.name);
    }
}

#[test]
fn the_sets_that_run_give_their_numbers() {
    let mut runs = 0;
    for set in sets() {
        for expected in lavapipe::expected(&set) {
            assert_eq!(
                lavapipe::run_compute(linked(&set).bytes(), 16, &expected.constants),
                expected.buffer,
                "{}",
                set.name
            );
            runs += 1;
        }
    }
    assert_eq!(runs, 4);
}

/// Each function's name with each file and line that it mentions.
fn lines(module: &Module) -> BTreeSet<(String, String, u64)> {
    let mut lines = BTreeSet::new();
    for function in module.functions() {
        let name = module.name(function.id).unwrap_or_default().into_owned();
        for inst in module.insts_in(function.range()) {
            let (file, line) = match module.debug_inst(inst) {
                Some(debug) if debug.name == "DebugLine" => {
                    (module.def(inst.word(5)).unwrap().word(5), module.constant_bits(inst.word(6)).unwrap())
                }
                _ if inst.op() == Op::Line => (inst.word(1), inst.word(2).into()),
                _ => continue,
            };
            lines.insert((name.clone(), module.def(file).unwrap().string(2).into_owned(), line));
        }
    }
    lines
}

#[test]
fn lines_still_name_their_own_file() {
    for set in ["glsl-chain-g", "glsl-chain-gvs", "ocl-c-g", "zig-opencl"].map(Set::named) {
        let before: BTreeSet<_> = set.objects.iter().flat_map(|input| lines(&object(input).module)).collect();
        let after = lines(&linked(&set));
        let files: BTreeSet<_> = after.iter().map(|line| &line.1).collect();
        assert!(files.len() >= set.objects.len(), "{}: {files:?}", set.name);
        assert!(after.is_subset(&before), "{}", set.name);
    }
}

#[test]
fn one_copy_of_each_inline_function_stays() {
    let module = linked(&Set::named("ocl-cxx-odr"));
    let names: Vec<_> = module.functions().iter().filter_map(|function| module.name(function.id)).collect();
    assert!(names.iter().any(|name| name == "_Z5blendfff"));
    assert_eq!(names.len(), names.iter().collect::<BTreeSet<_>>().len());
}

#[test]
fn mutually_recursive_types_merge_whatever_their_order() {
    let module = linked(&Set::named("glsl-bufref"));
    for name in ["Node", "Edge"] {
        let structs = module.insts().filter(|inst| inst.op() == Op::TypeStruct);
        assert_eq!(structs.filter(|inst| module.name(inst.word(1)).as_deref() == Some(name)).count(), 1, "{name}");
    }
}

#[test]
fn stages_share_their_uniform_block() {
    let module = linked(&Set::named("glsl-vert-frag"));
    let bindings = crate::descriptor_slots(&module);
    assert!(!bindings.is_empty());
    assert_eq!(bindings.len(), bindings.iter().collect::<BTreeSet<_>>().len());
    assert_eq!(module.entry_points().count(), 2);
}

#[test]
fn opencl_still_imports_its_built_ins_once() {
    let module = linked(&Set::named("ocl-c"));
    let symbols: Vec<_> =
        module.insts().filter_map(|inst| module.linkage(inst.result()?)).map(|symbol| symbol.0).collect();
    assert!(symbols.iter().all(|name| name.starts_with(b"__spirv_BuiltIn")));
    assert_eq!(symbols.iter().filter(|&&name| name == b"__spirv_BuiltInGlobalInvocationId").count(), 1);
}
