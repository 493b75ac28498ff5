#version 460
out gl_PerVertex { vec4 gl_Position; };
layout(location = 0) out vec3 colour;
const vec2 corners[3] = vec2[](vec2(0, -0.5), vec2(0.5, 0.5), vec2(-0.5, 0.5));
vec3 colours[3] = vec3[](vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1));

void main() {
    gl_Position = vec4(corners[gl_VertexIndex], 0, 1);
    colour = colours[gl_VertexIndex];
}
