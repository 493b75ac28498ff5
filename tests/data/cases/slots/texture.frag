#version 460
// glslang: -G
layout(binding = 0) uniform sampler2D image;
vec4 texel() { return texture(image, vec2(0)); }
