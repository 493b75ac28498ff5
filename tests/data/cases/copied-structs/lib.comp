#version 460
// glslang: -V --target-env vulkan1.2 -g0
struct S { uint a; };
layout(binding = 0) buffer B { S s; uint o; } b;
uint f() { S s = b.s; return s.a + 100; }
