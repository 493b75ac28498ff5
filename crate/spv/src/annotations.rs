//! Names and decorations, bucketed by their target.

use crate::limits::{MAX_GROUP_WORDS, MAX_INSTRUCTION_WORDS};
use crate::spirv::{BuiltIn, Decoration, LinkageType, Op};
use crate::view::{Annotate, Group};
use crate::{Enumerant, Id, Inst, Module, Offset};
use std::borrow::Cow;

/// One name or decoration of one target. A decoration group gives each of its targets its own.
#[derive(Clone, Copy, Debug)]
pub struct Annotation {
    pub target: Id,
    /// The instruction that holds it.
    pub offset: Offset,
    /// The member's index plus one, or 0 for the target itself.
    member: u32,
}

/// Sorted by target, then in file order.
pub(crate) type Annotations = Vec<Annotation>;

/// A decoration as it applies, whether written directly or through a group.
#[derive(Clone, Copy, Debug)]
pub struct Decorated<'a> {
    pub member: Option<u32>,
    pub kind: Enumerant<Decoration>,
    /// The instruction that holds it, whose own target may be a group.
    pub inst: Inst<'a>,
    /// The index in `inst` of the first argument.
    pub first_argument: usize,
}

impl<'a> Decorated<'a> {
    /// As `inst` writes it; `None` unless that is a decoration.
    #[inline]
    pub fn written_by(inst: Inst<'a>) -> Option<Self> {
        let written = inst.view::<Annotate>().filter(|written| !written.is_name())?;
        let at = written.content_at();
        Some(Self { member: written.member(), kind: Enumerant::new(inst.word(at)), inst, first_argument: at + 1 })
    }

    /// What `inst` names, which may be a group.
    #[inline]
    pub fn written_target(self) -> Id {
        Annotate(self.inst).target()
    }

    #[inline]
    pub fn is(self, kind: Decoration) -> bool {
        self.kind == kind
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

    pub fn built_in(self) -> Option<Enumerant<BuiltIn>> {
        self.is(Decoration::BuiltIn).then(|| Enumerant::new(self.value()))
    }

    /// The symbol's name, and how it links.
    pub fn linkage(self) -> Option<(&'a [u8], Enumerant<LinkageType>)> {
        let Self { inst, first_argument: name, .. } = self;
        self.is(Decoration::LinkageAttributes)
            .then(|| (inst.string_bytes(name), Enumerant::new(inst.word(inst.after_string(name)))))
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
        Some(Decorated { member: self.member(), ..Decorated::written_by(self.inst(module).0)? })
    }

    #[inline]
    pub fn inst(self, module: &Module) -> Annotate<'_> {
        Annotate(module.inst_at(self.offset.index()))
    }
}

fn bucket(module: &Module) -> Annotations {
    let mut all = Vec::with_capacity(module.module_level().filter(|inst| inst.result_index().is_none()).count());
    for inst in module.all::<Annotate>() {
        let member = inst.member().map_or(0, |member| member.saturating_add(1));
        all.push(Annotation { target: inst.target(), offset: Offset::new(inst.offset), member });
    }
    all.sort_by_key(|annotation| annotation.target);
    if module.has_groups() && !groups_pass_limit(module) {
        let through_groups = module.all().flat_map(|inst| apply_group(module, &all, inst));
        let through_groups: Vec<_> = through_groups.collect();
        all.extend(through_groups);
        all.sort_by_key(|annotation| annotation.target);
    }
    all
}

/// Groups multiply: a few words can apply thousands of decorations to thousands of targets.
pub(crate) fn groups_pass_limit(module: &Module) -> bool {
    let mut sizes: crate::IdMap<u64> = crate::IdMap::default();
    for direct in module.all::<Annotate>().filter(|direct| !direct.is_name()) {
        // Written out for a member, a decoration takes one word more.
        let fits = direct.words.len() < MAX_INSTRUCTION_WORDS || !module.contains(Op::GroupMemberDecorate);
        *sizes.get_mut(direct.target()) += if fits { direct.words.len() as u64 } else { MAX_GROUP_WORDS };
    }
    let words = module.all::<Group>().map(|inst| sizes.get(inst.group()) * inst.words.len() as u64);
    words.sum::<u64>() > MAX_GROUP_WORDS
}

fn apply_group<'a>(module: &'a Module, direct: &'a [Annotation], inst: Group<'a>) -> impl Iterator<Item = Annotation> {
    let of_group = of_target(direct, inst.group());
    let stride = if inst.op() == Op::GroupMemberDecorate { 2 } else { 1 };
    inst.targets().chunks_exact(stride).flat_map(move |target| {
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
    pub fn has_groups(&self) -> bool {
        self.contains(Op::GroupDecorate) || self.contains(Op::GroupMemberDecorate)
    }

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

    /// The first argument of that decoration.
    pub fn decoration_value(&self, id: Id, kind: Decoration) -> Option<u32> {
        self.decoration(id, kind).map(Decorated::value)
    }

    pub fn has_decoration(&self, id: Id, kind: Decoration) -> bool {
        self.decoration(id, kind).is_some()
    }

    /// What `OpName` calls `id`, unless that is empty.
    pub fn name(&self, id: Id) -> Option<Cow<'_, str>> {
        self.find_name(id, None).map(Annotate::text)
    }

    pub fn member_name(&self, id: Id, member: u32) -> Option<Cow<'_, str>> {
        self.find_name(id, Some(member)).map(Annotate::text)
    }

    /// The start of either, for a message or a list.
    pub fn short_name(&self, id: Id, member: Option<u32>) -> Option<Cow<'_, str>> {
        self.find_name(id, member).map(|name| name.short_string(name.content_at()))
    }

    fn find_name(&self, id: Id, member: Option<u32>) -> Option<Annotate<'_>> {
        let of_member = self.annotations_of(id).iter().filter(|annotation| annotation.member() == member);
        let mut names = of_member.map(|annotation| annotation.inst(self)).filter(|inst| inst.is_name());
        names.find(|name| name.word(name.content_at()) & 0xff != 0)
    }

    /// The symbol name of `id`, and how it links.
    pub fn linkage(&self, id: Id) -> Option<(&[u8], Enumerant<LinkageType>)> {
        self.decoration(id, Decoration::LinkageAttributes)?.linkage()
    }

    pub fn is_import(&self, id: Id) -> bool {
        self.linkage(id).is_some_and(|(_, kind)| kind == LinkageType::Import)
    }
}
