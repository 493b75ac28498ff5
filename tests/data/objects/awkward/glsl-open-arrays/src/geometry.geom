#version 450

layout(triangles) in;
layout(points, max_vertices = 1) out;

vec4 middle() { return vec4(0); }

void main() {
    gl_Position = middle();
    EmitVertex();
}
