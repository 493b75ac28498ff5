#version 460
layout(location = 0) in float weight;
layout(location = 0) out float doubled;

void main() { doubled = 2 * weight; }
