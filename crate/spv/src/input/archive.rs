//! The modules in a zip or a folder, among its notes and sources.

use super::{gather, read_file, refusal};
use crate::{Object, codes, limits, spirv::Op};
use hashbrown::HashSet;
use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord, ZipSliceArchive};

pub(super) fn read(name: &str, bytes: &[u8]) -> Vec<Object> {
    let mut objects =
        read_entries(bytes).unwrap_or_else(|_| vec![refusal(codes::TRUNCATED, "the zip is damaged or cut off")]);
    for object in &mut objects {
        object.name = if object.name.is_empty() { name.into() } else { format!("{name}/{}", object.name) };
    }
    objects
}

/// The modules among the files of a folder, chosen as in a zip and named by their paths. May be empty.
pub fn read_folder(files: &[(&str, &[u8])]) -> Vec<Object> {
    let files = files.iter().filter(|(path, _)| !is_clutter(path)).map(|&(path, bytes)| (path.to_owned(), bytes));
    choose(files, |bytes, path| {
        if bytes.len() > limits::MAX_INPUT_BYTES { vec![super::too_large(path)] } else { read_file(path, bytes) }
    })
}

fn choose<T>(files: impl Iterator<Item = (String, T)>, read: impl Fn(T, &str) -> Vec<Object>) -> Vec<Object> {
    // A note may quote a module that is not meant to be linked, so notes count only when there is nothing else.
    let (notes, others): (Vec<_>, Vec<_>) = files.partition(|(path, _)| is_note(path));
    let modules_in = |files: Vec<(String, T)>| {
        gather(files.into_iter().flat_map(|(path, file)| without_scraps(read(file, &path), &path)))
    };
    let objects = modules_in(others);
    without_disassemblies(if objects.is_empty() { modules_in(notes) } else { objects })
}

fn path_of(entry: &ZipFileHeaderRecord) -> String {
    String::from_utf8_lossy(entry.file_path().as_bytes()).replace('\\', "/")
}

fn read_entries(bytes: &[u8]) -> Result<Vec<Object>, rawzip::Error> {
    let (archive, size) = (&ZipArchive::from_slice(bytes)?, bytes.len());
    let mut entries: Vec<_> = archive.entries().take(limits::MAX_OBJECTS + 1).collect::<Result<_, _>>()?;
    if entries.len() > limits::MAX_OBJECTS {
        return Ok(vec![super::too_many()]);
    }
    entries.retain(|entry| !is_clutter(&path_of(entry)) && !entry.mode().is_symlink());
    let sizes = entries.iter().map(|entry| entry.uncompressed_size_hint().max(entry.compressed_size_hint()));
    let (claimed, limit) = (sizes.fold(0, u64::saturating_add), limits::inflated_bytes(size));
    if claimed > limit as u64 {
        let message = format!("the zip unpacks to {claimed} bytes; the limit for one of {size} bytes is {limit}");
        return Ok(vec![refusal(codes::LIMIT, message)]);
    }
    let unpacked = |entry: &ZipFileHeaderRecord, path: &str| match unpack(archive, entry) {
        Ok(bytes) => read_file(path, &bytes),
        Err(why) => vec![Object { name: path.into(), ..refusal(codes::BAD_FORM, why) }],
    };
    let objects = choose(entries.iter().map(|entry| (path_of(entry), entry)), unpacked);
    if !objects.is_empty() {
        return Ok(objects);
    }
    let names: Vec<_> = entries.iter().take(5).map(|entry| crate::suggest::excerpt(&path_of(entry))).collect();
    let mut refused = refusal(codes::NOT_SPIRV, "the zip holds no SPIR-V");
    refused.problems[0].notes.extend((!names.is_empty()).then(|| format!("its files include {}", names.join(", "))));
    Ok(vec![refused])
}

/// Folders, hidden files, and the resource forks that macOS adds.
fn is_clutter(path: &str) -> bool {
    let is_hidden = |part: &str| part == "__MACOSX" || part.starts_with('.') && !matches!(part, "." | "..");
    path.ends_with('/') || path.split('/').any(is_hidden)
}

fn is_note(path: &str) -> bool {
    let file = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
    file.starts_with("readme") || file.ends_with(".md") || file.ends_with(".log")
}

/// Nothing for a file that is something else, unless its name promises SPIR-V.
fn without_scraps(mut objects: Vec<Object>, path: &str) -> Vec<Object> {
    if !path.ends_with(".spv") && !path.ends_with(".spvasm") {
        // Source code may mention an instruction or the magic number, and reads as a scrap of a module.
        let is_scrap = |object: &Object| {
            let first = object.problems.iter().find(|problem| problem.is_error());
            let has_head = || object.module.module_level().any(|inst| inst.op() == Op::MemoryModel);
            let is_mere_mention = object.source.is_some()
                && !object.module.words().is_empty()
                && !has_head()
                && object.module.functions().is_empty();
            first.is_some_and(|problem| is_mere_mention || [codes::NOT_SPIRV, codes::EXCERPT].contains(&problem.code))
        };
        objects.retain(|object| !is_scrap(object));
    }
    objects
}

fn unpack(archive: &ZipSliceArchive<&[u8]>, entry: &ZipFileHeaderRecord) -> Result<Vec<u8>, &'static str> {
    const DAMAGED: &str = "this file of the zip is damaged";
    let packed = archive.get_entry(entry.wayfinder()).map_err(|_| DAMAGED)?.data();
    let bytes = match entry.compression_method() {
        _ if entry.flags().is_encrypted() => return Err("the zip has a password; unpack it first"),
        CompressionMethod::STORE => packed.to_vec(),
        CompressionMethod::DEFLATE => {
            let size = entry.uncompressed_size_hint() as usize;
            miniz_oxide::inflate::decompress_to_vec_with_limit(packed, size).map_err(|_| DAMAGED)?
        }
        _ => return Err("the zip is compressed with another method than deflate; unpack it first"),
    };
    if crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(&bytes) == entry.crc32() { Ok(bytes) } else { Err(DAMAGED) }
}

/// People attach `a.spv` with its disassembly as `a.spvasm` or `a.spv.txt`; that is one module, not two.
fn without_disassemblies(mut objects: Vec<Object>) -> Vec<Object> {
    let key = |object: &Object| {
        let stem = [".txt", ".dis", ".asm", ".spvasm", ".spv"]
            .iter()
            .fold(&*object.name, |name, end| name.trim_end_matches(end));
        (stem.to_owned(), object.module.words().len(), object.module.instruction_count())
    };
    let is_binary = |object: &Object| object.name.ends_with(".spv") && object.is_readable();
    let binaries: HashSet<_> = objects.iter().filter(|object| is_binary(object)).map(key).collect();
    objects.retain(|object| is_binary(object) || !binaries.contains(&key(object)));
    objects
}
