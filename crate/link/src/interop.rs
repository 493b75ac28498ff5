//! To and from rspirv's `dr::Module`, for compilers that build their objects with rspirv.

use crate::{Linked, Loaded};
use rspirv::binary::{Assemble, ParseState};
use rspirv::dr;
use spvld_spv::{Module, Object, Version};

impl Loaded {
    /// Loads a module from rspirv. One with no header takes the version of the link.
    pub fn from_rspirv(name: impl Into<String>, module: &dr::Module) -> Self {
        let bound = module.all_inst_iter().filter_map(|inst| inst.result_id).max().unwrap_or(0).saturating_add(1);
        let version = module.header.as_ref().map(|header| Version::from_word(header.version));
        let mut words = spvld_spv::header(version.unwrap_or(Version::LATEST), bound).to_vec();
        module.all_inst_iter().for_each(|inst| inst.assemble_into(&mut words));
        Self::new(Object { version_is_open: version.is_none(), ..Object::new(name, Module::from_words(words)) })
    }
}

impl Linked {
    /// The result as rspirv holds it. rspirv refuses some valid modules, such as those with debug info instructions.
    pub fn to_rspirv(&self) -> Result<dr::Module, ParseState> {
        dr::load_words(self.words())
    }
}
