#version 460
layout(local_size_x = 16) in;
layout(binding = 0) buffer Result { uint values[]; };
layout(constant_id = 0) const int SHIFT = -9;
layout(constant_id = 1) const uint PARTS = 0;
const uint FOLDED = uint(SHIFT / 2 + (SHIFT >> 1) * -100) + (SHIFT < 0 ? 1u : 2u);

void main() {
    uint i = gl_LocalInvocationIndex;
    float x = float(values[i]) * 1.25 - 6, whole;
    int exponent;
    ivec2 exponents;
    float parts = modf(x, whole) * 4 + whole + frexp(x, exponent) * 64 + frexp(vec2(x, 3), exponents).y;
    parts += normalize(x) + reflect(x, 1.0) + faceforward(2.0, x, 1.0) + (PARTS > 0 ? float(i / PARTS) : 0);
    mat2x3 outer = outerProduct(vec3(x, 1, 2), vec2(3, x));
    bvec2 flags = not(equal(bvec2(x > 0, true), bvec2(i > 9, false)));
    vec2 chosen = mix(vec2(1, 2), vec2(30, 40), flags);
    values[i] = uint(int(parts + outer[1][0] * 16 + outer[0][2] + mod(x, 4) * 4 + chosen.x) + exponent + exponents.y) + FOLDED;
}
