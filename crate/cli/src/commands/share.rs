//! `spvld share` and `spvld open`.

use crate::failure::{Failure, Outcome};
use crate::inputs::{self, File};
use crate::link_flags::LinkFlags;
use crate::{output, progress, render};
use spvld_share::{Error, Project, command_line, link, repro};
use std::fs;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spvld share main.spv lighting.spv --base https://example.org/spvld/
  spvld share --keep shade *.spv --zip repro.zip")]
pub struct ShareArgs {
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Where the page is served. Any link opens with `spvld open`, whatever site it names
    #[arg(long, value_name = "URL", default_value = "http://localhost:4173/")]
    base: String,
    /// Write a repro zip instead, for inputs too large for a link
    #[arg(long, value_name = "FILE", conflicts_with = "base")]
    zip: Option<PathBuf>,
    #[command(flatten)]
    flags: LinkFlags,
}

pub fn share(args: &ShareArgs) -> Outcome {
    let project = inputs::project(&args.inputs, args.flags.0.clone())?;
    if let Some(path) = &args.zip {
        output::refuse_terminal(path)?;
        return output::write(path, &progress::during("Packing", || repro::write(&project))?);
    }
    let fragment = progress::during("Packing", || link::encode(&project)).map_err(|error| match error {
        Error::LinkTooLarge => Failure::Input(format!("{error}, which --zip FILE writes")),
        _ => error.into(),
    })?;
    let url = format!("{}#{fragment}", args.base.split('#').next().unwrap_or_default());
    output::print(|out| writeln!(out, "{url}"))?;
    if let Some(warning) = link::length_warning(url.len()) {
        render::note(&format!("{warning} --zip FILE writes a repro zip instead."));
    }
    Ok(())
}

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spvld open 'https://example.org/spvld/#spv1.…' -d repro
  spvld open spvld-repro.zip -d repro
  spvld open - -d repro < link.txt")]
pub struct OpenArgs {
    /// A link, a file that holds one, or a repro zip. Nothing is fetched
    #[arg(value_name = "URL")]
    source: PathBuf,
    #[command(flatten)]
    folder: Folder,
}

#[derive(clap::Args)]
pub struct Folder {
    /// The folder to write the inputs into
    #[arg(short, long, value_name = "DIR")]
    dir: PathBuf,
    /// Replace files of the same names in that folder
    #[arg(long)]
    force: bool,
}

impl Folder {
    /// Writes the inputs, and prints the command that links them.
    pub fn fill(&self, project: &Project) -> Outcome {
        let files: Vec<_> =
            project.file_names().into_iter().map(|name| self.dir.join(name)).zip(&project.inputs).collect();
        for (path, input) in &files {
            if !(path.is_file() && fs::read(path).is_ok_and(|old| old == input.bytes)) {
                self.refuse_if_there(path)?;
            }
        }
        fs::create_dir_all(&self.dir).map_err(|error| Failure::io("create", &self.dir, &error))?;
        files.iter().try_for_each(|(path, input)| output::replace(path, &input.bytes))?;
        output::print(|out| writeln!(out, "{}", command_line(project, &self.dir)))
    }

    pub fn refuse_taken(&self, project: &Project) -> Outcome {
        project.file_names().iter().try_for_each(|name| self.refuse_if_there(&self.dir.join(name)))
    }

    fn refuse_if_there(&self, path: &Path) -> Outcome {
        if !self.force && path.symlink_metadata().is_ok() {
            return Err(Failure::Call(format!(
                "{} exists; name another folder, or pass --force to replace it",
                path.display()
            )));
        }
        Ok(())
    }
}

pub fn open(args: &OpenArgs) -> Outcome {
    let mut project = read(&args.source)?;
    for flag in project.take_unknown_flags(spvld_link::Options::takes) {
        render::note(&format!("left out `{flag}`, which is no link option of this spvld"));
    }
    args.folder.fill(&project)
}

fn read(source: &Path) -> Outcome<Project> {
    let text = source.to_string_lossy();
    if !source.is_file() && (text.contains('#') || text.contains("://") || text.starts_with("spv1.")) {
        return Ok(link::decode(&text)?);
    }
    let file = File::read(source)?;
    Ok(repro::read(file.bytes()).unwrap_or_else(|| link::decode(&spvld_spv::input::decode(file.bytes())))?)
}
