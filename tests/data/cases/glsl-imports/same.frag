#version 450
// glslang: -V --target-env vulkan1.2 -gV
float twice(float x) { return 0.0; }
