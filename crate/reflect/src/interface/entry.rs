//! One entry point: its modes, and its variables sorted by their use.

use super::clamp;
use super::model::*;
use super::spelling::Spelling;
use hashbrown::{HashMap, HashSet};
use spvld_analysis::identity::{Detail, Identities};
use spvld_analysis::locations::block_of;
use spvld_analysis::{Analysis, IoPart, Types};
use spvld_spv::grammar::{EnumId, Kind};
use spvld_spv::spirv::{BuiltIn, Decoration, StorageClass};
use spvld_spv::{Id, Inst, Model, Module, Object, limits, view};
use std::cell::RefCell;

/// So many annotations or operands to read, or bytes of names to hold, count as one more item of an interface.
const READS_PER_ITEM: usize = 32;
const BYTES_PER_ITEM: usize = 64;

pub(super) struct Reflector<'a> {
    pub spelling: Spelling<'a>,
    pub module: &'a Module,
    pub types: &'a Types<'a>,
    /// Types by their offsets and strides, and by their structure alone.
    pub layouts: Identities,
    /// Whether all members of a block have a decoration.
    pub shared_by_members: RefCell<HashMap<(Id, Decoration), bool>>,
    shapes: Identities,
    analysis: &'a Analysis<'a>,
    items: usize,
}

impl<'a> Reflector<'a> {
    pub fn new(object: &'a Object, analysis: &'a Analysis<'a>) -> Self {
        let types = &analysis.types;
        let (layouts, shapes) = (Identities::new(types, Detail::Layout), Identities::new(types, Detail::Shape));
        let (spelling, shared_by_members) = (Spelling::new(object), RefCell::default());
        Self { spelling, module: &object.module, types, layouts, shared_by_members, shapes, analysis, items: 0 }
    }

    pub fn entry_point(&mut self, entry: view::EntryPoint<'a>) -> EntryPoint {
        let mut described = EntryPoint {
            name: entry.name().into_owned(),
            stage: entry.stage(),
            model: entry.model(),
            function: entry.function(),
            offset: entry.offset,
            truncated: self.items > limits::MAX_INTERFACE_ITEMS,
            ..EntryPoint::default()
        };
        if !described.truncated {
            let modes = self.analysis.modes.of(entry.function());
            described.modes = modes.iter().map(|mode| self.mode(mode.0)).collect();
            described.workgroup_size = self.analysis.modes.workgroup_size(entry, &self.types.constants);
            described.arguments = self.arguments(entry.function());
            self.items += modes.iter().map(|mode| 1 + mode.0.words.len() / READS_PER_ITEM).sum::<usize>();
            self.items += described.arguments.iter().map(|argument| self.weight(argument.id)).sum::<usize>();
            self.add_globals(entry, &mut described);
            self.items += text_bytes(&described) / BYTES_PER_ITEM;
        }
        described
    }

    /// What describing `id` once more counts for.
    fn weight(&self, id: Id) -> usize {
        1 + self.module.annotations_of(id).len() / READS_PER_ITEM
    }

    fn add_globals(&mut self, entry: view::EntryPoint<'a>, described: &mut EntryPoint) {
        let (module, modes, calls) = (self.module, &self.analysis.modes, self.analysis.calls());
        let used: HashSet<Id> = calls.globals([entry.function()]).collect();
        let of_modes = modes.of(entry.function()).iter().flat_map(|mode| module.uses(mode.0)).map(|(_, id)| id);
        let roots = entry.interface().iter().copied().chain([entry.function()]).chain(of_modes);
        let globals = calls.globals(roots.chain(modes.size_constant_of(entry)));
        let globals: Vec<_> = globals.filter_map(|id| module.def(id)).collect();
        self.items += globals.iter().map(|global| self.weight(global.id())).sum::<usize>();
        described.specialization_constants = self.specialization_constants(globals.iter().copied());
        for variable in globals.into_iter().filter_map(Inst::view::<view::Variable>) {
            self.add_variable(entry.model(), variable, used.contains(&variable.id()), described);
        }
        for varyings in [&mut described.inputs, &mut described.outputs] {
            varyings
                .sort_by_key(|it| (it.location.is_none(), it.matching.is_patch, it.index, it.location, it.component));
        }
        described.descriptors.sort_by_key(|descriptor| (descriptor.set, descriptor.binding));
    }

    fn add_variable(&mut self, model: Model, variable: view::Variable, used: bool, to: &mut EntryPoint) {
        use StorageClass::*;
        match (variable.storage().known(), self.descriptor(variable, used)) {
            (_, Some(descriptor)) => to.descriptors.push(descriptor),
            (Some(class @ (Input | Output)), _) => {
                to.truncated |= self.items > limits::MAX_INTERFACE_ITEMS;
                if to.truncated {
                    return;
                }
                self.items += self.weight(block_of(self.module, variable)) - 1;
                let has_offset = self.module.has_decoration(variable.id(), Decoration::Offset);
                for part in self.types.io_parts(model, variable) {
                    let mut varying = self.varying(&part, used || variable.initializer().is_some());
                    varying.matching.is_captured |= has_offset;
                    let bytes = varying.name.len() + varying.ty.len() + varying.block.as_ref().map_or(0, String::len);
                    self.items += 1 + varying.cells.len() + bytes / BYTES_PER_ITEM;
                    if class == Input { &mut to.inputs } else { &mut to.outputs }.push(varying);
                }
            }
            (Some(PushConstant), _) => to.push_constants.push(self.variable(variable, used)),
            (Some(RayPayloadKHR | IncomingRayPayloadKHR | HitAttributeKHR | ShaderRecordBufferKHR), _)
            | (Some(CallableDataKHR | IncomingCallableDataKHR | TaskPayloadWorkgroupEXT), _) => {
                to.payloads.push(self.variable(variable, used));
            }
            _ => to.globals.push(self.variable(variable, used)),
        }
    }

    fn varying(&self, part: &IoPart, used: bool) -> Varying {
        let IoPart { variable, ty, io, .. } = *part;
        let builtin = io.builtin.map(|builtin| builtin.name());
        let name = match &part.member {
            Some((block, member)) => self.spelling.member(*block, member),
            None => self.spelling.given(variable),
        };
        let unnamed = || match (&part.member, builtin) {
            (_, Some(builtin)) => builtin.into(),
            (Some((_, member)), _) => format!("{}.{}", self.spelling.name(variable), member.index),
            _ => self.spelling.name(variable),
        };
        let cells = self.types.cells(part).into_iter();
        Varying {
            id: variable,
            name: name.unwrap_or_else(unnamed),
            ty: self.spelling.ty(ty),
            block: part.member.as_ref().map(|&(block, _)| self.spelling.name(block)),
            member: part.member.as_ref().map(|(_, member)| member.index),
            location: io.location,
            component: io.location.map(|_| io.component.unwrap_or(0)),
            index: io.index,
            builtin,
            locations: if builtin.is_some() { 0 } else { self.types.locations(ty) },
            cells: cells
                .map(|it| LocationCell { location: it.location, component: it.component, count: it.count })
                .collect(),
            per_vertex: part.arrayed.map(|array| self.types.array_length(array).map_or(0, clamp)),
            qualifiers: io.qualifiers().collect(),
            used,
            matching: self.matching(part),
        }
    }

    fn matching(&self, part: &IoPart) -> Matching {
        let vector = self.module.get::<view::VectorType>(part.ty);
        Matching {
            shape: self.shapes.of(part.ty),
            is_position: part.io.is(BuiltIn::Position),
            vector: vector.map(|ty| (self.shapes.of(ty.component()), ty.count())),
            is_patch: part.io.has(Decoration::Patch),
            is_per_primitive: part.io.has(Decoration::PerPrimitiveEXT),
            is_captured: part.member.as_ref().is_some_and(|(_, member)| member.offset.is_some()),
        }
    }

    fn mode(&self, inst: Inst) -> String {
        let mut words = Vec::new();
        // A damaged mode shows the operands before the fault, which reading has reported.
        let _ = self.module.for_each_operand(inst, |operand| {
            let word = inst.word(operand.index);
            words.push(match operand.kind {
                Kind::Enum(kind) => kind.name_of(word).into(),
                Kind::Id => {
                    self.types.constants.scalar(word).map_or_else(|| self.spelling.label(word), |it| it.to_string())
                }
                _ => word.to_string(),
            });
        });
        words.get(1..).unwrap_or_default().join(" ")
    }

    fn arguments(&self, function: Id) -> Vec<Argument> {
        let module = self.module;
        let argument = |parameter: Inst| {
            let id = parameter.id();
            let attributes = module.decorations(id).filter(|found| found.is(Decoration::FuncParamAttr));
            let attributes = attributes.map(|found| EnumId::FUNCTION_PARAMETER_ATTRIBUTE.name_of(found.value()));
            Argument {
                id,
                name: self.spelling.name(id),
                ty: self.spelling.ty(parameter.type_id()),
                attributes: attributes.collect(),
            }
        };
        module.function(function).into_iter().flat_map(|span| module.parameters(span)).map(argument).collect()
    }
}

/// Of all but its inputs and outputs, which are counted as they are added.
fn text_bytes(entry: &EntryPoint) -> usize {
    let variables = entry.push_constants.iter().chain(&entry.payloads).chain(&entry.globals);
    let mut bytes = entry.modes.iter().map(String::len).sum::<usize>();
    bytes += variables.map(|it| it.name.len() + it.ty.len()).sum::<usize>();
    bytes += entry.descriptors.iter().map(|it| it.name.len() + it.ty.len()).sum::<usize>();
    bytes += entry.arguments.iter().map(|it| it.name.len() + it.ty.len()).sum::<usize>();
    bytes + entry.specialization_constants.iter().map(|it| it.name.len()).sum::<usize>()
}
