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
    #[wasm_bindgen(constructor)]
    pub fn new(project: Ts<Project>, code: String, message: String) -> Result<Self> {
        let project = project.to_rust()?;
        let exact = Choice { code: Some(code), message: Some(message) };
        match Shrinker::new(project.clone(), &exact) {
            Err(Error::NoMatch(_)) => Ok(Self(Shrinker::new(project, &Choice { message: None, ..exact })?)),
            started => Ok(Self(started?)),
        }
    }

    /// False once there is nothing left to try.
    pub fn step(&mut self) -> bool {
        self.0.step()
    }

    pub fn size(&self) -> Result<Ts<ShrinkSize>> {
        let spvld_shrink::Size { objects, instructions } = self.0.size();
        Ok(ShrinkSize { objects, instructions }.into_ts()?)
    }

    pub fn best(&self) -> Result<Ts<Project>> {
        Ok(self.0.best().into_ts()?)
    }
}
