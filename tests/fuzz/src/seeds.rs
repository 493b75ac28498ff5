//! Fills `corpus/` from the project's own test data.

use base64::Engine;
use spvld_share::{Input, Project};
use spvld_spv::{dis, input};
use std::path::{Path, PathBuf};

/// Larger seeds slow every run down.
const LARGEST: usize = 12_000;

fn main() {
    let home = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut count = 0;
    let mut save = |target: &str, bytes: &[u8]| {
        let folder = home.join("corpus").join(target);
        std::fs::create_dir_all(&folder).unwrap();
        count += 1;
        if bytes.len() <= LARGEST {
            std::fs::write(folder.join(format!("seed-{count}")), bytes).unwrap();
        }
    };
    for folder in folders(home.join("../data")) {
        let files: Vec<_> = entries(&folder).filter_map(|path| std::fs::read(path).ok()).collect();
        files.iter().filter(|bytes| bytes.len() < LARGEST / 4).for_each(|bytes| save("forms", bytes));
        let objects = files.iter().flat_map(|bytes| input::read("seed", bytes));
        let objects: Vec<_> = objects.filter(|object| object.is_readable()).collect();
        for group in objects.chunks(1).chain(objects.windows(2)).chain(objects.chunks(3)) {
            let binaries: Vec<_> = group.iter().map(|object| object.module.bytes()).collect();
            let texts: Vec<_> = group
                .iter()
                .map(|object| dis::disassemble(object, dis::Options { no_indent: true, ..Default::default() }))
                .collect();
            save("binary", &binaries.concat());
            save("assembly", texts.join("\x0c").as_bytes());
        }
        for object in objects.iter().take(1) {
            save("forms", base64::prelude::BASE64_STANDARD.encode(object.module.bytes()).as_bytes());
            let inputs = [object.module.bytes().into(), dis::disassemble(object, Default::default()).into_bytes()];
            let inputs = inputs.map(|bytes| Input { name: "a".into(), bytes, enabled: true });
            let project = Project::new(inputs.into(), vec!["--no-gc".into()]);
            let (link, zip) =
                (spvld_share::link::encode(&project).unwrap(), spvld_share::repro::write(&project).unwrap());
            [link.as_bytes(), &streams_of(&link), &zip].into_iter().for_each(|bytes| save("share", bytes));
            save("forms", &zip);
        }
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter()
}

fn folders(top: PathBuf) -> Vec<PathBuf> {
    entries(&top).filter(|path| path.is_dir()).flat_map(folders).chain([top]).collect()
}

/// The inflated streams of a link, as the `share` target takes them.
fn streams_of(link: &str) -> Vec<u8> {
    let digits = &link["spv1.".len()..];
    let bytes = base64::prelude::BASE64_URL_SAFE_NO_PAD
        .decode(format!("{digits:A<0$}", digits.len().next_multiple_of(4)))
        .unwrap();
    let varint = |rest: &mut &[u8]| {
        let digits = rest.split_off(..=rest.iter().position(|&byte| byte < 0x80).unwrap()).unwrap();
        digits.iter().rev().fold(0, |value, &digit| value << 7 | usize::from(digit & 0x7f))
    };
    let mut rest = &bytes[..];
    varint(&mut rest);
    rest = &rest[4..];
    let streams = ["shapes", "numbers", "strings", "text"].map(|name| {
        let dictionary =
            std::fs::read(format!("{}/../../crate/share/dictionary/{name}.bin", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let ([low, high], len) = ((dictionary.len() as u16).to_le_bytes(), varint(&mut rest));
        let packed = [&[0, low, high, !low, !high], &dictionary[..], rest.split_off(..len).unwrap()].concat();
        let mut stream = Vec::new();
        // An empty stream has no last block.
        _ = std::io::Read::read_to_end(&mut flate2::read::DeflateDecoder::new(&packed[..]), &mut stream);
        stream.split_off(dictionary.len())
    });
    streams.join(&spvld_fuzz::STREAM_END)
}
