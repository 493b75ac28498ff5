//! The execution modes that a stage cannot do without.

use crate::load::Unit;
use crate::load::arrays::{Array, Arrays};
use spvld_analysis::{Types, demands};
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
    let (types, mut arrays) = (Types::new(unit.module()), Arrays::of(unit).all);
    arrays.retain(|array| array.member.is_none() && types.is_arrayed(stage.into(), array.variable));
    let topology = |array: &Array| demands::topology_of(types.io_of(array.variable).builtin?);
    let longest = |storage: StorageClass, is_counted: &dyn Fn(&Array) -> bool| {
        let counted = arrays.iter().filter(|array| array.variable.storage() == storage && is_counted(array));
        counted.filter_map(|array| array.length).max()
    };
    let is_per_primitive =
        |array: &Array| topology(array).is_some() || types.io_of(array.variable).has(Decoration::PerPrimitiveEXT);
    let is_per_vertex = |array: &Array| {
        let builtin = types.io_of(array.variable).builtin;
        builtin.is_none_or(|it| it.is_any(&[BuiltIn::Position, BuiltIn::PointSize])) && !is_per_primitive(array)
    };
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
