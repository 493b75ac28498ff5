#version 460
layout(local_size_x = 16) in;
layout(binding = 0) buffer Result { uint values[]; };
shared uint total;
shared int lowest;
shared uint bins[4];

void main() {
    uint i = gl_LocalInvocationIndex, own = values[i];
    if (i < 4) bins[i] = 0;
    if (i == 0) { total = 0; lowest = 0; }
    barrier();
    atomicAdd(total, own);
    atomicMin(lowest, 3 - int(own));
    for (uint k = 0; k < 2; k++) atomicOr(bins[i % 4], 1u << (own + k));
    memoryBarrierShared();
    barrier();
    uint copy[4] = bins;
    atomicCompSwap(values[i], 3u, 1000u);
    atomicAdd(values[i], total + uint(-lowest) + copy[i % 4]);
}
