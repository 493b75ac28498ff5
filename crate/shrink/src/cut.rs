//! Removes instructions from a module, along with whatever cannot do without them. IDs keep their numbers.

use spvld_spv::{Editor, IdMap, Inst, Module, spirv::Op, view};

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Keep,
    Drop,
    /// Becomes `OpUndef`.
    Undefine,
    /// Becomes `OpReturn`, or `OpUnreachable` where a value is due.
    Exit,
}

pub struct Cut<'a> {
    module: &'a Module,
    insts: Vec<Inst<'a>>,
    fates: Vec<Fate>,
    gone: IdMap<bool>,
}

impl<'a> Cut<'a> {
    pub fn new(module: &'a Module) -> Self {
        let insts: Vec<_> = module.insts().collect();
        Self { module, fates: vec![Fate::Keep; insts.len()], insts, gone: module.id_map() }
    }

    fn index_of(&self, offset: usize) -> usize {
        self.insts.partition_point(|inst| inst.offset < offset)
    }

    pub fn set(&mut self, offset: usize, fate: Fate) {
        let index = self.index_of(offset);
        self.fates[index] = fate;
    }

    /// Takes out the label at `offset`, which is not its function's first, and the terminator before it.
    pub fn join_block(&mut self, offset: usize) {
        let label = self.index_of(offset);
        let terminator = (0..label).rfind(|&index| !self.insts[index].is_line()).unwrap_or(label);
        self.fates[terminator..=label].fill(Fate::Drop);
        let start = (label + 1..self.insts.len())
            .take_while(|&index| self.insts[index].op() == Op::Phi || self.insts[index].is_line());
        for index in start.filter(|&index| self.insts[index].op() == Op::Phi) {
            self.fates[index] = Fate::Undefine;
        }
    }

    pub fn finish(mut self) -> Vec<u32> {
        self.spread();
        self.write()
    }

    /// Follows each dropped instruction to its users, and each dropped function to its body.
    fn spread(&mut self) {
        let mut users = Vec::new();
        for (index, &inst) in self.insts.iter().enumerate() {
            users.extend(self.module.uses(inst).map(|(_, id)| (id, index)));
        }
        users.sort_unstable();
        let mut dropped: Vec<_> = (0..self.insts.len()).filter(|&index| self.fates[index] == Fate::Drop).collect();
        while let Some(index) = dropped.pop() {
            let inst = self.insts[index];
            if let Some(function) = self.module.function_containing(inst.offset).filter(|_| inst.op() == Op::Function) {
                let body = index + 1..self.index_of(function.end.index());
                self.fates[body.clone()].fill(Fate::Drop);
                dropped.extend(body);
            }
            let Some(id) = inst.result().filter(|&id| !self.gone.get(id)) else { continue };
            self.gone.set(id, true);
            let first = users.partition_point(|&(used, _)| used < id);
            for &(_, user) in users[first..].iter().take_while(|&&(used, _)| used == id) {
                let before = self.fates[user];
                self.fates[user] = self.fate_of(self.insts[user], before);
                if before != Fate::Drop && self.fates[user] == Fate::Drop {
                    dropped.push(user);
                }
            }
        }
    }

    fn fate_of(&self, inst: Inst, so_far: Fate) -> Fate {
        let needed = optional_from(inst);
        match so_far {
            _ if inst.result_type().is_some_and(|ty| self.gone.get(ty)) => Fate::Drop,
            Fate::Keep if self.module.uses(inst).any(|(index, id)| index < needed && self.gone.get(id)) => {
                match inst.op() {
                    Op::Phi => Fate::Undefine,
                    _ if inst.ends_block() => Fate::Exit,
                    _ => Fate::Drop,
                }
            }
            _ => so_far,
        }
    }

    fn write(&self) -> Vec<u32> {
        let (mut editor, mut exit) = (<Editor>::new(self.module), Op::Return);
        for (index, &inst) in self.insts.iter().enumerate() {
            if inst.op() == Op::Function {
                exit = if self.module.op_of(inst.type_id()) == Op::TypeVoid { Op::Return } else { Op::Unreachable };
            }
            let (needed, optional) = inst.words.split_at(optional_from(inst));
            match self.fates[index] {
                Fate::Keep
                    if inst.view::<view::Merge>().is_some() && self.fates.get(index + 1) != Some(&Fate::Keep) =>
                {
                    editor.remove(inst)
                }
                Fate::Keep if optional.is_empty() => {}
                Fate::Keep => {
                    let staying = optional.iter().filter(|&&id| !self.gone.get(id));
                    editor.replace(inst, inst.op(), &needed[1..].iter().chain(staying).copied().collect::<Vec<_>>());
                }
                Fate::Drop => editor.remove(inst),
                Fate::Undefine => editor.replace(inst, Op::Undef, &[inst.type_id(), inst.id()]),
                Fate::Exit => editor.replace(inst, exit, &[]),
            }
        }
        editor.finish().expect("no cut makes an instruction longer").words
    }
}

/// Where a list of IDs starts from which any may go.
fn optional_from(inst: Inst) -> usize {
    let start = match inst.op() {
        Op::EntryPoint => view::EntryPoint(inst).interface_at(),
        Op::GroupDecorate => view::Group::TARGETS,
        _ => usize::MAX,
    };
    start.min(inst.words.len())
}
