//! What each fuzz target does with its bytes. The test suite replays past findings through the same functions.

use base64::Engine;
use spvld_inspect::{FoldLevel, Folding, Handover, Inspection, Report, Spot, Style};
use spvld_link::{Linker, Options};
use spvld_spv::{At, Diagnostic, Object, asm, dis, edit::Document, input};

/// The binary reader. Binaries end to end are linked together.
pub fn binary(bytes: &[u8]) {
    if bytes.starts_with(&spvld_spv::spirv::MAGIC_NUMBER.to_le_bytes()) {
        let objects = input::read("binary", bytes);
        objects.iter().for_each(assembles_back);
        everything_else(objects);
    }
}

/// The assembler and the editor. A form feed parts the modules of a link.
pub fn assembly(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let objects: Vec<_> = text.split('\x0c').map(|part| asm::assemble("text", part)).collect();
    edit(&text);
    everything_else(objects);
}

/// Every input form.
pub fn forms(bytes: &[u8]) {
    let objects = input::read("form", bytes);
    assert!(!objects.is_empty());
    edit(&String::from_utf8_lossy(bytes));
    everything_else(objects);
}

/// Stands between the four streams of a link in the bytes for [`share`].
pub const STREAM_END: u8 = 0xfe;

/// Links and repro zips. The bytes also go inside a sound envelope, since no checksum is met by chance.
pub fn share(bytes: &[u8]) {
    let opened =
        [spvld_share::link::decode(&String::from_utf8_lossy(bytes)), spvld_share::link::decode(&sealed(bytes))];
    for project in opened.into_iter().chain(spvld_share::repro::read(bytes)).flatten() {
        assert_eq!(spvld_share::link::decode(&spvld_share::link::encode(&project).unwrap()).as_ref(), Ok(&project));
        assert!(project.file_names().iter().all(|name| std::path::Path::new(name).file_name() == Some(name.as_ref())));
        spvld_share::report::markdown(&project, None, "", "");
        _ = Options::from_args(&project.flags);
        everything_else(project.objects().unwrap_or_default());
    }
}

fn sealed(bytes: &[u8]) -> String {
    let varint = |len: usize| [len as u8 | 0x80, (len >> 7) as u8 | 0x80, (len >> 14) as u8];
    let mut body = Vec::new();
    for stream in bytes.splitn(4, |&byte| byte == STREAM_END) {
        let [low, high] = (stream.len() as u16).to_le_bytes();
        let stored_block = [&[1, low, high, !low, !high], stream].concat();
        body.extend(varint(stored_block.len()).into_iter().chain(stored_block));
    }
    let mut checksum = flate2::Crc::new();
    checksum.update(&body);
    let whole = [&varint(body.len())[..], &checksum.sum().to_le_bytes(), &body].concat();
    format!("spv1.{}", base64::prelude::BASE64_URL_SAFE_NO_PAD.encode(whole))
}

fn assembles_back(object: &Object) {
    if object.module.words().len() >= spvld_spv::HEADER_WORDS {
        let text = dis::disassemble(object, dis::Options { raw_ids: true, ..Default::default() });
        let back = asm::assemble("text", &text);
        assert!(back.problems.is_empty() && back.module.words()[5..] == object.module.words()[5..], "{text}");
    }
}

fn edit(text: &str) {
    let document = Document::new(text);
    for byte in [text.len() / 3, text.len() * 2 / 3, text.len()] {
        let hover = document.hover(byte).map(|hover| hover.bytes);
        let highlights = document.highlights(byte / 2..byte).into_iter().map(|highlight| highlight.bytes);
        let places = [document.completions(byte).bytes].into_iter().chain(hover).chain(document.references(byte));
        assert!(places.chain(highlights).all(|bytes| text.get(bytes).is_some()));
    }
}

/// Every place must be one that the command line and the page can show.
fn show(diagnostics: impl IntoIterator<Item = Diagnostic>, objects: &[&Object]) {
    for mut diagnostic in diagnostics {
        for place in diagnostic.places_mut() {
            let object = objects[place.object];
            if let Some((bytes, source)) = object.text_range(&place.at).zip(object.source.as_ref()) {
                assert!(source.text.get(bytes.clone()).is_some());
                object.word_at(bytes.start);
            }
            assert!(!matches!(place.at, At::Word(offset) if offset > object.module.words().len()));
        }
    }
}

/// Checks and inspects one module.
fn examine(object: &Object, is_link_input: bool) -> Vec<Diagnostic> {
    let target_env = object.module.words().len().is_multiple_of(2).then(|| "vulkan1.3".parse().unwrap());
    let options = spvld_check::Options { target_env, is_link_input, ..Default::default() };
    let mut found = spvld_check::check(object, &options);
    if object.is_readable() {
        let interface = spvld_reflect::interface(object);
        interface.to_string();
        found.extend(interface.diagnostics());
    }
    found
}

/// Links, checks and inspects.
fn everything_else(objects: Vec<Object>) {
    for object in &objects {
        show(examine(object, true), &[object]);
        dis::disassemble(object, dis::Options::default());
    }
    let linker: Linker = objects.into_iter().collect();
    for flags in option_sets(&linker) {
        let Ok(options) = Options::from_args(flags) else { continue };
        let outcome = linker.link(&options);
        let inspection = Inspection::new(linker.clone(), options, outcome);
        let objects: Vec<&Object> = linker.objects().map(|object| &**object).collect();
        show(inspection.diagnostics().to_vec(), &objects);
        if let Some(result) = Handover::unpack(&inspection.handover()).unwrap().result {
            assert_eq!(result.object.module.faults(), []);
            let mut found = examine(&result.object, false);
            found.iter_mut().for_each(|fault| result.origins.relocate(fault));
            show(found, &objects);
        }
        browse(&inspection);
    }
}

/// Asks what `spvld inspect` and the page's views ask.
fn browse(inspection: &Inspection) {
    Report::of_link(inspection).to_string();
    inspection.symbol_graph(0);
    for object in [None, Some(0)] {
        let Some(module) = inspection.object(object).map(|object| &object.module) else { continue };
        let (folding, offset) = (Folding { level: FoldLevel::Blocks, toggled: vec![] }, module.words().len() * 2 / 3);
        let row = inspection.reveal(object, &folding, offset).row;
        inspection.rows(object, &folding, Style { names: true, constants: true, words: true }, row, 20);
        let id = module.words().get(offset / 2).map(|word| word % 64);
        let [by_offset, by_id] =
            [(Some(offset), None), (None, id)].map(|(offset, id)| Spot { object, offset, id, span: None });
        _ = (inspection.focus(by_offset), inspection.focus(by_id), inspection.dependencies(by_id));
        inspection.difference(by_offset, by_id);
    }
}

fn option_sets(linker: &Linker) -> [Vec<String>; 2] {
    let size: usize = linker.objects().map(|object| object.module.instruction_count()).sum();
    let symbol = linker.symbols(&Options::default()).first().map(|symbol| symbol.name.clone()).unwrap_or_default();
    let varied = match size % 4 {
        0 => vec!["--strip-debug".into(), "--allow-pointer-mismatch".into()],
        1 => vec!["--target-env=vulkan1.3".into()],
        2 => vec![format!("--import={symbol}")],
        _ => vec![format!("--keep={symbol}"), "--allow-partial-linkage".into()],
    };
    [["--create-library", "--no-gc"].map(String::from).into(), varied]
}
