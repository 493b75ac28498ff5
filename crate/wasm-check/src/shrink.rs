//! Shrinking, which lives in this module because it runs the checks and naga.

use crate::Result;
use serde::Serialize;
use spvld_share::Project;
use spvld_shrink::{Choice, Error, Shrinker};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[derive(Serialize, Tsify)]
pub struct ShrinkSize {
    objects: usize,
    instructions: usize,
}

#[wasm_bindgen]
pub struct Shrinking(Shrinker);

#[wasm_bindgen]
impl Shrinking {
    /// Keeps the problem with this code and message or, if the page worded it otherwise, the first with the code.
    /// With no code, the caller tests each proposal.
    #[wasm_bindgen(constructor)]
    pub fn new(project: Ts<Project>, code: Option<String>, message: String) -> Result<Self> {
        let project = project.to_rust()?;
        if code.is_none() {
            return Ok(Self(Shrinker::new(project, None)?));
        }
        let exact = Choice { code, message: Some(message) };
        match Shrinker::new(project.clone(), Some(&exact)) {
            Err(Error::NoMatch(_)) => Ok(Self(Shrinker::new(project, Some(&Choice { message: None, ..exact }))?)),
            started => Ok(Self(started?)),
        }
    }

    /// False once there is nothing left to try.
    pub fn propose(&mut self) -> bool {
        self.0.propose()
    }

    pub fn proposal(&self) -> Result<Option<Ts<Project>>> {
        Ok(self.0.proposal().map(|project| project.into_ts()).transpose()?)
    }

    pub fn accept(&mut self) {
        self.0.accept();
    }

    pub fn size(&self) -> Result<Ts<ShrinkSize>> {
        let spvld_shrink::Size { objects, instructions } = self.0.size();
        Ok(ShrinkSize { objects, instructions }.into_ts()?)
    }

    pub fn best(&self) -> Result<Ts<Project>> {
        Ok(self.0.best().into_ts()?)
    }
}
