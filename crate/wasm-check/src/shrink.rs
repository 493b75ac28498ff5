//! Shrinking, which lives in this module because it runs the checks and naga.

use crate::Result;
use serde::Serialize;
use spvld_inspect::Handover;
use spvld_link::{Linker, Options};
use spvld_project::Project;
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

    /// The link of the proposed inputs, as `Checker.check` takes it. Nothing if there is no proposal.
    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer> | undefined")]
    pub fn proposal(&self) -> Result<Option<Vec<u8>>> {
        let Some(project) = self.0.proposal() else { return Ok(None) };
        let options = Options::from_args(&project.flags).map_err(|why| JsError::new(&why))?;
        let result = Linker::from_iter(project.objects()?).link(&options).ok().map(|linked| linked.to_traced());
        Ok(Some(Handover::pack(&options, &[], result.as_ref())))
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
