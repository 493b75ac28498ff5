#version 460
layout(local_size_x_id = 0, local_size_y = 8) in;
layout(binding = 0, rgba8) readonly uniform image2D source;
layout(binding = 1) writeonly uniform image2D target;
layout(binding = 2, r32f) coherent uniform image2D mips[4];
layout(binding = 3, r32ui) uniform uimage3D voxels;
layout(binding = 4, rgba16f) writeonly uniform image2DArray faces;
layout(binding = 5) writeonly buffer Out { vec4 texels[]; };

void put(writeonly image2D image, vec4 texel) { imageStore(image, ivec2(gl_GlobalInvocationID.xy), texel); }

void main() {
    ivec2 at = ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy + gl_LocalInvocationID.xy);
    if (any(greaterThanEqual(at, imageSize(source)))) return;
    vec4 texel = imageLoad(source, at);
    put(target, texel);
    for (int level = 1; level < 4; level++) imageStore(mips[level], at >> level, imageLoad(mips[level - 1], at));
    imageStore(voxels, ivec3(at, 0), imageLoad(voxels, ivec3(at, 1)) + gl_NumWorkGroups.x);
    imageStore(faces, ivec3(at, imageSize(faces).z - 1), texel);
    memoryBarrierImage();
    texels[at.x] = texel;
}
