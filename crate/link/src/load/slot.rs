//! The built-ins, locations and descriptors that variables stand for.

use spvld_analysis::locations::{Seat, block_of};
use spvld_spv::spirv::{BuiltIn, Decoration, StorageClass};
use spvld_spv::{Enumerant, Module, Storage, view::Variable};
use std::fmt;

/// Something outside the module that a variable stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    BuiltIn(Storage, Enumerant<BuiltIn>),
    /// Where it starts.
    Location(Seat),
    Descriptor {
        set: u32,
        binding: u32,
    },
    /// A storage class of which an entry point has at most one variable.
    Only(Storage),
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::BuiltIn(_, built_in) => write!(f, "the built-in {built_in}"),
            Self::Location(Seat { storage, location, .. }) => write!(f, "{storage} location {location}"),
            Self::Descriptor { set, binding } => write!(f, "set {set}, binding {binding}"),
            Self::Only(storage) => write!(f, "its {storage} block"),
        }
    }
}

pub fn slots_of(module: &Module, variable: Variable) -> Vec<Slot> {
    use StorageClass::*;
    let (id, storage) = (variable.id(), variable.storage());
    let value = |kind| module.decoration_value(id, kind);
    let seat = Seat { storage, is_patch: false, index: 0, location: 0, component: 0 };
    if storage.is_input_or_output() {
        let (component, index) = (value(Decoration::Component).unwrap_or(0), value(Decoration::Index).unwrap_or(0));
        let seat = Seat { is_patch: value(Decoration::Patch).is_some(), index, component, ..seat };
        let mut slots = Vec::new();
        for found in module.decorations(id).chain(module.decorations(block_of(module, variable))) {
            slots.extend(found.built_in().map(|built_in| Slot::BuiltIn(storage, built_in)));
            slots.extend(
                found.is(Decoration::Location).then(|| Slot::Location(Seat { location: found.value(), ..seat })),
            );
        }
        return slots;
    }
    let is_single = storage.is_any(&[PushConstant, IncomingRayPayloadKHR, HitAttributeKHR, IncomingCallableDataKHR])
        || storage.is_any(&[ShaderRecordBufferKHR, TaskPayloadWorkgroupEXT]);
    if is_single {
        return vec![Slot::Only(storage)];
    }
    match (value(Decoration::Binding), value(Decoration::BuiltIn), value(Decoration::Location)) {
        (Some(binding), ..) => vec![Slot::Descriptor { set: value(Decoration::DescriptorSet).unwrap_or(0), binding }],
        (_, Some(built_in), _) => vec![Slot::BuiltIn(storage, Enumerant::new(built_in))],
        // OpenGL's loose uniforms. A ray payload's location only numbers it within its own object.
        (.., Some(location)) if storage == UniformConstant => vec![Slot::Location(Seat { location, ..seat })],
        _ => Vec::new(),
    }
}
