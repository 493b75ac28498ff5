#version 460
#extension GL_EXT_demote_to_helper_invocation : require
layout(early_fragment_tests) in;
layout(location = 0) sample in vec2 uv;
layout(location = 0, component = 2) sample in vec2 other;
layout(location = 1) in vec4 colours[2];
layout(location = 0, index = 0) out vec4 colour;
layout(location = 0, index = 1) out vec4 factor;

void main() {
    if (uv.x < 0) demote;
    colour = colours[gl_SampleID & 1] + vec4(gl_PointCoord, other);
    factor = vec4(isnan(uv.y) || isinf(uv.x));
    gl_SampleMask[0] = gl_SampleMaskIn[0] & 5;
}
