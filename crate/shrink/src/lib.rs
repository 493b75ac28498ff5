//! Makes inputs smaller while one diagnostic stays the same and no new error appears.
//!
//! The work comes in short steps, so a caller can show progress and stop at any time with the best result so far.

mod cut;
mod judge;
mod part;
mod pass;

pub use judge::Choice;

use judge::Judge;
use part::Part;
use pass::{Pass, Site};
use spvld_link::Options;
use spvld_project::Project;
use spvld_spv::Diagnostic;
use spvld_spv::wording::counted;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Options(String),
    #[error(transparent)]
    Inputs(#[from] spvld_project::TooLarge),
    #[error("the inputs give no diagnostic, so there is nothing to shrink towards")]
    NoDiagnostic,
    #[error("no diagnostic matches; the inputs give {}", .0.join(", "))]
    NoMatch(Vec<&'static str>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub objects: usize,
    pub instructions: usize,
}

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} in {}", counted(self.instructions, "instruction"), counted(self.objects, "object"))
    }
}

/// Delta debugging: each pass tries to cut all of its sites at once, then each half, and so on down to single ones.
pub struct Shrinker {
    /// Without its inputs.
    project: Project,
    parts: Vec<Part>,
    judge: Judge,
    /// The index in [`Pass::ALL`].
    pass: usize,
    sites: Vec<Site>,
    next_site: usize,
    chunk: usize,
    /// How many passes have started since the last success.
    idle_passes: usize,
    /// The last cut, if it may stand, and its first site.
    proposal: Option<(Vec<Part>, usize)>,
}

impl Shrinker {
    /// With no `choice` it only keeps new errors away, and the caller tests each [`Self::proposal`].
    pub fn new(mut project: Project, choice: Option<&Choice>) -> Result<Self, Error> {
        let options = Options::from_args(&project.flags).map_err(Error::Options)?;
        let mut parts: Vec<_> =
            project.read()?.into_iter().flat_map(|(file, objects)| Part::of(file, objects)).collect();
        project.inputs.clear();
        let judge = Judge::new(&mut parts, options, choice)?;
        // It would point at something that is gone.
        project.selection.clear();
        let sites = Pass::ALL[0].sites(&parts);
        Ok(Self {
            project,
            parts,
            judge,
            pass: 0,
            chunk: sites.len(),
            sites,
            next_site: 0,
            idle_passes: 0,
            proposal: None,
        })
    }

    /// Tries one cut. Returns false once no cut is left to try.
    pub fn step(&mut self) -> bool {
        let has_tried = self.propose();
        self.accept();
        has_tried
    }

    /// The first half of [`Self::step`], which changes no input.
    pub fn propose(&mut self) -> bool {
        self.proposal = None;
        while self.next_site >= self.sites.len() {
            if self.chunk > 1 && !self.sites.is_empty() {
                self.chunk = self.chunk.min(self.sites.len()).div_ceil(2);
            } else if self.idle_passes < Pass::ALL.len() {
                self.idle_passes += 1;
                self.pass = (self.pass + 1) % Pass::ALL.len();
                self.sites = Pass::ALL[self.pass].sites(&self.parts);
                self.chunk = self.sites.len();
            } else {
                return false;
            }
            self.next_site = 0;
        }
        let pass = Pass::ALL[self.pass];
        let end = self.sites.len().min(self.next_site + self.chunk);
        let mut smaller = pass.apply(&self.parts, &self.sites[self.next_site..end]);
        if weight(&smaller) < weight(&self.parts) && self.judge.accepts(&mut smaller) {
            self.proposal = Some((smaller, self.next_site));
        }
        self.next_site = end;
        true
    }

    /// What [`Self::accept`] would make the best inputs.
    pub fn proposal(&self) -> Option<Project> {
        self.proposal.as_ref().map(|(parts, _)| self.project_of(parts))
    }

    pub fn accept(&mut self) {
        if let Some((parts, first_site)) = self.proposal.take() {
            self.sites = Pass::ALL[self.pass].sites(&parts);
            (self.parts, self.next_site, self.idle_passes) = (parts, first_site, 0);
        }
    }

    /// The diagnostic that is kept, as the original inputs gave it.
    pub fn diagnostic(&self) -> Option<&Diagnostic> {
        self.judge.goal.as_ref().map(|goal| &goal.diagnostic)
    }

    pub fn size(&self) -> Size {
        Size { objects: self.parts.len(), instructions: self.parts.iter().map(Part::instructions).sum() }
    }

    /// The smallest inputs so far. Text stays text.
    pub fn best(&self) -> Project {
        self.project_of(&self.parts)
    }

    fn project_of(&self, parts: &[Part]) -> Project {
        Project { inputs: parts.iter().map(Part::to_input).collect(), ..self.project.clone() }
    }
}

/// Falls with every accepted cut, which is why shrinking ends.
fn weight(parts: &[Part]) -> usize {
    parts.iter().map(|part| 1 + part.broken_text().map_or(part.object().module.bytes().len(), |text| text.len())).sum()
}
