//! The built-ins, locations and descriptors that variables stand for.

use spvld_spv::grammar::EnumId;
use spvld_spv::spirv::{Decoration, Op, StorageClass};
use spvld_spv::{Id, Module};
use std::fmt;

/// Something outside the module that a variable stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    BuiltIn {
        class: u32,
        built_in: u32,
    },
    Location {
        class: u32,
        location: u32,
        component: u32,
        index: u32,
        is_patch: bool,
    },
    Descriptor {
        set: u32,
        binding: u32,
    },
    /// A storage class of which an entry point has at most one variable.
    Only {
        class: u32,
    },
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let class_name = |class| EnumId::STORAGE_CLASS.name_of(class);
        match *self {
            Self::BuiltIn { built_in, .. } => write!(f, "the built-in {}", EnumId::BUILT_IN.name_of(built_in)),
            Self::Location { class, location, .. } => write!(f, "{} location {location}", class_name(class)),
            Self::Descriptor { set, binding } => write!(f, "set {set}, binding {binding}"),
            Self::Only { class } => write!(f, "its {} block", class_name(class)),
        }
    }
}

pub fn slots_of(module: &Module, variable: Id, class: u32) -> Vec<Slot> {
    use StorageClass as S;
    let value = |kind| module.decoration(variable, kind).map(|decoration| decoration.value());
    match S::from_u32(class) {
        Some(
            S::PushConstant
            | S::IncomingRayPayloadKHR
            | S::HitAttributeKHR
            | S::IncomingCallableDataKHR
            | S::ShaderRecordBufferKHR
            | S::TaskPayloadWorkgroupEXT,
        ) => {
            vec![Slot::Only { class }]
        }
        Some(S::Input | S::Output) => {
            let is_patch = value(Decoration::Patch).is_some();
            let (component, index) = (value(Decoration::Component).unwrap_or(0), value(Decoration::Index).unwrap_or(0));
            let own = module.decorations(variable);
            let slots =
                own.chain(module.decorations(block_of(module, variable))).filter_map(|decoration| match decoration {
                    _ if decoration.is(Decoration::BuiltIn) => {
                        Some(Slot::BuiltIn { class, built_in: decoration.value() })
                    }
                    _ if decoration.is(Decoration::Location) => {
                        Some(Slot::Location { class, location: decoration.value(), component, index, is_patch })
                    }
                    _ => None,
                });
            slots.collect()
        }
        _ => match (value(Decoration::Binding), value(Decoration::BuiltIn)) {
            (Some(binding), _) => {
                vec![Slot::Descriptor { set: value(Decoration::DescriptorSet).unwrap_or(0), binding }]
            }
            (None, Some(built_in)) => vec![Slot::BuiltIn { class, built_in }],
            // OpenGL's loose uniforms. A ray payload's location only numbers it within its own object.
            (None, None) => (value(Decoration::Location).filter(|_| class == S::UniformConstant as u32).into_iter())
                .map(|location| Slot::Location { class, location, component: 0, index: 0, is_patch: false })
                .collect(),
        },
    }
}

/// The type of a variable below a per-vertex array.
pub fn block_of(module: &Module, variable: Id) -> Id {
    let pointee = module.type_of(variable).map_or(0, |pointer| pointer.word(3));
    module
        .def(pointee)
        .filter(|ty| matches!(ty.op(), Op::TypeArray | Op::TypeRuntimeArray))
        .map_or(pointee, |array| array.word(2))
}
