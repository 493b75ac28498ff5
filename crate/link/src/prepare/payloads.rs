//! Gives the ray payloads of different objects different numbers, where instructions name them by number.

use super::Rewrite;
use crate::load::payloads::{self, Number};
use hashbrown::{HashMap, HashSet};
use spvld_spv::spirv::{Decoration, Op, StorageClass};
use spvld_spv::view::Variable;
use spvld_spv::{Module, Position};

pub fn renumber(objects: &mut [Rewrite]) {
    if !objects.iter().any(|object| payloads::are_numbered(object.module)) {
        return;
    }
    let all: Vec<_> = objects.iter().map(|object| numbered(object.module)).collect();
    let used: HashSet<u32> = all.iter().flatten().map(|(_, number)| number.location).collect();
    let mut free = (0..).filter(|location| !used.contains(location));
    let (mut owners, mut incoming) = (HashMap::new(), HashMap::new());
    for (Rewrite { module, editor, index, .. }, variables) in objects.iter_mut().zip(all) {
        let mut moved = HashMap::new();
        for (variable, number) in variables {
            let mut own =
                || if owners.entry(number).or_insert(*index) == index { Some(number.location) } else { free.next() };
            // What comes in is one variable in all objects.
            let storage = variable.storage();
            let is_incoming =
                storage.is_any(&[StorageClass::IncomingRayPayloadKHR, StorageClass::IncomingCallableDataKHR]);
            let location = if is_incoming { *incoming.entry(storage).or_insert_with(own) } else { own() };
            moved.extend(location.filter(|&it| it != number.location).map(|it| (variable.id(), it)));
        }
        for (&variable, &location) in &moved {
            if let Some(found) = module.decoration(variable, Decoration::Location) {
                editor.patch(found.inst)[found.first_argument] = location;
            }
        }
        for naming in payloads::namings(module) {
            let Some((&location, old)) = moved.get(&naming.variable).zip(module.def(naming.constant)) else { continue };
            let constant = editor.fresh_id();
            editor.add(Position::After(old), old.offset, Op::Constant, &[old.type_id(), constant, location]);
            editor.patch(naming.inst)[naming.inst.words.len() - 1] = constant;
        }
    }
}

fn numbered(module: &Module) -> Vec<(Variable<'_>, Number)> {
    module.all().filter_map(|variable| Some((variable, payloads::number_of(module, variable)?))).collect()
}
