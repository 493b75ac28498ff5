#version 460
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const int N = 4;
layout(constant_id = 2) const bool FAST = true;
struct Item { vec3 p; float w; mat3x2 m; int tags[3]; };
layout(std430, binding = 0) buffer Items { uint count; Item items[]; };
layout(std140, binding = 1) uniform Params { Item seed; layout(row_major) mat2x4 r; float k[N]; } params;
layout(push_constant) uniform Push { vec2 a; uint b; } push;
shared uint tile[N * 2 + 1];
int pick(int x, inout float y, out Item it) {
  it = params.seed;
  switch (x) {
    case 0: y += 1.0;
    case 1: case 2: if (y > 2.0) break; y *= 2.0;
    default: y -= 1.0;
    case 7: return 3;
    case 9: { for (;;) { if (++y > 9.0) return 1; switch (x) { case 9: continue; } break; } }
  }
  switch (x) { default: break; }
  return x > 0 && y < 3.0 || FAST ? x : -x;
}
void main() {
  Item it; float y = push.a.x; int i = 0;
  do { if (i == 3) continue; if (pick(i, y, it) == 2) break; } while (++i < N && y > 0.0);
  for (int a = 0, b = 9; a < b || y < 0.0; a++, b -= a > 2 ? 1 : 2) {
    while (true) { if (a == b) return; else break; }
    tile[a] = atomicAdd(count, 1u) + atomicCompSwap(tile[0], 1u, push.b);
  }
  barrier(); memoryBarrier(); groupMemoryBarrier(); memoryBarrierShared(); memoryBarrierBuffer();
  items[gl_GlobalInvocationID.x % items.length()] = it;
  items[gl_LocalInvocationIndex].w = (params.r * push.a).z + params.k[1] + gl_WorkGroupSize.x + gl_NumWorkGroups.y;
  if (FAST) { return; } else { return; }
}
