//! What a release wrote opens in every later one. The files in `tests/data/share` are never regenerated.

use crate::input;
use spvld_share::{Input, Project, link, repro};
use spvld_tests::{data, read, root};

fn format_1() -> Project {
    let file = |name| read(data("share/format-1").join(name));
    Project {
        made_by: "0.1.0".into(),
        inputs: vec![
            input("main.spvasm", file("main.spvasm")),
            input("lib/bruit é.spv", file("noise.spv")),
            Input { enabled: false, ..input("raw.bin", file("raw.bin")) },
            input("", ""),
        ],
        flags: vec!["--no-gc".into(), "--keep=shade".into()],
        view: "ids".into(),
        selection: "%12".into(),
    }
}

#[test]
fn a_link_of_format_1_opens() {
    let link = String::from_utf8(read(data("share/format-1/link.txt"))).unwrap();
    assert!(link::decode(&link).unwrap() == format_1());
}

#[test]
fn a_repro_zip_of_format_1_opens() {
    assert!(repro::read(&read(data("share/format-1/repro.zip"))).unwrap().unwrap() == format_1());
}

#[test]
fn the_dictionaries_are_unchanged() {
    let checksum = |name| {
        let mut crc = flate2::Crc::new();
        crc.update(&read(root().join(format!("crate/share/dictionary/{name}.bin"))));
        crc.sum()
    };
    assert_eq!(
        ["shapes", "numbers", "strings", "text"].map(checksum),
        [0x35f7_294d, 0x2e00_6def, 0x2c1b_076b, 0x284d_eb16]
    );
}
