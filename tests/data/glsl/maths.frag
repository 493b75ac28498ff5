#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) in vec4 v;
layout(location = 1) flat in ivec3 n;
layout(location = 1, component = 3) flat in int k;
layout(location = 2) flat in dvec3 d;
layout(location = 4) sample in mat2x3 m;
layout(location = 0, index = 0) out vec4 colour;
layout(location = 0, index = 1) out vec4 blend;
layout(depth_less) out float gl_FragDepth;
void main() {
  ivec4 e; vec4 w; uint hi, lo; int shi, slo;
  vec4 a = frexp(v, e) + modf(v, w) + ldexp(v, e) + mix(v, w, lessThan(v, w)) + smoothstep(0.0, 1.0, v) + fma(v, w, v);
  a += refract(v, w, 0.5) + faceforward(v, w, a) + atan(v, w) + pow(v, w) + mod(v, 2.0) + fwidth(v) + dFdxFine(v);
  a.xyz += cross(v.xyz, w.zyx) + m * v.xy + (v.xyz * m).xyx + (m * transpose(m))[1] + outerProduct(v.xyz, v.xy)[0];
  a.x += determinant(inverse(mat3(m))) + distance(v, w) + float(length(d)) + dot(v, w) + a[k];
  umulExtended(uint(k), 3u, hi, lo); imulExtended(k, 3, shi, slo);
  lo += uaddCarry(hi, lo, hi) + packHalf2x16(v.xy) + packSnorm4x8(v) + unpackDouble2x32(d.x).y + floatBitsToUint(v.x);
  ivec3 b = bitfieldInsert(n, bitfieldReverse(n), 1, k) + bitCount(n) + findMSB(n) + (n >> 2u) + clamp(n, 0, k) % 3;
  f16vec2 h = sin(f16vec2(v.xy)); int64_t big = int64_t(k) << 40; u8vec4 bytes = unpack8(lo);
  a += interpolateAtOffset(v, w.xy) + interpolateAtSample(v, gl_SampleID) + interpolateAtCentroid(v) + gl_FragCoord;
  if (any(isnan(a)) && !gl_FrontFacing) discard;
  if (helperInvocationEXT()) demote;
  colour = a + vec4(b, bytes.y) + vec4(h, big, gl_PointCoord.x) + unpackUnorm4x8(lo);
  blend = vec4(gl_SamplePosition, gl_PrimitiveID, gl_Layer);
  gl_FragDepth = a.z; gl_SampleMask[0] = gl_SampleMaskIn[0];
}
