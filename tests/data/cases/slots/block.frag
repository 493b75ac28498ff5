#version 460
// glslang: -G
layout(binding = 0) uniform U { vec4 tint; };
layout(location = 0) out vec4 o;
vec4 texel() { return vec4(0); }
void main() { o = tint * texel(); }
