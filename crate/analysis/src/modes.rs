//! Execution modes: those that a module sets, which stages have each, and which a stage must choose among.

use crate::Constants;
use crate::stages::{FRAGMENT, GEOMETRY, KERNEL, MESH, MESH_EXT, Stages, TESSELLATION, WORKGROUP};
use hashbrown::HashMap;
use spvld_spv::annotations::Decorated;
use spvld_spv::spirv::BuiltIn;
use spvld_spv::spirv::ExecutionMode::{self, *};
use spvld_spv::{EntryPoint, Enumerant, Id, Module, view::Mode};

pub struct Modes<'a> {
    by_function: HashMap<Id, Vec<Mode<'a>>>,
    first: HashMap<(Id, Enumerant<ExecutionMode>), Mode<'a>>,
    /// The constant that is the `WorkgroupSize` built-in, and so overrides every `LocalSize`.
    pub size_constant: Option<Id>,
}

impl<'a> Modes<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut annotations = module.annotations().iter();
        let size =
            annotations.find(|it| it.decoration(module).is_some_and(|found| sets_size(module, it.target, found)));
        let mut modes =
            Self { by_function: HashMap::new(), first: HashMap::new(), size_constant: size.map(|it| it.target) };
        for mode in module.all::<Mode>() {
            modes.by_function.entry(mode.function()).or_default().push(mode);
            modes.first.entry((mode.function(), mode.kind())).or_insert(mode);
        }
        modes
    }

    pub fn of(&self, function: Id) -> &[Mode<'a>] {
        self.by_function.get(&function).map_or(&[], Vec::as_slice)
    }

    /// The first instruction that gives `function` this mode.
    pub fn get(&self, function: Id, kind: impl Into<Enumerant<ExecutionMode>>) -> Option<Mode<'a>> {
        self.first.get(&(function, kind.into())).copied()
    }

    pub fn has_any(&self, function: Id, kinds: &[ExecutionMode]) -> bool {
        kinds.iter().any(|&kind| self.get(function, kind).is_some())
    }

    /// [`Self::size_constant`], if the stage of `entry` heeds it.
    pub fn size_constant_of(&self, entry: EntryPoint) -> Option<Id> {
        self.size_constant.filter(|_| WORKGROUP.contains(entry.model()))
    }

    /// With specialization constants at their defaults.
    pub fn workgroup_size(&self, entry: EntryPoint, constants: &Constants) -> Option<[u32; 3]> {
        let along = |axis: usize| {
            let size = match (self.size_constant_of(entry), self.get(entry.function(), LocalSizeId)) {
                (Some(size), _) => constants.part(constants.value(size)?, axis)?.bits()?,
                (_, Some(by_id)) => constants.scalar(*by_id.arguments().get(axis)?)?,
                _ => u64::from(*self.get(entry.function(), LocalSize)?.arguments().get(axis)?),
            };
            Some(size.try_into().unwrap_or(u32::MAX))
        };
        Some([along(0)?, along(1)?, along(2)?])
    }
}

/// Whether `decoration` makes `target` the workgroup size of every entry point. A kernel's variable only reads that.
pub fn sets_size(module: &Module, target: Id, decoration: Decorated) -> bool {
    decoration.built_in() == Some(BuiltIn::WorkgroupSize.into())
        && module.def(target).is_some_and(|def| !def.is_variable())
}

pub const SIZES: &[ExecutionMode] = &[LocalSize, LocalSizeId];
pub const DERIVATIVE_GROUPS: &[ExecutionMode] = &[DerivativeGroupQuadsKHR, DerivativeGroupLinearKHR];
pub const INTERLOCKS: &[ExecutionMode] = &[
    PixelInterlockOrderedEXT,
    PixelInterlockUnorderedEXT,
    SampleInterlockOrderedEXT,
    SampleInterlockUnorderedEXT,
    ShadingRateInterlockOrderedEXT,
    ShadingRateInterlockUnorderedEXT,
];

/// These stages take at most one of these modes, and whether they need one.
pub const CHOICES: &[(Stages, &[ExecutionMode], bool)] = &[
    (FRAGMENT, &[OriginUpperLeft, OriginLowerLeft], true),
    (FRAGMENT, &[DepthGreater, DepthLess, DepthUnchanged], false),
    (FRAGMENT, INTERLOCKS, false),
    (TESSELLATION, &[SpacingEqual, SpacingFractionalEven, SpacingFractionalOdd], false),
    (TESSELLATION, &[Triangles, Quads, Isolines], false),
    (TESSELLATION, &[VertexOrderCw, VertexOrderCcw], false),
    (GEOMETRY, &[Triangles, InputPoints, InputLines, InputLinesAdjacency, InputTrianglesAdjacency], true),
    (GEOMETRY, &[OutputTriangleStrip, OutputLineStrip, OutputPoints], true),
    (MESH_EXT, &[OutputTrianglesEXT, OutputLinesEXT, OutputPoints], true),
    (MESH_EXT, &[OutputVertices], true),
    (MESH_EXT, &[OutputPrimitivesEXT], true),
];

pub fn stages_with(mode: ExecutionMode) -> Stages {
    match mode {
        Invocations | InputPoints | InputLines | InputLinesAdjacency | InputTrianglesAdjacency => GEOMETRY,
        OutputLineStrip | OutputTriangleStrip => GEOMETRY,
        OutputPoints => GEOMETRY.or(MESH),
        SpacingEqual | SpacingFractionalEven | SpacingFractionalOdd | VertexOrderCw | VertexOrderCcw => TESSELLATION,
        PointMode | Quads | Isolines => TESSELLATION,
        Triangles => TESSELLATION.or(GEOMETRY),
        OutputVertices => TESSELLATION.or(GEOMETRY).or(MESH),
        OutputLinesEXT | OutputTrianglesEXT | OutputPrimitivesEXT => MESH,
        PixelCenterInteger | OriginUpperLeft | OriginLowerLeft | EarlyFragmentTests | PostDepthCoverage => FRAGMENT,
        DepthReplacing | DepthGreater | DepthLess | DepthUnchanged | StencilRefReplacingEXT => FRAGMENT,
        _ if INTERLOCKS.contains(&mode) => FRAGMENT,
        LocalSize | LocalSizeId => WORKGROUP.or(KERNEL),
        LocalSizeHint | LocalSizeHintId | VecTypeHint | ContractionOff => KERNEL,
        _ => Stages::ALL,
    }
}
