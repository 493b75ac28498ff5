#version 460
#extension GL_NV_ray_tracing : require
layout(binding = 0) uniform accelerationStructureNV scene;
layout(location = 5) rayPayloadInNV vec4 colour;
void bounce() { traceNV(scene, 0u, 255u, 0u, 0u, 0u, vec3(0.0), 0.0, vec3(1.0), 9.0, 5); }
