//! A program that depends on the packaged library: links the files that it is given, to standard output.

use spvld_link::{Linker, Options, spv::input};
use std::io::Write;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut linker = Linker::new();
    for path in std::env::args().skip(1) {
        for object in input::read(&path, &std::fs::read(&path)?) {
            linker.add(object);
        }
    }
    Ok(std::io::stdout().write_all(linker.link(&Options::default())?.bytes())?)
}
