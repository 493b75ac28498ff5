//! The locations, components and interpolation of a stage's inputs and outputs.

use crate::context::{Context, storage_of};
use crate::report::{Checked, Explain};
use crate::type_table::holds;
use crate::wording::storage_name;
use hashbrown::HashMap;
use spvld_reflect::{IoDecorations, IoPart};
use spvld_spv::grammar::EnumId;
use spvld_spv::spirv::{Decoration, Decoration::*, Op, StorageClass};
use spvld_spv::stages::{FRAGMENT, GEOMETRY, TESSELLATION, VERTEX};
use spvld_spv::{EntryPoint, Id, Inst};

#[derive(PartialEq, Eq, Hash)]
enum Slot {
    BuiltIn(u32),
    /// Patch variables and each blending index have locations of their own.
    Component {
        is_patch: bool,
        index: u32,
        location: u32,
        component: u32,
    },
}

/// A variable, or a member of its block.
type Owner = (Id, Option<(Id, u32)>);

/// Who has each slot of each storage class, in one entry point.
#[derive(Default)]
pub struct Taken(HashMap<(u32, Slot), Owner>);

fn owner(part: &IoPart) -> Owner {
    (part.variable, part.member.as_ref().map(|(ty, member)| (*ty, member.index)))
}

fn name(c: &Context, (variable, member): Owner) -> String {
    member.map_or_else(|| c.label(variable), |(ty, index)| c.member_label(ty, index))
}

pub fn part_name(c: &Context, part: &IoPart) -> String {
    name(c, owner(part))
}

pub fn check(c: &Context, entry: EntryPoint, variable: Inst, parts: &[IoPart], taken: &mut Taken) -> Checked {
    let own = IoDecorations::of(c.module, variable.word(2));
    if c.is_vulkan {
        interpolation(c, entry, variable, own)?;
    }
    let has_locations = VERTEX.or(TESSELLATION).or(GEOMETRY).or(FRAGMENT).contains(entry.model());
    for part in parts.iter().filter(|part| c.is_vulkan || part.io.builtin.is_none()) {
        if let Some(builtin) = part.io.builtin {
            ensure!(
                own.location.or(own.component).is_none(), LOCATION, variable.offset,
                "the built-in {} cannot have a Location or a Component", part_name(c, part);
                "remove it"
            );
            ensure!(
                part.arrayed.is_some() || part.member.as_ref().is_none_or(|(ty, _)| is_block(c, *ty)),
                BLOCK,
                variable.offset,
                "the struct of {} holds built-ins, but is not decorated Block",
                c.label(part.variable)
            );
            claim(c, entry, variable, part, Slot::BuiltIn(builtin), taken)?;
        } else if has_locations {
            is_placed(c, variable, own, part)?;
            let cells = c.reflection().cells(part);
            for cell in if c.spend(cells.len() * 4) { cells } else { Vec::new() } {
                let (is_patch, index) = (part.io.has(Patch), part.io.index.unwrap_or(0));
                for component in cell.component..cell.component + cell.count {
                    let slot = Slot::Component { is_patch, index, location: cell.location, component };
                    claim(c, entry, variable, part, slot, taken)?;
                }
            }
        }
    }
    Ok(())
}

fn is_block(c: &Context, ty: Id) -> bool {
    c.types.get(ty).is_some_and(|ty| ty.block.is_some())
}

fn is_placed(c: &Context, variable: Inst, own: IoDecorations, part: &IoPart) -> Checked {
    let (storage, at) = (storage_name(variable.word(3)), variable.offset);
    let Some((ty, member)) = part.member.as_ref().filter(|(ty, _)| own.location.is_some() || is_block(c, *ty)) else {
        ensure!(
            own.location.is_some(), LOCATION, at, "the {storage} {} has no Location", c.label(part.variable);
            "add `OpDecorate {} Location` with a free number, or make it a BuiltIn", c.typed(part.variable)
        );
        return Ok(());
    };
    ensure!(
        own.location.or(member.io.location).is_some(), LOCATION, at,
        "{} has no Location, and nor has its variable", part_name(c, part);
        "give the variable one, or each member of {}", c.label(*ty)
    );
    ensure!(
        own.location.and(member.io.location).is_none(), LOCATION, at,
        "both {} and {} have a Location", c.label(part.variable), part_name(c, part);
        "give the variable one, or each member"
    );
    Ok(())
}

fn claim(c: &Context, entry: EntryPoint, variable: Inst, part: &IoPart, slot: Slot, taken: &mut Taken) -> Checked {
    let Err(clash) = taken.0.try_insert((variable.word(3), slot), owner(part)) else { return Ok(()) };
    let (first, storage) = (*clash.entry.get(), storage_name(variable.word(3)));
    let both = format!("in {}, {} and {} both", entry.title(), name(c, first), part_name(c, part));
    let error = match clash.entry.key().1 {
        Slot::BuiltIn(builtin) => error!(
            BUILT_IN, variable.offset, "{both} are the {storage} {}", EnumId::BUILT_IN.name_of(builtin);
            "use one variable"
        ),
        Slot::Component { location, component, .. } => error!(
            LOCATION, variable.offset, "{both} fill {storage} location {location}, component {component}";
            "move one; a matrix, an array or a struct fills several locations"
        ),
    };
    Err(error.also(c.def(first.0).offset, "the other"))
}

fn interpolation(c: &Context, entry: EntryPoint, variable: Inst, own: IoDecorations) -> Checked {
    let (id, is_input) = (variable.word(2), storage_of(variable) == Some(StorageClass::Input));
    let Some(ty) = c.types.held_by(variable) else { return Ok(()) };
    // A task shader's outputs are memory, with a layout, to the mesh shader that reads them.
    let is_task_memory = entry.model() == spvld_spv::spirv::ExecutionModel::MeshNV as u32;
    ensure!(
        !(is_input && ty.holds(holds::OFFSET)) || is_task_memory, EXPLICIT_LAYOUT, variable.offset,
        "the Input {} has members with an Offset", c.label(id);
        "use a copy of the struct without them"
    );
    let is_fragment = FRAGMENT.contains(entry.model());
    let is_end = if is_input { VERTEX.contains(entry.model()) } else { is_fragment };
    if let Some(kind) = [Flat, NoPerspective, Centroid, Sample].into_iter().find(|&kind| is_end && own.has(kind)) {
        fail!(
            INTERPOLATION, variable.offset,
            "{} is {kind:?}, but nothing interpolates a vertex input or a fragment output", c.label(id);
            "remove the decoration"
        );
    }
    if is_fragment && is_input && !own.has(Flat) && (ty.is_int() || ty.op == Op::TypeFloat && ty.width() == 64) {
        let error = error!(
            INTERPOLATION,
            variable.offset,
            "the fragment input {} is {}, which cannot be interpolated",
            c.label(id),
            c.type_name(ty)
        );
        return Err(c.offer_line(*error, Op::Decorate, &format!("OpDecorate {} Flat", c.typed(id))));
    }
    Ok(())
}

/// If `inst` is a Component decoration, what it places fits into one location.
pub fn component(c: &Context, inst: Inst) -> Checked {
    let Some((first, ty)) = super::decorated(c, inst, Decoration::Component) else { return Ok(()) };
    let Some(ty) = c.types.get(c.reflection().innermost(ty.id)) else { return Ok(()) };
    let count = c.reflection().components(ty.id);
    let is_aligned = ty.width() != 64 || first % 2 == 0;
    ensure!(
        ty.is_numeric() && is_aligned && first.saturating_add(count) <= 4, LOCATION, inst.offset,
        "{} cannot start at component {first}", c.type_name(ty);
        "a scalar or vector must end within the location's four 32-bit components"
    );
    Ok(())
}
