#version 460
layout(local_size_x = 16) in;
// The buffer is 16 words: 0, 1, 2, and so on.
layout(std140, binding = 0) buffer Result { layout(row_major) mat2 turned; float spaced[2]; };

void main() {
    if (gl_LocalInvocationIndex != 0) return;
    mat2 seen = turned;
    float pair[2] = spaced;
    turned[1] = turned[0].yx;
    turned[0][floatBitsToUint(seen[1][0])] = pair[1];
    spaced = float[](seen[0][1], seen[1][1]);
}
