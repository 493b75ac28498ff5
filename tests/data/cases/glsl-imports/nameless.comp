#version 460
// glslang: -V --target-env vulkan1.2 -g0
uint pick(uint x) { return 7u; }
uint pick(uvec2 x) { return 8u; }
uint pick(float x) { return 9u; }
