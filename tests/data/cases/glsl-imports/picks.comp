#version 460
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint data[]; };
uint pick(uvec2 x) { return 0u; }
uint pick(uint x) { return 0u; }
uint pick(int x) { return 5u; }
void main() { data[0] = pick(1u); data[1] = pick(uvec2(1u)); data[2] = pick(1); }
