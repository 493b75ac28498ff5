//! Share links: a whole [`Project`] in a URL's fragment.
//!
//! Decoding is frozen, and knows no grammar. Encoding may choose otherwise from release to release.

mod binary;
mod envelope;
mod streams;
mod text;

use crate::{Error, Input, Project};
use spvld_spv::limits::{MAX_LINK_BYTES, MAX_OBJECTS};
use streams::{Reader, Streams};

/// Past this many characters some chats cut a link off.
const CHAT_LENGTH: usize = 2_000;

/// Past this many a link does not fit in a GitHub comment, which holds 65,536, beside the rest of a report.
pub const ISSUE_LENGTH: usize = 60_000;

/// Chromium opens no longer URL.
pub const BROWSER_LENGTH: usize = 2 << 20;

/// A sentence on where a link of `length` characters will not arrive whole.
pub fn length_warning(length: usize) -> Option<String> {
    let limits =
        [(BROWSER_LENGTH, "browsers open"), (ISSUE_LENGTH, "issue trackers carry"), (CHAT_LENGTH, "some chats carry")];
    let (_, who) = limits.into_iter().find(|&(limit, _)| length > limit)?;
    Some(format!("This link has {length} characters, more than {who}."))
}

// How an input's bytes are stored. Its kind byte is one of these, plus `SWITCHED_OFF`.
const RAW: u8 = 0;
const BINARY: u8 = 1;
const TEXT: u8 = 2;
const SWITCHED_OFF: u8 = 4;

/// What goes after the `#`.
pub fn encode(project: &Project) -> Result<String, Error> {
    let Project { made_by, inputs, flags, view, selection } = project;
    if inputs.len().max(flags.len()) > MAX_OBJECTS {
        return Err(spvld_project::TooLarge.into());
    }
    let texts = [made_by, view, selection].into_iter().chain(flags).map(String::len);
    if texts.chain(inputs.iter().map(|input| input.name.len() + input.bytes.len())).sum::<usize>() > MAX_LINK_BYTES {
        return Err(Error::LinkTooLarge);
    }
    let mut out = Streams::default();
    out.number(flags.len() as u64);
    out.number(inputs.len() as u64);
    for text in [made_by, view, selection].into_iter().chain(flags).chain(inputs.iter().map(|input| &input.name)) {
        out.number(text.len() as u64);
        out.strings.extend(text.as_bytes());
    }
    inputs.iter().for_each(|input| write_input(&mut out, input));
    Ok(envelope::seal(&out.compress()))
}

fn write_input(out: &mut Streams, Input { bytes, enabled, .. }: &Input) {
    let module = binary::whole_module(bytes);
    let kind = match module {
        Some(_) => BINARY,
        None if text::suits(bytes) => TEXT,
        None => RAW,
    };
    out.shapes.push(if *enabled { kind } else { kind + SWITCHED_OFF });
    match module {
        Some(module) => binary::write(out, &module),
        None if kind == TEXT => text::write(out, bytes),
        None => {
            out.number(bytes.len() as u64);
            out.text.extend(bytes);
        }
    }
}

/// Opens a link, or just its fragment, whatever host it names.
pub fn decode(link: &str) -> Result<Project, Error> {
    let streams = Streams::inflate(&envelope::open(link)?)?;
    let from = &mut streams.reader();
    let (flag_count, input_count) = (from.count()?, from.count()?);
    if flag_count.max(input_count) > MAX_OBJECTS {
        return Err(spvld_project::TooLarge.into());
    }
    let (made_by, view, selection) = (read_string(from)?, read_string(from)?, read_string(from)?);
    let flags = (0..flag_count).map(|_| read_string(from)).collect::<Result<_, _>>()?;
    let names = (0..input_count).map(|_| read_string(from)).collect::<Result<Vec<_>, _>>()?;
    let inputs = names.into_iter().map(|name| read_input(from, name)).collect::<Result<_, _>>()?;
    if from.is_spent() { Ok(Project { made_by, inputs, flags, view, selection }) } else { Err(Error::Damaged) }
}

fn read_string(from: &mut Reader) -> Result<String, Error> {
    let length = from.count()?;
    from.charge(length)?;
    String::from_utf8(from.strings.take(length)?.to_vec()).map_err(|_| Error::Damaged)
}

fn read_input(from: &mut Reader, name: String) -> Result<Input, Error> {
    let kind = from.shapes.byte()?;
    let bytes = match kind & !SWITCHED_OFF {
        BINARY => binary::read(from)?,
        TEXT => text::read(from)?,
        RAW => {
            let length = from.count()?;
            from.charge(length)?;
            from.text.take(length)?.to_vec()
        }
        _ => return Err(Error::Damaged),
    };
    Ok(Input { name, bytes, enabled: kind & SWITCHED_OFF == 0 })
}
