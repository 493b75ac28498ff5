#version 460
uint lane() { return 0u; }
void main() { gl_Position = vec4(lane()); }
