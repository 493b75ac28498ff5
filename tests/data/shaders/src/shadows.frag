#version 460
layout(binding = 0) uniform sampler2DShadow sun;
layout(binding = 1) uniform sampler2DArrayShadow cascades;
layout(binding = 2) uniform samplerCubeShadow lamp;
layout(binding = 3) uniform sampler2DShadow spots[4];
layout(binding = 4) uniform texture2D depth;
layout(binding = 5) uniform samplerShadow compare;
layout(location = 0) in vec4 place;
layout(location = 0) out float light;

float soft(sampler2DShadow map) { return texture(map, place.xyz + 1.0 / textureSize(map, 0).x); }

void main() {
    light = soft(sun) + textureProj(sun, place) + texture(cascades, place) + texture(lamp, place) + textureLod(sun, place.xyz, 0);
    light += texture(sun, place.xyz, 0.5);
    for (int i = 0; i < 4; i++) light *= soft(spots[i]) + texture(spots[i], place.xyz);
    light += texture(sampler2DShadow(depth, compare), place.xyz) + textureGather(sun, place.xy, place.z).x;
}
