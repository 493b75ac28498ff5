#version 460
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_ARB_post_depth_coverage : require

layout(post_depth_coverage) in;

layout(input_attachment_index = 0, binding = 0) uniform subpassInput albedo;
layout(input_attachment_index = 1, binding = 1) uniform usubpassInputMS material;
layout(binding = 2) uniform samplerBuffer lights;
layout(binding = 3, r32ui) uniform uimage2D overdraw;
layout(binding = 4) uniform sampler2DArray decals;
layout(binding = 5) uniform sampler1D ramp;
layout(binding = 6) uniform isamplerCube regions;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

in float gl_ClipDistance[1];

void main() {
    colour = subpassLoad(albedo) * float(subpassLoad(material, gl_SampleID).x);
    for (int light = 0; light < textureSize(lights); light++) {
        colour += texelFetch(lights, light);
    }
    if (!gl_HelperInvocation && !helperInvocationEXT()) {
        colour.a = float(imageAtomicAdd(overdraw, ivec2(gl_FragCoord.xy), 1u));
    }
    vec3 place = vec3(interpolateAtOffset(uv, gl_SamplePosition - 0.5), gl_Layer);
    const ivec2 corners[4] = ivec2[](ivec2(0, 0), ivec2(2, 0), ivec2(0, 2), ivec2(2, 2));
    colour *= textureGatherOffsets(decals, place, corners) + textureGatherOffset(decals, place, ivec2(uv));
    colour.r += textureQueryLod(decals, uv).x + texture(ramp, gl_ClipDistance[0], 1.0).r;
    colour.g += float(texture(regions, place).x);
}
