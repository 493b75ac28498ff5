//! One entry point: its modes, and its variables sorted by their use.

use super::clamp;
use super::model::*;
use hashbrown::HashSet;
use spvld_analysis::identity::{Detail, Identities};
use spvld_analysis::{Analysis, IoPart, Types};
use spvld_spv::grammar::{EnumId, Kind};
use spvld_spv::spirv::{BuiltIn, Decoration, StorageClass};
use spvld_spv::{Id, Inst, Model, Module, Object, limits, view};

pub(super) struct Reflector<'a> {
    pub object: &'a Object,
    pub module: &'a Module,
    pub types: &'a Types<'a>,
    /// Types by their offsets and strides, and by their structure alone.
    pub layouts: Identities,
    shapes: Identities,
    analysis: &'a Analysis<'a>,
    items: usize,
}

impl<'a> Reflector<'a> {
    pub fn new(object: &'a Object, analysis: &'a Analysis<'a>) -> Self {
        let types = &analysis.types;
        let (layouts, shapes) = (Identities::new(types, Detail::Layout), Identities::new(types, Detail::Shape));
        Self { object, module: &object.module, types, layouts, shapes, analysis, items: 0 }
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
            described.modes = self.analysis.modes.of(entry.function()).iter().map(|mode| self.mode(mode.0)).collect();
            described.workgroup_size = self.analysis.modes.workgroup_size(entry, &self.types.constants);
            described.arguments = self.arguments(entry.function());
            self.items += described.modes.len() + described.arguments.len();
            self.add_globals(entry, &mut described);
        }
        described
    }

    fn add_globals(&mut self, entry: view::EntryPoint<'a>, described: &mut EntryPoint) {
        let (module, modes, calls) = (self.module, &self.analysis.modes, self.analysis.calls());
        let used: HashSet<Id> = calls.globals([entry.function()]).collect();
        let of_modes = modes.of(entry.function()).iter().flat_map(|mode| module.uses(mode.0)).map(|(_, id)| id);
        let roots = entry.interface().iter().copied().chain([entry.function()]).chain(of_modes);
        let globals = calls.globals(roots.chain(modes.size_constant_of(entry)));
        let globals: Vec<_> = globals.filter_map(|id| module.def(id)).collect();
        self.items += globals.len();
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
                for part in if to.truncated { Vec::new() } else { self.types.io_parts(model, variable) } {
                    let varying = self.varying(&part, used || variable.initializer().is_some());
                    self.items += 1 + varying.cells.len();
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
            Some((_, member)) => member.name().map(Into::into),
            None => self.object.name_of(variable).map(Into::into),
        };
        let unnamed = || match (&part.member, builtin) {
            (_, Some(builtin)) => builtin.into(),
            (Some((_, member)), _) => format!("{}.{}", self.name(variable), member.index),
            _ => self.name(variable),
        };
        let cells = self.types.cells(part).into_iter();
        Varying {
            id: variable,
            name: name.unwrap_or_else(unnamed),
            ty: self.object.type_name(ty),
            block: part.member.as_ref().map(|&(block, _)| self.name(block)),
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
        let has_member_offset = part.member.as_ref().is_some_and(|(_, member)| member.offset.is_some());
        Matching {
            shape: self.shapes.of(part.ty),
            is_position: part.io.is(BuiltIn::Position),
            vector: vector.map(|ty| (self.shapes.of(ty.component()), ty.count())),
            is_patch: part.io.has(Decoration::Patch),
            is_per_primitive: part.io.has(Decoration::PerPrimitiveEXT),
            is_captured: has_member_offset || self.module.has_decoration(part.variable, Decoration::Offset),
        }
    }

    fn mode(&self, inst: Inst) -> String {
        let mut words = Vec::new();
        // A damaged mode shows the operands before the fault, which reading has reported.
        let _ = self.object.module.for_each_operand(inst, |operand| {
            let word = inst.word(operand.index);
            words.push(match operand.kind {
                Kind::Enum(kind) => kind.name_of(word).into(),
                Kind::Id => {
                    self.types.constants.scalar(word).map_or_else(|| self.object.label(word), |it| it.to_string())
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
                name: self.name(id),
                ty: self.object.type_name(parameter.type_id()),
                attributes: attributes.collect(),
            }
        };
        module.function(function).into_iter().flat_map(|span| module.parameters(span)).map(argument).collect()
    }

    pub fn name(&self, id: Id) -> String {
        self.object.name_of(id).map_or_else(|| self.object.label(id), Into::into)
    }
}
