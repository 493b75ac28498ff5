//! The one grammar-driven walk over an instruction's operands.

use crate::grammar::{self, Entry, EnumId, Kind, OperandSpec, Quantifier};
use crate::{FaultKind, Inst, Module, spirv::Op, view};

/// One operand of an instruction. A pair comes as its two halves, and an enumerant's parameters after it.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub kind: Kind,
    /// As the specification calls it; may be empty.
    pub name: &'static str,
    /// The index of its first word in the instruction.
    pub index: usize,
    /// In words.
    pub len: usize,
}

struct Walk<'a, F> {
    module: &'a Module,
    inst: Inst<'a>,
    at: usize,
    visit: F,
}

/// What is wrong, and the index of the word at fault.
type Walked = Result<(), (FaultKind, usize)>;

impl Module {
    /// Visits each operand of `inst` in order. On a fault, the words from the returned index on were not visited.
    #[inline]
    pub fn for_each_operand(&self, inst: Inst, visit: impl FnMut(Operand)) -> Walked {
        let spec = inst.spec().ok_or((FaultKind::UnknownOpcode(inst.opcode().into()), 0))?;
        let mut walk = Walk { module: self, inst, at: 1, visit };
        walk.list(spec.operands)?;
        if walk.has_more() { Err((FaultKind::ExtraOperands, walk.at)) } else { Ok(()) }
    }

    /// Visits each enumerant of `inst`, and each bit of a mask, with the index of its word.
    #[inline]
    pub fn for_each_enumerant(&self, inst: Inst, mut visit: impl FnMut(EnumId, &'static Entry, usize)) {
        // Reading has reported what a damaged instruction lacks.
        _ = self.for_each_operand(inst, |operand| {
            let (Kind::Enum(kind), value) = (operand.kind, inst.word(operand.index)) else { return };
            let mut visit = |value| kind.get(value).into_iter().for_each(|entry| visit(kind, entry, operand.index));
            if kind.spec().is_mask { bits_of(value).for_each(visit) } else { visit(value) }
        });
    }
}

impl<F: FnMut(Operand)> Walk<'_, F> {
    fn has_more(&self) -> bool {
        self.at < self.inst.words.len()
    }

    fn list(&mut self, specs: &'static [OperandSpec]) -> Walked {
        for spec in specs {
            if spec.quantifier != Quantifier::One && !self.has_more() {
                continue;
            }
            loop {
                match spec.kind.halves() {
                    Some(halves) => halves.into_iter().try_for_each(|kind| self.operand(kind, spec.name))?,
                    None => self.operand(spec.kind, spec.name)?,
                }
                if spec.quantifier != Quantifier::Repeated || !self.has_more() {
                    break;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn take(&mut self, kind: Kind, name: &'static str, len: usize) -> Walked {
        if self.at + len > self.inst.words.len() {
            return Err((FaultKind::MissingOperand(kind, name), self.at));
        }
        (self.visit)(Operand { kind, name, index: self.at, len });
        self.at += len;
        Ok(())
    }

    #[inline(always)]
    fn operand(&mut self, kind: Kind, name: &'static str) -> Walked {
        if !self.has_more() {
            return Err((FaultKind::MissingOperand(kind, name), self.at));
        }
        match kind {
            Kind::String => {
                let has_zero_byte = |word: &u32| word.wrapping_sub(0x0101_0101) & !word & 0x8080_8080 != 0;
                let last = self.inst.tail(self.at).iter().position(has_zero_byte);
                self.take(kind, name, last.ok_or((FaultKind::UnterminatedString, self.at))? + 1)
            }
            Kind::TypedNumber => self.typed_number(name),
            Kind::Enum(id) => self.enumerant(id, name),
            Kind::ExtInstNumber => self.extended(name),
            Kind::SpecOpcode => self.spec_opcode(name),
            _ => self.take(kind, name, 1),
        }
    }

    fn typed_number(&mut self, name: &'static str) -> Walked {
        if self.inst.opcode() != Op::Switch as u16 {
            return self.take(Kind::TypedNumber, name, self.inst.words.len() - self.at);
        }
        let selector = self.module.get::<view::IntType>(self.module.type_id_of(view::Switch(self.inst).selector()));
        let width = selector.ok_or((FaultKind::SelectorNotInteger, self.at))?.width();
        self.take(Kind::TypedNumber, name, width.div_ceil(32).max(1) as usize)
    }

    fn enumerant(&mut self, id: EnumId, name: &'static str) -> Walked {
        let (at, value) = (self.at, self.inst.word(self.at));
        let look_up = |value| id.get(value).ok_or((FaultKind::UnknownEnumerant(id, value), at));
        if !id.spec().is_mask {
            let parameters = look_up(value)?.operands;
            self.take(Kind::Enum(id), name, 1)?;
            return if parameters.is_empty() { Ok(()) } else { self.list(parameters) };
        }

        bits_of(value).try_for_each(|bit| look_up(bit).map(drop))?;
        self.take(Kind::Enum(id), name, 1)?;
        bits_of(value).try_for_each(|bit| self.list(look_up(bit)?.operands))
    }

    fn extended(&mut self, name: &'static str) -> Walked {
        let number = self.inst.word(self.at);
        let set = self.module.extended_set(view::Extended(self.inst).set()).ok_or((FaultKind::UnknownSet, self.at))?;
        let entry = set.get(number);
        if set.is_non_semantic() {
            // Any operands are IDs, also those that a newer version of the set has added.
            self.take(Kind::ExtInstNumber, name, 1)?;
            let mut names = entry.into_iter().flat_map(|entry| entry.operands).map(|operand| operand.name);
            let mut name = "";
            while self.has_more() {
                name = names.next().unwrap_or(name);
                self.take(Kind::Id, name, 1)?;
            }
            return Ok(());
        }
        let entry = entry.ok_or((FaultKind::UnknownExtInst(set.name, number), self.at))?;
        self.take(Kind::ExtInstNumber, name, 1)?;
        self.list(entry.operands)?;
        if self.has_more() { Err((FaultKind::ExtraOperands, self.at)) } else { Ok(()) }
    }

    fn spec_opcode(&mut self, name: &'static str) -> Walked {
        let number = self.inst.word(self.at);
        let inner = u16::try_from(number).ok().and_then(grammar::opcode);
        let inner = inner.ok_or((FaultKind::UnknownOpcode(number), self.at))?;
        let operands = inner.operands_as_spec_constant().ok_or((FaultKind::NotAnOperation(inner.name), self.at))?;
        self.take(Kind::SpecOpcode, name, 1)?;
        self.list(operands)
    }
}

fn bits_of(mask: u32) -> impl Iterator<Item = u32> {
    (0..u32::BITS - mask.leading_zeros()).map(move |bit| mask & 1 << bit).filter(|&bit| bit != 0)
}
