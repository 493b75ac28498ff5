//! The values of constants, with specialization constants at their defaults.

use crate::{Scalar, fold};
use hashbrown::HashMap;
use spvld_spv::spirv::Op;
use spvld_spv::{Id, Module, limits, view};

/// A constant's value. [`Constants::part`] opens a composite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// Zero-extended bits; 0 or 1 for a bool.
    Scalar(u64),
    /// Zero in every part. An undefined value reads as this too.
    Null,
    /// The composite that this ID declares.
    Declared(Id),
    /// A composite that folding made.
    Built(usize),
}

pub struct Constants<'a> {
    module: &'a Module,
    folded: HashMap<Id, Value>,
    built: Vec<Vec<Value>>,
    built_parts: usize,
}

impl<'a> Constants<'a> {
    /// Folds every `OpSpecConstantOp`.
    pub fn new(module: &'a Module) -> Self {
        let mut constants = Self { module, folded: HashMap::new(), built: Vec::new(), built_parts: 0 };
        for inst in module.all::<view::SpecOperation>() {
            if let Some(value) = constants.fold(inst) {
                constants.folded.insert(inst.id(), value);
            }
        }
        constants
    }

    /// `None` unless `id` is a constant whose value is known before the module runs.
    pub fn value(&self, id: Id) -> Option<Value> {
        let inst = self.module.def(id)?;
        match inst.op() {
            Op::SpecConstantOp => self.folded.get(&id).copied(),
            Op::ConstantNull | Op::Undef => Some(Value::Null),
            Op::ConstantComposite | Op::SpecConstantComposite => Some(Value::Declared(id)),
            Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => Some(Value::Declared(id)),
            _ => Some(Value::Scalar(Scalar::of(self.module, inst.type_id())?.truncate(self.module.constant_bits(id)?))),
        }
    }

    /// The zero-extended bits of a scalar constant.
    pub fn scalar(&self, id: Id) -> Option<u64> {
        self.value(id)?.bits()
    }

    /// One constituent of a composite.
    pub fn part(&self, composite: Value, index: usize) -> Option<Value> {
        match composite {
            Value::Scalar(_) => None,
            Value::Null => Some(Value::Null),
            Value::Built(list) => self.built[list].get(index).copied(),
            Value::Declared(id) => {
                let inst = self.module.def(id)?;
                let lists_all = matches!(inst.op(), Op::ConstantComposite | Op::SpecConstantComposite);
                self.value(*view::Composite(inst).parts().get(if lists_all { index } else { 0 })?)
            }
        }
    }

    /// How many constituents the composite type `ty` has.
    pub fn part_count(&self, ty: Id) -> Option<u64> {
        let ty = self.module.def(ty)?;
        match ty.op() {
            Op::TypeVector => Some(view::VectorType(ty).count().into()),
            Op::TypeMatrix => Some(view::MatrixType(ty).count().into()),
            Op::TypeArray => self.scalar(view::ArrayType(ty).length()?),
            Op::TypeStruct => Some(view::StructType(ty).members().len() as u64),
            _ => None,
        }
    }

    /// The type of one constituent of the composite type `ty`.
    pub fn part_type(&self, ty: Id, index: usize) -> Option<Id> {
        let ty = self.module.def(ty)?;
        match ty.op() {
            Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray => {
                Some(view::Container(ty).element())
            }
            Op::TypeStruct => view::StructType(ty).members().get(index).copied(),
            _ => None,
        }
    }

    fn fold(&mut self, inst: view::SpecOperation) -> Option<Value> {
        let (ty, operands) = (inst.type_id(), inst.arguments());
        match (Op::from_u32(inst.operation())?, operands) {
            (Op::CompositeExtract, [composite, path @ ..]) => {
                path.iter().try_fold(self.value(*composite)?, |value, &index| self.part(value, index as usize))
            }
            (Op::CompositeInsert, [part, composite, path @ ..]) => {
                self.insert(ty, self.value(*composite)?, path, self.value(*part)?)
            }
            (Op::VectorShuffle, [first, second, picks @ ..]) => self.shuffle(*first, *second, picks),
            (Op::Select, [condition, yes, no]) if self.module.type_of(*condition)?.op() == Op::TypeBool => {
                self.value(*if self.scalar(*condition)? != 0 { yes } else { no })
            }
            (op, _) => self.lanewise(op, ty, operands),
        }
    }

    fn insert(&mut self, mut ty: Id, mut composite: Value, path: &[u32], part: Value) -> Option<Value> {
        let mut levels = Vec::new();
        for &index in path {
            let parts = self.parts(composite, self.part_count(ty)?)?;
            (ty, composite) = (self.part_type(ty, index as usize)?, *parts.get(index as usize)?);
            levels.push((parts, index as usize));
        }
        Some(levels.into_iter().rfold(part, |inner, (mut parts, index)| {
            parts[index] = inner;
            self.build(parts)
        }))
    }

    fn shuffle(&mut self, first: Id, second: Id, picks: &[u32]) -> Option<Value> {
        let split = self.module.type_of(first)?.view::<view::VectorType>()?.count();
        let pick = |&pick: &u32| match pick.checked_sub(split) {
            _ if pick == u32::MAX => Some(Value::Null),
            None => self.part(self.value(first)?, pick as usize),
            Some(index) => self.part(self.value(second)?, index as usize),
        };
        let parts = picks.iter().map(pick).collect::<Option<_>>()?;
        Some(self.build(parts))
    }

    fn lanewise(&mut self, op: Op, ty: Id, operands: &[Id]) -> Option<Value> {
        let result = Scalar::of(self.module, ty)?;
        let lane = |constants: &Self, lane: Option<usize>| {
            let operand = |&id: &Id| {
                let whole = constants.value(id)?;
                let value = lane.map_or(Some(whole), |lane| constants.part(whole, lane))?;
                Some((Scalar::of(constants.module, constants.module.type_id_of(id))?, value.bits()?))
            };
            let operands: Vec<_> = operands.iter().take(4).map(operand).collect::<Option<_>>()?;
            fold::scalar(op, result, &operands).map(|bits| Value::Scalar(result.truncate(bits)))
        };
        let Some(count) = self.part_count(ty) else { return lane(self, None) };
        let parts = (0..self.spend(count)?).map(|index| lane(self, Some(index))).collect::<Option<_>>()?;
        Some(self.build(parts))
    }

    fn parts(&mut self, composite: Value, count: u64) -> Option<Vec<Value>> {
        (0..self.spend(count)?).map(|index| self.part(composite, index)).collect()
    }

    /// A few words can claim a composite of billions of parts.
    fn spend(&mut self, count: u64) -> Option<usize> {
        let count =
            usize::try_from(count).ok().filter(|&count| count <= limits::MAX_FOLDED_PARTS - self.built_parts)?;
        self.built_parts += count;
        Some(count)
    }

    fn build(&mut self, parts: Vec<Value>) -> Value {
        self.built.push(parts);
        Value::Built(self.built.len() - 1)
    }
}

impl Value {
    /// The bits of a value whose type is a scalar.
    pub fn bits(self) -> Option<u64> {
        match self {
            Self::Scalar(bits) => Some(bits),
            Self::Null => Some(0),
            _ => None,
        }
    }
}
