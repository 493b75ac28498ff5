#version 460
// glslang: -V --target-env vulkan1.3
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix2 : require
layout(local_size_x = 32) in;
#define Sum coopmat<float, gl_ScopeWorkgroup, 16, 16, gl_MatrixUseAccumulator>
void sync() { Sum sum = Sum(0.0); }
