//! Execution modes: which stages have them, which a stage needs, and which exclude each other.

use crate::context::{Context, is_constant};
use crate::report::{Checked, Explain, Report};
use hashbrown::{HashMap, HashSet};
use spvld_spv::grammar::EnumId;
use spvld_spv::spirv::{BuiltIn, Capability, Decoration, ExecutionMode, ExecutionMode::*, ExecutionModel as Model, Op};
use spvld_spv::stages::{FRAGMENT, GEOMETRY, KERNEL, MESH, Stages, TESSELLATION, WORKGROUP};
use spvld_spv::{EntryPoint, Id, Inst};

/// The first instruction that gives a function a mode.
pub struct Modes<'a>(HashMap<(Id, u32), Inst<'a>>);

impl<'a> Modes<'a> {
    pub fn new(c: &Context<'a>) -> Self {
        Self(instructions(c).rev().map(|inst| ((inst.word(1), inst.word(2)), inst)).collect())
    }

    pub fn get(&self, entry: EntryPoint, mode: ExecutionMode) -> Option<Inst<'a>> {
        self.0.get(&(entry.function(), mode as u32)).copied()
    }

    pub fn has_any(&self, entry: EntryPoint, modes: &[ExecutionMode]) -> bool {
        modes.iter().any(|&mode| self.get(entry, mode).is_some())
    }
}

fn instructions<'a>(c: &Context<'a>) -> impl DoubleEndedIterator<Item = Inst<'a>> + use<'a> {
    c.module.module_level().filter(|inst| matches!(inst.op(), Op::ExecutionMode | Op::ExecutionModeId))
}

fn name(mode: u32) -> &'static str {
    EnumId::EXECUTION_MODE.name_of(mode)
}

pub const INTERLOCKS: &[ExecutionMode] = &[
    PixelInterlockOrderedEXT,
    PixelInterlockUnorderedEXT,
    SampleInterlockOrderedEXT,
    SampleInterlockUnorderedEXT,
    ShadingRateInterlockOrderedEXT,
    ShadingRateInterlockUnorderedEXT,
];
pub const DERIVATIVE_GROUPS: &[ExecutionMode] = &[DerivativeGroupQuadsKHR, DerivativeGroupLinearKHR];

const MESH_EXT: Stages = Stages::of(&[Model::MeshEXT]);

/// These stages take at most one of these modes, and whether they need one.
const CHOICES: &[(Stages, &[ExecutionMode], bool)] = &[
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

fn stages_with(mode: ExecutionMode) -> Stages {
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

pub fn check(c: &Context, report: &mut Report) {
    let mut seen = HashSet::new();
    let distinct: Vec<_> = c.module.entry_points().filter(|it| seen.insert((it.function(), it.model()))).collect();
    let mut of_function: HashMap<Id, Vec<EntryPoint>> = HashMap::new();
    distinct.iter().for_each(|&entry| of_function.entry(entry.function()).or_default().push(entry));
    let (modes, size) = (Modes::new(c), workgroup_size(c));
    let are_sound = report.passes(|report| {
        for inst in instructions(c) {
            let entries = of_function.get(&inst.word(1)).map_or(&[][..], Vec::as_slice);
            report.run(|| mode(c, inst, entries, &modes).and_then(|()| arguments(c, inst, size.is_some())));
        }
    });
    for &entry in distinct.iter().filter(|_| are_sound) {
        report.run(|| choices(c, entry, &modes, size.is_some()));
    }
    if let Some(size) = size.filter(|size| size.op() == Op::ConstantComposite) {
        report.run(|| is_not_empty(size, size.tail(3).iter().map(|&id| c.fixed_integer(id))));
    }
}

fn workgroup_size<'a>(c: &Context<'a>) -> Option<Inst<'a>> {
    let words = [Decoration::BuiltIn as u32, BuiltIn::WorkgroupSize as u32];
    let decoration = c.module.module_level().find(|inst| inst.op() == Op::Decorate && inst.tail(2) == words)?;
    Some(c.def(decoration.word(1)))
}

fn mode(c: &Context, inst: Inst, entries: &[EntryPoint], modes: &Modes) -> Checked {
    let (name, word) = (name(inst.word(2)), inst.offset + 2);
    ensure!(
        !entries.is_empty() || c.is_fragment, EXECUTION_MODE, inst.offset + 1,
        "{} is no entry point, so it has no modes", c.label(inst.word(1));
        "name the function of an OpEntryPoint"
    );
    let Some(mode) = ExecutionMode::from_u32(inst.word(2)) else { return Ok(()) };
    let allowed = stages_with(mode);
    if let Some(&entry) = entries.iter().find(|entry| !allowed.contains(entry.model())) {
        fail!(EXECUTION_MODE, word, "{} cannot have the mode {name}", entry.title(); "it is for {allowed} entry points");
    }
    ensure!(
        !(c.is_vulkan && matches!(mode, OriginLowerLeft | PixelCenterInteger)), ENVIRONMENT, word,
        "Vulkan has no {name}";
        "use OriginUpperLeft alone"
    );
    let first = modes.0.get(&(inst.word(1), inst.word(2))).filter(|first| first.offset != inst.offset);
    // The float controls come once for each width or type.
    let is_by_type = matches!(
        mode,
        DenormPreserve | DenormFlushToZero | SignedZeroInfNanPreserve | RoundingModeRTE | RoundingModeRTZ
    ) || mode as u32 > OutputTrianglesEXT as u32;
    let Some(first) = first.filter(|first| !is_by_type || first.word(3) == inst.word(3)) else { return Ok(()) };
    let error = error!(EXECUTION_MODE, word, "{} has the mode {name} twice", c.label(inst.word(1)); "remove one");
    Err(error.also(first.offset, "the first"))
}

/// With `is_overridden`, a WorkgroupSize constant takes the place of every LocalSize.
fn arguments(c: &Context, inst: Inst, is_overridden: bool) -> Checked {
    let takes_ids = inst.words.len() > 3 && c.module.is_id(inst.offset + 3);
    ensure!(
        takes_ids == (inst.op() == Op::ExecutionModeId), EXECUTION_MODE, inst.offset,
        "{} cannot set {}", inst.name(), name(inst.word(2));
        "OpExecutionModeId is for exactly those modes whose arguments are IDs"
    );
    match ExecutionMode::from_u32(inst.word(2)) {
        Some(LocalSize) if !is_overridden => is_not_empty(inst, inst.tail(3).iter().map(|&size| Some(size.into()))),
        Some(LocalSizeId) => match (3..inst.words.len()).find(|&index| !is_constant(c.def(inst.word(index)))) {
            Some(index) => Err(c.wrong_kind(inst, index, "a constant")),
            None if is_overridden => Ok(()),
            None => is_not_empty(inst, inst.tail(3).iter().map(|&id| c.fixed_integer(id))),
        },
        _ => Ok(()),
    }
}

/// A size that can be specialized is judged only with the pipeline.
fn is_not_empty(inst: Inst, sizes: impl Iterator<Item = Option<u64>>) -> Checked {
    let sizes: Option<Vec<_>> = sizes.collect();
    ensure!(
        sizes.is_none_or(|sizes| !sizes.contains(&0)), EXECUTION_MODE, inst.offset, "the workgroup has a size of 0";
        "make each of its three sizes at least 1"
    );
    Ok(())
}

fn choices(c: &Context, entry: EntryPoint, modes: &Modes, has_size_constant: bool) -> Checked {
    let missing = |what: &str, line: &str| {
        let error = error!(EXECUTION_MODE, entry.0.offset, "{} needs the execution mode {what}", entry.title());
        Err(c.offer_line(*error, Op::ExecutionMode, &format!("OpExecutionMode {} {line}", c.typed(entry.function()))))
    };
    for &(_, choice, is_needed) in CHOICES.iter().filter(|(stages, ..)| stages.contains(entry.model())) {
        let mut chosen = choice.iter().filter_map(|&mode| modes.get(entry, mode));
        match (chosen.next(), chosen.next()) {
            (Some(first), Some(second)) => {
                let error = error!(
                    EXECUTION_MODE, second.offset,
                    "{} has both {} and {}", entry.title(), name(first.word(2)), name(second.word(2));
                    "remove one"
                );
                return Err(error.also(first.offset, "the other"));
            }
            (None, _) if is_needed => {
                let names: Vec<_> = choice.iter().map(|&mode| name(mode as u32)).collect();
                return missing(
                    &names.join(" or "),
                    &format!("{}{}", names[0], if names.len() == 1 { " 1" } else { "" }),
                );
            }
            _ => {}
        }
    }
    let is_sized =
        has_size_constant || modes.has_any(entry, &[LocalSize, LocalSizeId]) || c.has(Capability::TileShadingQCOM);
    let needs_size = c.is_vulkan && WORKGROUP.contains(entry.model());
    if needs_size && !is_sized { missing("LocalSize", "LocalSize 1 1 1") } else { Ok(()) }
}
