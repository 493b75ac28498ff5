#version 460
layout(triangles_adjacency, invocations = 2) in;
layout(points, max_vertices = 6) out;
layout(location = 0) in vec3 normal[];
layout(location = 0, stream = 1) out vec3 n;
void main() {
  for (int i = 0; i < gl_in.length(); i++) {
    gl_Position = gl_in[i].gl_Position; n = normal[i]; gl_Layer = gl_InvocationID; gl_PrimitiveID = gl_PrimitiveIDIn;
    EmitStreamVertex(1);
  }
  EndStreamPrimitive(1);
}
