#version 460
// glslang: -V --target-env vulkan1.2 -Os
layout(binding = 0) buffer B { uint v[]; } b;
uint bias = 7u;
uint f() { return b.v[1] + bias; }
