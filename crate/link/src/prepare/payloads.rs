//! Gives the ray payloads of different objects different numbers, where instructions name them by number.

use super::Rewrite;
use crate::load::payloads::{self, Number};
use hashbrown::{HashMap, HashSet};
use spvld_spv::Position;
use spvld_spv::spirv::{Decoration, Op};
use spvld_spv::view::Variable;

pub fn renumber(objects: &mut [Rewrite]) {
    if !objects.iter().any(|object| payloads::are_numbered(object.module)) {
        return;
    }
    let numbered = |&Rewrite { module, .. }: &Rewrite| -> Vec<_> {
        module.all().filter_map(|it: Variable| Some((it.id(), payloads::number_of(module, it)?))).collect()
    };
    let all: Vec<_> = objects.iter().map(numbered).collect();
    let used: HashSet<u32> = all.iter().flatten().map(|(_, number)| number.location).collect();
    let mut free = (0..).filter(|location| !used.contains(location));
    let mut owners: HashMap<Number, usize> = HashMap::new();
    for (Rewrite { module, editor, index, .. }, variables) in objects.iter_mut().zip(all) {
        let clashing = variables.into_iter().filter(|(_, number)| owners.entry(*number).or_insert(*index) != index);
        let moved: HashMap<_, _> = clashing.map(|(variable, _)| variable).zip(&mut free).collect();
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
