//! Shell commands that are safe to show and to paste.

use crate::Project;
use std::path::Path;

/// The command that links `project` as the page does, once `spvld open` has written it into `folder`.
pub fn command_line(project: &Project, folder: &Path) -> String {
    let path = |name: &str| {
        let path = folder.join(name).to_string_lossy().into_owned();
        if path.starts_with('-') { format!("./{path}") } else { path }
    };
    let paths: Vec<_> = project.file_names().iter().map(|name| path(name)).collect();
    let flags = project.flags_for(&paths);
    let enabled = paths.iter().zip(&project.inputs).filter(|(_, input)| input.enabled).map(|(path, _)| path);
    let words: Vec<_> = flags.iter().chain(enabled).map(|word| quote(word)).collect();
    format!("spvld link {} -o out.spv", words.join(" "))
}

/// One word of a shell command.
pub fn quote(word: &str) -> String {
    match shlex::try_quote(word) {
        Ok(quoted) if !word.contains(char::is_control) => quoted.into_owned(),
        // Plain quotes would leave control characters for the terminal to act on.
        _ => format!("$'{}'", word.as_bytes().escape_ascii()),
    }
}
