#version 460
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint a; vec2 b; };
uint f() { return 0u; }
void main() { a = f(); }
