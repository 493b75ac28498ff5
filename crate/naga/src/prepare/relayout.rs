//! Buffer members whose layout naga cannot state: row-major matrices, and matrices or arrays with padded strides.
//!
//! The buffer gets a twin type that holds them as arrays of whole vectors, at the same bytes. Values keep their real
//! types, and move to and from the twin one scalar at a time. So they do in a variable with atomics, whose type naga
//! changes itself.

use super::declarations::{array_type, name_struct};
use super::draft::{Draft, Numeric};
use super::pointers::{Chain, write_chain};
use crate::failure::{Failure, Result};
use hashbrown::{HashMap, HashSet};
use spvld_analysis::{MatrixLayout, Member, Rules, Scalar, Types, Vectors};
use spvld_spv::spirv::{Decoration, Op, StorageClass};
use spvld_spv::view::{ArrayType, StructType};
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
        let id = inst.id();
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
    let mut levels = std::iter::successors(Some(member.ty), |&ty| types.array_element(ty));
    let stride = match is_matrix {
        true => member.matrix.stride?,
        false => types.array_stride(levels.find(|&ty| types.array_element(ty) == Some(innermost))?)?,
    };
    let matrix = if is_matrix { member.matrix } else { MatrixLayout::default() };
    let is_natural = stride == types.alignment(innermost, matrix, Rules::Base) && matrix.row_major != Some(true);
    let lanes =
        Some(stride.checked_div(bytes)?).filter(|lanes| (components..=4).contains(lanes) && lanes * bytes == stride);
    let lanes = lanes.filter(|&lanes| lanes != 3).or(is_matrix.then_some(components))?;
    (!is_natural).then_some(Padded { matrix, vector: Numeric { scalar, lanes }, is_scalar: components == 1 })
}

/// The twin that `variable` is to hold in place of `ty`, if it needs one.
pub(super) fn relaid_variable(draft: &mut Draft, variable: Id, ty: Id) -> Option<Id> {
    let twin = twin(draft, ty, None);
    if twin != ty || draft.selection.atomic.contains(&variable) {
        draft.relayout.variables.insert(variable, ty);
    }
    (twin != ty).then_some(twin)
}

fn twin(draft: &mut Draft, ty: Id, padded: Option<Padded>) -> Id {
    let Some(real) = draft.module.def(ty) else { return ty };
    match (draft.types.array_element(ty), padded) {
        (_, None) if !draft.relayout.is_relaid(draft.types.innermost(ty)) => ty,
        (Some(element), _) => {
            let (element, id) = (twin(draft, element, padded), draft.editor.fresh_id());
            array_type(draft, id, ArrayType(real), element);
            id
        }
        (None, Some(Padded { matrix: matrix @ MatrixLayout { stride: Some(stride), .. }, vector, .. })) => {
            let count = draft.types.vectors(ty, matrix).map_or(0, |vectors| vectors.count);
            let (element, length, id) =
                (draft.numeric_type(vector), draft.integer(Numeric::UINT, count), draft.editor.fresh_id());
            draft.decorate(id, Decoration::ArrayStride, &[stride]);
            draft.add(real.offset, Op::TypeArray, &[id, element, length]);
            id
        }
        (None, Some(padded)) => draft.numeric_type(padded.vector),
        (None, None) => twin_struct(draft, real),
    }
}

fn twin_struct(draft: &mut Draft, real: Inst) -> Id {
    let ty = real.id();
    if let Some(&twin) = draft.relayout.twins.get(&ty) {
        return twin;
    }
    let mut operands = vec![draft.editor.fresh_id()];
    draft.relayout.twins.insert(ty, operands[0]);
    for (&member, index) in StructType(real).members().iter().zip(0..) {
        let is_earlier = draft.module.def_offset(member) < Some(real.offset);
        operands.push(if is_earlier {
            twin(draft, member, draft.relayout.members.get(&(ty, index)).copied())
        } else {
            member
        });
    }
    name_struct(draft, operands[0], ty);
    draft.copy_decorations(operands[0], ty, |found| found.is(Decoration::Offset) && found.member.is_some());
    draft.add(real.offset, Op::TypeStruct, &operands);
    operands[0]
}

fn place(draft: &Draft, chain: &Chain) -> Result<Place> {
    let ty = draft.relayout.variables[&chain.root];
    let start = Place { chain: Chain { root: chain.root, indices: Vec::new() }, ty, padded: None };
    let place = chain
        .indices
        .iter()
        .try_fold(start, |place, &index| inside(draft, &place, index, draft.types.constants.scalar(index)));
    place.ok_or_else(|| Failure::doubtful("the indices of a pointer do not fit its type", draft.origin))
}

/// One level down. `number` is the value of `index`, if that is known.
fn inside(draft: &Draft, place: &Place, index: Id, number: Option<u64>) -> Option<Place> {
    let number = if draft.op(place.ty) == Op::TypeStruct { number? } else { 0 };
    Some(Place {
        chain: Chain { root: place.chain.root, indices: [&place.chain.indices[..], &[index]].concat() },
        ty: draft.types.constants.part_type(place.ty, number.try_into().ok()?)?,
        padded: place.padded.or_else(|| draft.relayout.members.get(&(place.ty, number)).copied()),
    })
}

fn differs(draft: &Draft, place: &Place) -> bool {
    let may_hold_atomics = draft.selection.atomic.contains(&place.chain.root)
        && matches!(draft.op(place.ty), Op::TypeStruct | Op::TypeArray);
    place.padded.is_some() || may_hold_atomics || draft.relayout.is_relaid(draft.types.innermost(place.ty))
}

/// Whether the twin holds what `chain` points to under another type.
pub(super) fn is_scattered(draft: &Draft, chain: &Chain) -> Result<bool> {
    Ok(differs(draft, &place(draft, chain)?))
}

pub(super) fn gather_from(draft: &mut Draft, chain: Chain) -> Result<Id> {
    gather(draft, place(draft, &chain)?)
}

pub(super) fn scatter_to(draft: &mut Draft, chain: Chain, value: Id) -> Result<()> {
    scatter(draft, place(draft, &chain)?, value)
}

fn gather(draft: &mut Draft, place: Place) -> Result<Id> {
    let ty = place.ty;
    if let Some(pointer) = direct_pointer(draft, &place) {
        return Ok(draft.value(Op::Load, ty, &[pointer]));
    }
    let parts = places_in(draft, &place)?.into_iter().map(|part| gather(draft, part)).collect::<Result<Vec<_>>>()?;
    Ok(draft.value(Op::CompositeConstruct, ty, &parts))
}

fn scatter(draft: &mut Draft, place: Place, value: Id) -> Result<()> {
    if let Some(pointer) = direct_pointer(draft, &place) {
        draft.emit(Op::Store, &[pointer, value]);
        return Ok(());
    }
    places_in(draft, &place)?.into_iter().zip(0..).try_for_each(|(part, index)| {
        let part_value = draft.value(Op::CompositeExtract, part.ty, &[value, index]);
        scatter(draft, part, part_value)
    })
}

fn places_in(draft: &mut Draft, place: &Place) -> Result<Vec<Place>> {
    let numbers = 0..draft.parts(place.ty)?.len() as u32;
    let indices: Vec<_> = numbers.map(|number| (draft.integer(Numeric::UINT, number), number)).collect();
    Ok(indices.into_iter().filter_map(|(index, number)| inside(draft, place, index, Some(number.into()))).collect())
}

/// A pointer into the twin, if it holds the whole value under its real type.
fn direct_pointer(draft: &mut Draft, place: &Place) -> Option<Id> {
    let mut indices = place.chain.indices.clone();
    match place.padded {
        _ if !differs(draft, place) => {}
        Some(padded) if draft.numeric(place.ty)?.lanes == 1 => {
            if padded.is_scalar {
                indices.push(draft.integer(Numeric::UINT, 0));
            } else if let (Some(true), [.., column, row]) = (padded.matrix.row_major, &mut indices[..]) {
                std::mem::swap(column, row);
            }
        }
        _ => return None,
    }
    let ty = draft.pointer_type(StorageClass::StorageBuffer, place.ty);
    Some(write_chain(draft, ty, &Chain { root: place.chain.root, indices }))
}
