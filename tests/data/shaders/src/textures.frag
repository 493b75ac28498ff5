#version 460
layout(set = 0, binding = 0) uniform sampler2D albedo;
layout(set = 0, binding = 1) uniform sampler2DArray layers;
layout(set = 0, binding = 2) uniform samplerCube sky;
layout(set = 0, binding = 3) uniform sampler3D volume;
layout(set = 1, binding = 0) uniform texture2D apart;
layout(set = 1, binding = 1) uniform sampler linear;
layout(set = 1, binding = 2) uniform usampler2D ids;
layout(set = 1, binding = 3) uniform sampler2DMS samples;
layout(set = 1, binding = 4) uniform samplerCubeArray probes;
layout(set = 1, binding = 5) uniform sampler1D ramp;
layout(location = 0) in vec3 uvw;
layout(location = 0) out vec4 colour;

vec4 blur(sampler2D image, vec2 uv) {
    vec4 sum = vec4(0);
    for (int i = -2; i <= 2; i++) sum += texture(image, uv + vec2(i) / vec2(textureSize(image, 0)));
    return sum / 5;
}
vec4 twice(sampler2D image) { return blur(image, uvw.xy) + blur(image, uvw.yz); }
vec4 combine(texture2D image, sampler how) { return texture(sampler2D(image, how), uvw.xy); }

void main() {
    colour = twice(albedo) + combine(apart, linear) + texture(layers, uvw) + textureLod(sky, uvw, 2);
    colour += textureGrad(volume, uvw, dFdx(uvw), dFdy(uvw)) + texture(albedo, uvw.xy, 0.5) + textureProj(albedo, uvw);
    colour += textureOffset(albedo, uvw.xy, ivec2(1, -1)) + textureGather(albedo, uvw.xy, 2) + texture(ramp, uvw.x);
    colour += texelFetch(layers, ivec3(uvw), 0) + texelFetchOffset(layers, ivec3(uvw), 1, ivec2(1)) + texture(probes, uvw.xyzz);
    colour += vec4(texelFetch(ids, ivec2(gl_FragCoord.xy), 0)) + vec4(textureSize(layers, 0), textureQueryLevels(sky));
    for (int i = 0; i < textureSamples(samples); i++) colour += texelFetch(samples, ivec2(gl_FragCoord.xy), i);
    colour += vec4(texture(ids, uvw.xy) + textureLodOffset(ids, uvw.xy, 1, ivec2(1)));
    colour.xyz += vec3(textureSize(probes, 0)) + fwidth(uvw) + dFdxFine(uvw);
}
