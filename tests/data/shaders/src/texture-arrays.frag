#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D few[4];
layout(binding = 1) uniform texture2D many[];
layout(binding = 2) uniform sampler filters[2];
layout(binding = 3) uniform Material { vec4 tint; } materials[3];
layout(binding = 4) readonly buffer Mesh { vec4 points[]; } meshes[];
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int which;
layout(location = 0) out vec4 colour;

vec4 corner(sampler2D image) { return texture(image, vec2(0)); }

void main() {
    colour = texture(few[1], uv) + texture(few[which], uv) + corner(few[2]) + texelFetch(few[which], ivec2(uv), 0);
    colour += texture(sampler2D(many[nonuniformEXT(which)], filters[which & 1]), uv) * vec2(textureSize(few[3], 0)).x;
    colour *= materials[which].tint + meshes[nonuniformEXT(which)].points[3];
}
