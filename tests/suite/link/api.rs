//! The library's answers about a link, its options, and its edge with rspirv.

use crate::{link, object, options, saved};
use spvld_link::{FLAGS, Linker, Loaded, Object, Options, Root, SymbolState};
use spvld_spv::{At, Id};
use spvld_tests::{Set, data, oracle, read, sets};

fn case(path: &str) -> Object {
    spvld_spv::input::read(path, &read(data("cases").join(path).with_extension("spvasm"))).remove(0)
}

fn id(object: &Object, name: &str) -> Id {
    (1..object.module.bound()).find(|&id| object.typed_names.get(id) == Some(name)).unwrap()
}

#[test]
fn every_output_instruction_is_traced_to_one_like_it() {
    for set in sets() {
        let objects: Vec<_> = set.objects.iter().map(object).collect();
        let linked = link(objects.clone(), &[]).unwrap();
        for inst in saved(&linked).module.insts().filter(|inst| inst.result().is_some()) {
            let place = linked.origin(inst.offset).unwrap();
            let At::Word(offset) = place.at else { panic!("{}: {} has no place", set.name, inst.name()) };
            let original = objects[place.object].module.inst_at(offset);
            assert_eq!(original.name(), inst.name(), "{}", set.name);
            assert_eq!(linked.output_id(place.object, original.result().unwrap()), inst.result(), "{}", set.name);
        }
    }
}

#[test]
fn ids_say_where_they_went_and_why() {
    let (main, library) = (case("dead-code/a"), case("dead-code/lib"));
    let linked = link([main.clone(), library.clone()], &[]).unwrap();
    let (import, definition) = (id(&main, "helper"), id(&library, "helper"));
    assert_eq!(linked.representative(0, import), (1, definition));
    assert_eq!(linked.output_id(0, import), linked.output_id(1, definition));
    assert_eq!(linked.output_id(1, id(&library, "spare")), None);
    assert_eq!(linked.output_id(1, id(&library, "spare_top")), None);
    assert_eq!(linked.output_id(7, 1), None);

    let kept = linked.why_kept(1, definition).unwrap();
    assert_eq!((kept.root, kept.path), (Root::EntryPoint, vec![(0, id(&main, "main")), (1, definition)]));
    assert_eq!(linked.why_kept(1, id(&library, "knob")).unwrap().root, Root::Addressed);
}

#[test]
fn look_alikes_say_how_they_differ() {
    let (a, b) = (case("struct-names/a"), case("struct-names/b"));
    let linked = link([a.clone(), b.clone()], &[]).unwrap();
    let difference = |name| linked.difference((0, id(&a, name)), (1, id(&b, name))).map(|found| found.to_string());
    assert_eq!(difference("ptr").unwrap(), "pointee: the name \"Clock\" here, the name \"Fog\" there");
    assert_eq!(difference("f32"), None);
}

#[test]
fn symbols_are_listed_when_the_link_fails() {
    let linker = Linker::from_iter([case("undefined-symbols/a"), case("undefined-symbols/b")]);
    assert!(linker.link(&Options::default()).is_err());
    let symbols = linker.symbols(&Options::default());
    let blend = symbols.iter().find(|symbol| symbol.name == "_Z5blendf").unwrap();
    assert_eq!((blend.state, blend.demangled.as_deref()), (SymbolState::Undefined, Some("blend(float)")));
    assert_eq!(blend.sites[0].users.len(), 1);

    let slang = Linker::from_iter(Set::named("slang-compute").objects.iter().map(object)).symbols(&Options::default());
    assert!(slang.iter().any(|symbol| symbol.demangled.as_deref() == Some("digits.Number.$init")));
}

#[test]
fn every_flag_is_set_and_read_back() {
    let values = [
        "target-env=vulkan1.2",
        "keep=a",
        "import=b",
        "distinct=c",
        "entry=GLCompute:ns::run:8,1,1",
        "rename-entry=C:\\x=1.spv:ns::old=new",
    ];
    let switches = FLAGS.iter().filter(|flag| flag.value.is_none()).map(|flag| flag.name);
    let given: Vec<_> = switches.chain(values).collect();
    let set = options(&given);
    let read_back =
        set.flags().into_iter().map(|(name, value)| value.map_or(name.into(), |value| format!("{name}={value}")));
    assert_eq!(read_back.collect::<Vec<_>>(), given);
    assert_eq!(given.len(), FLAGS.len());
    assert_eq!((set.entries[0].symbol.as_str(), set.renames[0].file.as_str()), ("ns::run", "C:\\x=1.spv"));
    for (flag, value) in [
        ("entry", "compute"),
        ("entry", "vertex:f:1,1,1"),
        ("entry", "compute:f:0,1,1"),
        ("rename-entry", "a=b"),
        ("no-gc", "x"),
    ] {
        assert!(Options::default().set(flag, Some(value)).is_err(), "{flag} {value}");
    }
}

#[test]
fn rspirv_modules_link_and_come_back() {
    let set = Set::named("glsl-chain-15");
    let through_rspirv = set
        .objects
        .iter()
        .map(|input| Loaded::from_rspirv(&input.name, &rspirv::dr::load_bytes(&input.bytes).unwrap()));
    let linked = Linker::from_iter(through_rspirv).link(&Options::default()).unwrap();
    assert_eq!(linked.words(), link(set.objects.iter().map(object), &[]).unwrap().words());
    assert_eq!(linked.to_rspirv().unwrap().functions.len(), saved(&linked).module.functions().len());
}

#[test]
fn byte_order_and_sparse_ids_change_nothing() {
    let dense = "; Version: 1.0\nOpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n%1 = OpTypeBool\n%2 = OpConstantTrue %1";
    let [dense, sparse] =
        [dense.to_owned(), dense.replace("%1", "%4000000")].map(|text| spvld_spv::asm::assemble("a", text));
    let swapped = sparse.module.words().iter().map(|word| word.swap_bytes()).collect();
    let expected = link([dense], &[]).unwrap();
    oracle::assert_valid(expected.bytes(), "spv1.0");
    let renumbered = link([Object::new("a", spvld_link::Module::from_words(swapped))], &[]).unwrap();
    assert_eq!(renumbered.words(), expected.words());
}
