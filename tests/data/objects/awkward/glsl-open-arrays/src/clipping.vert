#version 450

void clip(float distance) { gl_ClipDistance[2] = distance; }
