//! Buffer members whose layout naga cannot state: row-major matrices, and matrices or arrays with padded strides.
//!
//! The buffer gets a twin type that holds them as arrays of whole vectors, at the same bytes. Values keep their real
//! types, and move to and from the twin one scalar at a time. So they do in a variable with atomics, whose type naga
//! changes itself.

use super::draft::{Draft, Numeric};
use super::pointers::Chain;
use crate::failure::{Failure, Result};
use hashbrown::{HashMap, HashSet};
use spvld_reflect::{MatrixLayout, Member, Rules, Scalar, Types, Vectors};
use spvld_spv::spirv::{Decoration, Op, StorageClass};
use spvld_spv::{Id, Inst};

#[derive(Default)]
pub(super) struct Relayout {
    /// By struct and index.
    members: HashMap<(Id, u64), Padded>,
    /// The structs with such a member, at any depth.
    structs: HashSet<Id>,
    with_arrays: HashSet<Id>,
    twins: HashMap<Id, Id>,
    /// The real type of each variable that holds a twin.
    variables: HashMap<Id, Id>,
}

/// How the innermost type of a member is stored.
#[derive(Clone, Copy)]
struct Padded {
    matrix: MatrixLayout,
    /// Each column, row or array element is held as this.
    vector: Numeric,
    is_scalar: bool,
}

/// A pointer into a relaid variable, with the real type that it points to.
struct Place {
    chain: Chain,
    ty: Id,
    padded: Option<Padded>,
}

impl Relayout {
    /// Takes each declaration in turn.
    pub fn learn(&mut self, types: &Types, inst: Inst) {
        let id = inst.word(1);
        for member in if inst.op() == Op::TypeStruct { types.members(id) } else { Vec::new() } {
            let (innermost, padded) = (types.innermost(member.ty), padded(types, &member));
            self.members.extend(padded.map(|padded| ((id, member.index.into()), padded)));
            if padded.is_some() || self.structs.contains(&innermost) {
                self.structs.insert(id);
            }
            if padded.is_some() || innermost != member.ty || self.with_arrays.contains(&innermost) {
                self.with_arrays.insert(id);
            }
        }
    }

    pub fn is_relaid(&self, ty: Id) -> bool {
        self.structs.contains(&ty)
    }

    pub fn has_array(&self, ty: Id) -> bool {
        self.with_arrays.contains(&ty)
    }

    pub fn is_in_use(&self) -> bool {
        !self.variables.is_empty()
    }

    pub fn holds(&self, variable: Id) -> bool {
        self.variables.contains_key(&variable)
    }
}

fn padded(types: &Types, member: &Member) -> Option<Padded> {
    let innermost = types.innermost(member.ty);
    let scalar = Scalar::of(types.module, innermost)?;
    let Vectors { components, bytes, .. } = types.vectors(innermost, member.matrix)?;
    let is_matrix = types.module.def(innermost)?.op() == Op::TypeMatrix;
    let mut levels = std::iter::successors(Some(member.ty), |&ty| types.element(ty));
    let stride = match is_matrix {
        true => member.matrix.stride?,
        false => types.array_stride(levels.find(|&ty| types.element(ty) == Some(innermost))?)?,
    };
    let matrix = if is_matrix { member.matrix } else { MatrixLayout::default() };
    let is_natural = stride == types.alignment(innermost, matrix, Rules::Base) && matrix.row_major != Some(true);
    let lanes =
        Some(stride.checked_div(bytes)?).filter(|lanes| (components..=4).contains(lanes) && lanes * bytes == stride);
    let lanes = lanes.filter(|&lanes| lanes != 3).or(is_matrix.then_some(components))?;
    (!is_natural).then_some(Padded { matrix, vector: Numeric { scalar, lanes }, is_scalar: components == 1 })
}

impl Draft<'_> {
    /// The twin that `variable` is to hold in place of `ty`, if it needs one.
    pub fn relaid_variable(&mut self, variable: Id, ty: Id) -> Option<Id> {
        let twin = self.twin(ty, None);
        if twin != ty || self.selection.atomic.contains(&variable) {
            self.relayout.variables.insert(variable, ty);
        }
        (twin != ty).then_some(twin)
    }

    fn twin(&mut self, ty: Id, padded: Option<Padded>) -> Id {
        let Some(real) = self.module.def(ty) else { return ty };
        match (self.types.element(ty), padded) {
            (_, None) if !self.relayout.is_relaid(self.types.innermost(ty)) => ty,
            (Some(element), _) => {
                let (element, id) = (self.twin(element, padded), self.fresh());
                self.array_type(id, real, element);
                id
            }
            (None, Some(Padded { matrix: matrix @ MatrixLayout { stride: Some(stride), .. }, vector, .. })) => {
                let count = self.types.vectors(ty, matrix).map_or(0, |vectors| vectors.count);
                let (element, length, id) =
                    (self.numeric_type(vector), self.integer(Numeric::UINT, count), self.fresh());
                self.decorate(id, Decoration::ArrayStride, &[stride]);
                self.globals.push(real.offset, Op::TypeArray, &[id, element, length]);
                id
            }
            (None, Some(padded)) => self.numeric_type(padded.vector),
            (None, None) => self.twin_struct(real),
        }
    }

    fn twin_struct(&mut self, real: Inst) -> Id {
        let ty = real.word(1);
        if let Some(&twin) = self.relayout.twins.get(&ty) {
            return twin;
        }
        let mut operands = vec![self.fresh()];
        self.relayout.twins.insert(ty, operands[0]);
        for (&member, index) in real.tail(2).iter().zip(0..) {
            let is_earlier = self.module.def_offset(member) < Some(real.offset);
            operands.push(if is_earlier {
                self.twin(member, self.relayout.members.get(&(ty, index)).copied())
            } else {
                member
            });
        }
        self.name_struct(operands[0], ty);
        self.copy_decorations(operands[0], ty, |found| found.is(Decoration::Offset) && found.member.is_some());
        self.globals.push(real.offset, Op::TypeStruct, &operands);
        operands[0]
    }

    fn place(&self, chain: &Chain) -> Result<Place> {
        let ty = self.relayout.variables[&chain.root];
        let start = Place { chain: Chain { root: chain.root, indices: Vec::new() }, ty, padded: None };
        let place = chain
            .indices
            .iter()
            .try_fold(start, |place, &index| self.inside(&place, index, self.types.constants.scalar(index)));
        place.ok_or_else(|| Failure::doubtful("the indices of a pointer do not fit its type", self.origin))
    }

    /// One level down. `number` is the value of `index`, if that is known.
    fn inside(&self, place: &Place, index: Id, number: Option<u64>) -> Option<Place> {
        let number = if self.op(place.ty) == Op::TypeStruct { number? } else { 0 };
        Some(Place {
            chain: Chain { root: place.chain.root, indices: [&place.chain.indices[..], &[index]].concat() },
            ty: self.types.constants.part_type(place.ty, number.try_into().ok()?)?,
            padded: place.padded.or_else(|| self.relayout.members.get(&(place.ty, number)).copied()),
        })
    }

    fn differs(&self, place: &Place) -> bool {
        let may_hold_atomics = self.selection.atomic.contains(&place.chain.root)
            && matches!(self.op(place.ty), Op::TypeStruct | Op::TypeArray);
        place.padded.is_some() || may_hold_atomics || self.relayout.is_relaid(self.types.innermost(place.ty))
    }

    /// Whether the twin holds what `chain` points to under another type.
    pub fn is_scattered(&self, chain: &Chain) -> Result<bool> {
        Ok(self.differs(&self.place(chain)?))
    }

    pub fn gather_from(&mut self, chain: Chain) -> Result<Id> {
        self.gather(self.place(&chain)?)
    }

    pub fn scatter_to(&mut self, chain: Chain, value: Id) -> Result<()> {
        self.scatter(self.place(&chain)?, value)
    }

    fn gather(&mut self, place: Place) -> Result<Id> {
        let ty = place.ty;
        if let Some(pointer) = self.direct_pointer(&place) {
            return Ok(self.value(Op::Load, ty, &[pointer]));
        }
        let parts = self.places_in(&place)?.into_iter().map(|part| self.gather(part)).collect::<Result<Vec<_>>>()?;
        Ok(self.value(Op::CompositeConstruct, ty, &parts))
    }

    fn scatter(&mut self, place: Place, value: Id) -> Result<()> {
        if let Some(pointer) = self.direct_pointer(&place) {
            self.emit(Op::Store, &[pointer, value]);
            return Ok(());
        }
        self.places_in(&place)?.into_iter().zip(0..).try_for_each(|(part, index)| {
            let part_value = self.value(Op::CompositeExtract, part.ty, &[value, index]);
            self.scatter(part, part_value)
        })
    }

    fn places_in(&mut self, place: &Place) -> Result<Vec<Place>> {
        let numbers = 0..self.parts(place.ty)?.len() as u32;
        let indices: Vec<_> = numbers.map(|number| (self.integer(Numeric::UINT, number), number)).collect();
        Ok(indices.into_iter().filter_map(|(index, number)| self.inside(place, index, Some(number.into()))).collect())
    }

    /// A pointer into the twin, if it holds the whole value under its real type.
    fn direct_pointer(&mut self, place: &Place) -> Option<Id> {
        let mut indices = place.chain.indices.clone();
        match place.padded {
            _ if !self.differs(place) => {}
            Some(padded) if self.numeric(place.ty)?.lanes == 1 => {
                if padded.is_scalar {
                    indices.push(self.integer(Numeric::UINT, 0));
                } else if let (Some(true), [.., column, row]) = (padded.matrix.row_major, &mut indices[..]) {
                    std::mem::swap(column, row);
                }
            }
            _ => return None,
        }
        let ty = self.pointer_type(StorageClass::StorageBuffer, place.ty);
        Some(self.write_chain(ty, &Chain { root: place.chain.root, indices }))
    }
}
