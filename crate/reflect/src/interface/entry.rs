//! One entry point: its modes, and its variables sorted by their use.

use super::clamp;
use super::model::*;
use crate::{Constants, IoPart, Reach, Types};
use hashbrown::{HashMap, HashSet};
use spvld_spv::grammar::{EnumId, Kind};
use spvld_spv::spirv::{BuiltIn, Decoration, ExecutionMode, Op, StorageClass};
use spvld_spv::{Id, Inst, Module, Object, limits, stages};

/// The execution modes of every entry point, and the `WorkgroupSize` built-in that overrides theirs.
pub struct Modes<'a> {
    by_function: HashMap<Id, Vec<Inst<'a>>>,
    workgroup_size: Option<Id>,
}

impl<'a> Modes<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut by_function = HashMap::<_, Vec<_>>::new();
        for inst in module.module_level().filter(|inst| matches!(inst.op(), Op::ExecutionMode | Op::ExecutionModeId)) {
            by_function.entry(inst.word(1)).or_default().push(inst);
        }
        let workgroup_size = module.annotations().iter().find_map(|annotation| {
            let found = annotation.decoration(module).filter(|found| found.is(Decoration::BuiltIn))?;
            let is_it = found.value() == BuiltIn::WorkgroupSize as u32 && !module.def(annotation.target)?.is_variable();
            is_it.then_some(annotation.target)
        });
        Self { by_function, workgroup_size }
    }

    pub fn of(&self, function: Id) -> &[Inst<'a>] {
        self.by_function.get(&function).map_or(&[], Vec::as_slice)
    }

    /// With specialization constants at their defaults.
    pub fn workgroup_size(&self, entry: spvld_spv::EntryPoint, constants: &Constants) -> Option<[u32; 3]> {
        let mode = |mode: ExecutionMode| self.of(entry.function()).iter().find(|inst| inst.word(2) == mode as u32);
        let along = |axis: usize| match (self.size_constant(entry), mode(ExecutionMode::LocalSizeId)) {
            (Some(size), _) => constants.part(constants.value(size)?, axis)?.bits().map(clamp),
            (_, Some(by_id)) => constants.scalar(by_id.word(3 + axis)).map(clamp),
            _ => Some(mode(ExecutionMode::LocalSize)?.word(3 + axis)),
        };
        Some([along(0)?, along(1)?, along(2)?])
    }

    fn size_constant(&self, entry: spvld_spv::EntryPoint) -> Option<Id> {
        self.workgroup_size.filter(|_| stages::WORKGROUP.contains(entry.model()))
    }
}

pub(super) struct Reflector<'a> {
    pub object: &'a Object,
    pub types: Types<'a>,
    reach: Reach<'a>,
    modes: Modes<'a>,
    items: usize,
}

impl<'a> Reflector<'a> {
    pub fn new(object: &'a Object) -> Self {
        let module = &object.module;
        Self { object, types: Types::new(module), reach: Reach::new(module), modes: Modes::new(module), items: 0 }
    }

    pub fn entry_point(&mut self, entry: spvld_spv::EntryPoint<'a>) -> EntryPoint {
        let mut described = EntryPoint {
            name: entry.name().into_owned(),
            stage: entry.stage(),
            function: entry.function(),
            offset: entry.0.offset,
            truncated: self.items > limits::MAX_INTERFACE_ITEMS,
            ..EntryPoint::default()
        };
        if !described.truncated {
            described.modes = self.modes.of(entry.function()).iter().map(|&mode| self.mode(mode)).collect();
            described.workgroup_size = self.modes.workgroup_size(entry, &self.types.constants);
            described.arguments = self.arguments(entry.function());
            self.items += described.modes.len() + described.arguments.len();
            self.add_globals(entry, &mut described);
        }
        described
    }

    fn add_globals(&mut self, entry: spvld_spv::EntryPoint<'a>, described: &mut EntryPoint) {
        let module = &self.object.module;
        let used: HashSet<Id> = self.reach.variables(entry.function()).iter().map(|inst| inst.word(2)).collect();
        let of_modes = self.modes.of(entry.function()).iter().flat_map(|&mode| module.uses(mode)).map(|(_, id)| id);
        let roots = entry.interface().iter().copied().chain([entry.function()]).chain(of_modes);
        let globals: Vec<_> = self.reach.globals(roots.chain(self.modes.size_constant(entry))).collect();
        self.items += globals.len();
        described.specialization_constants = self.specialization_constants(globals.iter().copied());
        for variable in globals.into_iter().filter(|inst| inst.is_variable()) {
            self.add_variable(entry.model(), variable, used.contains(&variable.word(2)), described);
        }
        for varyings in [&mut described.inputs, &mut described.outputs] {
            varyings
                .sort_by_key(|it| (it.location.is_none(), it.matching.is_patch, it.index, it.location, it.component));
        }
        described.descriptors.sort_by_key(|descriptor| (descriptor.set, descriptor.binding));
    }

    fn add_variable(&mut self, model: u32, variable: Inst, used: bool, to: &mut EntryPoint) {
        use StorageClass::*;
        match (StorageClass::from_u32(variable.word(3)), self.descriptor(variable, used)) {
            (_, Some(descriptor)) => to.descriptors.push(descriptor),
            (Some(class @ (Input | Output)), _) => {
                let has_initializer = variable.op() == Op::Variable && variable.words.len() > 4;
                to.truncated |= self.items > limits::MAX_INTERFACE_ITEMS;
                for part in if to.truncated { Vec::new() } else { self.types.io_parts(model, variable) } {
                    let varying = self.varying(&part, used || has_initializer);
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
        let builtin = io.builtin.map(|builtin| EnumId::BUILT_IN.name_of(builtin));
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
        let module = &self.object.module;
        let vector = module.def(part.ty).filter(|ty| ty.op() == Op::TypeVector);
        let has_member_offset = part.member.as_ref().is_some_and(|(_, member)| member.offset.is_some());
        Matching {
            shape: self.types.facts(part.ty).shape,
            vector: vector.map(|ty| (self.types.facts(ty.word(2)).shape, ty.word(3))),
            is_patch: part.io.has(Decoration::Patch),
            is_per_primitive: part.io.has(Decoration::PerPrimitiveEXT),
            is_captured: has_member_offset || module.decoration(part.variable, Decoration::Offset).is_some(),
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
        let module = &self.object.module;
        let Some(span) = module.def_offset(function).and_then(|at| module.function_containing(at)) else {
            return Vec::new();
        };
        let head = module.insts_in(span.range()).take_while(|inst| inst.op() != Op::Label);
        let argument = |parameter: Inst| {
            let id = parameter.word(2);
            let attributes = module.decorations(id).filter(|found| found.is(Decoration::FuncParamAttr));
            let attributes = attributes.map(|found| EnumId::FUNCTION_PARAMETER_ATTRIBUTE.name_of(found.value()));
            Argument {
                id,
                name: self.name(id),
                ty: self.object.type_name(parameter.word(1)),
                attributes: attributes.collect(),
            }
        };
        head.filter(|inst| inst.op() == Op::FunctionParameter).map(argument).collect()
    }

    pub fn name(&self, id: Id) -> String {
        name(self.object, id)
    }
}

pub(super) fn name(object: &Object, id: Id) -> String {
    object.name_of(id).map_or_else(|| object.label(id), Into::into)
}
