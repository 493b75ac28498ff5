#version 460
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_null_initializer : require
layout(local_size_x = 32) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430, buffer_reference_align = 16) coherent buffer Node { Node next; vec3 value; uint hits; };
layout(binding = 0) workgroupcoherent buffer Data { Node head; uint64_t big; float sum; f16vec2 h; uint8_t bytes[]; } data[2];
layout(binding = 1, r32i) uniform devicecoherent iimage2D image;
shared uint flag = {};
void main() {
  for (Node n = data[0].head; uint64_t(n) != 0; n = n.next) { n.value += subgroupAdd(n.value); atomicAdd(n.hits, 1u); }
  (Node(uvec2(data[1].head)) + 1).hits = uint(data[0].bytes[3]);
  atomicStore(flag, 1u, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsRelease | gl_SemanticsMakeAvailable);
  uint f = atomicLoad(flag, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquire);
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
  uvec4 b = subgroupBallot(f > 0) & gl_SubgroupLtMask;
  f += subgroupBallotExclusiveBitCount(b) + subgroupBallotFindLSB(b) + subgroupClusteredMax(f, 4) + subgroupShuffleXor(f, 1);
  f += subgroupQuadSwapDiagonal(f) + subgroupBroadcast(f, 2) + gl_SubgroupID + uint(subgroupAllEqual(f) && subgroupElect());
  atomicAdd(data[0].sum, vec2(data[0].h).x); atomicMax(data[0].big, f);
  data[1].h = f16vec2(vec2(f)); imageStore(image, ivec2(f), imageLoad(image, ivec2(0)));
}
