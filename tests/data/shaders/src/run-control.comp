#version 460
layout(local_size_x = 16) in;
layout(binding = 0) buffer Result { uint values[]; };

uint pick(uint x) {
    uint y = 0;
    switch (x % 8) {
    case 0: y += 1;
    case 1: y += 10; break;
    default: y += 100;
    case 2: y += 1000; break;
    case 3: case 4: if (x > 8) return 7; else return 9;
    case 5: break;
    }
    switch (x / 4) {
    case 0: y += 2;
    default: y *= 2; break;
    case 3: y += 4;
    }
    switch (int(x) - 2) {
    case -1: y *= 3;
    case 6: default: y += 5;
    }
    return y;
}

uint collatz(uint x) {
    for (uint steps = 0;; steps++) {
        if (x <= 1) return steps;
        x = x % 2 == 0 ? x / 2 : 3 * x + 1;
    }
}

void main() {
    uint i = gl_LocalInvocationIndex, x = values[i], a = 0, b = 1, n = 0;
    do {
        uint next = a + b;
        a = b;
        b = next;
        if (b % 3 == 0 && n > 2) continue;
        while (next > 10) { next /= 2; if (next == 17) break; }
        x += next;
    } while (++n < i);
    values[i] = pick(i) + 10000 * collatz(i) + 1000000 * (x + a);
}
