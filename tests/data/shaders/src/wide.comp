#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Numbers { double precise_one; uint64_t large; f16vec2 small; int narrow; };

void main() {
    precise_one = sqrt(precise_one) * 2.0lf + double(large);
    large = (large << 3) % 1000000007ul + uint64_t(narrow) + (large >> large);
    small = small * 0.5hf + f16vec2(narrow);
}
