//! The execution modes that a stage cannot do without.

use crate::unit::arrays::{self, Array};
use crate::unit::{Unit, block_of};
use spvld_spv::spirv::{BuiltIn, Decoration, ExecutionMode as Mode, ExecutionModel as Stage, StorageClass};

/// What a geometry shader can take, with its vertices.
pub const GEOMETRY_INPUTS: [(Mode, u32); 5] = [
    (Mode::InputPoints, 1),
    (Mode::InputLines, 2),
    (Mode::Triangles, 3),
    (Mode::InputLinesAdjacency, 4),
    (Mode::InputTrianglesAdjacency, 6),
];

/// Each with its operand. The object's arrays tell how many vertices and primitives it means; else it is one triangle.
pub fn required(unit: &Unit, stage: Stage) -> Vec<(Mode, Option<u32>)> {
    let (module, arrays) = (unit.module(), arrays::of(unit));
    let builtin = |array: &Array| BuiltIn::from_u32(module.decoration(array.variable, Decoration::BuiltIn)?.value());
    let topology = |array: &Array| match builtin(array)? {
        BuiltIn::PrimitivePointIndicesEXT => Some(Mode::OutputPoints),
        BuiltIn::PrimitiveLineIndicesEXT => Some(Mode::OutputLinesEXT),
        BuiltIn::PrimitiveTriangleIndicesEXT => Some(Mode::OutputTrianglesEXT),
        _ => None,
    };
    let has = |array: &Array, kind| {
        let mut decorations =
            module.decorations(array.variable).chain(module.decorations(block_of(module, array.variable)));
        decorations.any(|found| found.is(kind))
    };
    let longest = |class: StorageClass, is_counted: &dyn Fn(&Array) -> bool| {
        let is_in_class = |array: &&Array| module.def(array.variable).is_some_and(|it| it.word(3) == class as u32);
        let whole = arrays.iter().filter(|array| array.member.is_none()).filter(is_in_class);
        whole.filter(|array| is_counted(array)).filter_map(|array| array.length).max()
    };
    let is_per_primitive = |array: &Array| topology(array).is_some() || has(array, Decoration::PerPrimitiveEXT);
    let is_per_vertex =
        |array: &Array| builtin(array).is_none() && !has(array, Decoration::Patch) && !is_per_primitive(array);
    let vertices = |class| longest(class, &is_per_vertex).unwrap_or(3);
    match stage {
        Stage::Fragment => vec![(Mode::OriginUpperLeft, None)],
        Stage::TessellationControl => vec![(Mode::OutputVertices, Some(vertices(StorageClass::Output)))],
        Stage::TessellationEvaluation => {
            vec![(Mode::Triangles, None), (Mode::SpacingEqual, None), (Mode::VertexOrderCcw, None)]
        }
        Stage::Geometry => {
            let input = GEOMETRY_INPUTS.into_iter().find(|input| input.1 == vertices(StorageClass::Input));
            vec![
                (input.map_or(Mode::Triangles, |input| input.0), None),
                (Mode::Invocations, Some(1)),
                (Mode::OutputTriangleStrip, None),
                (Mode::OutputVertices, Some(3)),
            ]
        }
        Stage::MeshEXT | Stage::MeshNV => vec![
            (Mode::OutputVertices, Some(vertices(StorageClass::Output))),
            (Mode::OutputPrimitivesEXT, longest(StorageClass::Output, &is_per_primitive).or(Some(1))),
            (arrays.iter().find_map(topology).unwrap_or(Mode::OutputTrianglesEXT), None),
        ],
        _ => Vec::new(),
    }
}
