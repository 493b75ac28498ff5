#version 460
#extension GL_EXT_shared_memory_block : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint data[]; };
shared Tile { uint lanes[4]; };
uint peek() { return 0u; }
void main() { lanes[data[1]] = 9u; data[0] = peek(); }
