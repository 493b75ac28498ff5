#version 460
// glslang: -V --target-env vulkan1.3
void main() {}
