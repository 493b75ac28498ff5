//! Sets of execution models.

use spvld_spv::spirv::ExecutionModel as Model;

/// A set of execution models.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stages(u32);

const MODELS: [Model; 17] = {
    use Model::*;
    [
        Vertex,
        TessellationControl,
        TessellationEvaluation,
        Geometry,
        Fragment,
        GLCompute,
        Kernel,
        TaskNV,
        MeshNV,
        TaskEXT,
        MeshEXT,
        RayGenerationKHR,
        IntersectionKHR,
        AnyHitKHR,
        ClosestHitKHR,
        MissKHR,
        CallableKHR,
    ]
};

impl Stages {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self((1 << MODELS.len()) - 1);

    pub const fn of(models: &[Model]) -> Self {
        let (mut bits, mut at) = (0, 0);
        while at < models.len() * MODELS.len() {
            let bit = at % MODELS.len();
            bits |= ((models[at / MODELS.len()] as u32 == MODELS[bit] as u32) as u32) << bit;
            at += 1;
        }
        Self(bits)
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// Empty for a model that is newer than these tables.
    pub fn only(model: spvld_spv::Model) -> Self {
        Self(MODELS.iter().position(|&known| model == known).map_or(0, |bit| 1 << bit))
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// A model that is newer than these tables is in every set.
    pub fn contains(self, model: spvld_spv::Model) -> bool {
        Self::only(model).without(self) == Self::NONE
    }
}

/// Such as `Fragment or GLCompute`.
impl std::fmt::Display for Stages {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let models = MODELS.map(spvld_spv::Model::from).into_iter();
        let names: Vec<_> = models.filter(|&model| self.contains(model)).map(|model| model.name()).collect();
        match names.split_last() {
            None => f.write_str("no"),
            Some((only, [])) => f.write_str(only),
            Some((last, rest)) => write!(f, "{} or {last}", rest.join(", ")),
        }
    }
}

pub const VERTEX: Stages = Stages::of(&[Model::Vertex]);
pub const CONTROL: Stages = Stages::of(&[Model::TessellationControl]);
pub const EVALUATION: Stages = Stages::of(&[Model::TessellationEvaluation]);
pub const TESSELLATION: Stages = CONTROL.or(EVALUATION);
pub const GEOMETRY: Stages = Stages::of(&[Model::Geometry]);
pub const FRAGMENT: Stages = Stages::of(&[Model::Fragment]);
pub const KERNEL: Stages = Stages::of(&[Model::Kernel]);
pub const TASK: Stages = Stages::of(&[Model::TaskNV, Model::TaskEXT]);
pub const MESH: Stages = Stages::of(&[Model::MeshNV, Model::MeshEXT]);
pub const MESH_EXT: Stages = Stages::of(&[Model::MeshEXT]);
/// The shader stages that run in workgroups.
pub const WORKGROUP: Stages = Stages::of(&[Model::GLCompute]).or(TASK).or(MESH);
pub(crate) const PRE_RASTER: Stages = VERTEX.or(TESSELLATION).or(GEOMETRY).or(MESH);
pub(crate) const HIT: Stages = Stages::of(&[Model::AnyHitKHR, Model::ClosestHitKHR]);
pub(crate) const INTERSECTION: Stages = Stages::of(&[Model::IntersectionKHR]);
pub(crate) const MISS: Stages = Stages::of(&[Model::MissKHR]);
pub(crate) const CALLABLE: Stages = Stages::of(&[Model::CallableKHR]);
pub(crate) const TRACING: Stages = Stages::of(&[Model::RayGenerationKHR, Model::ClosestHitKHR, Model::MissKHR]);
pub const RAY: Stages = TRACING.or(HIT).or(INTERSECTION).or(CALLABLE);
