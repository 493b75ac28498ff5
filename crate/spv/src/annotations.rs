//! Names and decorations, bucketed by their target.

use crate::spirv::{Decoration, Op};
use crate::{Id, Inst, Module};
use std::borrow::Cow;

/// One name or decoration of one target. A decoration group gives each of its targets its own.
#[derive(Clone, Copy, Debug)]
pub struct Annotation {
    pub target: Id,
    /// The offset of the instruction that holds it.
    pub offset: u32,
    /// The member's index plus one, or 0 for the target itself.
    member: u32,
}

/// Sorted by target, then in file order.
pub(crate) type Annotations = Vec<Annotation>;

/// A decoration as it applies, whether written directly or through a group.
#[derive(Clone, Copy, Debug)]
pub struct Decorated<'a> {
    pub member: Option<u32>,
    /// A [`Decoration`] as a number.
    pub kind: u32,
    /// The instruction that holds it, whose own target may be a group.
    pub inst: Inst<'a>,
    /// The index in `inst` of the first argument.
    pub first_argument: usize,
}

impl<'a> Decorated<'a> {
    #[inline]
    pub fn is(self, kind: Decoration) -> bool {
        self.kind == kind as u32
    }

    #[inline]
    pub fn arguments(self) -> &'a [u32] {
        self.inst.tail(self.first_argument)
    }

    /// The first argument, or 0.
    #[inline]
    pub fn value(self) -> u32 {
        self.inst.word(self.first_argument)
    }
}

impl Annotation {
    #[inline]
    pub fn member(self) -> Option<u32> {
        self.member.checked_sub(1)
    }

    /// `None` for a name.
    #[inline]
    pub fn decoration(self, module: &Module) -> Option<Decorated<'_>> {
        let inst = module.inst_at(self.offset as usize);
        let kind_at = match inst.op() {
            Op::Name | Op::MemberName => return None,
            Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT => 3,
            _ => 2,
        };
        Some(Decorated { member: self.member(), kind: inst.word(kind_at), inst, first_argument: kind_at + 1 })
    }
}

fn bucket(module: &Module) -> Annotations {
    let mut all = Vec::with_capacity(module.module_level().filter(|inst| inst.result_index().is_none()).count());
    let mut applications = Vec::new();
    for inst in module.module_level() {
        let member = match inst.op() {
            Op::Name | Op::Decorate | Op::DecorateId | Op::DecorateString => 0,
            Op::MemberName | Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT => {
                inst.word(2).saturating_add(1)
            }
            Op::GroupDecorate | Op::GroupMemberDecorate => {
                applications.push(inst);
                continue;
            }
            _ => continue,
        };
        all.push(Annotation { target: inst.word(1), offset: inst.offset as u32, member });
    }
    all.sort_by_key(|annotation| annotation.target);
    if !applications.is_empty() && !groups_pass_limit(module) {
        let through_groups = applications.into_iter().flat_map(|inst| apply_group(module, &all, inst));
        let through_groups: Vec<_> = through_groups.collect();
        all.extend(through_groups);
        all.sort_by_key(|annotation| annotation.target);
    }
    all
}

/// Groups multiply: a few words can apply thousands of decorations to thousands of targets.
pub(crate) fn groups_pass_limit(module: &Module) -> bool {
    let mut sizes: crate::IdMap<u64> = crate::IdMap::default();
    let annotations =
        module.module_level().filter(|&inst| module.section_of(inst, false) == crate::Section::Annotations);
    let (applications, direct): (Vec<_>, Vec<_>) =
        annotations.partition(|inst| matches!(inst.op(), Op::GroupDecorate | Op::GroupMemberDecorate));
    direct.iter().for_each(|inst| *sizes.get_mut(inst.word(1)) += inst.words.len() as u64);
    let words = applications.iter().map(|inst| sizes.get(inst.word(1)) * inst.words.len() as u64);
    words.sum::<u64>() > crate::limits::MAX_GROUP_WORDS
}

fn apply_group<'a>(module: &'a Module, direct: &'a [Annotation], inst: Inst<'a>) -> impl Iterator<Item = Annotation> {
    let of_group = of_target(direct, inst.word(1));
    let stride = if inst.op() == Op::GroupMemberDecorate { 2 } else { 1 };
    inst.tail(2).chunks_exact(stride).flat_map(move |target| {
        let member = target.get(1).map_or(0, |member| member.saturating_add(1));
        let decorations = of_group.iter().filter(|annotation| annotation.decoration(module).is_some());
        // A group that is wrongly decorated by member keeps those members.
        let member_of = move |annotation: &Annotation| if member == 0 { annotation.member } else { member };
        decorations.map(move |annotation| Annotation {
            target: target[0],
            member: member_of(annotation),
            ..*annotation
        })
    })
}

fn of_target(sorted: &[Annotation], id: Id) -> &[Annotation] {
    let rest = &sorted[sorted.partition_point(|annotation| annotation.target < id)..];
    &rest[..rest.partition_point(|annotation| annotation.target == id)]
}

impl Module {
    /// Every name and decoration, sorted by target. Built on first use.
    pub fn annotations(&self) -> &[Annotation] {
        self.annotations.get_or_init(|| bucket(self))
    }

    pub fn annotations_of(&self, id: Id) -> &[Annotation] {
        of_target(self.annotations(), id)
    }

    /// The decorations of `id` and of its members.
    pub fn decorations(&self, id: Id) -> impl Iterator<Item = Decorated<'_>> + Clone {
        self.annotations_of(id).iter().filter_map(|annotation| annotation.decoration(self))
    }

    pub fn decoration(&self, id: Id, kind: Decoration) -> Option<Decorated<'_>> {
        self.decorations(id).find(|found| found.member.is_none() && found.is(kind))
    }

    /// What `OpName` calls `id`, unless that is empty.
    pub fn name(&self, id: Id) -> Option<Cow<'_, str>> {
        self.find_name(id, 0, Op::Name, 2)
    }

    pub fn member_name(&self, id: Id, member: u32) -> Option<Cow<'_, str>> {
        self.find_name(id, member.saturating_add(1), Op::MemberName, 3)
    }

    fn find_name(&self, id: Id, member: u32, op: Op, string_at: usize) -> Option<Cow<'_, str>> {
        let of_member = self.annotations_of(id).iter().filter(|annotation| annotation.member == member);
        let names = of_member.map(|annotation| self.inst_at(annotation.offset as usize)).filter(|inst| inst.op() == op);
        names.map(|inst| inst.string(string_at)).find(|name| !name.is_empty())
    }

    /// The symbol name of `id` and its `LinkageType` as a number.
    pub fn linkage(&self, id: Id) -> Option<(&[u8], u32)> {
        let Decorated { inst, first_argument, .. } = self.decoration(id, Decoration::LinkageAttributes)?;
        Some((inst.string_bytes(first_argument), inst.word(inst.after_string(first_argument))))
    }
}
