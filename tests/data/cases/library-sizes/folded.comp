#version 460
// glslang: -V --target-env vulkan1.3
layout(local_size_x = 64) in;
uvec3 size() { return uvec3(gl_WorkGroupSize.x * 2u); }
