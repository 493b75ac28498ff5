//! The workgroup size that an object was compiled for, or that an entry point runs with.

use super::{Dialect, Kind, Unit};
use hashbrown::HashSet;
use spvld_analysis::{Scalar, ScalarKind};
use spvld_spv::spirv::{Decoration, ExecutionMode, Op};
use spvld_spv::view::{Composite, Mode, VectorType};
use spvld_spv::{Id, Inst, Module, Version};
use std::fmt;

/// What every device allows of a workgroup is far less, and hardly any allows more.
const MAX_INVOCATIONS: u64 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dimension {
    pub spec_id: Option<u32>,
    pub value: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size(pub [Dimension; 3]);

impl Size {
    pub fn fixed(values: [u32; 3]) -> Self {
        Self(values.map(|value| Dimension { spec_id: None, value }))
    }

    /// `None` unless they are three plain constants.
    fn of_ids(module: &Module, ids: &[Id]) -> Option<Self> {
        let dimension = |id| {
            let value = module.constant_bits(id)? as u32;
            Some(Dimension { spec_id: module.decoration_value(id, Decoration::SpecId), value })
        };
        let [x, y, z] = ids.try_into().ok()?;
        Some(Self([dimension(x)?, dimension(y)?, dimension(z)?]))
    }

    pub fn of_constant(module: &Module, id: Id) -> Option<Self> {
        Self::of_ids(module, module.get::<Composite>(id)?.parts())
    }

    pub fn of_mode(module: &Module, mode: Mode) -> Option<Self> {
        match mode.kind().known()? {
            ExecutionMode::LocalSize => mode.arguments().try_into().ok().map(Self::fixed),
            ExecutionMode::LocalSizeId => Self::of_ids(module, mode.arguments()),
            _ => None,
        }
    }

    pub fn values(self) -> [u32; 3] {
        self.0.map(|dimension| dimension.value)
    }

    pub fn is_fixed(self) -> bool {
        self.0.iter().all(|dimension| dimension.spec_id.is_none())
    }
}

/// Such as `64 (SpecId 0), 1, 1`.
impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let spell =
            |Dimension { spec_id, value }| spec_id.map_or(format!("{value}"), |id| format!("{value} (SpecId {id})"));
        f.write_str(&self.0.map(spell).join(", "))
    }
}

/// The constant that an object's code takes for the workgroup size.
#[derive(Clone, Copy, Debug)]
pub struct DeclaredSize {
    pub constant: Id,
    /// `None` if it is computed.
    pub size: Option<Size>,
    /// It may as well be a `const uvec3` of the user's.
    pub is_guessed: bool,
}

impl DeclaredSize {
    /// From SPIR-V 1.6 glslang no longer decorates the constant, and a library has no entry point to hold a mode.
    pub fn of(unit: &Unit) -> Option<Self> {
        let module = unit.module();
        let declared = |constant, is_guessed| Self { constant, size: Size::of_constant(module, constant), is_guessed };
        if let Some(constant) = unit.workgroup_size {
            return Some(declared(constant, false));
        }
        if unit.dialect != Dialect::GlslLibrary || !unit.is_library() || module.version() < Version::V1_6 {
            return None;
        }
        let candidates: Vec<_> = possible_sizes(unit).collect();
        if let Some(&(constant, _)) = candidates.iter().find(|&&(id, size)| is_by_local_size_id(unit, id, size)) {
            return Some(declared(constant, false));
        }
        let code = unit.nodes.iter().filter(|node| node.kind != Kind::Debug && !candidates.is_empty());
        let used: HashSet<_> = code.flat_map(|node| &unit.refs[node.refs.range()]).collect();
        let unused = candidates.into_iter().find(|(id, size)| size.is_fixed() && !used.contains(&unit.node_of(*id)));
        unused.map(|(constant, _)| declared(constant, true))
    }
}

/// Each `uvec3` constant that could be a workgroup's size.
pub fn possible_sizes(unit: &Unit) -> impl Iterator<Item = (Id, Size)> {
    let module = unit.module();
    let is_unsigned = move |inst: &Inst| {
        let scalar = module.get(inst.type_id()).and_then(|ty: VectorType| Scalar::of(module, ty.component()));
        scalar.is_some_and(|scalar| scalar.kind == ScalarKind::Unsigned && scalar.width == 32)
    };
    let composites =
        module.module_level().filter(|inst| matches!(inst.op(), Op::ConstantComposite | Op::SpecConstantComposite));
    let sizes = composites.filter(is_unsigned).filter_map(|it| Some((it.id(), Size::of_constant(module, it.id())?)));
    sizes.filter(|(_, size)| {
        let invocations = size.values().into_iter().fold(1u64, |product, value| product.saturating_mul(value.into()));
        (1..=MAX_INVOCATIONS).contains(&invocations)
    })
}

/// A constant of the user's has a name, if anything has. That of `local_size_x_id` has none, and is declared twice.
fn is_by_local_size_id(unit: &Unit, composite: Id, size: Size) -> bool {
    let module = unit.module();
    let parts = module.get(composite).map_or(&[][..], Composite::parts);
    let Some((&part, spec_id)) = parts.iter().zip(size.0).find_map(|(part, it)| Some((part, it.spec_id?))) else {
        return false;
    };
    match module.contains(Op::Name) {
        true => module.name(part).is_none(),
        false => unit.spec_ids.iter().filter(|declared| declared.1 == spec_id).nth(1).is_some(),
    }
}
