#version 460
#extension GL_EXT_shared_memory_block : require
shared Tile { uint lanes[4]; };
uint peek() { return lanes[1]; }
