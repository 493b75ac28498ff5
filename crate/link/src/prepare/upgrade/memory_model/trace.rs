//! Which pointers and images lead to `Coherent` or `Volatile` memory. In doubt they do: that is slower, never wrong.

use hashbrown::{HashMap, HashSet};
use spvld_analysis::{Type, Types, holds};
use spvld_spv::annotations::Decorated;
use spvld_spv::spirv::{BuiltIn, Decoration, Op, StorageClass};
use spvld_spv::view::{Call, Load, ReturnValue, Store, Variable};
use spvld_spv::{Editor, Id, IdMap, Inst, Module};

pub type Marks = u8;
pub const COHERENT: Marks = 1;
pub const VOLATILE: Marks = 2;

/// How a pointer or an image goes where one object's instructions cannot follow it.
#[derive(Clone, Copy)]
enum Route {
    /// Or a composite, or an integer.
    Memory,
    Symbol,
}

/// The marks of all that takes each route in the link: images, buffer addresses, workgroup and other pointers.
pub type Shared = [[Marks; 4]; 2];

pub struct Trace<'a> {
    module: &'a Module,
    types: Types<'a>,
    /// The object has the GLSL450 model.
    pub is_old: bool,
    /// A function has the marks of what it returns.
    marks: IdMap<Marks>,
    members: HashMap<(Id, u32), Marks>,
    /// By type: the marks of its members, at any depth.
    within: IdMap<Marks>,
    /// From each value to those that are made of it. Sorted.
    edges: Vec<(Id, Id)>,
    /// Values whose marks have yet to follow the edges.
    pending: Vec<Id>,
    sent: Vec<(Route, Id)>,
    received: Vec<(Route, Id)>,
    /// The calls of imports, and the returns from exports.
    crossings: Vec<Inst<'a>>,
}

impl<'a> Trace<'a> {
    pub fn new(editor: &Editor<'a>, is_old: bool, is_volatile: &dyn Fn(BuiltIn) -> bool) -> Self {
        let module = editor.module;
        let mut trace = Self {
            module,
            types: Types::new(module),
            is_old,
            marks: module.id_map(),
            members: HashMap::new(),
            within: module.id_map(),
            edges: Vec::new(),
            pending: Vec::new(),
            sent: Vec::new(),
            received: Vec::new(),
            crossings: Vec::new(),
        };
        trace.read_decorations(is_volatile);
        trace.read_code(editor);
        trace.edges.sort_unstable();
        trace
    }

    /// Those of an access through `handle`, which may take in a whole struct.
    pub fn marks_of(&self, handle: Id) -> Marks {
        let pointee = self.module.pointee(self.module.type_id_of(handle));
        let is_shared = self.is_old && self.storage_of(handle) == Some(StorageClass::Workgroup);
        self.marks.get(handle) | pointee.map_or(0, |ty| self.within.get(ty)) | if is_shared { COHERENT } else { 0 }
    }

    pub fn storage_of(&self, pointer: Id) -> Option<StorageClass> {
        self.type_of(pointer)?.storage()
    }

    /// Takes the marks that other code sends, and adds its own.
    pub fn exchange(&mut self, shared: &mut Shared) {
        for index in 0..self.received.len() {
            let (route, id) = self.received[index];
            self.mark(id, shared[route as usize][self.family(id)]);
        }
        while let Some(from) = self.pending.pop() {
            let first = self.edges.partition_point(|edge| edge.0 < from);
            for index in first..self.edges.partition_point(|edge| edge.0 <= from) {
                self.mark(self.edges[index].1, self.marks.get(from));
            }
        }
        for &(route, id) in &self.sent {
            shared[route as usize][self.family(id)] |= match route {
                Route::Memory => self.marks.get(id),
                Route::Symbol => self.marks_of(id),
            };
        }
    }

    /// Where marks leave the link, so that a later one cannot know them. `defined` is given if imports may stay.
    pub fn lost(&self, keeps_exports: bool, defined: Option<&HashSet<&[u8]>>) -> impl Iterator<Item = Inst<'a>> {
        let module = self.module;
        let exceeds = move |id: Id, declared: Marks| {
            self.marks.get(id) & !declared != 0 && self.storage_of(id) != Some(StorageClass::Workgroup)
        };
        self.crossings.iter().copied().filter(move |&inst| {
            let Some(call) = inst.view::<Call>() else { return keeps_exports && exceeds(ReturnValue(inst).value(), 0) };
            let name = module.linkage(call.callee()).map(|(name, _)| name);
            let stays = defined.is_some_and(|defined| !name.is_some_and(|name| defined.contains(name)));
            stays && arguments(module, call).any(|(given, parameter)| exceeds(given, self.marks.get(parameter)))
        })
    }

    fn type_of(&self, value: Id) -> Option<&Type<'a>> {
        self.types.get(self.module.type_id_of(value))
    }

    fn is_handle(&self, value: Id) -> bool {
        self.type_of(value).is_some_and(|ty| ty.is_pointer() || ty.holds(holds::OPAQUE))
    }

    fn family(&self, handle: Id) -> usize {
        match self.storage_of(handle) {
            None | Some(StorageClass::UniformConstant) => 0,
            Some(StorageClass::PhysicalStorageBuffer) => 1,
            Some(StorageClass::Workgroup) => 2,
            Some(_) => 3,
        }
    }

    fn mark(&mut self, id: Id, marks: Marks) {
        if marks & !self.marks.get(id) != 0 {
            *self.marks.get_mut(id) |= marks;
            self.pending.push(id);
        }
    }

    fn read_decorations(&mut self, is_volatile: &dyn Fn(BuiltIn) -> bool) {
        let marks_of = |found: Decorated| match found.kind.known() {
            Some(Decoration::Coherent) => COHERENT,
            // In GLSL, what is volatile is also coherent.
            Some(Decoration::Volatile) => COHERENT | VOLATILE,
            _ if found.built_in().and_then(|it| it.known()).is_some_and(is_volatile) => VOLATILE,
            _ => 0,
        };
        for annotation in self.module.annotations() {
            let (target, marks) = (annotation.target, annotation.decoration(self.module).map_or(0, marks_of));
            match annotation.member() {
                Some(member) if marks != 0 => {
                    *self.members.entry((target, member)).or_default() |= marks;
                    *self.within.get_mut(target) |= marks;
                }
                _ => self.mark(target, marks),
            }
        }
        for ty in &self.types.all {
            for &part in ty.members().iter().chain(self.types.element(ty).map(|element| &element.id)) {
                *self.within.get_mut(ty.id) |= self.within.get(part);
            }
        }
    }

    fn read_code(&mut self, editor: &Editor<'a>) {
        let module = self.module;
        let (mut function, mut is_exported, mut bodies, mut calls) = (0, false, module.id_map::<bool>(), Vec::new());
        for inst in editor.remaining() {
            match inst.op() {
                Op::Function => {
                    function = inst.id();
                    is_exported = module.linkage(function).is_some() && !module.is_import(function);
                }
                Op::Label => bodies.set(function, true),
                Op::FunctionParameter if is_exported => self.receive(Route::Symbol, inst.id()),
                Op::ReturnValue if self.is_handle(ReturnValue(inst).value()) => {
                    self.edges.push((ReturnValue(inst).value(), function));
                    if is_exported {
                        self.send(Route::Symbol, ReturnValue(inst).value());
                        self.crossings.push(inst);
                    }
                }
                Op::FunctionCall => calls.push(Call(inst)),
                _ => self.read_value(inst),
            }
        }
        for call in calls {
            // Another object's definition may win over a weak one.
            let is_symbol = !bodies.get(call.callee()) || module.linkage(call.callee()).is_some();
            if is_symbol {
                call.arguments().iter().for_each(|&argument| self.send(Route::Symbol, argument));
                self.receive(Route::Symbol, call.id());
            }
            if bodies.get(call.callee()) {
                self.edges.extend(arguments(module, call).chain([(call.callee(), call.id())]));
            } else {
                self.crossings.push(call.0);
            }
        }
    }

    fn read_value(&mut self, inst: Inst<'a>) {
        let (module, id) = (self.module, inst.id());
        match inst.op() {
            Op::Store => self.send(Route::Memory, Store(inst).value()),
            Op::CompositeConstruct | Op::CompositeConstructReplicateEXT | Op::CompositeInsert | Op::ConvertPtrToU => {
                module.uses(inst).for_each(|(_, part)| self.send(Route::Memory, part));
            }
            Op::Bitcast if !self.is_handle(id) => module.uses(inst).for_each(|(_, it)| self.send(Route::Memory, it)),
            _ => {}
        }
        if !self.is_handle(id) {
            return;
        }
        match inst.op() {
            Op::Load => match self.storage_of(Load(inst).pointer()) {
                Some(StorageClass::UniformConstant) => {}
                Some(StorageClass::Function | StorageClass::Private) => self.receive(Route::Memory, id),
                // An address in a coherent buffer need not lead to another.
                _ => return self.receive(Route::Memory, id),
            },
            Op::CompositeExtract | Op::ConvertUToPtr | Op::Bitcast => self.receive(Route::Memory, id),
            Op::Variable | Op::UntypedVariableKHR => self.read_variable(Variable(inst)),
            _ => self.mark(id, self.along_chain(inst)),
        }
        let is_untyped = module.op_of(inst.type_id()) == Op::TypeUntypedPointerKHR;
        for (_, used) in module.uses(inst) {
            if self.is_handle(used) {
                self.edges.push((used, id));
            }
            // The members that it is into cannot be told later.
            if is_untyped {
                self.mark(id, self.within.get(used) | self.marks_of(used));
            }
        }
    }

    fn read_variable(&mut self, variable: Variable) {
        let id = variable.id();
        if self.is_old && variable.storage() == StorageClass::Workgroup {
            self.mark(id, COHERENT);
        }
        if self.module.linkage(id).is_some() {
            self.send(Route::Symbol, id);
            self.receive(Route::Symbol, id);
        }
    }

    /// The marks of the members that an access chain goes through.
    fn along_chain(&self, inst: Inst) -> Marks {
        let (base, indices) = match (inst.op(), inst.operands()) {
            (Op::AccessChain | Op::InBoundsAccessChain, [base, indices @ ..])
            | (Op::PtrAccessChain | Op::InBoundsPtrAccessChain, [base, _, indices @ ..]) => (*base, indices),
            (Op::RawAccessChainNV, [base, ..]) => return self.marks_of(*base),
            _ => return 0,
        };
        let (mut marks, mut ty) = (0, self.type_of(base).and_then(|pointer| self.types.pointee(pointer)));
        for &index in indices {
            let Some(outer) = ty.filter(|ty| self.within.get(ty.id) != 0) else { break };
            let member = self.module.constant_bits(index).unwrap_or(0) as u32;
            marks |= self.members.get(&(outer.id, member)).unwrap_or(&0);
            ty = self.types.element(outer).or_else(|| self.types.get(*outer.members().get(member as usize)?));
        }
        marks
    }

    fn send(&mut self, route: Route, value: Id) {
        if self.is_handle(value) {
            self.sent.push((route, value));
        }
    }

    fn receive(&mut self, route: Route, value: Id) {
        if self.is_handle(value) {
            self.received.push((route, value));
        }
    }
}

/// Each argument with its parameter.
fn arguments<'a>(module: &'a Module, call: Call<'a>) -> impl Iterator<Item = (Id, Id)> {
    let parameters = module.function(call.callee()).into_iter().flat_map(|callee| module.parameters(callee));
    call.arguments().iter().copied().zip(parameters.map(Inst::id))
}
