//! What every rule may ask about the module and its environment.

use crate::{Options, features::Features};
use spvld_spv::spirv::{Capability, Op};
use spvld_spv::{Action, Api, Diagnostic, Id, Inst, Module, Object, Place, Version};

pub struct Context<'a> {
    pub object: &'a Object,
    pub module: &'a Module,
    pub options: &'a Options,
    pub version: Version,
    pub is_vulkan: bool,
    pub features: Features<'a>,
}

impl<'a> Context<'a> {
    pub fn new(object: &'a Object, options: &'a Options) -> Self {
        let module = &object.module;
        let open_version = options.open_version.or(options.target_env.map(|env| env.version));
        Self {
            object,
            module,
            options,
            version: open_version.filter(|_| object.version_is_open).unwrap_or(module.version()),
            is_vulkan: options.target_env.is_some_and(|env| env.api == Api::Vulkan),
            features: Features::new(module, options.is_link_input),
        }
    }

    pub fn label(&self, id: Id) -> String {
        self.object.label(id)
    }

    /// The opcode's name or, for an extended instruction, its own.
    pub fn name_of(&self, inst: Inst) -> &'static str {
        self.module.set_of(inst).and_then(|set| set.get(inst.word(4))).map_or(inst.name(), |entry| entry.name)
    }

    /// Whether the module declares `capability`. Ask this of one that brings rules.
    pub fn has(&self, capability: Capability) -> bool {
        self.features.has(capability as u32)
    }

    /// Offers to add `line`, an instruction that begins with `op`, to the user's text.
    pub fn offer_line(&self, diagnostic: Box<Diagnostic>, op: Op, line: &str) -> Box<Diagnostic> {
        let section = spvld_spv::grammar::opcode(op as u16).map(|spec| spec.section);
        let next = self.module.insts().find(|inst| inst.spec().map(|spec| spec.section) >= section);
        let span = self.object.source.as_ref().zip(next).and_then(|(source, next)| {
            let index = source.spans.binary_search_by_key(&(next.offset as u32), |(offset, _)| *offset).ok()?;
            Some(source.spans[index].1.start as usize)
        });
        Box::new(match span {
            Some(start) => diagnostic.fix(
                format!("add `{line}`"),
                Action::Replace { place: Place::text(0, start..start), text: format!("{line}\n") },
            ),
            None => diagnostic.note(format!("add `{line}`")),
        })
    }
}
