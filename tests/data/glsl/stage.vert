#version 460
#extension GL_EXT_multiview : require
#extension GL_ARB_shader_viewport_layer_array : require
struct Pair { vec2 a; float b[2]; };
layout(location = 0) in mat4 model;
layout(location = 4) in dvec4 wide;
layout(location = 0) out Block { vec3 n; flat Pair pair; } block;
layout(location = 5, xfb_buffer = 0, xfb_offset = 0) invariant out vec2 uv[2];
out gl_PerVertex { vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[2]; };
void main() {
  gl_Position = model * vec4(wide); gl_ClipDistance[1] = gl_VertexIndex + gl_InstanceIndex + gl_BaseVertex + gl_DrawID;
  block.n = model[gl_ViewIndex].xyz; block.pair = Pair(vec2(1), float[](1, 2)); uv[1] = vec2(0); gl_Layer = 1;
}
