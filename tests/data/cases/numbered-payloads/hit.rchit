#version 460
#extension GL_NV_ray_tracing : require
layout(binding = 0) uniform accelerationStructureNV scene;
layout(location = 1) rayPayloadInNV vec4 colour;
void bounce() {}
void main() { colour = vec4(1.0); bounce(); }
