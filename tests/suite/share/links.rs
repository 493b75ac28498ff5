//! Links and repro zips keep every byte, and say what happened to one that did not arrive whole.

use crate::{input, project};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
use spvld_share::{Error, Project, link, repro};
use spvld_spv::limits::MAX_LINK_BYTES;
use spvld_tests::{data, files_in, read};
use std::io::Write;

fn module() -> Vec<u8> {
    read(data("forms/expected.spv"))
}

fn sample() -> (Project, String) {
    let project = project([input("a.spv", module()), input("b.spvasm", "%1 = OpTypeVoid\n")]);
    let link = format!("https://example.org/spvld/#{}", link::encode(&project).unwrap());
    (project, link)
}

#[track_caller]
fn assert_kept(project: &Project) {
    assert!(link::decode(&link::encode(project).unwrap()).unwrap() == *project);
}

/// A link around `body`, with the right length and checksum.
fn sealed(body: &[u8]) -> String {
    let mut crc = flate2::Crc::new();
    crc.update(body);
    let bytes = [&varint(body.len()), &crc.sum().to_le_bytes()[..], body].concat();
    format!("spv1.{}", BASE64_URL_SAFE_NO_PAD.encode(bytes))
}

fn varint(value: usize) -> Vec<u8> {
    if value < 0x80 { vec![value as u8] } else { [vec![value as u8 | 0x80], varint(value >> 7)].concat() }
}

fn link_of_streams(streams: [&[u8]; 4]) -> String {
    let pack = |stream| {
        let mut encoder = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(stream).unwrap();
        let packed = encoder.finish().unwrap();
        [varint(packed.len()), packed].concat()
    };
    sealed(&streams.map(pack).concat())
}

#[test]
fn every_input_form_is_kept_byte_for_byte() {
    let files = files_in(data("forms")).into_iter().chain(files_in(data("cases/invalid")));
    let mut project = project(files.map(|path| input(path.to_str().unwrap(), read(&path))));
    project
        .inputs
        .push(input("big-endian", module().chunks(4).flat_map(|word| word.iter().rev().copied()).collect::<Vec<_>>()));
    assert_kept(&project);
    assert!(repro::read(&repro::write(&project).unwrap()).unwrap().unwrap() == project);
    assert_kept(&Project::default());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_binary_is_kept(slips in prop::collection::vec(any::<(Index, u8)>(), 1..6), cut in 0..9usize) {
        let mut bytes = module();
        slips.into_iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = byte);
        bytes.truncate(bytes.len() - cut.saturating_sub(4));
        assert_kept(&project([input("a", bytes)]));
    }

    #[test]
    fn any_text_is_kept(text in "(\n| {9,15}| |%|%[0-9]{1,3}|%4294967295|%4294967296|%name|\r|é|=){0,60}") {
        assert_kept(&project([input("a", text)]));
    }

    #[test]
    fn any_streams_give_a_project_or_an_error(streams in any::<[Vec<u8>; 4]>(), kind in 0..3u8) {
        let [shapes, numbers, strings, text] = streams;
        let (shapes, numbers) = ([vec![kind], shapes].concat(), [vec![0, 1, 0, 0, 0, 0], numbers].concat());
        match link::decode(&link_of_streams([&shapes, &numbers, &strings, &text])) {
            Ok(project) => assert_kept(&project),
            Err(error) => assert!(matches!(error, Error::Damaged | Error::LinkTooLarge)),
        }
    }
}

#[test]
fn a_link_cut_anywhere_says_so() {
    let (_, link) = sample();
    let whole = (0..=link.len()).find(|&length| link::decode(&link[..length]).is_ok()).unwrap();
    for length in link.find('#').unwrap() + 3..whole {
        let Err(Error::CutOff { missing }) = link::decode(&link[..length]) else { panic!("at {length}") };
        assert!(missing.is_none_or(|missing| missing == whole - length));
    }
    assert!(matches!(link::decode(&format!("{}…", &link[..99])), Err(Error::CutOff { missing: Some(_) })));
}

#[test]
fn a_link_opens_as_mail_and_chat_pass_it_on() {
    let (project, link) = sample();
    let lines: Vec<_> = link.as_bytes().chunks(72).map(String::from_utf8_lossy).collect();
    let wrapped = [lines.join("\r\n"), lines.join("\n> "), lines.join("%20"), link.replace('_', "\\_")];
    for form in
        wrapped.into_iter().chain([format!("see [this]({link})."), format!("<{link}>\n"), format!("{link} and more")])
    {
        assert!(link::decode(&form).unwrap() == project, "{form}");
    }
}

#[test]
fn other_faults_are_told_apart() {
    let (_, link) = sample();
    let changed = format!("{}{}{}", &link[..99], if &link[99..100] == "x" { 'y' } else { 'x' }, &link[100..]);
    assert_eq!(link::decode(&changed), Err(Error::Damaged));
    assert_eq!(link::decode(&link.replace("#spv1.", "#spv2.")), Err(Error::Newer(2)));
    assert_eq!(link::decode("https://example.org/#specification"), Err(Error::NotALink));
    assert_eq!(repro::read(&read(data("forms/attached.zip"))), None);
}

#[test]
fn the_size_of_a_link_is_capped_both_ways() {
    assert_eq!(link::encode(&project([input("a", vec![0; MAX_LINK_BYTES])])), Err(Error::LinkTooLarge));
    // Each of these lines restores 16 bytes.
    let lines = [b"\x01\n".repeat(MAX_LINK_BYTES / 16 + 1), vec![0]].concat();
    assert_eq!(link::decode(&link_of_streams([&[2], &[0, 1, 0, 0, 0, 0], &[], &lines])), Err(Error::LinkTooLarge));
}
