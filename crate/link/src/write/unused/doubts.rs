//! The capabilities and extensions for which no use has been found yet.

use spvld_spv::Enumerant;
use spvld_spv::grammar::Requirements;
use spvld_spv::spirv::Capability::{self, *};

/// Those whose every use the search knows. Any other stays: it may change a rule, or be needed for an unstated reason.
#[rustfmt::skip]
const DROPPABLE: &[Capability] = &[
    // The grammar names each use.
    Geometry, GeometryStreams, Tessellation, MeshShadingEXT, MeshShadingNV, TransformFeedback, MultiViewport,
    ShaderLayer, ShaderViewportIndex, ShaderViewportIndexLayerEXT, DrawParameters, MultiView, DeviceGroup,
    SampleRateShading, DerivativeControl, InterpolationFunction, DemoteToHelperInvocation, StencilExportEXT,
    FragmentBarycentricKHR, FragmentDensityEXT, FragmentFullyCoveredEXT, FragmentShadingRateKHR,
    FragmentShaderPixelInterlockEXT, FragmentShaderSampleInterlockEXT, FragmentShaderShadingRateInterlockEXT,
    ComputeDerivativeGroupQuadsKHR, ComputeDerivativeGroupLinearKHR, QuadControlKHR, ShaderClockKHR, ShaderSMBuiltinsNV,
    ImageQuery, SparseResidency, MinLod, InputAttachment, StorageImageExtendedFormats, FragmentMaskAMD,
    ImageFootprintNV, ShaderNonUniform, PhysicalStorageBufferAddresses, GroupNonUniformVote, GroupNonUniformArithmetic,
    GroupNonUniformBallot, GroupNonUniformShuffle, GroupNonUniformShuffleRelative, GroupNonUniformClustered,
    GroupNonUniformQuad, GroupNonUniformRotateKHR, GroupNonUniformPartitionedEXT, RayQueryKHR, RayTracingNV,
    RayQueryPositionFetchKHR, RayTracingPositionFetchKHR, RayCullMaskKHR, RayTracingMotionBlurNV,
    ShaderInvocationReorderNV, ShaderInvocationReorderEXT, DotProduct, BFloat16TypeKHR, Float8EXT, FMAKHR,
    ExpectAssumeKHR, ReplicatedCompositesEXT, BitInstructions, Groups, GroupUniformArithmeticKHR, GenericPointer, Pipes,
    PipeStorage, DeviceEnqueue, SubgroupDispatch, NamedBarrier, LiteralSampler,
    // Widths.
    Int64, Float64, Vector16, Int8, Int16, Float16, Float16Buffer, StorageBuffer8BitAccess,
    UniformAndStorageBuffer8BitAccess, StoragePushConstant8, StorageBuffer16BitAccess,
    UniformAndStorageBuffer16BitAccess, StoragePushConstant16, StorageInputOutput16, WorkgroupMemoryExplicitLayoutKHR,
    WorkgroupMemoryExplicitLayout8BitAccessKHR, WorkgroupMemoryExplicitLayout16BitAccessKHR, Int64Atomics,
    AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT, AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT,
    AtomicFloat64MinMaxEXT,
    // Scopes.
    GroupNonUniform, SubgroupBallotKHR, SubgroupVoteKHR, VulkanMemoryModelDeviceScope, RayTracingKHR,
    CooperativeMatrixKHR, CooperativeMatrixNV,
    // Images, and arrays of descriptors.
    Sampled1D, Image1D, SampledBuffer, ImageBuffer, SampledRect, ImageRect, SampledCubeArray, ImageCubeArray,
    ImageMSArray, StorageImageMultisample, StorageImageReadWithoutFormat, StorageImageWriteWithoutFormat,
    ImageGatherExtended, Int64ImageEXT, ImageBasic, RuntimeDescriptorArray, UniformBufferArrayDynamicIndexing,
    UniformBufferArrayNonUniformIndexing, StorageBufferArrayDynamicIndexing, StorageBufferArrayNonUniformIndexing,
    SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing, StorageImageArrayDynamicIndexing,
    StorageImageArrayNonUniformIndexing, InputAttachmentArrayDynamicIndexing, InputAttachmentArrayNonUniformIndexing,
    UniformTexelBufferArrayDynamicIndexing, UniformTexelBufferArrayNonUniformIndexing,
    StorageTexelBufferArrayDynamicIndexing, StorageTexelBufferArrayNonUniformIndexing,
    // Members of `gl_PerVertex`.
    ClipDistance, CullDistance, TessellationPointSize, GeometryPointSize,
];

/// Each of the first only widens what the second allow, in ways that are hard to see, so it stays with any of them.
const FOLLOWERS: [(&[Capability], &[Capability]); 6] = [
    (&[DotProductInputAll, DotProductInput4x8Bit, DotProductInput4x8BitPacked], &[DotProduct]),
    (&[RayTraversalPrimitiveCullingKHR, RayTracingOpacityMicromapEXT], &[RayQueryKHR, RayTracingKHR, RayTracingNV]),
    (&[ImageReadWrite, ImageMipmap], &[ImageBasic]),
    (&[BFloat16DotProductKHR, BFloat16CooperativeMatrixKHR], &[BFloat16TypeKHR]),
    (&[Float8CooperativeMatrixEXT], &[Float8EXT]),
    (
        &[
            CooperativeMatrixReductionsNV,
            CooperativeMatrixConversionsNV,
            CooperativeMatrixPerElementOperationsNV,
            CooperativeMatrixTensorAddressingNV,
            CooperativeMatrixBlockLoadsNV,
        ],
        &[CooperativeMatrixKHR],
    ),
];

/// Extensions that come with no capability, and whose every use the search knows.
const DROPPABLE_EXTENSIONS: [&str; 10] = [
    "SPV_KHR_non_semantic_info",
    "SPV_KHR_relaxed_extended_instruction",
    "SPV_KHR_terminate_invocation",
    "SPV_KHR_no_integer_wrap_decoration",
    "SPV_GOOGLE_decorate_string",
    "SPV_GOOGLE_hlsl_functionality1",
    "SPV_GOOGLE_user_type",
    "SPV_AMD_gcn_shader",
    "SPV_AMD_shader_trinary_minmax",
    "SPV_AMD_shader_explicit_vertex_parameter",
];

/// For a capability, what it implies and its extensions.
pub fn requirements(capability: u32) -> impl Iterator<Item = &'static Requirements> {
    Enumerant::<Capability>::new(capability).entry().map(|entry| entry.requires).into_iter()
}

pub struct Doubts<'a> {
    /// Declared or implied.
    enabled: Vec<u32>,
    pub capabilities: Vec<u32>,
    pub extensions: Vec<&'a [u8]>,
    /// Needs that any one of their capabilities meets.
    choices: Vec<&'static Requirements>,
}

impl<'a> Doubts<'a> {
    pub fn new(declared: impl Iterator<Item = u32>, extensions: impl Iterator<Item = &'a [u8]>) -> Self {
        let (mut enabled, mut pending) = (Vec::new(), declared.collect::<Vec<_>>());
        while let Some(capability) = pending.pop() {
            if !enabled.contains(&capability) {
                enabled.push(capability);
                pending.extend(requirements(capability).flat_map(|it| it.capabilities));
            }
        }
        let droppable = || DROPPABLE.iter().chain(FOLLOWERS.iter().flat_map(|rule| rule.0));
        let mut names = DROPPABLE_EXTENSIONS.to_vec();
        names.extend(enabled.iter().flat_map(|&it| requirements(it)).flat_map(|it| it.extensions));
        let extensions = extensions.filter(|&name| names.iter().any(|it| it.as_bytes() == name)).collect();
        let mut doubts = Self { capabilities: enabled.clone(), enabled, extensions, choices: Vec::new() };
        for index in 0..doubts.enabled.len() {
            let capability = doubts.enabled[index];
            if droppable().all(|&it| it as u32 != capability) {
                doubts.keep_number(capability);
            }
        }
        doubts
    }

    pub fn count(&self) -> usize {
        self.capabilities.len() + self.extensions.len()
    }

    pub fn is_enabled(&self, capability: Capability) -> bool {
        self.enabled.contains(&(capability as u32))
    }

    pub fn about_any(&self, capabilities: &[Capability]) -> bool {
        capabilities.iter().any(|&it| self.capabilities.contains(&(it as u32)))
    }

    /// Whether meeting `need` would end a doubt.
    pub fn concern(&self, need: &Requirements) -> bool {
        need.capabilities.iter().any(|it| self.capabilities.contains(it))
            || need.extensions.iter().any(|it| self.extensions.contains(&it.as_bytes()))
    }

    pub fn keep(&mut self, capabilities: &[Capability]) {
        capabilities.iter().for_each(|&it| self.keep_number(it as u32));
    }

    /// With all that it implies, and its extensions.
    pub fn keep_number(&mut self, capability: u32) {
        if let Some(index) = self.capabilities.iter().position(|&it| it == capability) {
            self.capabilities.swap_remove(index);
            requirements(capability).for_each(|implied| self.keep_all(implied));
        }
    }

    pub fn keep_extension(&mut self, name: &[u8]) {
        self.extensions.retain(|&it| it != name);
    }

    /// For a need whose alternatives are not alike: which one counts may depend on the stage.
    pub fn keep_all(&mut self, need: &Requirements) {
        need.capabilities.iter().for_each(|&it| self.keep_number(it));
        need.extensions.iter().for_each(|it| self.keep_extension(it.as_bytes()));
    }

    /// For a need that a capability which stays anyway can meet.
    pub fn keep_one(&mut self, need: &'static Requirements) {
        if need.capabilities.len() < 2 {
            return self.keep_all(need);
        }
        if let [only] = need.extensions {
            self.keep_extension(only.as_bytes());
        }
        if !self.choices.iter().any(|&it| std::ptr::eq(it, need)) {
            self.choices.push(need);
        }
    }

    /// Leaves only what can go. No outcome depends on the order of the uses, so a second link finds the same.
    pub fn settle(&mut self) {
        let mut unmet = std::mem::take(&mut self.choices);
        unmet.retain(|need| !need.capabilities.iter().any(|&it| self.stays(it)));
        unmet.into_iter().for_each(|need| self.keep_all(need));
        for (followers, leaders) in FOLLOWERS {
            if leaders.iter().any(|&it| self.stays(it as u32)) {
                self.keep(followers);
            }
        }
    }

    fn stays(&self, capability: u32) -> bool {
        self.enabled.contains(&capability) && !self.capabilities.contains(&capability)
    }
}
