#version 460
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
layout(binding = 0) uniform sampler2D flat2[];
layout(binding = 1) uniform samplerCubeArrayShadow cubes;
layout(binding = 2) uniform sampler2DShadow depth;
layout(binding = 3) uniform isampler2DMSArray multi;
layout(binding = 4) uniform texture3D volume;
layout(binding = 5) uniform sampler smp;
layout(binding = 6) uniform utextureBuffer texels;
layout(binding = 7, r32ui) uniform coherent uimage2DArray counters;
layout(binding = 8, rgba8) uniform writeonly imageCubeArray faces;
layout(binding = 9, input_attachment_index = 0) uniform subpassInputMS previous;
layout(binding = 10, rgba16f) uniform readonly image2DMS samples;
layout(binding = 11) uniform sampler1DArray rows;
layout(binding = 12) uniform texture2D plain;
layout(binding = 13) uniform samplerShadow compare;
layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec3 i;
layout(location = 0) out vec4 o;
vec4 look(texture3D t, sampler s) { return textureGradOffset(sampler3D(t, s), p.xyz, p.xyz, p.zyx, ivec3(1)); }
vec4 blur(sampler2D s) { return textureProj(s, p, 1.0) + textureGatherOffsets(s, p.xy, ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3)), 1); }
void main() {
  o = texture(flat2[nonuniformEXT(i.x)], p.xy) + look(volume, smp) + blur(flat2[1]) + textureLod(rows, p.xy, 2.0);
  o += textureGather(cubes, p, 0.5) + textureGatherOffset(flat2[0], p.xy, i.xy) + texelFetch(multi, i, 1) + texelFetch(texels, i.x);
  o.x += texture(cubes, p, 0.5) + textureProjLod(depth, p, 0.0) + textureQueryLod(cubes, p.xyz).x + textureQueryLevels(depth);
  o.xyz += textureSize(cubes, 0) + textureSize(multi) + imageSize(faces) + textureSamples(multi) + textureSize(texels);
  o.y += imageAtomicMax(counters, i, 3u) + texture(sampler2DShadow(plain, compare), p.xyz);
  vec4 t; int code = sparseTextureClampARB(flat2[0], p.xy, 1.0, t);
  if (sparseTexelsResidentARB(code | sparseTexelFetchARB(flat2[0], i.xy, 0, t))) o += t;
  o += subpassLoad(previous, 1) + imageLoad(samples, i.xy, 2) + texelFetchOffset(volume, i, 1, ivec3(1));
  imageStore(faces, i, o);
}
