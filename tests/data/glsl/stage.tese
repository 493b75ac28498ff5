#version 460
layout(quads, fractional_odd_spacing, cw, point_mode) in;
layout(location = 0) in vec3 normal[];
layout(location = 1) patch in vec4 centre;
layout(location = 0) out Block { layout(location = 2) vec3 n; layout(location = 0) vec2 uv; } after;
void main() { gl_Position = gl_in[0].gl_Position * gl_TessLevelOuter[1] + centre; after.n = normal[1] * gl_TessCoord; }
