#version 460
layout(binding = 0) uniform Camera { mat4 view; layout(row_major) mat4 projection; layout(row_major) mat4x3 bones[8]; } camera;
layout(push_constant) uniform Draw { layout(offset = 16) mat4 model; vec4 planes[2]; } draw;
layout(location = 0) in vec3 position;
layout(location = 1) in uvec4 joints;
layout(location = 2) in vec4 weights;
layout(location = 3) in mat4 instance;
struct Extra { vec2 uv; float fog[2]; };
layout(location = 0) out Surface { vec3 position; mat3 basis; int instance; } surface;
layout(location = 6) out Extra extra;
layout(location = 9) out uint draw_id;
layout(location = 10, component = 1) out float height;
layout(location = 10, component = 3) out float width;
invariant gl_Position;

void main() {
    mat4x3 skin = mat4x3(0);
    for (int i = 0; i < 4; i++) skin += camera.bones[joints[i]] * weights[i];
    vec4 world = draw.model * instance * vec4(skin * vec4(position, 1), 1);
    surface.position = world.xyz;
    surface.basis = transpose(mat3(camera.view)) + outerProduct(position, weights.xyz);
    surface.instance = gl_InstanceIndex + gl_BaseInstance;
    extra = Extra(world.xy, float[](world.z, determinant(instance)));
    draw_id = gl_DrawID;
    height = camera.projection[1][gl_VertexIndex & 3];
    width = world.x;
    gl_Position = camera.projection * camera.view * world;
    gl_PointSize = 2;
    gl_ClipDistance[0] = dot(world, draw.planes[0]);
}
