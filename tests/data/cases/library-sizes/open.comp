#version 460
// glslang: -V --target-env vulkan1.3
layout(local_size_x = 4, local_size_x_id = 7) in;
uvec3 size() { return gl_WorkGroupSize; }
void run() { size(); }
