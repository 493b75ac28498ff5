#version 460
layout(binding = 0) uniform Frame { vec2 resolution; float gains[2]; };
layout(push_constant) uniform Clock { float time; };
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int layer;
layout(location = 0) out vec4 colour;

void main() {
    if (uv.x > 0.5) colour = vec4(fwidth(uv), layer, 1);
    else colour = vec4(gl_FragCoord.xy / resolution * gains[1], fract(time / 7), 1);
}
