#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_vote : require

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0, r32ui) uniform readonly uimageBuffer candidates;
layout(binding = 1, r32ui) uniform writeonly uimageBuffer survivors;
layout(binding = 2) buffer Counter { uint count; };

void main() {
    uint value = imageLoad(candidates, int(gl_GlobalInvocationID.x)).x;
    uvec4 alive = subgroupBallot(value != 0u);
    uint base = 0u;
    if (subgroupElect()) {
        base = atomicAdd(count, subgroupBallotBitCount(alive));
    }
    uint slot = subgroupBroadcastFirst(base) + subgroupBallotBitCount(alive & gl_SubgroupLtMask);
    if (subgroupOr(value != 0u) && subgroupBroadcastFirst(gl_SubgroupInvocationID == 0u) && !subgroupAllEqual(value)) {
        imageStore(survivors, int(slot), uvec4(subgroupInclusiveMax(value) + subgroupClusteredAdd(value, 4)));
    }
}
