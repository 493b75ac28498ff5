//! The repro zip: the inputs as plain files, and a manifest with all else that a link holds.

use crate::{Error, Input, Project};
use serde::{Deserialize, Serialize};
use spvld_spv::limits::{MAX_INPUT_BYTES, MAX_OBJECTS};
use std::io::{Cursor, Read, Write};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

const MANIFEST: &str = "spvld-repro.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    made_by: String,
    inputs: Vec<Entry>,
    flags: Vec<String>,
    view: String,
    selection: String,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    name: String,
    /// In the archive.
    file: String,
    enabled: bool,
}

/// All that every later format keeps.
#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

pub fn write(project: &Project) -> Result<Vec<u8>, Error> {
    let Project { made_by, inputs, flags, view, selection } = project;
    let entry = |(input, file): (&Input, _)| Entry {
        name: input.name.clone(),
        file: format!("inputs/{file}"),
        enabled: input.enabled,
    };
    let manifest = Manifest {
        format: FORMAT,
        made_by: made_by.clone(),
        inputs: inputs.iter().zip(project.file_names()).map(entry).collect(),
        flags: flags.clone(),
        view: view.clone(),
        selection: selection.clone(),
    };
    let json = serde_json::to_vec_pretty(&manifest).map_err(damaged)?;
    let size = json.len() + inputs.iter().map(|input| input.bytes.len()).sum::<usize>();
    if size > MAX_INPUT_BYTES || inputs.len() > MAX_OBJECTS {
        return Err(spvld_project::TooLarge.into());
    }

    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    // On SPIR-V the default level takes several times as long, to save a few percent.
    let options = SimpleFileOptions::default().compression_level(Some(2));
    let files = manifest.inputs.iter().zip(inputs).map(|(entry, input)| (entry.file.as_str(), &input.bytes));
    for (name, bytes) in [(MANIFEST, &json)].into_iter().chain(files) {
        zip.start_file(name, options).map_err(damaged)?;
        zip.write_all(bytes).map_err(damaged)?;
    }
    Ok(zip.finish().map_err(damaged)?.into_inner())
}

/// `None` for anything but a repro zip, an ordinary zip included.
pub fn read(bytes: &[u8]) -> Option<Result<Project, Error>> {
    let archive = bytes.starts_with(b"PK").then(|| ZipArchive::new(Cursor::new(bytes)).ok())??;
    archive.index_for_name(MANIFEST)?;
    Some(unpack(archive))
}

fn unpack(mut archive: ZipArchive<Cursor<&[u8]>>) -> Result<Project, Error> {
    let mut room = MAX_INPUT_BYTES as u64;
    let mut file = |name: &str| {
        let entry = archive.by_name(name).map_err(|why| damaged(format!("{name}: {why}")))?;
        room = room.checked_sub(entry.size()).ok_or(spvld_project::TooLarge)?;
        let (size, mut bytes) = (entry.size(), Vec::new());
        entry.take(size + 1).read_to_end(&mut bytes).map_err(|why| damaged(format!("{name}: {why}")))?;
        if bytes.len() as u64 == size { Ok(bytes) } else { Err(damaged(format!("{name} has the wrong size"))) }
    };
    let json = file(MANIFEST)?;
    let Versioned { format } = serde_json::from_slice(&json).map_err(damaged)?;
    if format > FORMAT {
        return Err(Error::Newer(format));
    }
    let Manifest { made_by, inputs, flags, view, selection, .. } = serde_json::from_slice(&json).map_err(damaged)?;
    if inputs.len() > MAX_OBJECTS {
        return Err(spvld_project::TooLarge.into());
    }
    let load = |entry: Entry| Ok(Input { bytes: file(&entry.file)?, name: entry.name, enabled: entry.enabled });
    Ok(Project { made_by, inputs: inputs.into_iter().map(load).collect::<Result<_, Error>>()?, flags, view, selection })
}

fn damaged(why: impl ToString) -> Error {
    Error::DamagedZip(why.to_string())
}
