//! The locations, components and interpolation of a stage's inputs and outputs.

use crate::Context;
use crate::report::{Checked, Explain};
use hashbrown::HashMap;
use spvld_analysis::locations::{Seat, past_limit};
use spvld_analysis::stages::{FRAGMENT, GEOMETRY, TESSELLATION, VERTEX};
use spvld_analysis::{IoDecorations, IoPart, Type, demands};
use spvld_spv::annotations::Decorated;
use spvld_spv::spirv::Decoration::*;
use spvld_spv::spirv::{BuiltIn, Op};
use spvld_spv::view::Variable;
use spvld_spv::{EntryPoint, Enumerant, Id, Place, Storage};

#[derive(PartialEq, Eq, Hash)]
enum Slot {
    BuiltIn(Storage, Enumerant<BuiltIn>),
    Seat(Seat),
}

/// A variable, or a member of its block.
type Owner = (Id, Option<(Id, u32)>);

/// Who has each slot, in one entry point.
#[derive(Default)]
pub struct Taken(HashMap<Slot, Owner>);

fn owner(part: &IoPart) -> Owner {
    (part.variable, part.member.as_ref().map(|(ty, member)| (*ty, member.index)))
}

fn name(c: &Context, (variable, member): Owner) -> String {
    member.map_or_else(|| c.label(variable), |(ty, index)| c.member_label(ty, index))
}

pub fn part_name(c: &Context, part: &IoPart) -> String {
    name(c, owner(part))
}

pub fn check(c: &Context, entry: EntryPoint, variable: Variable, parts: &[IoPart], taken: &mut Taken) -> Checked {
    let own = IoDecorations::of(c.module, variable.id());
    if c.is_vulkan {
        interpolation(c, entry, variable, own)?;
    }
    let has_locations = VERTEX.or(TESSELLATION).or(GEOMETRY).or(FRAGMENT).contains(entry.model());
    let mut warning = None;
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
            claim(c, entry, variable, part, Slot::BuiltIn(part.storage, builtin), taken)?;
        } else if has_locations {
            is_placed(c, variable, own, part)?;
            let cells = c.types.cells(part);
            warning = warning.or_else(|| past_limit(part.io.location, c.types.locations(part.ty), cells.len()));
            for seat in part.seats(&cells).take_while(|_| c.spend(1)) {
                claim(c, entry, variable, part, Slot::Seat(seat), taken)?;
            }
        }
    }

    warning.map_or(Ok(()), |warning| Err(warning.at(Place::word(0, variable.offset), "").into()))
}

fn is_block(c: &Context, ty: Id) -> bool {
    c.types.get(ty).is_some_and(|ty| ty.block.is_some())
}

fn is_placed(c: &Context, variable: Variable, own: IoDecorations, part: &IoPart) -> Checked {
    let (storage, at) = (variable.storage(), variable.offset);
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

fn claim(c: &Context, entry: EntryPoint, variable: Variable, part: &IoPart, slot: Slot, taken: &mut Taken) -> Checked {
    let Err(clash) = taken.0.try_insert(slot, owner(part)) else { return Ok(()) };
    let (first, storage) = (*clash.entry.get(), variable.storage());
    let both = format!("in {}, {} and {} both", entry.title(), name(c, first), part_name(c, part));
    let error = match *clash.entry.key() {
        Slot::BuiltIn(_, builtin) => error!(
            BUILT_IN, variable.offset, "{both} are the {storage} {builtin}";
            "use one variable"
        ),
        Slot::Seat(Seat { location, component, .. }) => error!(
            LOCATION, variable.offset, "{both} fill {storage} location {location}, component {component}";
            "move one; a matrix, an array or a struct fills several locations"
        ),
    };
    Err(error.also(c.def(first.0).offset, "the other"))
}

fn interpolation(c: &Context, entry: EntryPoint, variable: Variable, own: IoDecorations) -> Checked {
    let id = variable.id();
    let Some(ty) = c.types.held_by(variable) else { return Ok(()) };
    ensure!(
        !demands::has_barred_offsets(ty, entry.model(), variable), EXPLICIT_LAYOUT, variable.offset,
        "the Input {} has members with an Offset", c.label(id);
        "use a copy of the struct without them"
    );
    let is_fragment = FRAGMENT.contains(entry.model());
    let is_barred = |kind| !demands::of_decoration(kind, variable.storage()).contains(entry.model());
    if let Some(kind) = demands::INTERPOLATIONS.into_iter().find(|&kind| own.has(kind) && is_barred(kind)) {
        fail!(
            INTERPOLATION, variable.offset,
            "{} is {kind:?}, but nothing interpolates a vertex input or a fragment output", c.label(id);
            "remove the decoration"
        );
    }
    // spirv-val lets a vector of doubles pass.
    if is_fragment && !own.has(Flat) && demands::needs_flat(c.module, variable) && (ty.is_int() || ty.lanes == 1) {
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

/// What the Component decoration `found` places, of type `ty`, fits into one location.
pub fn component(c: &Context, found: Decorated, ty: &Type) -> Checked {
    let (first, inst) = (found.value(), found.inst);
    let Some(ty) = c.types.get(ty.innermost) else { return Ok(()) };
    let count = c.types.components(ty.id);
    let is_aligned = ty.width() != 64 || first % 2 == 0;
    ensure!(
        ty.is_numeric() && is_aligned && first.saturating_add(count) <= 4, LOCATION, inst.offset,
        "{} cannot start at component {first}", c.type_name(ty);
        "a scalar or vector must end within the location's four 32-bit components"
    );
    Ok(())
}
