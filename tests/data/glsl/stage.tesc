#version 460
layout(vertices = 3) out;
layout(location = 0) in Block { vec3 n; mat2 m; } before[];
layout(location = 0) out vec3 normal[];
layout(location = 1) patch out Patch { vec4 centre; float sizes[2]; } shape;
void main() {
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  normal[gl_InvocationID] = before[gl_PatchVerticesIn - 1].n;
  barrier();
  shape.centre = vec4(gl_PrimitiveID); gl_TessLevelOuter[0] = 2.0; gl_TessLevelInner[1] = 2.0;
}
