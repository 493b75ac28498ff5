//! Links against plain deflate and base64. `--nocapture` shows the ratios.

use crate::{input, project};
use spvld_share::{Input, link};
use spvld_tests::{corpus, oracle, read, sets};
use std::io::Write;

/// The fragment holds names and a checksum too; what it is compared with holds only the bytes.
fn ratio(inputs: Vec<Input>) -> f64 {
    let mut plain = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::best());
    inputs.iter().for_each(|input| plain.write_all(&input.bytes).unwrap());
    let project = project(inputs);
    let fragment = link::encode(&project).unwrap();
    assert!(link::decode(&fragment).unwrap() == project, "{} changed", project.inputs[0].name);
    fragment.len() as f64 / (plain.finish().unwrap().len() * 4).div_ceil(3) as f64
}

fn assert_short(what: &str, projects: impl IntoIterator<Item = Vec<Input>>) {
    let mut ratios: Vec<_> = projects.into_iter().map(ratio).collect();
    ratios.sort_by(f64::total_cmp);
    let (median, worst) = (ratios[ratios.len() / 2], ratios[ratios.len() - 1]);
    println!("{what}: {} links, median {median:.2}, worst {worst:.2}", ratios.len());
    assert!(median <= 0.75, "{what}: {median}");
}

#[test]
fn links_of_real_objects_are_short() {
    let each_set = |form: fn(&[u8]) -> Vec<u8>| {
        sets()
            .into_iter()
            .map(move |set| set.objects.iter().map(|object| input(&object.name, form(&object.bytes))).collect())
    };
    assert_short("sets, binary", each_set(<[u8]>::to_vec));
    assert_short("sets, text", each_set(|bytes| oracle::disassemble(bytes, &[]).unwrap().into()));
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn links_are_short_for_modules_that_the_dictionaries_were_not_built_from() {
    let corpus = corpus();

    assert_short("corpus, binary", corpus.iter().map(|module| vec![input("shader.spv", &module.bytes[..])]));
    let texts = corpus.iter().filter(|module| module.name.ends_with(".spvasm"));
    assert_short("corpus, text", texts.map(|module| vec![input("shader.spvasm", read(&module.path))]));
}
