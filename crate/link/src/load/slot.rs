//! The built-ins, locations, descriptors and GLSL globals that variables stand for.

use super::{Unit, glsl};
use hashbrown::HashMap;
use spvld_analysis::locations::{Seat, block_of};
use spvld_analysis::{Scalar, demands};
use spvld_spv::spirv::{BuiltIn, Decoration, StorageClass};
use spvld_spv::{Enumerant, Id, Module, Storage, view::Variable};
use std::fmt;
use std::hash::BuildHasher;

/// Something outside its object that a variable stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    BuiltIn(Storage, Enumerant<BuiltIn>),
    /// Where it starts.
    Location(Seat),
    Descriptor {
        set: u32,
        binding: u32,
    },
    /// The depth and the stencil of one attachment are two variables, of which only the first is a float.
    Attachment {
        index: u32,
        is_float: bool,
    },
    /// A storage class of which an entry point has at most one variable in each bank.
    Only {
        storage: Storage,
        bank: u32,
    },
    /// A GLSL global, by the hash of its name.
    Global(u64),
}

impl Slot {
    /// Whether an entry point of any version lists the variable.
    pub fn is_always_listed(self) -> bool {
        matches!(self, Self::BuiltIn(..) | Self::Location(_))
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::BuiltIn(_, built_in) => write!(f, "the built-in {built_in}"),
            Self::Location(Seat { storage, location, .. }) => write!(f, "{storage} location {location}"),
            Self::Descriptor { set, binding } => write!(f, "set {set}, binding {binding}"),
            Self::Attachment { index, .. } => write!(f, "input attachment {index}"),
            Self::Only { storage, .. } => write!(f, "its {storage} block"),
            Self::Global(_) => f.write_str("one GLSL global"),
        }
    }
}

/// What the decorations of a variable or a block claim among inputs or outputs.
#[derive(Default)]
struct Claims {
    built_ins: Vec<Enumerant<BuiltIn>>,
    /// The first. The link finds overlaps with the others once it knows the stage.
    location: Option<u32>,
}

impl Claims {
    fn of(module: &Module, id: Id) -> Self {
        let mut claims = Self::default();
        for found in module.decorations(id) {
            claims.built_ins.extend(found.built_in().filter(|built_in| !claims.built_ins.contains(built_in)));
            claims.location = claims.location.or(found.is(Decoration::Location).then(|| found.value()));
        }
        claims
    }
}

/// Reads each block once, however many variables hold it.
#[derive(Default)]
pub struct SlotFinder {
    blocks: HashMap<Id, Claims>,
    banks: HashMap<Id, u32>,
}

impl SlotFinder {
    pub fn slots_of(&mut self, unit: &Unit, variable: Variable) -> Vec<Slot> {
        use StorageClass::*;
        let (module, id, storage) = (unit.module(), variable.id(), variable.storage());
        let value = |kind| module.decoration_value(id, kind);
        let block = block_of(module, variable);
        let seat = Seat { storage, is_patch: false, index: 0, location: 0, component: 0 };
        if storage.is_input_or_output() {
            let (component, index) = (value(Decoration::Component).unwrap_or(0), value(Decoration::Index).unwrap_or(0));
            let seat = Seat { is_patch: value(Decoration::Patch).is_some(), index, component, ..seat };
            let (own, members) =
                (Claims::of(module, id), self.blocks.entry(block).or_insert_with(|| Claims::of(module, block)));
            let built_ins = own.built_ins.iter().chain(&members.built_ins).map(|&it| Slot::BuiltIn(storage, it));
            let location = own.location.or(members.location).map(|location| Slot::Location(Seat { location, ..seat }));
            return built_ins.chain(location).collect();
        }
        let is_single = storage.is_any(&[PushConstant, IncomingRayPayloadKHR, HitAttributeKHR])
            || storage.is_any(&[IncomingCallableDataKHR, ShaderRecordBufferKHR, TaskPayloadWorkgroupEXT]);
        if is_single {
            let of_block = || module.decoration_value(block, Decoration::BankNV).unwrap_or(0);
            let bank = value(Decoration::BankNV).unwrap_or_else(|| *self.banks.entry(block).or_insert_with(of_block));
            return vec![Slot::Only { storage, bank }];
        }
        if storage.is_any(&[Private, Workgroup]) {
            let name = global_name(unit, variable);
            return name
                .map(|it| Slot::Global(foldhash::quality::FixedState::default().hash_one(it)))
                .into_iter()
                .collect();
        }
        let slot = match (value(Decoration::Binding), value(Decoration::BuiltIn), value(Decoration::Location)) {
            (Some(binding), ..) => {
                Some(Slot::Descriptor { set: value(Decoration::DescriptorSet).unwrap_or(0), binding })
            }
            (_, Some(built_in), _) => Some(Slot::BuiltIn(storage, Enumerant::new(built_in))),
            // OpenGL's loose uniforms, and colour attachments. A ray payload's location only numbers it within its own object.
            (.., Some(location)) if storage.is_any(&[UniformConstant, TileImageEXT]) => {
                Some(Slot::Location(Seat { location, ..seat }))
            }
            _ => None,
        };
        let attachment = value(Decoration::InputAttachmentIndex).map(|index| {
            let texel = module.image_type(block).and_then(|image| Scalar::of(module, image.texel()));
            Slot::Attachment { index, is_float: texel.is_some_and(Scalar::is_float) }
        });
        slot.into_iter().chain(attachment).collect()
    }
}

/// GLSL knows a block by the name of its type.
pub fn global_name<'a>(unit: &'a Unit, variable: Variable) -> Option<&'a [u8]> {
    if !unit.dialect.is_glsl() {
        return None;
    }
    let is_block = demands::is_workgroup_block(unit.module(), variable);
    glsl::name_of(unit, if is_block { variable.pointee(unit.module())? } else { variable.id() })
}
