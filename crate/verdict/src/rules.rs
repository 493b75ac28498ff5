//! Which rules a module is held to, by the part that it plays.

use spvld_check::BlockLayout;
use spvld_link::Options;
use spvld_spv::{TargetEnv, Version};

/// The rules for a whole module, or for the inputs and the result of one link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rules(pub(crate) spvld_check::Options);

impl Rules {
    /// For a module that is to be used as it is.
    pub fn of_module(target_env: Option<TargetEnv>, block_layout: BlockLayout) -> Self {
        Self(spvld_check::Options { target_env, block_layout, ..Default::default() })
    }

    /// For the result of a link. A library or a partial link is an input to the next.
    pub fn of_result(options: &Options, block_layout: BlockLayout) -> Self {
        let is_link_input = options.create_library || options.allow_partial_linkage;
        Self(spvld_check::Options { is_link_input, ..Self::of_module(options.target_env, block_layout).0 })
    }

    /// For the inputs of a link whose result has these rules. Text with no version takes that of the result.
    pub fn for_inputs(self, result: Option<Version>) -> Self {
        Self(spvld_check::Options { is_link_input: true, open_version: result, ..self.0 })
    }
}
