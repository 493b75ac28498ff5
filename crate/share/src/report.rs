//! The Markdown of "Copy bug report".

use crate::{Project, command_line, quote};
use std::path::Path;

/// What a repro zip is called when it is saved.
pub const REPRO_FILE: &str = "spvld-repro.zip";

/// `link` is `None` when it would be too long to post. `versions` are those beside spvld's own, such as the
/// browser's. `diagnostics` is plain text.
pub fn markdown(project: &Project, link: Option<&str>, versions: &str, diagnostics: &str) -> String {
    let (opening, source) = match link {
        Some(link) => (
            format!("[Open these inputs in spvld](<{}>)", link.replace('<', "%3C").replace('>', "%3E")),
            "\"$LINK\"".into(),
        ),
        None => (
            format!("The inputs are too large for a link. They are in the attached `{REPRO_FILE}`."),
            quote(REPRO_FILE),
        ),
    };
    let hint = if link.is_some() { ", with `LINK` set to the link above" } else { "" };
    let commands = format!("spvld open {source} -d repro\n{}", command_line(project, Path::new("repro")));
    let diagnostics = if diagnostics.is_empty() { "None.".into() } else { fenced("text", diagnostics) };
    let versions = fenced("text", &format!("spvld {}\n{versions}", project.made_by));
    let commands = fenced("sh", &commands);
    format!(
        "{opening}\n\n**Diagnostics**\n\n{diagnostics}\n\n**On the command line**{hint}\n\n{commands}\n\n**Versions**\n\n{versions}\n"
    )
}

/// A code block that nothing in `text` can end.
fn fenced(language: &str, text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let lines: Vec<_> = text.trim_end().split('\n').map(spvld_spv::printable).collect();
    format!("{fence}{language}\n{}\n{fence}", lines.join("\n"))
}
