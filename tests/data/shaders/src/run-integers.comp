#version 460
layout(local_size_x = 16) in;
layout(binding = 0) buffer Result { uint values[]; };

void main() {
    uint i = gl_LocalInvocationIndex, u = values[i] * 0x9e3779b9u + 7, carry, borrow, high, low;
    int s = int(u), signed_high, signed_low;
    uint sum = uaddCarry(u, 0x80000001u, carry) + usubBorrow(u, 0x70000000u, borrow);
    umulExtended(u, u + 0xfff0u, high, low);
    imulExtended(s, -s + 12345, signed_high, signed_low);
    ivec2 remainders = ivec2(s & 0x7fffffff, 2000000001) % ivec2(1000003, int(i) + 2);
    int bits = bitCount(u) + findLSB(u) + findMSB(u) + findMSB(s) + bitfieldExtract(s, 3, 5) + (s >> 7) + abs(s) + sign(s);
    values[i] = sum + carry + 2 * borrow + (high ^ low) + uint(signed_high ^ signed_low) + uint(remainders.x + remainders.y + bits)
        + bitfieldInsert(bitfieldReverse(u), i, 4, 4) + clamp(u, 5u, 0x90000000u) + (u >> s % 1) + u / 7;
}
