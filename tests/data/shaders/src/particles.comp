#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 64) in;
struct Particle { vec4 position; vec3 velocity; float age; mat2 spin; uint next[2]; };
layout(std140, binding = 0) readonly buffer Before { Particle before[]; };
layout(std430, binding = 1) buffer After { uint alive; Particle after[]; };
layout(binding = 2) uniform Step { float time; vec2 wind[3]; Particle fresh; };
shared Particle cache[64];

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= before.length()) return;
    Particle particle = before[i].age > 1 ? fresh : before[i];
    particle.position.xyz += particle.velocity * time + vec3(particle.spin * wind[i % 3], 0);
    cache[gl_LocalInvocationIndex] = particle;
    groupMemoryBarrier();
    barrier();
    after[atomicAdd(alive, 1)] = cache[63 - gl_LocalInvocationIndex];
    after[i].age = subgroupAdd(particle.age) + subgroupBroadcastFirst(time) + gl_SubgroupSize;
}
