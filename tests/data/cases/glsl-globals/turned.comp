#version 460
layout(binding = 0) buffer Data { vec2 b; uint a; };
uint f() { return a; }
