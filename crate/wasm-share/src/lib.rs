//! Sharing, for the page. A module of its own, so that opening a link fetches little and a plain visit none of it.

use serde::Serialize;
use spvld_share::{Error, Project, link, report, repro};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

type Answer<T> = Result<T, JsError>;

#[derive(Serialize, Tsify)]
pub struct Shared {
    /// Absent where no browser would open it.
    #[tsify(optional)]
    url: Option<String>,
    /// Where the link will not arrive whole, or why there is none.
    #[tsify(optional)]
    warning: Option<String>,
    /// The bug report, in Markdown.
    report: String,
    /// The report names the repro zip in the place of a link.
    needs_zip: bool,
}

#[derive(Serialize, Tsify)]
pub struct Received {
    project: Project,
    /// Taken out of the project, since this release has no such link options.
    unknown_flags: Vec<String>,
}

/// Whatever version `project` names, this one is making the link.
fn stamped(project: Ts<Project>) -> Answer<Project> {
    Ok(Project { made_by: spvld_share::VERSION.into(), ..project.to_rust()? })
}

fn received(mut project: Project) -> Answer<Ts<Received>> {
    let unknown_flags = project.take_unknown_flags(spvld_link::Options::takes);
    Ok(Received { project, unknown_flags }.into_ts()?)
}

/// `site` is the page's address without a fragment.
#[wasm_bindgen]
pub fn share(project: Ts<Project>, site: &str, browser: &str, diagnostics: &str) -> Answer<Ts<Shared>> {
    let project = stamped(project)?;
    let (url, warning) = match link::encode(&project).map(|fragment| format!("{site}#{fragment}")) {
        Ok(url) => {
            let warning = link::length_warning(url.len());
            (Some(url).filter(|url| url.len() <= link::BROWSER_LENGTH), warning)
        }
        Err(Error::LinkTooLarge) => (None, Some("These inputs are too large for a link.".into())),
        Err(error) => return Err(error.into()),
    };
    let postable = url.as_deref().filter(|url| url.len() <= link::ISSUE_LENGTH);
    let (report, needs_zip) = (report::markdown(&project, postable, browser, diagnostics), postable.is_none());
    Ok(Shared { url, warning, report, needs_zip }.into_ts()?)
}

#[wasm_bindgen]
pub fn open_link(url: &str) -> Answer<Ts<Received>> {
    received(link::decode(url)?)
}

#[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
pub fn write_zip(project: Ts<Project>) -> Answer<Vec<u8>> {
    Ok(repro::write(&stamped(project)?)?)
}

/// Undefined for any other file.
#[wasm_bindgen]
pub fn open_zip(bytes: &[u8]) -> Answer<Option<Ts<Received>>> {
    repro::read(bytes).transpose()?.map(received).transpose()
}
