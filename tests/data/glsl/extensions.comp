#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shared_memory_block : require
#extension GL_EXT_debug_printf : require
#extension GL_EXT_integer_dot_product : require
#extension GL_NV_compute_shader_derivatives : require
#extension GL_ARB_shader_clock : require
layout(local_size_x = 32, local_size_y = 2, derivative_group_quadsNV) in;
layout(binding = 0) buffer Data { float16_t values[]; };
layout(binding = 1) uniform sampler2D image;
shared Words { uvec4 words[4]; };
void main() {
  coopmat<float16_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> m = coopmat<float16_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator>(1.0);
  m = m * float16_t(2) + -m; m[1] = float16_t(m.length() + texture(image, vec2(0)).x);
  coopMatStore(m, values, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
  words[0].x = dotEXT(words[1], words[2]) + clock2x32ARB().x;
  debugPrintfEXT("%u", words[0].x);
}
