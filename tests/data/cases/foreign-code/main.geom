#version 460
layout(points) in;
layout(points, max_vertices = 1) out;
float read() { return 0.0; }
void main() { gl_Position = vec4(read()); EmitVertex(); }
