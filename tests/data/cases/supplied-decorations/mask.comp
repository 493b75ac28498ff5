#version 460
#extension GL_KHR_shader_subgroup_ballot : require
uint lane() { return gl_SubgroupEqMask.y + gl_SubgroupInvocationID; }
